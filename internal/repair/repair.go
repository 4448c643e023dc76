// Package repair finds a recipe's fields again on a page that has changed.
package repair

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/stop"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/load/obstacle"
	"github.com/cssleuth/cssleuth/internal/repair/referee"
	"github.com/cssleuth/cssleuth/internal/repair/relocate"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// The outcomes, which the root package documents.
const (
	Healthy  = "healthy"
	Done     = "repaired"
	Declined = "declined"
)

// A Request asks for a recipe that works on a page that has changed.
type Request struct {
	Recipe *recipe.Recipe
	Source load.Source
	// Fixtures loads the recipe's fixtures, and says which it had to leave out.
	Fixtures func() (fixtures []Fixture, notices []string)
	// Model, if set, chooses between elements that are equally likely.
	Model *llm.Client
	Load  load.Options
}

// A Fixture is a stored page and the values expected of it.
type Fixture struct {
	Name   string
	Page   *page.Page
	Values map[string][]string
}

// An Outcome is what came of a repair, as in the root package's Mending.
type Outcome struct {
	Status   string
	Recipe   *recipe.Recipe
	Changes  []Change
	Problems []string
	Notices  []string
}

// A Change is a field's new rule, as in the root package.
type Change struct {
	Field   string
	Old     recipe.Rule
	New     recipe.Rule
	Learned []string
	Before  []string
	After   []string
	Reasons []string
}

// Repair finds a recipe's broken fields again, or declines.
func Repair(ctx context.Context, request Request) (*Outcome, error) {
	pages := load.New(request.Load).Concealing()
	defer pages.Close()
	d := &load.Document{Source: request.Source}
	if err := d.Parse(ctx); err != nil {
		return nil, err
	}
	before, err := extract.Document(ctx, pages, d, request.Recipe)
	if err != nil {
		return nil, err
	}
	r := &repairer{request: request, page: d.Page, Outcome: Outcome{Status: Healthy, Changes: []Change{}, Notices: d.Notices}}
	return stop.Run(ctx, func() (*Outcome, error) { return r.repair(ctx, before) })
}

// repair goes on from what the recipe finds as it is.
func (r *repairer) repair(ctx context.Context, before *extract.Result) (*Outcome, error) {
	matches := before.Matches
	if before.Judge(trusting(r.request.Recipe), r.page); before.Status == extract.OK && !r.optionalHasMoved(ctx, matches) {
		r.Recipe = r.request.Recipe
	} else if wall := obstacle.On(r.page); wall != "" {
		r.decline("the page is %s", wall)
	} else if err := r.mend(ctx, matches); err != nil {
		return nil, err
	}
	return &r.Outcome, nil
}

// trusting returns a copy of a recipe in which no field is a guess. A guess is no
// breakage: only more examples can settle it.
func trusting(r *recipe.Recipe) *recipe.Recipe {
	sure := *r
	sure.Fields = slices.Clone(r.Fields)
	for i, field := range sure.Fields {
		if field.IsGuess() {
			sure.Fields[i].Confidence = 1
		}
	}
	return &sure
}

// A repairer is one call of Repair.
type repairer struct {
	Outcome
	request  Request
	page     *page.Page
	fixtures []Fixture
}

func (r *repairer) decline(format string, args ...any) {
	r.Status, r.Problems = Declined, append(r.Problems, fmt.Sprintf(format, args...))
}

// optionalHasMoved reports whether a field that finds nothing still has its values on the page.
func (r *repairer) optionalHasMoved(ctx context.Context, matches map[string][]recipe.Match) bool {
	return slices.ContainsFunc(r.request.Recipe.Fields, func(field recipe.Field) bool {
		if len(matches[field.Name]) > 0 {
			return false
		}
		chosen, doubt := relocate.Choose(relocate.Rank(ctx, r.request.Recipe, field, r.page))
		return doubt == nil && chosen.Vouched()
	})
}

