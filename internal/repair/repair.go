// Package repair finds a recipe's fields again on a page that has changed.
package repair

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/stop"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/load/obstacle"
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
	// Accept and StandardCSS are as in the root package.
	Accept, StandardCSS bool
	Load                load.Options
}

// A Fixture is a stored page and the values expected of it.
type Fixture struct {
	Name   string
	Page   *page.Page
	Values map[string][]string
}

// An Outcome is what came of a repair, as in the root package's Mending.
type Outcome struct {
	Status      string
	Recipe      *recipe.Recipe
	Changes     []Change
	Suggestions []Change
	Problems    []string
	Notices     []string
	// Document is the page that was examined.
	Document *load.Document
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
	r := &repairer{request: request, page: d.Page, surveyed: relocate.NewPage(d.Page), Outcome: Outcome{Status: Healthy, Changes: []Change{}, Notices: d.Notices, Document: d}}
	return stop.Run(ctx, func() (*Outcome, error) { return r.repair(ctx, before) })
}

// repair goes on from what the recipe finds as it is.
func (r *repairer) repair(ctx context.Context, before *extract.Result) (*Outcome, error) {
	fixtures, notices := r.request.Fixtures()
	r.fixtures, r.Notices = fixtures, append(r.Notices, notices...)
	broken := map[string]*examination{}
	for _, field := range r.request.Recipe.Fields {
		if e := r.examine(ctx, field, before.Matches[field.Name]); e.isBroken(field) {
			broken[field.Name] = e
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	if before.Judge(trusting(r.request.Recipe), r.page); before.Status == extract.OK && len(broken) == 0 {
		r.Recipe = r.request.Recipe
	} else if wall := obstacle.On(r.page); wall != "" {
		r.decline("the page is %s", wall)
	} else if err := r.mend(ctx, broken); err != nil {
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
		sure.Fields[i] = trustingField(field)
	}
	return &sure
}

func trustingField(field recipe.Field) recipe.Field {
	if field.IsGuess() {
		field.Confidence = 1
	}
	return field
}

// A repairer is one call of Repair.
type repairer struct {
	Outcome
	request  Request
	page     *page.Page
	surveyed relocate.Page
	fixtures []Fixture
}

func (r *repairer) decline(format string, args ...any) {
	r.Status, r.Problems = Declined, append(r.Problems, fmt.Sprintf(format, args...))
}

func (r *repairer) mend(ctx context.Context, broken map[string]*examination) error {
	mended := *r.request.Recipe
	mended.Fields = slices.Clone(mended.Fields)
	for i := range mended.Fields {
		field := &mended.Fields[i]
		e := broken[field.Name]
		if e == nil {
			continue
		}
		switch problem, err := r.mendField(ctx, field, e); {
		case err != nil:
			return err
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
