package learn

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// mostRowTexts is how many texts around a control are tried as the name of its row.
const mostRowTexts = 30

// ControlAt returns the control that a click on an element means, and a name for it:
// the one around the element, the one that it labels, or its only child.
func ControlAt(p *page.Page, clicked *html.Node) (n *html.Node, name string, err error) {
	controls := map[*html.Node]control.Control{}
	for c := range control.All(p) {
		controls[c.Node] = c
	}
	named := func(n *html.Node) (*html.Node, string, error) {
		c := controls[n]
		return n, cmp.Or(page.Collapse(append(c.Names, c.Nearby)[0]), aria.Role(n), n.Data), nil
	}
	for up := clicked; up != nil; up = up.Parent {
		if controls[up].Node != nil {
			return named(up)
		}
		if up.Data != "label" {
			continue
		}
		scope, _ := scopeOf(p, up)
		id := page.Attr(up, "for")
		for n := range cmp.Or(scope, p).Root().Descendants() {
			if controls[n].Node != nil && (id != "" && page.Attr(n, "id") == id || id == "" && similarity.Contains(up, n)) {
				return named(n)
			}
		}
	}
	inside := slices.DeleteFunc(slices.Collect(clicked.Descendants()), func(n *html.Node) bool { return controls[n].Node == nil })
	if len(inside) == 1 && page.Text(inside[0]) == page.Text(clicked) {
		return named(inside[0])
	}
	return nil, "", fault.Errorf(fault.ErrNoSelector, "that is no link, button or form field: point at one")
}

// NextAt learns the way to the next page from a click on its control, or on any number
// of its pager. Without a click it takes the evident control.
func NextAt(p *page.Page, clicked *html.Node) (*recipe.Next, error) {
	button := control.Certain(p)
	if clicked != nil {
		n, _, err := ControlAt(p, clicked)
		switch {
		case err != nil:
			return nil, err
		case !similarity.Contains(p.Root(), n):
			return nil, fault.Errorf(fault.ErrNoSelector, "that control is in a frame or shadow root, where next pages are not looked for: point at one of the page itself")
		}
		button = control.Next(p, recipe.Next{Selector: control.PathTo(n)})
	}
	if button == nil {
		return nil, fault.Errorf(fault.ErrNoSelector, "that leads to no next page: point at an enabled control, on a page before the last")
	}
	return new(search).nextBy(p, button, control.Label(button)), nil
}

// RowText returns a text that tells a control's row from those of its namesakes, or "".
// A bare number is none, since it may only count the rows.
func RowText(ctx context.Context, p *page.Page, n *html.Node, name string) string {
	var texts []string
	for up := range n.Ancestors() {
		for inner := range up.Descendants() {
			if inner.Type != html.TextNode || similarity.Contains(n, inner) || p.Hides(inner.Parent) {
				continue
			}
			text := page.Collapse(inner.Data)
			if len(texts) < mostRowTexts && strings.ContainsFunc(text, unicode.IsLetter) && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
		if up.Parent == nil || isInList(up) || len(texts) == mostRowTexts || up.Data == "body" {
			break
		}
	}
	for _, text := range texts {
		if ctx.Err() != nil {
			break
		}
		if regions, _ := control.NamedIn(p, name, text); len(regions) == 1 && regions[0].Whole && slices.Contains(regions[0].Elements, n) {
			return text
		}
	}
	return ""
}

// CheckRowText reports whether a text stands in the rows of several controls of a name.
func CheckRowText(p *page.Page, name, in string) error {
	if regions, _ := control.NamedIn(p, name, in); len(regions) > 1 {
		return checkRegions(recipe.Sample{Name: "this page", Examples: []string{name}}, in, regions)
	}
	return nil
}
