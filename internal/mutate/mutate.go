// Package mutate tries a rule on copies of a page that are changed in the ways
// that sites change.
package mutate

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// maxTargets is how many matches have their surroundings changed. A rule that
// loses any of them is broken, so more would add nothing.
const maxTargets = 8

// A Trial is how a rule fared under one change.
type Trial struct {
	// Change completes "when ...", as in "rows are reordered".
	Change string
	// Survived is true if the rule gave the same values, in any order.
	Survived bool
	// Values is how many it gave.
	Values int
}

// Try applies the rule after each change in turn. The page is left as it is.
func Try(p *page.Page, rule recipe.Rule) ([]Trial, error) {
	parsed, err := selector.Parse(rule.Selector)
	if err != nil {
		return nil, err
	}
	read, err := rule.Reader()
	if err != nil {
		return nil, err
	}
	root := clone(p.Root())
	apply := func() (nodes []*html.Node, values []string, err error) {
		matches, err := parsed.Select(root, false)
		for _, n := range matches {
			if found := read(p, n); len(found) > 0 {
				nodes, values = append(nodes, n), append(values, found...)
			}
		}
		slices.Sort(values)
		return nodes, values, err
	}
	targets, want, err := apply()
	if err != nil {
		return nil, err
	}
	e := newEditor(targets)
	var trials []Trial
	for _, m := range mutations {
		got := want
		if m.apply(e); len(e.undos) > 0 {
			if _, got, err = apply(); err != nil {
				return nil, err
			}
			e.undo()
		}
		trials = append(trials, Trial{m.change, slices.Equal(got, want), len(got)})
	}
	return trials, nil
}

// clone copies a tree into one allocation. Attributes are shared until changed.
func clone(root *html.Node) *html.Node {
	size := 1
	for range root.Descendants() {
		size++
	}
	nodes := make([]html.Node, 0, size)
	var copyOf func(*html.Node) *html.Node
	copyOf = func(n *html.Node) *html.Node {
		nodes = append(nodes, html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: n.Attr})
		twin := &nodes[len(nodes)-1]
		for child := range n.ChildNodes() {
			twin.AppendChild(copyOf(child))
		}
		return twin
	}
	return copyOf(root)
}

// An editor changes a tree around some targets, and can take the changes back.
type editor struct {
	// path holds the first few targets and their ancestors below body, once each.
	path []*html.Node
	// holds marks every target and every ancestor of one.
	holds map[*html.Node]bool
	undos []func()
}

func newEditor(targets []*html.Node) *editor {
	e := &editor{holds: map[*html.Node]bool{}}
	for i, n := range targets {
		for ; n.Parent != nil && !e.holds[n]; n = n.Parent {
			if e.holds[n] = true; i < maxTargets && n.Data != "body" && n.Data != "html" && n.Data != "head" {
				e.path = append(e.path, n)
			}
		}
	}
	return e
}

func (e *editor) undo() {
	for _, undo := range slices.Backward(e.undos) {
		undo()
	}
	e.undos = nil
}

// parents returns the parent of each element of the path, once.
func (e *editor) parents() []*html.Node {
	var parents []*html.Node
	for _, n := range e.path {
		if !slices.Contains(parents, n.Parent) {
			parents = append(parents, n.Parent)
		}
	}
	return parents
}

// setChildren replaces a node's children with those that arrange makes of them.
func (e *editor) setChildren(parent *html.Node, arrange func([]*html.Node) []*html.Node) {
	old := slices.Collect(parent.ChildNodes())
	detach := func(nodes []*html.Node) {
		for _, n := range nodes {
			if n.Parent != nil {
				n.Parent.RemoveChild(n)
			}
		}
	}
	adopt := func(nodes []*html.Node) {
		for _, n := range nodes {
			parent.AppendChild(n)
		}
	}
	detach(old)
	children := arrange(slices.Clone(old))
	adopt(children)
	e.undos = append(e.undos, func() {
		detach(children)
		detach(old)
		adopt(old)
	})
}

// setAttributes rewrites the attributes of the path and of the elements just
// before it. An attribute that is rewritten to "" is removed.
func (e *editor) setAttributes(rewrite func(html.Attribute) string) {
	for _, n := range e.path {
		previous := n.PrevSibling
		for previous != nil && previous.Type != html.ElementNode {
			previous = previous.PrevSibling
		}
		for _, n := range []*html.Node{n, previous} {
			if n == nil {
				continue
			}
			var changed []html.Attribute
			for _, a := range n.Attr {
				if value := rewrite(a); value != "" || a.Val == "" {
					changed = append(changed, html.Attribute{Namespace: a.Namespace, Key: a.Key, Val: value})
				}
			}
			if old := n.Attr; !slices.Equal(old, changed) {
				n.Attr, e.undos = changed, append(e.undos, func() { n.Attr = old })
			}
		}
	}
}
