package synth

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// PinControl returns standard selectors for one control alone, best first, with
// the way into its frame or shadow root. They may test for its name.
func PinControl(p *page.Page, n *html.Node) []Candidate {
	goal := recipe.Goal{Samples: []recipe.Sample{{Page: p}}, StandardCSS: true}
	if similarity.Contains(p.Root(), n) {
		return pin(goal, recipe.Rule{}, []*html.Node{n}, true)
	}
	for host, inner := range p.Inner() {
		if candidates := PinControl(inner, n); len(candidates) > 0 {
			return enter(waysInto(goal, []*html.Node{host})[0], candidates)
		}
	}
	return nil
}

// controlPredicates returns tests for what a control is called and where it leads.
// On a record these would vary, so they serve only when there are no examples.
func (s *search) controlPredicates(e element) []predicate {
	var predicates []predicate
	if len(s.examples) > 0 || s.forRecords || !slices.Contains([]string{"a", "button", "input", "select", "textarea", "form"}, s.tag(e)) && s.attr(e, "role") == "" {
		return nil
	}
	for _, name := range []string{"name", "aria-label", "placeholder", "title", "alt", "href", "action", "value"} {
		value := s.attr(e, name)
		typedIn := name == "value" && !slices.Contains([]string{"submit", "button", "radio", "checkbox"}, s.attr(e, "type"))
		// A field's name is what its form sends, however short.
		if (len(value) > 1 || name == "name" && value != "") && len(value) <= 60 && !typedIn && !strings.ContainsFunc(value, unicode.IsDigit) {
			h := s.attributePredicate(name, "=", value, value)
			h.needsTag = true
			predicates = append(predicates, h)
		}
	}
	return predicates
}
