package repair

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/learn/rows"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// mendRows finds the rows again if they no longer hold every mended field's values.
func (r *repairer) mendRows(ctx context.Context, mended *recipe.Recipe) {
	found, err := mended.Apply(r.page)
	sample, intact := rows.Sample{Page: r.page, Matches: map[string][]recipe.Match{}}, err == nil && len(found.Records) > 0
	for _, field := range mended.Fields {
		if slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Field == field.Name }) && field.InRows() {
			sample.Matches[field.Name], _ = field.Apply(r.page) // it has just been learned here
			intact = intact && len(found.Fields[field.Name]) == len(sample.Matches[field.Name])
		} else if err == nil && field.InRows() {
			sample.Matches[field.Name] = found.Fields[field.Name]
		}
	}
	if intact {
		return
	}
	for _, field := range mended.Fields {
		if field.InRows() {
			// Several values in a row were one record's before, so they do not become rows now.
			sample.Within, sample.Lists = cmp.Or(sample.Within, field.Within), append(sample.Lists, field.Name)
		}
	}
	if len(sample.Matches) == 1 { // a list under headings, which only they join into records
		for _, field := range mended.Fields {
			if field.Heading {
				sample.Matches[field.Name], _ = field.Apply(r.page) // it is intact, or has just been learned here
				sample.Lists = nil
			}
		}
	}
	if mended.Rows = rows.Find(ctx, []rows.Sample{sample}); mended.Rows == nil {
		r.decline("the fields were found again, but no rows join them into records")
		return
	}
	*mended.Rows, _ = rows.Exclude([]rows.Sample{sample}, *mended.Rows, mended.Fields, rows.Exclusions{}) // a header that stays shows in the new values
	r.keepOldRows(mended)
	// An old rule that is right inside the new rows makes for a smaller change.
	for i, old := range r.request.Recipe.Fields {
		if len(old.Otherwise) > 0 {
			continue
		}
		now := mended.Fields[i].Rule
		mended.Fields[i].Rule = old.Rule
		if found, err := mended.Apply(r.page); !old.InRows() || err != nil || !slices.Equal(found.Fields[old.Name], sample.Matches[old.Name]) {
			mended.Fields[i].Rule = now
		} else if at := slices.IndexFunc(r.Changes, func(c Change) bool { return c.Field == old.Name }); at >= 0 {
			r.Changes[at].New = old.Rule
		}
	}
}

// keepOldRows adds the old row selector to the new, if more fixtures then pass and this page's records stay.
func (r *repairer) keepOldRows(mended *recipe.Recipe) {
	old, joined := r.request.Recipe.Rows, *mended
	rule, ok := join(recipe.Rule{Selector: old.Selector, Within: old.Within}, recipe.Rule{Selector: mended.Rows.Selector, Within: mended.Rows.Within})
	joined.Rows = &recipe.Rows{Selector: rule.Selector, Within: rule.Within, Siblings: old.Siblings}
	if !ok || old.Siblings != mended.Rows.Siblings || !learn.Passes(r.rowsOfBothLayouts(mended.Rows), rule) ||
		len(r.failingFixtures(&joined)) >= len(r.failingFixtures(mended)) {
		return
	}
	want, wantErr := mended.Apply(r.page)
	if got, err := joined.Apply(r.page); err == nil && wantErr == nil && reflect.DeepEqual(got.Records, want.Records) {
		mended.Rows = joined.Rows
	}
}

// rowsOfBothLayouts asks for the new rows on the changed page, and the old ones on each fixture that has them.
func (r *repairer) rowsOfBothLayouts(mended *recipe.Rows) (goal recipe.Goal) {
	point := func(p *page.Page, at *recipe.Rows) {
		if starts, err := at.Within.Select(p, at.Selector); err == nil && len(starts) > 0 {
			goal.Samples = append(goal.Samples, recipe.Sample{Page: p, Pointed: starts})
		}
	}
	point(r.page, mended)
	for _, old := range r.fixtures {
		point(old.Page, r.request.Recipe.Rows)
	}
	return goal
}
