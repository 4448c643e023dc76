package rowindex

import "golang.org/x/net/html"

// Around returns, for each element of some lists, the largest element around it that
// holds no two of one list, and none of the known rows.
func Around(lists [][]*html.Node, known []*html.Node) map[*html.Node]*html.Node {
	shared := Holders(known)
	for _, list := range lists {
		seen := map[*html.Node]bool{}
		for _, n := range list {
			for ; n != nil && !seen[n]; n = n.Parent {
				seen[n] = true
			}
			for ; n != nil && !shared[n]; n = n.Parent {
				shared[n] = true
			}
		}
	}
	around := map[*html.Node]*html.Node{}
	for _, list := range lists {
		for _, n := range list {
			top := n
			for top.Parent != nil && !shared[top.Parent] {
				top = top.Parent
			}
			around[n] = top
		}
	}
	return around
}
