package repeats

import (
	"slices"

	"golang.org/x/net/html"
)

func (g *group) parts() []*group { return append([]*group{g}, g.sequels...) }

// joinSequels makes one list of groups whose elements take turns, as terms and their
// meanings do. The groups come in the order of their first elements.
func joinSequels(groups []*group) []*group {
	of := map[*html.Node]*group{}
	for _, g := range groups {
		for _, row := range g.rows {
			of[row] = g
		}
	}
	joined, seen := map[*group]bool{}, map[*group]bool{}
	for _, g := range groups {
		if seen[g] = true; joined[g] || len(g.columns) == 0 {
			continue
		}
		// after counts each group's elements that follow a row, and rows the rows that they follow.
		after, rows := map[*group]int{}, map[*group]int{}
		var following []*group
		for _, row := range g.rows {
			here := map[*group]bool{}
			for n := row.NextSibling; n != nil && of[n] != g; n = n.NextSibling {
				if other := of[n]; other != nil && !seen[other] && !joined[other] {
					if after[other]++; after[other] == 1 {
						following = append(following, other)
					}
					if !here[other] {
						here[other] = true
						rows[other]++
					}
				}
			}
		}
		for _, other := range following {
			several := after[other] > rows[other]
			if after[other] < len(other.rows) || 4*rows[other] < 3*len(g.rows) || several && other.rows[0].Data != "dd" || sameColumns(g, other) {
				continue
			}
			for _, c := range other.columns {
				c.many = c.many || several && c.attribute == ""
			}
			g.sequels, joined[other] = append(g.sequels, other), true
		}
	}
	return slices.DeleteFunc(groups, func(g *group) bool { return joined[g] })
}

// sameColumns reports whether two groups are rows of one sort under two names, as stripes are.
func sameColumns(a, b *group) bool {
	return len(a.columns) > 1 && slices.EqualFunc(a.columns, b.columns, func(x, y *column) bool { return x.path == y.path })
}
