package relocate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A group is elements that may be a field together, and their values.
type group struct {
	spots  []*memory.Spot
	values []string
}

// groupsOf returns each element that gives a value, or for a list each set of
// elements of one kind, once for each way of reading them.
func groupsOf(ctx context.Context, s *memory.Survey, rule recipe.Rule, w *wanted) []*group {
	var groups []*group
	for _, read := range readers(rule, w) {
		byKind := map[string]*group{}
		for _, at := range s.Spots {
			if ctx.Err() != nil {
				return nil
			}
			readsText := rule.Attribute == "" && rule.JSON == "" && slices.Contains([]recipe.Reading{"", recipe.Text, recipe.OwnText, recipe.Lines}, rule.Read)
			if readsText && (at.Size == 0 || at.Size > w.longest() || s.Innermost(at) != at) {
				continue
			}
			values := read(s.Page, at.Node)
			if len(values) == 0 {
				continue
			}
			kinds := []string{fmt.Sprint(len(groups))}
			if w.many {
				kinds = kindsOf(s, at)
			}
			for _, kind := range kinds {
				g := byKind[kind]
				if g == nil {
					g = new(group)
					byKind[kind], groups = g, append(groups, g)
				}
				g.spots, g.values = append(g.spots, at), append(g.values, values...)
			}
		}
	}
	return groups
}

// readers returns the old way of reading and, since markup may no longer need a
// cut, the same without cuts. That one also sees an old value that is now crossed out.
func readers(rule recipe.Rule, w *wanted) (readers []func(*page.Page, *html.Node) []string) {
	rules := []recipe.Rule{rule}
	plain := recipe.Rule{Selector: rule.Selector, Attribute: rule.Attribute, Absolute: rule.Absolute, JSON: rule.JSON}
	if plain != rule {
		rules = append(rules, plain)
	}
	if len(w.stated) == 1 && rule == (recipe.Rule{Selector: rule.Selector, Unstruck: rule.Unstruck}) {
		// The value may now share its element with a label.
		rules = append(rules, recipe.Rule{Read: recipe.OwnText, Unstruck: rule.Unstruck})
	}
	for _, r := range rules {
		if read, err := r.Reader(); err == nil {
			readers = append(readers, read)
		}
	}
	return readers
}

// kindsOf returns keys that the elements of one list share: their markup alone,
// and that with their place in the row or their label, for rows whose parts are alike.
func kindsOf(s *memory.Survey, at *memory.Spot) []string {
	var markup strings.Builder
	var kinds []string
	for level, n := 0, at.Node; level < 4 && n.Type == html.ElementNode; level, n = level+1, n.Parent {
		fmt.Fprint(&markup, similarity.Lasting(n).Kind(), page.Attr(n, "itemprop"))
		// Rows that are not closed stand in one another, each at another depth.
		if level == 1 && (n.Parent.Data == n.Data || n.LastChild.Data == n.Data) {
			kinds = append(kinds, "nested "+markup.String())
		}
	}
	fmt.Fprint(&markup, s.Column(at.Node))
	place, outer := 0, s.Wrappers(at)
	for n := outer[len(outer)-1].PrevSibling; n != nil && place < 20; n = n.PrevSibling {
		if n.Type == html.ElementNode {
			place++
		}
	}
	return append(kinds, markup.String(), fmt.Sprint(markup.String(), "@", place), markup.String()+":"+s.Label(at.Node))
}
