package views

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/page"
)

// A family is a node's children, sorted into kinds of like siblings.
type family struct {
	members  []member
	index    map[*html.Node]int
	kinds    []kind
	elements int // all child elements, as :nth-child counts them
	content  int // members that are not noise
}

type member struct {
	node  *html.Node
	kind  int
	nth   int
	noise bool // drawn only if asked for by name
}

type kind struct {
	name  string
	count int
}

// families remembers each family that was looked at, so none is read twice.
type families map[*html.Node]*family

func (known families) of(parent *html.Node) *family {
	if f := known[parent]; f != nil {
		return f
	}
	f := &family{index: map[*html.Node]int{}}
	known[parent] = f
	kinds := map[string]int{}
	for n := range parent.ChildNodes() {
		if n.Type == html.ElementNode {
			f.elements++
		} else if n.Type != html.TextNode || page.Unread(parent) || strings.TrimSpace(n.Data) == "" {
			continue
		}
		name := kindOf(n)
		k, seen := kinds[name]
		if !seen {
			k, kinds[name] = len(f.kinds), len(f.kinds)
			f.kinds = append(f.kinds, kind{name: name})
		}
		f.kinds[k].count++
		f.index[n] = len(f.members)
		f.members = append(f.members, member{n, k, f.elements, isNoise(n)})
		if !isNoise(n) {
			f.content++
		}
	}
	return f
}

func isNoise(n *html.Node) bool {
	drawing := n.Namespace == "svg" && n.Data != "svg" && n.Data != "text"
	return drawing || n.DataAtom == atom.Br || page.Unread(n) && n.DataAtom != atom.Iframe
}

// alike counts the siblings of n's kind, n included.
func (f *family) alike(n *html.Node) int { return f.kinds[f.members[f.index[n]].kind].count }

// beside returns up to count siblings before (step -1) or after (step 1) n, nearest first.
func (f *family) beside(n *html.Node, step, count int) []*html.Node {
	var found []*html.Node
	for i := f.index[n] + step; i >= 0 && i < len(f.members) && len(found) < count; i += step {
		if !f.members[i].noise {
			found = append(found, f.members[i].node)
		}
	}
	return found
}

// sample returns up to count children, no more than perKind of them alike.
func (f *family) sample(perKind, count int) []*html.Node {
	var found []*html.Node
	taken := map[int]int{}
	for _, m := range f.members {
		if len(found) == count {
			break
		}
		if !m.noise && taken[m.kind] < perKind {
			taken[m.kind]++
			found = append(found, m.node)
		}
	}
	return found
}

// folded sums up members[from:to], as in "… 48 li.product, 1 p", or returns "".
func (f *family) folded(from, to int) string {
	const named = 3
	var kinds, counts [named]int
	used, others := 0, 0
	for _, m := range f.members[from:to] {
		if m.noise {
			continue
		}
		slot := 0
		for slot < used && kinds[slot] != m.kind {
			slot++
		}
		if slot == named {
			others++
			continue
		}
		kinds[slot], used = m.kind, max(used, slot+1)
		counts[slot]++
	}
	if used == 0 {
		return ""
	}
	var parts []string
	for slot := range used {
		parts = append(parts, fmt.Sprintf("%d %s", counts[slot], f.kinds[kinds[slot]].name))
	}
	if others > 0 {
		parts = append(parts, fmt.Sprintf("%d more", others))
	}
	return ellipsis + " " + strings.Join(parts, ", ")
}
