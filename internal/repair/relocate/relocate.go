// Package relocate finds a field again on a page that has changed, by how far
// each element resembles what the recipe remembers. It is pure.
package relocate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

const (
	// enough is the score from which a candidate may be the field.
	enough = 3.0
	// lead is how far it must be ahead of any that has other values.
	lead = 0.4
	// maxCandidates is how many are returned.
	maxCandidates = 5
)

// A Candidate is an element, or for a list a set of like ones, that may be the field.
type Candidate struct {
	Values []string
	// Path names the first element and its nearest ancestors.
	Path    string
	Score   float64
	Reasons []string

	features features
	evidence evidence
	node     *html.Node
}

// Plausible reports whether the likeness would do, if there were no rival.
func (c Candidate) Plausible() bool { return c.Score >= enough }

// Choose returns the candidate that is clearly the likest, or says why none is.
func Choose(candidates []Candidate) (Candidate, error) {
	switch {
	case len(candidates) == 0:
		return Candidate{}, errors.New("nothing on the page resembles it")
	case !candidates[0].Plausible() && !candidates[0].Vouched():
		return Candidate{}, fmt.Errorf("it seems to be gone: the likest is %.60q at %s, on weak evidence", candidates[0].Values[0], candidates[0].Path)
	case len(candidates) > 1 && candidates[0].Score-candidates[1].Score < lead:
		return Candidate{}, fmt.Errorf("it could as well be %.60q as %.60q", candidates[0].Values[0], candidates[1].Values[0])
	}
	return candidates[0], nil
}

// A Search looks for one field on one page.
type Search struct {
	field  recipe.Field
	scopes []scope
}

// A scope is the page, or one of its frames or shadow roots.
type scope struct {
	*memory.Survey
	wanted *wanted
	// matched has the elements that the old rule still finds.
	matched map[*memory.Spot]bool
}

// A Page is one that has changed. It is surveyed on first need, once for all fields.
type Page struct {
	page *page.Page
	// surveys has the page's own first, then those of its frames and shadow roots.
	surveys func() []*memory.Survey
}

// NewPage prepares a page for searches, which must not run concurrently.
func NewPage(p *page.Page) Page {
	return Page{p, sync.OnceValue(func() (surveys []*memory.Survey) {
		for part := range memory.Scopes(p) {
			surveys = append(surveys, memory.NewSurvey(part))
		}
		return surveys
	})}
}

// Title returns the text of the page's <title>.
func (p Page) Title() string { return p.surveys()[0].Title }

// NewSearch starts a search, which finds nothing for a field that remembers nothing.
func NewSearch(r *recipe.Recipe, field recipe.Field, changed Page) *Search {
	search := &Search{field: field}
	if field.Remembered == nil || len(field.Remembered.Values) == 0 {
		return search
	}
	p := changed.page
	stated := field.Stated(p)
	witnessed, witnesses := r.WitnessedValues(field, p)
	matches, _ := field.Apply(p) // a rule that cannot be applied matches nothing
	if field.JSON != "" {        // what is remembered is a witness's element
		for _, witness := range field.Witnesses {
			theirs, _ := witness.Apply(p)
			matches = append(matches, theirs...)
		}
	}
	for _, survey := range changed.surveys() {
		s := scope{Survey: survey, matched: map[*memory.Spot]bool{}}
		s.wanted = newWanted(field, s.Survey, stated)
		s.wanted.witnessed, s.wanted.witnesses = witnessed, witnesses
		for _, m := range matches {
			if at := s.ByNode[m.Node]; at != nil {
				s.matched[s.Innermost(at)] = true
			}
		}
		search.scopes = append(search.scopes, s)
	}
	return search
}

// Rank returns the likeliest candidates, best first. No two have the same values,
// or are part of one another. There are none if the context ends.
func (search *Search) Rank(ctx context.Context) []Candidate {
	var candidates []Candidate
	for _, s := range search.scopes {
		for _, rule := range readings(search.field, s.wanted.witnesses > 0 || search.field.JSON != "") {
			candidates = append(candidates, s.candidates(ctx, rule)...)
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Score, a.Score) })
	var best []Candidate
	for _, c := range candidates {
		if len(best) < maxCandidates && !slices.ContainsFunc(best, c.repeats) {
			best = append(best, search.Assess(c.node, c.Values))
		}
	}
	return best
}

// Assess returns some values as a candidate, given the element of the first.
func (search *Search) Assess(first *html.Node, values []string) Candidate {
	for _, s := range search.scopes {
		if at := s.ByNode[first]; at != nil {
			if search.field.Attribute == "" {
				at = s.Innermost(at)
			}
			c := s.score(at, values)
			c.evidence, c.Reasons = s.wanted.weigh(c, newSnapshot(s.Describe(at))), c.features.reasons()
			return c
		}
	}
	return Candidate{Values: values, node: first}
}

// readings returns a rule for each way in which a field, or a witness, reads the page's markup.
func readings(field recipe.Field, withWitnesses bool) (rules []recipe.Rule) {
	all := append([]recipe.Rule{field.Rule}, field.Otherwise...)
	for _, witness := range field.Witnesses {
		if withWitnesses && witness.JSON == "" {
			all = append(all, witness)
		}
	}
	for _, rule := range all {
		if rule.Selector = field.Selector; !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}

func (c Candidate) repeats(other Candidate) bool {
	return slices.Equal(c.Values, other.Values) || similarity.Contains(c.node, other.node) || similarity.Contains(other.node, c.node)
}

// candidates scores each group. Of the best few, one that is part of a list gives way to the whole.
func (s scope) candidates(ctx context.Context, rule recipe.Rule) (candidates []Candidate) {
	groups := groupsOf(ctx, s.Survey, rule, s.wanted)
	order := make([]int, len(groups))
	for i, g := range groups {
		if ctx.Err() != nil {
			return nil
		}
		order[i], candidates = i, append(candidates, s.score(g.spots[0], g.values))
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(candidates[b].Score, candidates[a].Score) })
	for _, i := range order[:min(len(order), 3*maxCandidates)] {
		if whole := s.completed(groups[i], rule); whole != nil {
			part := candidates[i].Score
			candidates[i] = s.score(whole.spots[0], whole.values)
			candidates[i].Score = max(candidates[i].Score, part)
		}
	}
	return candidates
}

func (s scope) score(at *memory.Spot, values []string) Candidate {
	w, now := s.wanted, newSnapshot(s.Describe(at))
	c := Candidate{Values: values, Path: now.Path, node: at.Node}
	c.features.compareMarkup(w.snapshot, now)
	c.features.compareValues(w, values)
	if w.label != "" && !strings.Contains(shape.Gist(now.Label+page.Text(at.Node)), w.label) {
		c.features[otherLabel], c.features[sameLabel] = 1, 0
	}
	c.features[setAside], c.features[notShown] = one(at.Aside), one(at.Hidden)
	c.features[witnessedValue] *= 1 - one(at.Aside) // a teaser has the markup of what it shows
	c.features[leftItsPlace] = one(w.place != "" && !slices.ContainsFunc(slices.Collect(at.Node.Ancestors()), func(n *html.Node) bool { return hasName(n, w.place) }))
	// Another product, in a sidebar, may well cost the same.
	c.features[byChance] = one(at.Aside && w.signs != "")
	if s.matched[at] {
		c.features[passedOver] = 0
	}
	c.Score = c.features.score()
	return c
}
