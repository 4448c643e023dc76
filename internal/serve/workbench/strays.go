package workbench

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// strays are the matches of a selector that stand outside the list which its others make.
type strays struct {
	Values []string `json:"values"`
	// Selector, if set, finds only the others.
	Selector string `json:"selector,omitempty"`
}

func straysOf(field recipe.Field, p *page.Page, matches []recipe.Match) (found strays) {
	list := listAround(matches)
	if list == nil {
		return found
	}
	var inside []recipe.Match
	for _, match := range matches {
		if holds(list, match.Node) {
			inside = append(inside, match)
		} else {
			found.Values = append(found.Values, match.Value)
		}
	}
	if len(found.Values) == 0 {
		return found
	}
	typed := field.Selector
	for around := list; around != nil && around.Type == html.ElementNode; around = around.Parent {
		for _, name := range namesOf(around) {
			field.Selector = name + " " + typed
			narrowed, _ := field.Apply(p) // A name that CSS cannot spell plainly finds nothing.
			if slices.EqualFunc(narrowed, inside, func(a, b recipe.Match) bool { return a.Node == b.Node }) {
				found.Selector = field.Selector
				return found
			}
		}
	}
	return found
}

// listAround returns what holds the matches that are nested alike, if most are.
func listAround(matches []recipe.Match) *html.Node {
	alike := map[string][]*html.Node{}
	var most []*html.Node
	for _, match := range matches {
		var nesting strings.Builder
		for n := range match.Node.Ancestors() {
			nesting.WriteString(n.Data)
			nesting.WriteByte(' ')
		}
		key := nesting.String()
		if alike[key] = append(alike[key], match.Node); len(alike[key]) > len(most) {
			most = alike[key]
		}
	}
	if len(most) < 2 || 2*len(most) <= len(matches) {
		return nil
	}
	list := most[0].Parent
	for list != nil && !holds(list, most[len(most)-1]) {
		list = list.Parent
	}
	return list
}

func holds(around, n *html.Node) bool {
	for n != nil && n != around {
		n = n.Parent
	}
	return n != nil
}

func namesOf(n *html.Node) (selectors []string) {
	if id := page.Attr(n, "id"); id != "" {
		selectors = append(selectors, "#"+id)
	}
	for class := range strings.FieldsSeq(page.Attr(n, "class")) {
		selectors = append(selectors, "."+class)
	}
	return append(selectors, n.Data)
}
