package repair

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/internal/repair/relocate"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// recall takes the memory of a field that was written by hand from a fixture.
func (r *repairer) recall(field *recipe.Field) {
	for _, old := range r.fixtures {
		if matches, err := field.Apply(old.Page); err == nil && field.Remembered == nil {
			field.Remembered = memory.Remember(old.Page, matches)
		}
	}
}

// relearn finds a rule for a field's values on the changed page, if possible one
// that gives the expected values on the fixtures too.
func (r *repairer) relearn(ctx context.Context, field *recipe.Field, values []string) error {
	now := recipe.Sample{Page: r.page, Examples: spread(values)}
	goal := recipe.Goal{Samples: []recipe.Sample{now}, All: relocate.IsList(*field)}
	for _, old := range r.fixtures {
		if expected := old.Values[field.Name]; len(expected) > 0 {
			goal.Samples = append(goal.Samples, recipe.Sample{Name: old.Name, Page: old.Page, Examples: spread(expected)})
		}
	}
	alone := goal
	alone.Samples = goal.Samples[:1]
	result, err := ruleFor(ctx, alone, values)
	if err != nil {
		return err
	}
	rule := result.Rule
	// A union keeps each layout's own names. One selector for both has only what they share, so it comes last.
	if !r.passesFixtures(field.Name, rule) {
		if both, ok := join(field.Rule, rule); ok && learn.Passes(goal, both) && r.passesFixtures(field.Name, both) && sameValues(r.page, both, rule) {
			result.Rule = both
		} else if shared, err := ruleFor(ctx, goal, values); err == nil && readAlike(shared.Rule, rule) && r.passesFixtures(field.Name, shared.Rule) {
			result = shared
		} else {
			goal = alone
		}
	}
	if err := r.checkShape(*field, result.Rule); err != nil {
		return err
	}
	return learn.Equip(field, goal, *result)
}

// relearnTemplate mends a field with rules for several templates. The new rule replaces the
// one that gave the wrong values. If none gave any, it comes last, since each may still serve elsewhere.
func (r *repairer) relearnTemplate(ctx context.Context, field *recipe.Field, values []string) error {
	goal := recipe.Goal{Samples: []recipe.Sample{{Page: r.page, Examples: spread(values)}}, All: relocate.IsList(*field)}
	result, err := ruleFor(ctx, goal, values)
	if err != nil {
		return err
	}
	if err := r.checkShape(*field, result.Rule); err != nil {
		return err
	}
	rules := append([]recipe.Rule{field.Rule}, field.Otherwise...)
	if _, at := serving(*field, r.page); at >= 0 {
		rules[at] = result.Rule
	} else {
		rules = append(rules, result.Rule)
	}
	for _, old := range r.fixtures {
		goal.Samples = append(goal.Samples, recipe.Sample{Name: old.Name, Page: old.Page})
	}
	if result.Rule = rules[0]; field.Confidence > 0 {
		result.Confidence = min(result.Confidence, field.Confidence)
	}
	return learn.Equip(field, goal, *result, rules[1:]...)
}

// serving returns the first of a field's rules that finds something, and its place
// among them. If none does, that is the field's own rule and -1.
func serving(field recipe.Field, p *page.Page) (recipe.Rule, int) {
	for at, rule := range append([]recipe.Rule{field.Rule}, field.Otherwise...) {
		if len(learn.ValuesOn(p, rule)) > 0 {
			return rule, at
		}
	}
	return field.Rule, -1
}

// checkShape refuses a rule whose values are not of the field's shape. In a sale the
// old value is still on the page, but crossed out.
func (r *repairer) checkShape(field recipe.Field, rule recipe.Rule) error {
	matches, err := rule.Apply(r.page)
	if err != nil || field.Profile == nil {
		return err
	}
	looks := recipe.Field{Profile: &recipe.Profile{Shape: field.Profile.Shape}}
	if doubts := looks.Doubts(r.page, matches); len(doubts) > 0 {
		return fmt.Errorf("it %s", strings.Join(doubts, ", and "))
	}
	return nil
}

// spread returns a few of a list's values, from its start to its end.
func spread(values []string) []string {
	if len(values) <= 3 {
		return values
	}
	return []string{values[0], values[1], values[len(values)-1]}
}

// ruleFor runs discovery, and makes sure that its rule keeps to the relocated values.
func ruleFor(ctx context.Context, goal recipe.Goal, values []string) (*discover.Result, error) {
	result, err := discover.Run(ctx, goal, discover.Options{})
	if err != nil {
		return nil, err
	}
	// A list may be larger than the elements of one markup, but not by much.
	if got, want := len(result.Values), len(values); goal.Many() && (5*got < 4*want || got >= 2*want) {
		if goal.Count > 0 || len(goal.Samples) > 1 {
			return nil, fmt.Errorf("the best selector gives %d values in place of %d", got, want)
		}
		goal.Count = want
		return ruleFor(ctx, goal, values)
	}
	return result, nil
}

// join returns one rule for two layouts, if they are read alike. A union is not
// joined again, so that repairs do not pile up.
func join(old, mended recipe.Rule) (both recipe.Rule, ok bool) {
	parsed, err := selector.Parse(old.Selector)
	both = mended
	both.Selector += ", " + old.Selector
	return both, err == nil && len(parsed.Tree()) == 1 && readAlike(old, mended)
}

func readAlike(a, b recipe.Rule) bool {
	a.Selector = b.Selector
	return a == b
}

func sameValues(p *page.Page, a, b recipe.Rule) bool {
	return slices.Equal(learn.ValuesOn(p, a), learn.ValuesOn(p, b))
}

func (r *repairer) passesFixtures(name string, rule recipe.Rule) bool {
	return !slices.ContainsFunc(r.fixtures, func(old Fixture) bool { return !slices.Equal(learn.ValuesOn(old.Page, rule), old.Values[name]) })
}

// failingFixtures names the fixtures on which a recipe gives other values than expected.
func (r *repairer) failingFixtures(mended *recipe.Recipe) (names []string) {
	for _, old := range r.fixtures {
		found, err := mended.Apply(old.Page)
		differs := func(field recipe.Field) bool {
			return !slices.Equal(recipe.Values(found.Fields[field.Name]), old.Values[field.Name])
		}
		if err != nil || slices.ContainsFunc(mended.Fields, differs) {
			names = append(names, old.Name)
		}
	}
	return names
}
