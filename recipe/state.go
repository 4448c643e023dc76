package recipe

import (
	"cmp"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/page"
)

// readsAllText reports whether the rule gives its matches' text, uncut.
func (r Rule) readsAllText() bool {
	return (r.Read == "" || r.Read == Text) && cmp.Or(r.Attribute, r.JSON, r.After, r.Before, r.Pattern) == ""
}

// shownState returns whether an element's box is ticked, or else what its icon is called.
func shownState(form *node.Form, n *html.Node) []string {
	parts := slices.AppendSeq([]*html.Node{n}, n.Descendants())
	for _, part := range parts {
		if state := form.Checked(part); state != "" {
			return []string{state}
		}
	}
	for _, attribute := range []string{"alt", "aria-label", "title"} {
		for _, part := range parts {
			if name := page.Collapse(page.Attr(part, attribute)); name != "" {
				return []string{name}
			}
		}
	}
	return nil
}
