// Package control finds the buttons, links and form fields of a page: by name,
// or as the way to a list's next page.
package control

import (
	"iter"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/dom/region"
	"github.com/cssleuth/cssleuth/page"
)

// A Control is something to click or type in, and the names that a person knows it by.
type Control struct {
	Node *html.Node
	// Names are those it is given, and Nearby the words just beside a field or around an icon.
	Names  []string
	Nearby string
	// Hidden is set if a person cannot get at it now.
	Hidden bool
}

// All yields the controls of a page and of its frames and shadow roots.
func All(p *page.Page) iter.Seq[Control] {
	return func(yield func(Control) bool) { each(p, yield) }
}

func each(p *page.Page, yield func(Control) bool) bool {
	index := aria.NewIndex(p.Root())
	index.Hides = p.Hides
	for n := range p.Root().Descendants() {
		if !aria.IsControl(n) {
			continue
		}
		c := Control{Node: n, Names: index.Names(n), Hidden: outOfReach(p, n)}
		for up := range n.Ancestors() {
			c.Hidden = c.Hidden || outOfReach(p, up)
		}
		if label.IsField(n) {
			c.Nearby = label.Beside(n)
		} else if node.HasAttr(n.Parent, "title") && page.Text(n.Parent) == "" && !aria.IsControl(n.Parent) {
			c.Nearby = page.Attr(n.Parent, "title") // an icon's tooltip
		}
		if !yield(c) {
			return false
		}
	}
	for _, inner := range p.Inner() {
		if !each(inner, yield) {
			return false
		}
	}
	return true
}

func outOfReach(p *page.Page, n *html.Node) bool {
	return p.Hides(n) || node.HasAttr(n, "inert") || n.DataAtom == atom.Dialog && !node.HasAttr(n, "open")
}

// Named returns the controls that go by a name, and of those only the likeliest:
// shown before hidden, named before merely near, whole text before part of it.
// It also says whether they are hidden.
func Named(p *page.Page, name string) (best []*html.Node, hidden bool) {
	return likeliest(All(p), name, "")
}

// NamedIn is Named for the rows, cards, dialogs or sections that hold a text. There a name may
// include that text, as "Delete Glass train" does, and a role such as "checkbox" may stand for one.
func NamedIn(p *page.Page, name, in string) (regions []region.Region, hidden bool) {
	var nodes []*html.Node
	controls := map[*html.Node]Control{}
	for c := range All(p) {
		if c.rank(name, in) > 0 {
			nodes, controls[c.Node] = append(nodes, c.Node), c
		}
	}
	regions = region.Holding(nodes, in, func(n *html.Node) bool { return hidesAnywhere(p, n) })
	for i, r := range regions {
		var there []Control
		for _, n := range r.Elements {
			there = append(there, controls[n])
		}
		regions[i].Elements, hidden = likeliest(slices.Values(there), name, in)
	}
	return regions, hidden
}

func hidesAnywhere(p *page.Page, n *html.Node) bool {
	if p.Hides(n) {
		return true
	}
	for _, inner := range p.Inner() {
		if hidesAnywhere(inner, n) {
			return true
		}
	}
	return false
}

func likeliest(controls iter.Seq[Control], name, in string) (best []*html.Node, hidden bool) {
	highest := 1
	for c := range controls {
		rank := c.rank(name, in)
		if rank > highest {
			best, highest, hidden = nil, rank, c.Hidden
		}
		// Of a control in a control, the inner one takes the click.
		if last := len(best) - 1; rank == highest && last >= 0 && slices.Contains(slices.Collect(c.Node.Ancestors()), best[last]) {
			best[last] = c.Node
		} else if rank == highest {
			best = append(best, c.Node)
		}
	}
	return best, hidden
}

// rank is 0 if the control does not go by the name, and higher the likelier it is meant.
func (c Control) rank(name, in string) int {
	want, rank := bare(name), 0
	is := func(text string) bool { return bare(text) == want }
	isWithRow := func(text string) bool {
		start, end, found := fold.Find(text, in)
		return found && is(text[:start]+text[end:])
	}
	switch {
	case slices.ContainsFunc(c.Names, is) && (label.IsField(c.Node) || page.Text(c.Node) == "" || is(page.Text(c.Node)) || is(page.Attr(c.Node, "aria-label"))):
		rank = 3
	case slices.ContainsFunc(c.Names, is):
		rank = 2
	case is(c.Nearby), in != "" && (is(aria.Role(c.Node)) || slices.ContainsFunc(c.Names, isWithRow)):
		rank = 1
	default:
		return 0
	}
	// Among equals, the signs of "+1" and "-1" decide, then which can be used, and then which says that it is a control.
	if rank *= 8; slices.ContainsFunc(c.Names, func(text string) bool { return fold.String(text) == fold.String(name) }) {
		rank += 4
	}
	if !isDisabled(c.Node) {
		rank += 2
	}
	if !slices.Contains([]string{"", "listitem", "img", "columnheader"}, aria.Role(c.Node)) || node.HasAttr(c.Node, "onclick") || c.Node.DataAtom == atom.Summary {
		rank++
	}
	if !c.Hidden {
		rank += 32
	}
	return rank
}
