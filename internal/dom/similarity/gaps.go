package similarity

import (
	"iter"
	"slices"

	"golang.org/x/net/html"
)

// A Gap is a row that stands among those of a list, has their tag, and holds none of its elements.
type Gap struct {
	Row *html.Node
	// Node is what the row has in the place of the list's elements, by tags and their order, or nil.
	Node *html.Node
	// Renamed is true if that, or something around it, has other names in place of theirs,
	// and Unchanged if it has their markup.
	Renamed, Unchanged bool
}

// Kind names the gap's row and element, as that of a [Lookalike] does.
func (g Gap) Kind() string { return kindOfRow(g.Row, g.Node) }

// Gaps yields the gaps of a list.
func Gaps(list []*html.Node) iter.Seq[Gap] {
	return func(yield func(Gap) bool) {
		held := holdings(list)
		searched := map[*html.Node]bool{}
		var way []*html.Node
		for _, n := range list {
			for way = way[:0]; n.Parent != nil && held[n] == 1; n = n.Parent {
				way = append(way, n)
				// One element does not show which of its ancestors is the row.
				if searched[n.Parent] || held[n.Parent] == 1 && (len(list) > 1 || len(way) > 4) {
					continue
				}
				searched[n.Parent] = true
				for row := range children(n.Parent) {
					if row.Data == n.Data && held[row] == 0 && !yield(gapAt(row, way)) {
						return
					}
				}
			}
		}
	}
}

// holdings counts a list's elements in each of their ancestors, up to two.
func holdings(list []*html.Node) map[*html.Node]uint8 {
	held := make(map[*html.Node]uint8, 4*len(list))
	for _, n := range list {
		for ; n != nil && held[n] < 2; n = n.Parent {
			held[n]++
		}
	}
	return held
}

// gapAt compares a row with the way up from one of the list's elements to its own row.
func gapAt(row *html.Node, way []*html.Node) Gap {
	gap, n, renamed, other := Gap{Row: row}, row, false, false
	for level, step := range slices.Backward(way) {
		if level < len(way)-1 {
			ours, theirs := withTag(step.Parent, step.Data), withTag(n, step.Data)
			if len(ours) != len(theirs) {
				return gap
			}
			n = theirs[slices.Index(ours, step)]
		}
		if d := Lasting(step).Compare(Lasting(n)); d.Shared == 0 && !d.Same() {
			renamed, other = true, other || d.Missing == 0 || d.Extra == 0
		}
	}
	// Tags alone make any two parts of a page alike.
	isRow := len(way) > 1 || row.Data == "li" || row.Data == "tr"
	gap.Node, gap.Renamed, gap.Unchanged = n, renamed && !other && isRow && row.Data != "td", !renamed
	return gap
}

func withTag(parent *html.Node, tag string) (found []*html.Node) {
	for child := range children(parent) {
		if child.Data == tag {
			found = append(found, child)
		}
	}
	return found
}
