package repair

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/repair/relocate"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// relearn finds a rule for a field's values on the changed page, if possible one
// that gives the expected values on the fixtures too.
func (r *repairer) relearn(ctx context.Context, field *recipe.Field, chosen relocate.Candidate) error {
	values := chosen.Values
	now := recipe.Sample{Page: r.page, Examples: learn.Spread(values)}
	goal := recipe.Goal{Samples: []recipe.Sample{now}, All: relocate.IsList(*field)}
	for _, old := range r.fixtures {
		if expected := old.Values[field.Name]; len(expected) > 0 {
			goal.Samples = append(goal.Samples, recipe.Sample{Name: old.Name, Page: old.Page, Examples: learn.Spread(expected)})
		}
	}
	alone := goal
	alone.Samples = goal.Samples[:1]
	result, err := r.ruleFor(ctx, *field, alone, chosen)
	if err != nil {
		return err
	}
	rule := result.Rule
	// A union keeps each layout's own names. One selector for both has only what they share, so it comes last.
	if !r.passesFixtures(field.Name, rule) {
		if both, ok := join(field.Rule, rule); ok && (isStandard(both) || !r.request.StandardCSS) && learn.Passes(goal, both) && r.passesFixtures(field.Name, both) && sameValues(r.page, both, rule) {
			result.Rule = both
		} else if shared, err := r.ruleFor(ctx, *field, goal, chosen); err == nil && readAlike(shared.Rule, rule) && r.passesFixtures(field.Name, shared.Rule) {
			result = shared
		} else {
			goal = alone
		}
	}
	return learn.Equip(field, goal, *result)
}

// relearnTemplate mends a field with rules for several templates. The new rule replaces the
// one that gave the wrong values. If none gave any, it comes last, since each may still serve elsewhere.
func (r *repairer) relearnTemplate(ctx context.Context, field *recipe.Field, chosen relocate.Candidate) error {
	values := chosen.Values
	goal := recipe.Goal{Samples: []recipe.Sample{{Page: r.page, Examples: learn.Spread(values)}}, All: relocate.IsList(*field)}
	result, err := r.ruleFor(ctx, *field, goal, chosen)
	if err != nil {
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

// ruleFor runs discovery for the relocated values. The rule is standard CSS if that was
// asked for or, where as good a one can be, if the old one was, or was for another tool.
func (r *repairer) ruleFor(ctx context.Context, old recipe.Field, goal recipe.Goal, chosen relocate.Candidate) (*discover.Result, error) {
	goal.StandardCSS = r.request.StandardCSS
	values := chosen.Values
	whole := chosen.IsStated() || chosen.HasOldValues() && old.Profile != nil && len(values) == old.Profile.Count[1]
	result, err := ruleGiving(ctx, goal, values, whole)
	if err != nil || isStandard(result.Rule) || !isStandard(old.Rule) && dialect.Of(old.Selector) == dialect.CSS {
		return result, err
	}
	goal.StandardCSS = true
	if standard, err := ruleGiving(ctx, goal, values, whole); err == nil && slices.Equal(standard.Values, result.Values) && !(recipe.Field{Confidence: standard.Confidence}).IsGuess() {
		return standard, nil
	}
	return result, ctx.Err()
}

func isStandard(rule recipe.Rule) bool {
	parsed, err := selector.Parse(rule.Selector)
	return err == nil && parsed.Standard()
}

// ruleGiving learns from a few of some values, and from more if its rule does not keep to them.
// They are whole if the list is known to have no others.
func ruleGiving(ctx context.Context, goal recipe.Goal, values []string, whole bool) (*discover.Result, error) {
	const mostExamples = 40
	result, err := discover.Run(ctx, goal, discover.Options{})
	if err != nil || !goal.Many() || slices.Equal(result.Values, values) {
		return result, err
	}
	// A list may be larger than the elements of one markup, but not by much.
	given := map[string]bool{}
	for _, value := range result.Values {
		given[value] = true
	}
	lacking := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return given[value] })
	near := 5*len(result.Values) >= 4*len(values) && len(result.Values) < 2*len(values)
	if len(goal.Samples) == 1 && (whole || !near || len(lacking) > 0) {
		exact := goal
		exact.Samples = []recipe.Sample{goal.Samples[0]}
		exact.Samples[0].Examples = slices.Concat(exact.Samples[0].Examples, lacking[:min(len(lacking), mostExamples)])
		if whole || !near {
			exact.Count = len(values)
		}
		if better, err := discover.Run(ctx, exact, discover.Options{}); err == nil && len(better.Values) < 2*len(values) {
			return better, nil
		}
	}
	if !near {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("the best selector gives %d values in place of %d", len(result.Values), len(values)))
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
