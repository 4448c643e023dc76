// Package locate writes XPath expressions and Playwright selectors for one control.
// Each step of one is paired with the same test in Go, which must find that control alone.
package locate

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/dom/region"
	"github.com/cssleuth/cssleuth/page"
)

// A Target is a control on one page. A locator is written from the first of several, and holds on all.
type Target struct {
	// Page is the document, frame or shadow root that has the control.
	Page *page.Page
	Node *html.Node
	// Region, if set, is the row, card, dialog or section that it was asked for in.
	Region *region.Region
}

// A test is a step of a locator, and what it means.
type test struct {
	text    string
	matches func(*page.Page, *html.Node) bool
}

// A scope is the start of a locator, and the elements under which the rest is looked for.
type scope struct {
	text  string
	roots func(*page.Page) []*html.Node
}

func wholePage() scope {
	return scope{"", func(p *page.Page) []*html.Node { return []*html.Node{p.Root()} }}
}

func (t test) under(p *page.Page, root *html.Node) (found []*html.Node) {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && t.matches(p, n) {
			found = append(found, n)
		}
	}
	return found
}

func (t test) asScope(text string) scope {
	return scope{text, func(p *page.Page) []*html.Node { return t.under(p, p.Root()) }}
}

// first returns the first scope and test that find each target and nothing else.
func first(targets []Target, scopes []scope, tests []test, rivals func(*page.Page, *html.Node, test) bool) (scope, test, bool) {
	for _, t := range tests {
		for _, s := range scopes {
			misses := func(target Target) bool {
				roots := s.roots(target.Page)
				var found []*html.Node
				for _, root := range roots {
					if found = append(found, t.under(target.Page, root)...); rivals != nil && rivals(target.Page, root, t) {
						return true
					}
				}
				return !slices.Equal(slices.Compact(found), []*html.Node{target.Node})
			}
			if !slices.ContainsFunc(targets, misses) {
				return s, t, true
			}
		}
	}
	return scope{}, test{}, false
}

// NamingAttributes returns those of a control's attributes that say what it is, best first.
func NamingAttributes(n *html.Node) (found []html.Attribute) {
	keys := []string{"data-testid", "aria-label", "title", "placeholder", "alt", "name"}
	if n.Data == "button" || slices.Contains([]string{"submit", "button", "reset", "radio", "checkbox"}, node.Attr(n, "type")) {
		keys = append(keys, "value")
	}
	for _, key := range append(keys, "type", "role") {
		if value := node.Attr(n, key); strings.TrimSpace(value) != "" && isOneLine(value) {
			found = append(found, html.Attribute{Key: key, Val: value})
		}
	}
	return found
}

func isOneLine(text string) bool {
	const longest = 200
	return len(text) <= longest && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' })
}

// IsLasting reports whether a class or id looks written by hand, and not of a passing state.
func IsLasting(name string) bool {
	return name != "" && !strings.ContainsAny(name, "0123456789:") && !slices.ContainsFunc(names.Words(name), func(word string) bool {
		return slices.Contains([]string{"css", "sc", "odd", "even", "first", "last", "active", "selected", "hover", "focus", "open", "disabled"}, word)
	})
}

// Classes returns an element's lasting classes.
func Classes(n *html.Node) []string {
	return slices.DeleteFunc(strings.Fields(node.Attr(n, "class")), func(class string) bool { return !IsLasting(class) })
}

func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(node.Attr(n, "class")), class)
}

// landmarks returns the few nearest ancestors that have a lasting id.
func landmarks(n *html.Node) (found []*html.Node) {
	for up := range n.Ancestors() {
		if IsLasting(node.Attr(up, "id")) && len(found) < 3 {
			found = append(found, up)
		}
	}
	return found
}
