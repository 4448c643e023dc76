package cssleuth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/learn/rows"
	"github.com/cssleuth/cssleuth/internal/repair/relocate"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// An oldPage is a fixture and the values expected of it.
type oldPage struct {
	name   string
	page   *page.Page
	values map[string][]string
}

func (m *mender) loadFixtures() {
	if m.request.RecipePath == "" {
		return
	}
	for _, fixture := range m.request.Recipe.Fixtures {
		if p, expected, err := fixtures.Load(m.request.RecipePath, fixture); err == nil {
			m.fixtures = append(m.fixtures, oldPage{fixture.Page, p, expected.Fields})
		} else {
			m.Notices = append(m.Notices, fmt.Sprintf("a fixture is left out: %v", err))
		}
	}
}

// recall takes the memory of a field that was written by hand from a fixture.
func (m *mender) recall(field *recipe.Field) {
	for _, old := range m.fixtures {
		if matches, err := field.Apply(old.page); err == nil && field.Remembered == nil {
			field.Remembered = relocate.Remember(old.page, matches)
		}
	}
}

// relearn finds a rule for a field's values on the changed page, if possible one
// that gives the expected values on the fixtures too.
func (m *mender) relearn(ctx context.Context, field *recipe.Field, values []string) error {
	now := recipe.Sample{Page: m.page, Examples: spread(values)}
	goal := recipe.Goal{Samples: []recipe.Sample{now}, All: relocate.IsList(*field)}
	for _, old := range m.fixtures {
		if expected := old.values[field.Name]; len(expected) > 0 {
			goal.Samples = append(goal.Samples, recipe.Sample{Name: old.name, Page: old.page, Examples: spread(expected)})
		}
	}
	alone := goal
	alone.Samples = goal.Samples[:1]
	rule, err := ruleFor(ctx, alone, values)
	if err != nil {
		return err
	}
	// A union keeps each layout's own names. One selector for both has only what they share, so it comes last.
	if !m.passesFixtures(field.Name, rule) {
		if both, ok := join(field.Rule, rule); ok && m.passesFixtures(field.Name, both) && sameValues(m.page, both, rule) {
			rule = both
		} else if shared, err := ruleFor(ctx, goal, values); err == nil && readAlike(shared, rule) && m.passesFixtures(field.Name, shared) {
			rule = shared
		} else {
			goal = alone
		}
	}
	matches, err := rule.Apply(m.page)
	if field.Profile != nil {
		// In a sale the old value is still on the page, but crossed out.
		looks := recipe.Field{Rule: rule, Profile: &recipe.Profile{Shape: field.Profile.Shape}}
		if doubts := looks.Doubts(m.page, matches); len(doubts) > 0 {
			return fmt.Errorf("it %s", strings.Join(doubts, ", and "))
		}
	}
	field.Rule = rule
	field.Remembered = relocate.Remember(m.page, matches)
	return errors.Join(err, field.Learn(goal.Samples))
}

// spread returns a few of a list's values, from its start to its end.
func spread(values []string) []string {
	if len(values) <= 3 {
		return values
	}
	return []string{values[0], values[1], values[len(values)-1]}
}

// ruleFor runs discovery, and makes sure that its rule keeps to the relocated values.
func ruleFor(ctx context.Context, goal recipe.Goal, values []string) (recipe.Rule, error) {
	result, err := discover.Run(ctx, goal, discover.Options{})
	if err != nil {
		return recipe.Rule{}, err
	}
	// A list may be larger than the elements of one markup, but not by much.
	if got, want := len(result.Values), len(values); goal.Many() && (5*got < 4*want || got >= 2*want) {
		if goal.Count > 0 || len(goal.Samples) > 1 {
			return recipe.Rule{}, fmt.Errorf("the best selector gives %d values in place of %d", got, want)
		}
		goal.Count = want
		return ruleFor(ctx, goal, values)
	}
	return result.Rule, nil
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

func valuesOn(p *page.Page, rule recipe.Rule) []string {
	matches, _ := rule.Apply(p) // a rule that is refused has no values
	return recipe.Values(matches)
}

func sameValues(p *page.Page, a, b recipe.Rule) bool {
	return slices.Equal(valuesOn(p, a), valuesOn(p, b))
}

func (m *mender) passesFixtures(name string, rule recipe.Rule) bool {
	return !slices.ContainsFunc(m.fixtures, func(old oldPage) bool { return !slices.Equal(valuesOn(old.page, rule), old.values[name]) })
}

// failingFixtures names the fixtures on which a recipe gives other values than expected.
func (m *mender) failingFixtures(mended *recipe.Recipe) (names []string) {
	for _, old := range m.fixtures {
		found, err := mended.Apply(old.page)
		differs := func(field recipe.Field) bool {
			return !slices.Equal(recipe.Values(found.Fields[field.Name]), old.values[field.Name])
		}
		if err != nil || slices.ContainsFunc(mended.Fields, differs) {
			names = append(names, old.name)
		}
	}
	return names
}

// mendRows finds the rows again if they no longer hold every mended field's values.
func (m *mender) mendRows(ctx context.Context, mended *recipe.Recipe) {
	found, err := mended.Apply(m.page)
	sample, intact := rows.Sample{Page: m.page, Matches: map[string][]recipe.Match{}}, err == nil && len(found.Records) > 0
	for _, field := range mended.Fields {
		if slices.ContainsFunc(m.Changes, func(c Change) bool { return c.Field == field.Name }) && !field.Page {
			sample.Matches[field.Name], _ = field.Apply(m.page) // it has just been learned here
			intact = intact && len(found.Fields[field.Name]) == len(sample.Matches[field.Name])
		} else if err == nil && !field.Page {
			sample.Matches[field.Name] = found.Fields[field.Name]
		}
	}
	if intact {
		return
	}
	for _, field := range mended.Fields {
		if !field.Page {
			sample.Within = cmp.Or(sample.Within, field.Within)
		}
	}
	if mended.Rows = rows.Find(ctx, []rows.Sample{sample}); mended.Rows == nil {
		m.decline("the fields were found again, but no rows join them into records")
		return
	}
	m.keepOldRows(mended)
	// An old rule that is right inside the new rows makes for a smaller change.
	for i, old := range m.request.Recipe.Fields {
		now := mended.Fields[i].Rule
		mended.Fields[i].Rule = old.Rule
		if found, err := mended.Apply(m.page); old.Page || err != nil || !slices.Equal(found.Fields[old.Name], sample.Matches[old.Name]) {
			mended.Fields[i].Rule = now
		} else if at := slices.IndexFunc(m.Changes, func(c Change) bool { return c.Field == old.Name }); at >= 0 {
			m.Changes[at].New = old.Rule
		}
	}
}

// keepOldRows adds the old row selector to the new, if more fixtures then pass and this page's records stay.
func (m *mender) keepOldRows(mended *recipe.Recipe) {
	old, joined := m.request.Recipe.Rows, *mended
	rule, ok := join(recipe.Rule{Selector: old.Selector}, recipe.Rule{Selector: mended.Rows.Selector})
	joined.Rows = &recipe.Rows{Selector: rule.Selector, Siblings: old.Siblings}
	if !ok || old.Siblings != mended.Rows.Siblings || len(m.failingFixtures(&joined)) >= len(m.failingFixtures(mended)) {
		return
	}
	want, wantErr := mended.Apply(m.page)
	if got, err := joined.Apply(m.page); err == nil && wantErr == nil && reflect.DeepEqual(got.Records, want.Records) {
		mended.Rows = joined.Rows
	}
}