func (r *repairer) mend(ctx context.Context, matches map[string][]recipe.Match) error {
	fixtures, notices := r.request.Fixtures()
	r.fixtures, r.Notices = fixtures, append(r.Notices, notices...)
	mended, judge := *r.request.Recipe, trusting(r.request.Recipe)
	mended.Fields = slices.Clone(mended.Fields)
	for i := range mended.Fields {
		if err := ctx.Err(); err != nil {
			return err
		}
		field := &mended.Fields[i]
		var doubts []string
		if len(matches[field.Name]) > 0 {
			if doubts = judge.Doubts(judge.Fields[i], r.page, matches[field.Name]); len(doubts) == 0 {
				continue
			}
		}
		problem, err := r.mendField(ctx, field, recipe.Values(matches[field.Name]), doubts)
		switch {
		case err != nil:
			return err
		case problem != "" && field.Optional && len(doubts) == 0:
			r.Notices = append(r.Notices, fmt.Sprintf("the optional field %q is left as it is: %s", field.Name, problem))
		case problem != "":
			r.decline("field %q: %s", field.Name, problem)
		}
	}
	if r.Status != Declined && mended.Rows != nil {
		r.mendRows(ctx, &mended)
	}
	if r.Status != Declined {
		return r.prove(&mended)
	}
	return nil
}

// mendField gives a field a new rule, or says why it cannot.
func (r *repairer) mendField(ctx context.Context, field *recipe.Field, before, doubts []string) (problem string, err error) {
	if field.Remembered == nil {
		r.recall(field)
	}
	if field.Remembered == nil {
		return "the recipe remembers nothing of it; run snapshot on a page where it worked, or discover it anew", nil
	}
	candidates := relocate.Rank(ctx, r.request.Recipe, *field, r.page)
	chosen, doubt := relocate.Choose(candidates)
	tied := slices.DeleteFunc(candidates, func(c relocate.Candidate) bool { return !c.Plausible() })
	if doubt != nil && r.request.Model != nil && len(tied) > 1 {
		switch chosen, err = referee.Choose(ctx, r.request.Model, *field, tied); {
		case errors.Is(err, llm.ErrAuth), errors.Is(err, llm.ErrUnreachable):
			return "", fault.Wrap(fault.ErrModel, err)
		case err != nil:
			doubt = fmt.Errorf("%w, and %s did not decide: %w", doubt, r.request.Model.Name(), err)
		default:
			doubt, chosen.Reasons = nil, append(chosen.Reasons, r.request.Model.Name()+" chose it over a close rival")
		}
	}
	// A rule that still finds something is replaced only on the word of the values themselves.
	if len(doubts) > 0 && (doubt != nil || slices.Equal(chosen.Values, before) || !chosen.Vouched() && len(chosen.Values) >= len(before)) {
		return "it " + strings.Join(doubts, ", and ") + "; nothing on the page is clearly better", nil
	}
	if doubt != nil {
		return doubt.Error(), nil
	}
	change := Change{Field: field.Name, Learned: field.Remembered.Values, Before: before, Reasons: chosen.Reasons}
	change.Old, _ = serving(*field, r.page)
	relearn := r.relearn
	if len(field.Otherwise) > 0 {
		relearn = r.relearnTemplate
	}
	if err := relearn(ctx, field, chosen.Values); err != nil {
		return fmt.Sprintf("it seems to be %.60q now, but: %v", chosen.Values[0], err), ctx.Err()
	}
	if !chosen.Vouched() {
		r.Notices = append(r.Notices, fmt.Sprintf("field %q: only the markup vouches for %.60q at %s; make sure that it is not a look-alike", field.Name, chosen.Values[0], chosen.Path))
	}
	change.New, _ = serving(*field, r.page)
	change.After = learn.ValuesOn(r.page, change.New)
	if field.IsGuess() {
		r.Notices = append(r.Notices, fmt.Sprintf("field %q: the new rule is a guess, of confidence %.2f, so other pages are suspect unless something there supports it", field.Name, field.Confidence))
	}
	r.Changes = append(r.Changes, change)
	return "", nil
}

// prove accepts the mended recipe if extraction with it is in order.
func (r *repairer) prove(mended *recipe.Recipe) error {
	after, _, err := extract.Apply(mended, r.page)
	if err != nil {
		return err
	}
	for i := range r.Changes {
		r.Changes[i].After = after.Fields[r.Changes[i].Field]
	}
	if after.Judge(trusting(mended), r.page); after.Status != extract.OK {
		r.decline("with the new rules the page is still %s: %s", after.Status, strings.Join(after.Notices, "; "))
		return nil
	}
	if r.Recipe = mended; len(r.Changes) == 0 && mended.Rows == r.request.Recipe.Rows {
		return nil // an optional field was looked for in vain
	}
	r.Status = Done
	for _, name := range r.failingFixtures(mended) {
		r.Notices = append(r.Notices, fmt.Sprintf("the new rules do not pass the fixture %s; take it out of the recipe and snapshot the new page", name))
	}
	return nil
}
