package views

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// unwanted names the matches that were ruled out. The examples are those of a list.
func (t trial) unwanted(not []string, rule recipe.Rule, examples []*html.Node) []string {
	var problems []string
	for _, text := range not {
		if n := t.ruledOut(fold.String(text), rule, examples); n != nil {
			problems = append(problems, fmt.Sprintf("extra: %s, from %s, was ruled out", quoteText(text), placeOf(n)))
		}
	}
	return problems
}

// ruledOut returns a match that an unwanted text stands for, or nil. In a list the text
// stands for an element: not for another row that has the same value, and also for a
// wider match that holds the element.
func (t trial) ruledOut(text string, rule recipe.Rule, examples []*html.Node) *html.Node {
	var spared []*html.Node
	if at := t.byValue[text]; len(at) > 0 && len(examples) > 0 {
		rule.Selector = selector.Ident(t.matches[at[0]].Node.Data)
		all, _ := rule.Apply(t.Page) // it was applied with another selector
		var same []*html.Node
		for _, match := range all {
			if fold.String(match.Value) == text {
				same = append(same, match.Node)
			}
		}
		spared = new(similarity.Traits).Spare(same, examples)
	}
	for _, i := range t.byValue[text] {
		if !slices.Contains(spared, t.matches[i].Node) {
			return t.matches[i].Node
		}
	}
	for _, match := range t.matches {
		if value := fold.String(match.Value); len(examples) > 0 && value != text && strings.Contains(value, text) && !slices.Contains(examples, match.Node) {
			for inner := range match.Node.Descendants() {
				if inner.Type == html.ElementNode && fold.String(page.Text(inner)) == text {
					return match.Node
				}
			}
		}
	}
	return nil
}
