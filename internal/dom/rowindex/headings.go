package rowindex

import "golang.org/x/net/html"

// Headings returns, for each row, the number of its heading, or -1. A heading rules the
// rows after it, up to the next one or the end of the smallest element that holds both it
// and rows. One that holds rows itself rules those.
func Headings(rows, headings []*html.Node) []int {
	holdsRow, ruled := Holders(rows), Index{}
	var tops []*html.Node
	for i, top := range headings {
		for !holdsRow[top] && top.Parent != nil && !holdsRow[top.Parent] {
			top = top.Parent
		}
		if ruled[top] = i; !holdsRow[top] {
			tops = append(tops, top)
		}
	}
	ruled.extend(tops)
	numbers := make([]int, len(rows))
	for i, row := range rows {
		numbers[i] = ruled.RowOf(row)
	}
	return numbers
}

// Holders returns the ancestors of some elements.
func Holders(nodes []*html.Node) map[*html.Node]bool {
	holders := map[*html.Node]bool{}
	for _, n := range nodes {
		for up := n.Parent; up != nil && !holders[up]; up = up.Parent {
			holders[up] = true
		}
	}
	return holders
}
