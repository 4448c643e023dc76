package views

import (
	"cmp"
	"fmt"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/recipe"
)

// avoided reports a test for something that the goal avoids, in any of a rule's selectors.
func avoided(goal recipe.Goal, rule recipe.Rule) []string {
	for _, css := range append(rule.Within.Hosts(), rule.Selector, rule.Omit) {
		if pattern := names.TestedBy(css, goal.Avoid); pattern != "" {
			return []string{fmt.Sprintf("the rule tests for %s, which is to be avoided", quoteText(pattern))}
		}
	}
	return nil
}

// foundWhereLacking reports what a rule finds on the pages that lack the field.
func foundWhereLacking(goal recipe.Goal, rule recipe.Rule) (problems []string) {
	for _, sample := range goal.Lacking {
		t, err := newTrial(sample, rule, goal.Rows)
		if err != nil {
			continue // The page lacks the frame too, or the other pages have said what is wrong.
		}
		name := cmp.Or(sample.Name, "a page")
		if len(t.matches) > 0 {
			problems = append(problems, fmt.Sprintf("extra: %s lacks the field, but the rule gives %s there, from %s",
				name, quoteSome(recipe.Values(t.matches)), placeOf(t.matches[0].Node)))
		} else if selected := t.selected(); len(selected) > 0 && len(goal.Samples[0].Examples) == 0 {
			problems = append(problems, fmt.Sprintf("extra: %s lacks the element, but the rule selects %s there", name, placeOf(selected[0])))
		}
	}
	return problems
}
