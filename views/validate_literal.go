package views

import (
	"fmt"
	"regexp/syntax"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// selfTests reports each example that the rule tests for. Such a rule finds
// that value and no other, so it is of no use on the next page.
func (t trial) selfTests(parsed *selector.Selector, rule recipe.Rule) []string {
	var problems []string
	for _, example := range t.Examples {
		at := t.byValue[fold.String(example)]
		if len(at) == 0 || len(t.Examples) == 1 && label.IsFixed(t.Page.Root(), t.matches[at[0]].Node) {
			continue
		}
		if literal := spelledIn(parsed, rule, example, t.matches[at[0]].Node); literal != "" {
			problems = append(problems, fmt.Sprintf("the rule tests for %s, which belongs to the example %s and will differ on other pages",
				quoteText(literal), quoteText(example)))
		}
	}
	return problems
}

// spelledIn returns the text by which the rule tests for the example, or "".
func spelledIn(parsed *selector.Selector, rule recipe.Rule, example string, n *html.Node) string {
	vocabulary, texts := map[string]bool{}, map[string]bool{}
	for compound := range parsed.Tree().Compounds() {
		for _, part := range compound.Parts {
			switch {
			case part.Kind == selector.Contains:
				texts[part.Value] = true
			case part.Kind == selector.Attribute && names.Vocabulary(part.Name):
				vocabulary[part.Value] = true
			case part.Kind == selector.Attribute && part.Name == "href" && part.Value != "" && part.Value == page.Attr(n, "href"):
				return part.Value
			case part.Kind == selector.Class && len(names.Words(example)) > 1 && names.Spells(part.Name, example):
				return part.Name
			}
		}
	}
	for _, literal := range append(parsed.Literals(), patternLiterals(rule.Pattern)...) {
		// Most of an example gives it away as surely as all of it.
		most := texts[literal] && 2*len(literal) > len(example) && strings.Contains(fold.String(example), fold.String(literal))
		if most || !vocabulary[literal] && names.Spells(literal, example) {
			return literal
		}
	}
	return ""
}

func patternLiterals(pattern string) []string {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	var literals []string
	for pending := []*syntax.Regexp{tree}; len(pending) > 0; pending = append(pending[1:], pending[0].Sub...) {
		if pending[0].Op == syntax.OpLiteral {
			literals = append(literals, string(pending[0].Rune))
		}
	}
	return literals
}
