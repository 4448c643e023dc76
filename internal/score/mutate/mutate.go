// Package mutate tries a rule on copies of a page that are changed in the ways
// that sites change.
package mutate

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/dialect"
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
	// Survived is true if the rule found the same elements, in any order.
	Survived bool
	Matches  int
	// Why names the parts of the selector that did not survive.
	Why string
}

// Try applies the rule after each change in turn. The page is left as it is.
func Try(p *page.Page, rule recipe.Rule) ([]Trial, error) {
	parsed, err := dialect.Parse(rule.Selector)
	if err != nil {
		return nil, err
	}
	read, err := rule.Reader()
	if err != nil {
		return nil, err
	}
	scopes, err := rule.Within.Enter(p)
	if err != nil {
		return nil, err
	}
	if len(scopes) > 0 {
		p = scopes[0] // the others are its like
	}
	d := dialect.Document{Root: clone(p.Root())}
	if parsed.Dialect == dialect.Playwright {
		d.Hides = hidesInClone(p, d.Root)
	}
	// A selector for things without text, such as inputs, is judged by its elements.
	textless := false
	apply := func() ([]*html.Node, error) {
		matches, err := parsed.Select(d)
		return slices.DeleteFunc(matches, func(n *html.Node) bool { return !textless && len(read(p, n)) == 0 }), err
	}
	targets, err := apply()
	if textless = len(targets) == 0; textless {
		targets, err = apply()
	}
	if err != nil {
		return nil, err
	}
	wanted := make(map[*html.Node]bool, len(targets))
	for _, n := range targets {
		wanted[n] = true
	}
	e := newEditor(targets)
	var trials []Trial
	tried := mutations[:]
	if slices.ContainsFunc(e.path, isCell) {
		tried = append(tried, inTables)
	}
	for _, m := range tried {
		got := targets
		if m.apply(e); len(e.undos) > 0 {
			if got, err = apply(); err != nil {
				return nil, err
			}
			e.undo()
		}
		trial := Trial{Change: m.change, Matches: len(got)}
		if trial.Survived = len(got) == len(targets) && !slices.ContainsFunc(got, func(n *html.Node) bool { return !wanted[n] }); !trial.Survived {
			trial.Why = blame(parsed, m.fault)
		}
		trials = append(trials, trial)
	}
	return trials, nil
}

// hidesInClone tells which elements of a page's unchanged clone are hidden.
func hidesInClone(p *page.Page, root *html.Node) func(*html.Node) bool {
	originals, hidden := slices.Collect(p.Root().Descendants()), map[*html.Node]bool{}
	for i, n := range slices.Collect(root.Descendants()) {
		if p.Hides(originals[i]) {
			hidden[n] = true
		}
	}
	return func(n *html.Node) bool { return hidden[n] }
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
