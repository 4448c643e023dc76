package control

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/fold"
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
	byID, labelsFor := map[string]*html.Node{}, map[string][]*html.Node{}
	for n := range p.Root().Descendants() {
		if id := page.Attr(n, "id"); id != "" && byID[id] == nil {
			byID[id] = n
		}
		if id := page.Attr(n, "for"); id != "" && n.DataAtom == atom.Label {
			labelsFor[id] = append(labelsFor[id], n)
		}
	}
	nodes, _ := p.Select(actionable) // fixed and cheap
	for _, n := range nodes {
		c := Control{Node: n, Names: namesOf(n, byID, labelsFor[page.Attr(n, "id")]), Hidden: outOfReach(p, n)}
		for up := range n.Ancestors() {
			c.Hidden = c.Hidden || outOfReach(p, up)
		}
		if isField(n) {
			c.Nearby = nearby(n)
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
	return p.Hides(n) || has(n, "inert") || n.DataAtom == atom.Dialog && !has(n, "open")
}

func has(n *html.Node, attribute string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == attribute })
}

// caption is what an input button shows: without a value, the browser's English default.
func caption(input *html.Node) string {
	if has(input, "value") {
		return page.Attr(input, "value")
	}
	return map[string]string{"submit": "Submit", "reset": "Reset"}[strings.ToLower(page.Attr(input, "type"))]
}

func isField(n *html.Node) bool {
	pressed := slices.Contains([]string{"submit", "button", "reset", "image"}, strings.ToLower(page.Attr(n, "type")))
	return n.DataAtom == atom.Input && !pressed || n.DataAtom == atom.Select || n.DataAtom == atom.Textarea
}

func namesOf(n *html.Node, byID map[string]*html.Node, labels []*html.Node) []string {
	found := []string{page.Attr(n, "aria-label"), page.Attr(n, "title"), page.Attr(n, "placeholder"), page.Attr(n, "alt")}
	var referred []string
	for id := range strings.FieldsSeq(page.Attr(n, "aria-labelledby")) {
		if byID[id] != nil {
			referred = append(referred, page.Text(byID[id]))
		}
	}
	found = append(found, strings.Join(referred, " "))
	for up := range n.Ancestors() {
		if up.DataAtom == atom.Label && page.Attr(up, "for") == "" {
			labels = append(labels, up)
		}
	}
	for _, label := range labels {
		found = append(found, page.TextWithout(label, []*html.Node{n}), page.OwnText(label))
	}
	if !isField(n) {
		found = append(found, page.Text(n), page.OwnText(n))
		if n.DataAtom == atom.Input {
			found = append(found, caption(n))
		}
		// An icon's name, or the words beside an icon or a counter.
		for inner := range n.Descendants() {
			if found = append(found, page.Attr(inner, "alt"), page.Attr(inner, "aria-label")); inner.Type == html.TextNode && !page.Unread(inner.Parent) {
				found = append(found, inner.Data)
			}
		}
	}
	return slices.DeleteFunc(found, func(name string) bool { return strings.TrimSpace(name) == "" })
}

// nearby returns the text just before a field, or for a box to tick just after it.
func nearby(field *html.Node) string {
	step := func(n *html.Node) *html.Node { return n.PrevSibling }
	if kind := strings.ToLower(page.Attr(field, "type")); kind == "checkbox" || kind == "radio" {
		step = func(n *html.Node) *html.Node { return n.NextSibling }
	}
	for level, from := 0, field; level < 3 && from != nil; level, from = level+1, from.Parent {
		for n := step(from); n != nil; n = step(n) {
			switch {
			case isField(n) || slices.ContainsFunc(slices.Collect(n.Descendants()), isField):
				return ""
			case n.Type == html.TextNode && strings.TrimSpace(n.Data) != "":
				return n.Data
			case n.Type == html.ElementNode && !page.Unread(n) && page.Text(n) != "":
				return page.Text(n)
			}
		}
	}
	return ""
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
		case slices.ContainsFunc(c.Names, is) && (isField(c.Node) || page.Text(c.Node) == "" || is(page.Text(c.Node)) || is(page.Attr(c.Node, "aria-label"))):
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
