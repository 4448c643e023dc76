package repair

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/internal/learn/referee"
	"github.com/cssleuth/cssleuth/internal/repair/relocate"
	"github.com/cssleuth/cssleuth/recipe"
)

// An examination is how a field fares on the changed page.
type examination struct {
	matches []recipe.Match
	// remembered is what the recipe and its fixtures know of the field.
	remembered *recipe.Memory
	// doubts say what is wrong with the matches.
	doubts []string
	search *relocate.Search
	ranked func() []relocate.Candidate
}

func (r *repairer) examine(ctx context.Context, field recipe.Field, matches []recipe.Match) *examination {
	field.Remembered = r.recall(field)
	e := &examination{matches: matches, remembered: field.Remembered, search: relocate.NewSearch(r.request.Recipe, field, r.surveyed)}
	e.ranked = sync.OnceValue(func() []relocate.Candidate { return e.search.Rank(ctx) })
	if len(matches) == 0 {
		return e
	}
	if e.doubts = r.request.Recipe.Doubts(trustingField(field), r.page, matches); len(e.doubts) > 0 {
		return e
	}
	if want := r.controlOf(field); want != nil && field.Element == nil && len(matches) == 1 && r.hasSlipped(field, *want, matches[0].Node) {
		e.doubts = []string{fmt.Sprintf("no longer matches the %s, which is still on the page", want)}
	} else if field.Element != nil {
		return e
	} else if field.Fixed && field.Remembered != nil && !keepsValues(field, recipe.Values(matches)) {
		e.doubts = []string{fmt.Sprintf("is fixed, and no longer has just its old values, such as %.60q", field.Remembered.Values[0])}
	} else if left := e.search.LeftOut(matches); len(left) > 0 {
		e.doubts = []string{fmt.Sprintf("leaves out %.60q, in a row among its own", left[0])}
	} else if e.search.HasMoved(matches, e.choose) {
		e.doubts = []string{fmt.Sprintf("has %.60q, while its old values are elsewhere on the page", matches[0].Value)}
	}
	return e
}

func (e *examination) choose() (relocate.Candidate, error) { return relocate.Choose(e.ranked()) }

// isBroken reports whether a field needs a new rule. An optional one that finds
// nothing does only if its values are still on the page.
func (e *examination) isBroken(field recipe.Field) bool {
	if len(e.matches) > 0 || !field.Optional {
		return len(e.matches) == 0 || len(e.doubts) > 0
	}
	chosen, doubt := e.choose()
	return doubt == nil && chosen.Vouched()
}

// recall returns what is known of a field: its own memory or a fixture's, with all
// the values of a fixture that shows the same record as the changed page.
func (r *repairer) recall(field recipe.Field) *recipe.Memory {
	known := field.Remembered
	for _, old := range r.fixtures {
		matches, err := field.Apply(old.Page)
		if err != nil || len(matches) == 0 || !slices.Equal(recipe.Values(matches), old.Values[field.Name]) {
			continue
		}
		theirs := memory.Remember(old.Page, matches)
		if theirs == nil {
			continue
		}
		if known == nil {
			known = theirs
		}
		if now, _ := field.Apply(r.page); slices.Equal(recipe.Values(now), old.Values[field.Name]) {
			theirs.Values = old.Values[field.Name]
			return theirs
		}
		if field.JSON == "" && (field.Fixed || relocate.SameRecord(theirs.Title, shape.Excerpt(r.surveyed.Title()))) {
			known, theirs.Values = theirs, old.Values[field.Name]
		}
	}
	return known
}

