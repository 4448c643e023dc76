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
	"github.com/cssleuth/cssleuth/page"
)

const actionable = `a[href], area[href], button, input:not([type=hidden i]), select, textarea, summary, [onclick], ` +
	`[contenteditable]:not([contenteditable=false]), [role=button], [role=link], [role=tab], [role=menuitem], [role=option], ` +
	`[role=checkbox], [role=radio], [role=switch], [role=textbox], [role=searchbox], [role=combobox], ` +
	`[role=menuitemcheckbox], [role=menuitemradio], [role=treeitem], [role=slider], [role=spinbutton]`

// A Control is something to click or type in, and the names that a person knows it by.
type Control struct {
	Node *html.Node
	// Names are those it is given, and Nearby the words just beside a field that has none.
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
	nodes, _ := p.Select(actionable) // fixed and cheap
	for _, n := range nodes {
		c := Control{Node: n, Names: index.Names(n), Hidden: outOfReach(p, n)}
		for up := range n.Ancestors() {
			c.Hidden = c.Hidden || outOfReach(p, up)
		}
		if label.IsField(n) {
			c.Nearby = label.Beside(n)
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
	want, highest := bare(name), 0
	is := func(text string) bool { return bare(text) == want }
	for c := range All(p) {
		rank := 0
		switch {
		case slices.ContainsFunc(c.Names, is) && (label.IsField(c.Node) || page.Text(c.Node) == "" || is(page.Text(c.Node)) || is(page.Attr(c.Node, "aria-label"))):
			rank = 3
		case slices.ContainsFunc(c.Names, is):
			rank = 2
		case is(c.Nearby):
			rank = 1
		default:
			continue
		}
		// Among equals, the signs of "+1" and "-1" decide, and then which can be used.
		if rank *= 4; slices.ContainsFunc(c.Names, func(text string) bool { return fold.String(text) == fold.String(name) }) {
			rank += 2
		}
		if !isDisabled(c.Node) {
			rank++
		}
		if !c.Hidden {
			rank += 16
		}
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
