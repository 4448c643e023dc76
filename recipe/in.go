package recipe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/region"
	"github.com/cssleuth/cssleuth/page"
)

// narrow keeps those of a selector's elements that are where the rule's In says.
func (r Rule) narrow(p *page.Page, nodes []*html.Node) []*html.Node {
	if r.In == "" {
		return nodes
	}
	return region.Narrow(nodes, r.In, r.Exact, p.Hides)
}

func (r Rule) checkIn() error {
	if strings.TrimSpace(r.In) == "" && (r.In != "" || r.Exact) {
		return errors.New("in is blank: give a text of the row, card, dialog or section, or remove in and exact")
	}
	if r.In != "" && r.foreign() != nil {
		return errors.New("in goes with a CSS selector: write the selector as CSS, or test for the row's text in it and remove in")
	}
	return nil
}

// inDoubt says so if the rule's In names several places.
func (r Rule) inDoubt(p *page.Page, matches []Match) string {
	if r.In == "" || len(matches) < 2 {
		return ""
	}
	places := 0
	scopes, _ := r.Within.Enter(p) // it gave the matches
	for _, scope := range scopes {
		var nodes []*html.Node
		for _, match := range matches {
			if slices.Contains(slices.Collect(match.Node.Ancestors()), scope.Root()) {
				nodes = append(nodes, match.Node)
			}
		}
		places += len(region.Holding(slices.Compact(nodes), r.In, scope.Hides))
	}
	if places < 2 {
		return ""
	}
	return fmt.Sprintf("is ambiguous: %d rows or sections hold %s; name one by a text that it alone has", places, quote(r.In))
}
