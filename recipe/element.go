package recipe

import (
	"cmp"
	"fmt"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/typed"
	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/page"
)

// An Element is what a field asserts of its match, where that is a control and
// not a text: it exists, it is the only one, and it has this role and name.
type Element struct {
	// Role is the ARIA role, such as link or textbox, or "" if it has none.
	Role string `json:"role,omitempty" yaml:"role,omitempty"`
	// Name is the accessible name. If it is "", any name will do.
	Name string `json:"name,omitempty" yaml:"name,omitempty"`
}

// String gives the element as in: link "Delete".
func (e Element) String() string {
	if e.Name == "" {
		return cmp.Or(e.Role, "element without a role")
	}
	return cmp.Or(e.Role, "element") + " " + quote(e.Name)
}

func elementOf(n *html.Node) Element { return Element{aria.Role(n), aria.Name(n)} }

// applyRule gives each match of an element field a value: where the rule reads nothing,
// its name, its role or its tag. A boolean's match without text gives the state that it shows.
func (f Field) applyRule(p *page.Page, rule Rule) ([]Match, error) {
	readsState := f.Type == typed.Boolean && rule.readsAllText()
	if f.Element == nil && !readsState {
		return rule.Apply(p)
	}
	read, err := rule.Reader()
	if err != nil {
		return nil, err
	}
	state := inForm(shownState)
	return rule.apply(p, func(p *page.Page, n *html.Node) []string {
		if values := read(p, n); len(values) > 0 {
			return values
		}
		if readsState {
			return state(n)
		}
		e := elementOf(n)
		return []string{cmp.Or(e.Name, e.Role, n.Data)}
	})
}

// elementDoubt says how a field's matches fall short of its element, if they do. Each row may have one.
func (r *Recipe) elementDoubt(f Field, matches []Match) string {
	if f.Element == nil {
		return ""
	}
	elements := map[*html.Node]bool{}
	for _, match := range matches {
		elements[match.Node] = true
	}
	if len(elements) > 1 && (r.Rows == nil || !f.InRows()) {
		return fmt.Sprintf("matches %d elements, and should match one %s", len(elements), f.Element)
	}
	for _, match := range matches {
		if n := match.Node; !aria.IndexAround(n).Is(n, f.Element.Role, f.Element.Name) {
			return fmt.Sprintf("matches the %s, and should match the %s", elementOf(n), f.Element)
		}
	}
	return ""
}