// mendField gives a field a new rule, or says why it cannot.
func (r *repairer) mendField(ctx context.Context, field *recipe.Field, e *examination) (problem string, err error) {
	old := *field
	old.Remembered = e.remembered
	// A field in rows has a control in each.
	if want := r.controlOf(old); want != nil && (r.request.Recipe.Rows == nil || !old.InRows()) && !r.isData(old, *want) {
		field.Remembered = old.Remembered
		return r.mendControl(ctx, field, *want, e)
	}
	if old.Remembered == nil {
		return "the recipe remembers nothing of it; run snapshot on a page where it worked, or discover it anew", nil
	}
	chosen, doubt, err := r.choose(ctx, old, e)
	if err != nil {
		return "", err
	}
	before := recipe.Values(e.matches)
	stillBroken := "it " + strings.Join(e.doubts, ", and ") + "; nothing on the page is clearly better"
	switch {
	case len(e.doubts) > 0 && (doubt != nil || slices.Equal(chosen.Values, before)):
		return stillBroken, nil
	case doubt != nil:
		return doubt.Error(), nil
	}
	mended, relearn := old, r.relearn
	if len(old.Otherwise) > 0 {
		relearn = r.relearnTemplate
	}
	if err := relearn(ctx, &mended, chosen); err != nil {
		return fmt.Sprintf("it seems to be %.60q now, but: %v", chosen.Values[0], err), ctx.Err()
	}
	change := Change{Field: old.Name, Learned: old.Remembered.Values[:min(len(old.Remembered.Values), memory.KeptValues)], Before: before, Reasons: chosen.Reasons}
	change.Old, _ = serving(old, r.page)
	change.New, _ = serving(mended, r.page)
	matches, err := mended.Apply(r.page)
	if change.After = recipe.Values(matches); err != nil || len(matches) == 0 || slices.Equal(change.After, before) {
		return stillBroken, err
	}
	if !slices.Equal(change.After, chosen.Values) {
		chosen = e.search.Assess(matches[0].Node, change.After)
	}
	if objection := r.objection(old, change.New, matches, chosen, e); objection != "" && !r.request.Accept {
		r.Suggestions = append(r.Suggestions, change)
		return fmt.Sprintf("it may be %.60q now, but %s", change.After[0], objection), nil
	} else if objection != "" {
		r.Notices = append(r.Notices, fmt.Sprintf("field %q: %.60q is accepted, though %s", old.Name, change.After[0], objection))
	}
	if !chosen.Vouched() && !r.request.Accept {
		r.Notices = append(r.Notices, fmt.Sprintf("field %q: only the markup vouches for %.60q at %s; make sure that it is not a look-alike", old.Name, change.After[0], chosen.Path))
	}
	if mended.IsGuess() {
		r.Notices = append(r.Notices, fmt.Sprintf("field %q: the new rule is a guess, of confidence %.2f, so other pages are suspect unless something there supports it", old.Name, mended.Confidence))
	}
	*field, r.Changes = mended, append(r.Changes, change)
	return "", nil
}

// choose returns the likest candidate, or a doubt. A model settles close rivals.
func (r *repairer) choose(ctx context.Context, field recipe.Field, e *examination) (chosen relocate.Candidate, doubt, err error) {
	chosen, doubt = e.choose()
	tied := slices.DeleteFunc(slices.Clone(e.ranked()), func(c relocate.Candidate) bool { return !c.Plausible() })
	model := r.request.Model
	if doubt == nil || model == nil || len(tied) < 2 {
		return chosen, doubt, ctx.Err()
	}
	const shownValues = 3
	var lines []string
	for _, c := range tied {
		lines = append(lines, fmt.Sprintf("%.120q at %.200q", c.Values[:min(len(c.Values), shownValues)], c.Path))
	}
	at, err := referee.Lost(ctx, model, field, lines)
	switch chosen = tied[at]; {
	case referee.Failed(err):
		return chosen, nil, fault.Wrap(fault.ErrModel, err)
	case err != nil:
		return chosen, fmt.Errorf("%w, and %s did not decide: %w", doubt, model.Name(), err), nil
	}
	chosen.Reasons = append(chosen.Reasons, model.Name()+" chose it over a close rival")
	return chosen, nil, nil
}
