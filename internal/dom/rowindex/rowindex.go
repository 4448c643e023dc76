// Package rowindex tells which row of a list an element is in.
package rowindex

import "golang.org/x/net/html"

// An Index has the number of the row that each of the rows' elements is part of.
type Index map[*html.Node]int

// New indexes the rows that start at the given elements. With siblings, a row
// goes on up to the next.
func New(rows []*html.Node, siblings bool) Index {
	index := make(Index, len(rows))
	for i, row := range rows {
		index[row] = i
	}
	if siblings {
		index.extend(rows)
	}
	return index
}

// extend gives the siblings after each start its number, up to one that has its own.
func (index Index) extend(starts []*html.Node) {
	for _, start := range starts {
		for n := start.NextSibling; n != nil; n = n.NextSibling {
			if _, taken := index[n]; taken {
				break
			}
			index[n] = index[start]
		}
	}
}

// RowOf returns the number of the innermost row around an element, or -1.
func (index Index) RowOf(n *html.Node) int {
	for ; n != nil; n = n.Parent {
		if row, found := index[n]; found {
			return row
		}
	}
	return -1
}
