package synth

import (
	"math"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/score"
)

const (
	// maxParts is the most selectors in a union.
	maxParts = 3
	// maxUnionTargetSets bounds the target sets that are tried in parts.
	maxUnionTargetSets = 4
	// unionFloor is about what the cheapest union costs.
	unionFloor = 4.0
	// sharedWord is what a part gains for each word it has in common with the others.
	sharedWord = 0.25
)

// unite looks for a union, for examples of different kinds: a list's headings
// and items, or one value in two layouts. Each kind gets its own selector.
func (s *search) unite(whole *targetSet) {
	kinds := s.kinds(whole)
	if len(kinds) < 2 {
		return
	}
	outer, rounds := s.ranking, s.rounds
	defer func() { s.ranking, s.rounds = outer, rounds }()
	s.rounds = 1

	var selectors []string
	t, matched := whole.features, s.newSet()
	for _, needs := range kinds {
		if (&targetSet{needs: needs}).covered(matched.has) {
			continue
		}
		s.ranking = ranking{lowest: math.Inf(1)}
		s.explore(s.part(whole, needs))
		if len(s.candidates) == 0 || len(selectors) == maxParts {
			return
		}
		best := sharingWords(s.ranked(), selectors)
		selectors = append(selectors, best.Rule.Selector)
		matched.join(best.matches.set)
		for f := range score.Vague + 1 {
			t[f] += best.Features[f]
		}
	}
	t[score.ByUnion] = float64(len(selectors) - 1)
	t[score.Vague] /= float64(len(selectors))
	if fit, ok := whole.judge(matched); ok && fit.wrong == 0 {
		fit.charge(func(f score.Feature, amount float64) { t[f] += amount })
		s.ranking = outer
		s.keep(strings.Join(selectors, ", "), &t, matched)
		outer = s.ranking
	}
}

// sharingWords returns the best candidate or, of those for the same elements, one whose
// names repeat more of the union's other parts: beside ".step-text", the headings
// are ".step-heading", though ".heading" finds no more on this page.
func sharingWords(ranked []Candidate, parts []string) Candidate {
	words := names.Words(strings.Join(parts, " "))
	cost := func(c Candidate) float64 {
		own := slices.Compact(slices.Sorted(slices.Values(names.Words(c.Rule.Selector))))
		return c.Cost - sharedWord*float64(len(slices.DeleteFunc(own, func(word string) bool { return !slices.Contains(words, word) })))
	}
	best := ranked[0]
	for _, c := range ranked[1:] {
		if c.matches == best.matches && cost(c) < cost(best) {
			best = c
		}
	}
	return best
}

// kinds groups a target set's examples by the likeness of their elements, the largest group first.
func (s *search) kinds(a *targetSet) [][][]element {
	var kinds [][][]element
	for _, need := range a.needs {
		at := slices.IndexFunc(kinds, func(kind [][]element) bool {
			return slices.ContainsFunc(need, func(e element) bool { return s.nearest(e, kind[0]) < otherKind })
		})
		if at < 0 {
			at, kinds = len(kinds), append(kinds, nil)
		}
		kinds[at] = append(kinds[at], need)
	}
	slices.SortStableFunc(kinds, func(a, b [][]element) int { return len(b) - len(a) })
	return kinds
}

// part returns the target set for some of the examples: it must find those and their
// like, and may find the others.
func (s *search) part(whole *targetSet, needs [][]element) *targetSet {
	part := *whole
	part.needs, part.target, part.features, part.cost = needs, needs[0][0], score.Features{}, 0
	part.ownMoves = nil
	part.goal = new(*whole.goal)
	part.goal.Count = 0
	if slices.Contains(needs[0], whole.target) {
		part.target = whole.target
	}
	if whole.sure != nil {
		part.sure, part.likely = slices.Clone(whole.sure), slices.Clone(whole.likely)
		for e := range whole.allowed.all() {
			if s.distance(e, part.target) >= otherKind {
				part.sure.remove(e)
				part.likely.remove(e)
			}
		}
	}
	return &part
}
