package repeats

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/page"
)

// A tree is a page's elements that may show something, sorted into kinds.
type tree struct {
	page     *page.Page
	traits   similarity.Traits
	children map[*html.Node][]child
	paths    map[path]*path
	tables   grid.Tables
	// nested holds the elements that are inside one of their kind.
	nested map[*html.Node]bool
}

// A step is what like siblings have in common.
type step struct {
	kind similarity.Kind
	// heading is true for a table's header, or a row without data cells.
	heading bool
}

// A path leads down from the root or from a row, by a step or to a landmark's id.
type path struct {
	above *path
	step  step
	place int
	id    string
}

type child struct {
	node *html.Node
	step step
	// alike counts the siblings with its step, itself included.
	alike int
	// place tells it from those where nothing else does, and is otherwise 0.
	place int
}

// intern returns the same pointer for equal paths.
func (t *tree) intern(p path) *path {
	if t.paths[p] == nil {
		t.paths[p] = new(p)
	}
	return t.paths[p]
}

func (t *tree) childrenOf(parent *html.Node) []child {
	children, known := t.children[parent]
	if known {
		return children
	}
	alike, ofTag := map[step]int{}, map[string]int{}
	for n := range parent.ChildNodes() {
		if n.Type != html.ElementNode || page.Unread(n) || n.DataAtom == atom.Head || n.DataAtom == atom.Svg {
			continue
		}
		c := child{node: n, step: step{similarity.KindOf(n), n.DataAtom == atom.Tr && hasOnlyHeadings(n) || t.tables.IsHeaderRow(n)}}
		alike[c.step]++
		ofTag[n.Data]++
		if isCell(n) {
			c.place = len(children) + 1
		} else if c.step.kind.Name == "" && n.DataAtom != atom.Li && n.DataAtom != atom.Dd {
			c.place = ofTag[n.Data]
		}
		children = append(children, c)
	}
	for i := range children {
		c := &children[i]
		if c.alike = alike[c.step]; c.alike == 1 {
			c.place = 0
		}
	}
	t.children[parent] = children
	return children
}

// follow returns the elements that a path leads to from some rows.
func (t *tree) follow(rows []*html.Node, p *path) (found []*html.Node) {
	if p == nil {
		return rows
	}
	for _, parent := range t.follow(rows, p.above) {
		for _, c := range t.childrenOf(parent) {
			if c.step == p.step && c.place == p.place {
				found = append(found, c.node)
			}
		}
	}
	return found
}

func hasOnlyHeadings(row *html.Node) bool {
	return !slices.ContainsFunc(slices.Collect(row.ChildNodes()), func(n *html.Node) bool { return n.DataAtom == atom.Td })
}

// landmark returns an element's id, if that is a lasting name for a part of the page.
func landmark(n *html.Node) string {
	const longest = 40
	if id := page.Attr(n, "id"); id != "" && len(id) <= longest && names.Classify(id).Kind <= names.Layout {
		return id
	}
	return ""
}
