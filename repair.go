package cssleuth

import (
	"context"
	"fmt"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/repair"
	"github.com/cssleuth/cssleuth/recipe"
)

// A RepairRequest asks for a recipe that works on a page that has changed.
type RepairRequest struct {
	Recipe *recipe.Recipe `json:"recipe"`
	Source Source         `json:"source"`
	// RecipePath, if set, is where the recipe's fixtures are found. A rule that
	// also passes those is preferred.
	RecipePath string `json:"-"`
	// Model, if set, chooses between elements that are equally likely.
	Model *llm.Client `json:"-"`
	// Accept makes the changes that would only be [Mending.Suggestions].
	Accept bool `json:"accept,omitempty"`
	// StandardCSS forbids new selectors that a browser would reject.
	StandardCSS bool `json:"standard_css,omitempty"`
	// Follow, if set, says that the page is one that this link field leads to. Otherwise
	// a live list is examined with one page for each link that it follows.
	Follow string `json:"follow,omitempty"`
	LoadOptions
}

// A RepairStatus says what came of a repair.
type RepairStatus string

// The outcomes of a repair.
const (
	RepairHealthy  RepairStatus = repair.Healthy  // the recipe works as it is
	RepairDone     RepairStatus = repair.Done     // every broken field was found again
	RepairDeclined RepairStatus = repair.Declined // one was not, so nothing is changed
)

// A Mending is the outcome of a repair.
type Mending struct {
	Status RepairStatus `json:"status"`
	// Recipe is the one to use from now on, or nil if the repair was declined.
	Recipe *recipe.Recipe `json:"recipe,omitempty"`
	// Changes has the fields that were found again, also when others were not.
	Changes []Change `json:"changes"`
	// Suggestions are changes that were declined since nothing corroborates them.
	Suggestions []Change `json:"suggestions,omitempty"`
	// Rows is set if the recipe's rows have changed. A field that only lost its rows
	// is still among the Changes, with the same rule as before.
	Rows *RowsChange `json:"rows,omitempty"`
	// Problems says why the repair was declined.
	Problems []string `json:"problems,omitempty"`
	Notices  []string `json:"notices,omitempty"`
}

// A Change is a field's new rule.
type Change struct {
	Field string      `json:"field"`
	Old   recipe.Rule `json:"old"`
	New   recipe.Rule `json:"new"`
	// Learned has a few of the values that the field was learned with. Before and
	// After are what the old and the new rule give on the changed page.
	Learned []string `json:"learned"`
	Before  []string `json:"before"`
	After   []string `json:"after"`
	// Reasons is the evidence that the new element is the old field.
	Reasons []string `json:"reasons"`
}

// A RowsChange is a recipe's new rows.
type RowsChange struct {
	Old recipe.Rows `json:"old"`
	New recipe.Rows `json:"new"`
}

// Repair finds a recipe's broken fields again, by what the recipe remembers of
// them. It declines rather than guess, which is a result and not an error. The
// request's recipe is left as it is.
func Repair(ctx context.Context, request RepairRequest) (*Mending, error) {
	if err := checkExtraction(request.Recipe, request.LoadOptions); err != nil {
		return nil, err
	}
	unbound := request
	var err error
	if request.Recipe, err = crawl.Part(request.Recipe, request.Follow); err == nil && request.Follow != "" {
		request.Source.via, err = request.boundWhole(unbound.Recipe)
	}
	if err != nil {
		return nil, err
	}
	bound, err := request.bind(request.Recipe, nil, &request.Source)
	if err != nil {
		return nil, err
	}
	outcome, err := repair.Repair(ctx, repair.Request{
		Recipe: bound.recipe, Source: request.Source.internal(), Model: request.Model,
		Fixtures: func() ([]repair.Fixture, []string) { return request.fixtures(bound) },
		Accept:   request.Accept, StandardCSS: request.StandardCSS, Load: request.internal(),
	})
	if err != nil {
		return nil, err
	}
	m := &Mending{Status: RepairStatus(outcome.Status), Recipe: bound.unbind(outcome.Recipe), Changes: []Change{}, Problems: outcome.Problems, Notices: outcome.Notices}
	for _, change := range outcome.Changes {
		m.Changes = append(m.Changes, Change(change))
	}
	for _, change := range outcome.Suggestions {
		m.Suggestions = append(m.Suggestions, Change(change))
	}
	if old := request.Recipe.Rows; old != nil && m.Recipe != nil && *m.Recipe.Rows != *old {
		m.Rows = &RowsChange{Old: *old, New: *m.Recipe.Rows}
	}
	if m.Recipe = crawl.WithPart(unbound.Recipe, request.Follow, m.Recipe); m.Recipe != nil {
		unbound.repairLinked(ctx, m, outcome.Recipe, outcome.Document)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return m, nil
}

func (r RepairRequest) fixtures(bound *binding) (loaded []repair.Fixture, notices []string) {
	if r.RecipePath == "" {
		return nil, nil
	}
	for _, fixture := range r.Recipe.Fixtures {
		if p, expected, err := fixtures.Load(r.RecipePath, fixture); err == nil && bound.differs(expected.Parameters) {
			notices = append(notices, fmt.Sprintf("the fixture %s is left out, since it was taken with other parameters", fixture.Page))
		} else if err == nil {
			loaded = append(loaded, repair.Fixture{Name: fixture.Page, Page: p, Values: expected.Fields})
		} else {
			notices = append(notices, fmt.Sprintf("a fixture is left out: %v", err))
		}
	}
	return loaded, notices
}
