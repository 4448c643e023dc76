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

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

const (
	// enough is the score from which a candidate may be the field.
	enough = 4.0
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
	node     *html.Node
}

// Vouched reports whether the values themselves, and not only the markup, speak for it.
func (c Candidate) Vouched() bool {
	witnessed := c.features[witnessedValue]
	return c.features[oldValue]+c.features[statedValue] >= 0.5 || witnessed == 1 || witnessed > 0 && c.features[sameLabel] == 1
}

// Plausible reports whether the evidence would do, if there were no rival.
func (c Candidate) Plausible() bool { return c.Score >= enough }

// Choose returns the candidate that is clearly the field, or says why none is.
func Choose(candidates []Candidate) (Candidate, error) {
	switch {
	case len(candidates) == 0:
		return Candidate{}, errors.New("nothing on the page resembles it")
	case !candidates[0].Plausible():
		return Candidate{}, fmt.Errorf("it seems to be gone: the likest is %.60q at %s, on weak evidence", candidates[0].Values[0], candidates[0].Path)
	case len(candidates) > 1 && candidates[0].Score-candidates[1].Score < lead:
		return Candidate{}, fmt.Errorf("it could as well be %.60q as %.60q", candidates[0].Values[0], candidates[1].Values[0])
	}
	return candidates[0], nil
}

// wanted is all that is known of the field.
type wanted struct {
	snapshot
	many   bool
	count  int
	length [2]int
	signs  string
	stated []string
	// witnessed are the values on which so many witnesses agree.
	witnessed []string
	witnesses int
	// label is the gist of the label that the old rule relied on.
	label      string
	sameRecord bool
	// place is the name of the element's container, if the page still has that.
	place string
}

func newWanted(field recipe.Field, s *memory.Survey, stated []string) *wanted {
	w := &wanted{snapshot: newSnapshot(field.Remembered), stated: stated}
	w.count, w.length, w.signs = len(w.Values), [2]int{len(w.Values[0]), len(w.Values[0])}, signsOf(w.Values[0])
	if field.Profile != nil && field.Profile.Length[1] > 0 {
		w.count, w.length = max(field.Profile.Count[1], w.count), field.Profile.Length
	}
	w.many, w.label = IsList(field), shape.Gist(field.After)
	if field.Profile != nil && field.Profile.Label != "" {
		w.label = shape.Gist(field.Profile.Label)
	}
	w.sameRecord = w.Title == "" || shape.Overlap(shape.Words(w.Title), shape.Words(s.Title)) >= 0.7
	if at := slices.IndexFunc(w.path[1:], isNamed); at >= 0 {
		if name := w.path[at+1].Names[0]; slices.ContainsFunc(s.Spots, func(at *memory.Spot) bool { return hasName(at.Node, name) }) {
			w.place = name
		}
	}
	return w
}

// IsList reports whether a field was learned with several different values on a page.
func IsList(field recipe.Field) bool {
	return field.Remembered != nil && len(slices.Compact(slices.Clone(field.Remembered.Values))) > 1
}

func hasName(n *html.Node, name string) bool {
	return strings.Contains(page.Attr(n, "id")+page.Attr(n, "class"), name) && slices.Contains(similarity.Lasting(n).Names, name)
}

// Rank returns the likeliest candidates for a field, best first. No two have
// the same values, or are part of one another. There are none if the context ends.
func Rank(ctx context.Context, r *recipe.Recipe, field recipe.Field, p *page.Page) []Candidate {
	if field.Remembered == nil || len(field.Remembered.Values) == 0 {
		return nil
	}
	stated := field.Stated(p)
	witnessed, witnesses := r.Witnessed(field, p)
	matches, _ := field.Apply(p) // a rule that cannot be applied matches nothing
	if field.JSON != "" {        // what is remembered is a witness's element
		for _, witness := range field.Witnesses {
			theirs, _ := witness.Apply(p)
			matches = append(matches, theirs...)
		}
	}
	var candidates []Candidate
	for scope := range memory.Scopes(p) {
		s := memory.NewSurvey(scope)
		w := newWanted(field, s, stated)
		w.witnessed, w.witnesses = witnessed, witnesses
		for _, rule := range readings(field, witnesses > 0 || field.JSON != "") {
			candidates = append(candidates, candidatesOf(ctx, s, rule, w, matches)...)
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Score, a.Score) })
	var best []Candidate
	for _, c := range candidates {
		if len(best) < maxCandidates && !slices.ContainsFunc(best, c.repeats) {
			c.Reasons = c.features.reasons()
			best = append(best, c)
		}
	}
	return best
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

func candidatesOf(ctx context.Context, s *memory.Survey, rule recipe.Rule, w *wanted, matches []recipe.Match) []Candidate {
	matched := map[*memory.Spot]bool{}
	for _, m := range matches {
		if at := s.ByNode[m.Node]; at != nil {
			matched[s.Innermost(at)] = true
		}
	}
	var candidates []Candidate
	for _, g := range groupsOf(ctx, s, rule, w) {
		if ctx.Err() != nil {
			return nil
		}
		at := g.spots[0]
		now := newSnapshot(s.Describe(at))
		c := Candidate{Values: g.values, Path: now.Path, node: at.Node}
		c.features.compareMarkup(w.snapshot, now)
		c.features.compareValues(w, g.values)
		if w.label != "" && !strings.Contains(shape.Gist(now.Label+page.Text(at.Node)), w.label) {
			c.features[otherLabel], c.features[sameLabel] = 1, 0
		}
		c.features[setAside], c.features[notShown] = one(at.Aside), one(at.Hidden)
		c.features[witnessedValue] *= 1 - one(at.Aside) // a teaser has the markup of what it shows
		c.features[leftItsPlace] = one(w.place != "" && !slices.ContainsFunc(slices.Collect(at.Node.Ancestors()), func(n *html.Node) bool { return hasName(n, w.place) }))
		// Another product, in a sidebar, may well cost the same.
		c.features[byChance] = one(at.Aside && w.signs != "")
		if matched[at] {
			c.features[passedOver] = 0
		}
		c.Score = c.features.score()
		candidates = append(candidates, c)
	}
	return candidates
}
