package cssleuth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/repair/referee"
	"github.com/cssleuth/cssleuth/internal/repair/relocate"
	"github.com/cssleuth/cssleuth/page"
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
	LoadOptions
}

// A RepairStatus says what came of a repair.
type RepairStatus string

// The outcomes of a repair.
const (
	RepairHealthy  RepairStatus = "healthy"  // the recipe works as it is
	RepairDone     RepairStatus = "repaired" // every broken field was found again
	RepairDeclined RepairStatus = "declined" // one was not, so nothing is changed
)

// A Mending is the outcome of a repair.
type Mending struct {
	Status RepairStatus `json:"status"`
	// Recipe is the one to use from now on, or nil if the repair was declined.
	Recipe *recipe.Recipe `json:"recipe,omitempty"`
	// Changes has the fields that were found again, also when others were not.
	Changes []Change `json:"changes"`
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

// Repair finds a recipe's broken fields again, by what the recipe remembers of
// them. It declines rather than guess, which is a result and not an error. The
// request's recipe is left as it is.
func Repair(ctx context.Context, request RepairRequest) (*Mending, error) {
	if err := checkExtraction(request.Recipe, request.LoadOptions); err != nil {
		return nil, err
	}
	pages := newLoader(request.LoadOptions).concealing()
	defer pages.close()
	d := &document{source: request.Source}
	if err := d.parse(ctx); err != nil {
		return nil, err
	}
	before, err := pages.filling(ctx, d, request.Recipe)
	if err != nil {
		return nil, err
	}
	m := &mender{request: request, page: d.page, Mending: Mending{Status: RepairHealthy, Changes: []Change{}, Notices: d.notices}}
	matches := before.matches
	if before.judge(request.Recipe, d.page); before.Status == StatusOK && !m.optionalHasMoved(matches) {
		m.Recipe = request.Recipe
	} else if obstacle := wall(d.page); obstacle != "" {
		m.decline("the page is %s", obstacle)
	} else if err := m.mend(ctx, matches); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return &m.Mending, nil
}

// A mender is one call of Repair.
type mender struct {
	Mending
	request  RepairRequest
	page     *page.Page
	fixtures []oldPage
}

func (m *mender) decline(format string, args ...any) {
	m.Status, m.Problems = RepairDeclined, append(m.Problems, fmt.Sprintf(format, args...))
}

// optionalHasMoved reports whether a field that finds nothing still has its values on the page.
func (m *mender) optionalHasMoved(matches map[string][]recipe.Match) bool {
	return slices.ContainsFunc(m.request.Recipe.Fields, func(field recipe.Field) bool {
		if len(matches[field.Name]) > 0 {
			return false
		}
		chosen, doubt := relocate.Choose(relocate.Rank(field, m.page))
		return doubt == nil && chosen.Vouched()
	})
}

func (m *mender) mend(ctx context.Context, matches map[string][]recipe.Match) error {
	m.loadFixtures()
	mended := *m.request.Recipe
	mended.Fields = slices.Clone(mended.Fields)
	for i := range mended.Fields {
		field := &mended.Fields[i]
		doubts := field.Doubts(m.page, matches[field.Name])
		if len(matches[field.Name]) > 0 && len(doubts) == 0 {
			continue
		}
		problem, err := m.mendField(ctx, field, recipe.Values(matches[field.Name]), doubts)
		switch {
		case err != nil:
			return err
		case problem != "" && field.Optional && len(doubts) == 0:
			m.Notices = append(m.Notices, fmt.Sprintf("the optional field %q is left as it is: %s", field.Name, problem))
		case problem != "":
			m.decline("field %q: %s", field.Name, problem)
		}
	}
	if m.Status != RepairDeclined && mended.Rows != nil {
		m.mendRows(ctx, &mended)
	}
	if m.Status != RepairDeclined {
		return m.prove(&mended)
	}
	return nil
}

// mendField gives a field a new rule, or says why it cannot.
func (m *mender) mendField(ctx context.Context, field *recipe.Field, before, doubts []string) (problem string, err error) {
	if field.Remembered == nil {
		m.recall(field)
	}
	if field.Remembered == nil {
		return "the recipe remembers nothing of it; run snapshot on a page where it worked, or discover it anew", nil
	}
	candidates := relocate.Rank(*field, m.page)
	chosen, doubt := relocate.Choose(candidates)
	tied := slices.DeleteFunc(candidates, func(c relocate.Candidate) bool { return !c.Plausible() })
	if doubt != nil && m.request.Model != nil && len(tied) > 1 {
		switch chosen, err = referee.Choose(ctx, m.request.Model, *field, tied); {
		case errors.Is(err, llm.ErrAuth), errors.Is(err, llm.ErrUnreachable):
			return "", kindError{ErrModel, err}
		case err != nil:
			doubt = fmt.Errorf("%w, and %s did not decide: %w", doubt, m.request.Model.Name(), err)
		default:
			doubt, chosen.Reasons = nil, append(chosen.Reasons, m.request.Model.Name()+" chose it over a close rival")
		}
	}
	// A rule that still finds something is replaced only on the word of the values themselves.
	if len(doubts) > 0 && (doubt != nil || slices.Equal(chosen.Values, before) || !chosen.Vouched() && len(chosen.Values) >= len(before)) {
		return "it " + strings.Join(doubts, ", and ") + "; nothing on the page is clearly better", nil
	}
	if doubt != nil {
		return doubt.Error(), nil
	}
	change := Change{Field: field.Name, Old: field.Rule, Learned: field.Remembered.Values, Before: before, Reasons: chosen.Reasons}
	if err := m.relearn(ctx, field, chosen.Values); err != nil {
		return fmt.Sprintf("it seems to be %.60q now, but: %v", chosen.Values[0], err), ctx.Err()
	}
	if !chosen.Vouched() {
		m.Notices = append(m.Notices, fmt.Sprintf("field %q: only the markup vouches for %.60q at %s; make sure that it is not a look-alike", field.Name, chosen.Values[0], chosen.Path))
	}
	change.New, change.After = field.Rule, valuesOn(m.page, field.Rule)
	m.Changes = append(m.Changes, change)
	return "", nil
}

// prove accepts the mended recipe if extraction with it is in order.
func (m *mender) prove(mended *recipe.Recipe) error {
	after, _, err := apply(mended, m.page)
	if err != nil {
		return err
	}
	for i := range m.Changes {
		m.Changes[i].After = after.Fields[m.Changes[i].Field]
	}
	if after.judge(mended, m.page); after.Status != StatusOK {
		m.decline("with the new rules the page is still %s: %s", after.Status, strings.Join(after.Notices, "; "))
		return nil
	}
	if m.Recipe = mended; len(m.Changes) == 0 && mended.Rows == m.request.Recipe.Rows {
		return nil // an optional field was looked for in vain
	}
	m.Status = RepairDone
	for _, name := range m.failingFixtures(mended) {
		m.Notices = append(m.Notices, fmt.Sprintf("the new rules do not pass the fixture %s; take it out of the recipe and snapshot the new page", name))
	}
	return nil
}
