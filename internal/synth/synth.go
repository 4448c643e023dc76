// Package synth turns examples into ranked candidate rules. It is pure: the
// same pages and examples always give the same candidates.
//
// It finds the ways in which the examples can be read from the page (reading),
// chooses the elements that are meant (target set), and searches for the cheapest
// selectors for those (beam). Cost is the risk of failing on another page, as
// package score has it.
package synth

import (
	"cmp"
	"context"
	"math"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// maxTargetSets bounds the choices of elements that are searched.
const maxTargetSets = 12

// A Candidate is a rule that gives every example. It has not been validated.
type Candidate struct {
	Rule recipe.Rule
	// Cost ranks candidates: the lower, the likelier to hold on other pages.
	Cost float64

	score.Entry
	matches *matchSet
	// Answers has its values on each of the goal's unlabelled pages.
	Answers [][]string
	// troubles says on which of those they plainly fall short.
	troubles []bool
}

// A matchSet is the elements from which some candidates read their values, in the same way.
type matchSet struct {
	set
	reading *reading
	// described has what follows from the elements alone, once that is worked out.
	described *description
}

type matchKey struct {
	fingerprint uint64
	reading     *reading
}

type search struct {
	*forest
	goal         recipe.Goal
	examples     []*example
	not          map[string]bool
	predicatesOf map[element][]predicate
	byName       map[[2]string][]predicate
	marks        map[markKey]*mark
	// tried has the identities of the drafts of one length. Beams take turns with it.
	tried map[uint64]bool

	// meanings are the words of each JSON-LD path that holds the first example.
	meanings [][]string

	// forRecords is true where the elements are rows or their parts, with no example to show it.
	forRecords bool
	setting    score.Setting
	// labelled holds the elements of the pages that have examples.
	labelled set
	// margin and rounds say how widely to search.
	margin    float64
	rounds    int
	matchSets map[matchKey]*matchSet

	tables grid.Tables
	// column is the header that stands for the count of cells, while the search goes by it.
	column  string
	reading *reading
	ranking
}

// A ranking collects candidates.
type ranking struct {
	candidates []Candidate
	lowest     float64
}

func newSearch(goal recipe.Goal) *search {
	var pages []*page.Page
	for _, sample := range slices.Concat(goal.Samples, goal.Lacking) {
		pages = append(pages, sample.Page)
	}
	s := &search{forest: newForest(pages), goal: goal, not: map[string]bool{}, predicatesOf: map[element][]predicate{}, ranking: ranking{lowest: math.Inf(1)}}
	s.margin, s.rounds, s.matchSets, s.labelled = margin, mostRounds, map[matchKey]*matchSet{}, s.newSet()
	s.byName, s.marks, s.tried = map[[2]string][]predicate{}, map[markKey]*mark{}, map[uint64]bool{}
	if len(s.entries) > hugePages {
		s.margin, s.rounds = narrowMargin, 1
	}
	s.forList = goal.Many()
	s.setting = score.Setting{Pages: len(goal.Samples), Prefer: goal.Prefer, Facts: facts{s}}
	for tree, sample := range goal.Samples {
		s.labelled.addRange(s.trees[tree].start, s.trees[tree].end)
		for _, typed := range sample.Examples {
			x := s.locate(typed, tree)
			s.narrow(x, sample.Pointed)
			s.examples = append(s.examples, x)
		}
	}
	for _, text := range goal.Not {
		s.not[fold.String(text)] = true
	}
	return s
}

// Rank returns the candidate rules for a goal, best first. The only error is the context's.
func Rank(ctx context.Context, goal recipe.Goal) ([]Candidate, error) { return rank(ctx, goal, 0) }

func rank(ctx context.Context, goal recipe.Goal, depth int) ([]Candidate, error) {
	if len(goal.Samples) == 0 || len(goal.Samples[0].Examples) == 0 {
		return nil, nil
	}
	own, err := rankScope(ctx, goal)
	// A host often repeats in its attributes what it shows inside.
	if err != nil || len(own) > 0 && own[0].isShownText() {
		return own, err
	}
	inner, err := rankWithin(ctx, goal, depth)
	all := slices.Concat(own, inner)
	sortByCost(all)
	return all, err
}

// LeansOnText reports whether the rule tests for nearby words that may be another record's.
func (c *Candidate) LeansOnText() bool {
	return c.Features[score.ByWeakLabel]+c.Features[score.ByPairedLabel] > 0
}

func (c *Candidate) isShownText() bool {
	return c.Rule.Attribute+c.Rule.JSON == "" && !readsImage(c.Rule) && c.Features[score.InHead]+c.Features[score.InHidden]+c.Features[score.InAside]+c.Features[score.ReadCut] == 0
}

func rankScope(ctx context.Context, goal recipe.Goal) ([]Candidate, error) {
	if a := abridge(goal); a != nil {
		s := newSearch(a.short)
		s.abridged = a
		for i, sample := range goal.Samples {
			s.trees[i].rendered = sample.Page.Rendered()
		}
		if candidates, err := s.run(ctx); err != nil || len(candidates) > 0 && a.holds(candidates[0].Rule) {
			return candidates, err
		}
	}
	return newSearch(goal).run(ctx)
}

func (s *search) run(ctx context.Context) ([]Candidate, error) {
	s.learnMeaning()
	var targetSets []*targetSet
	for _, r := range s.readings(s.examples) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.reading = r
		targetSets = append(targetSets, s.targetSets(r)...)
	}
	targetSets = cheapest(targetSets, 2*maxTargetSets)
	for _, a := range targetSets {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if a.cost > s.ceiling() {
			break
		}
		s.reading = a.reading
		s.populate(a)
		s.explore(a)
		s.exploreColumn(a)
	}
	for _, a := range targetSets[:min(len(targetSets), maxUnionTargetSets)] {
		if a.allowed != nil && s.lowest > a.cost+unionFloor && ctx.Err() == nil {
			s.reading = a.reading
			s.unite(a)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.heed(ctx, s.finished())
}

// Siblings counts the other values on the page that stand as the rule's first does.
func Siblings(sample recipe.Sample, rule recipe.Rule) int {
	matches, err := rule.Apply(sample.Page)
	if err != nil || len(matches) == 0 {
		return 0
	}
	first := matches[0].Node
	family := similarity.New([]*html.Node{first}, new(similarity.Traits))
	rule.Selector = selector.Ident(first.Data)
	all, _ := rule.Apply(sample.Page)
	return len(slices.DeleteFunc(all, func(m recipe.Match) bool {
		return m.Value == matches[0].Value || family.Distance(m.Node) >= surelySimilar
	}))
}

// Unreadable returns the indexes of the examples that no rule can read from the
// page's text, attributes and JSON-LD, or with inScripts any other JSON in it.
func Unreadable(p *page.Page, examples []string, inScripts bool) []int {
	return unreadable(p, examples, inScripts, 0)
}

// ceiling is the cost above which a candidate is of no interest.
func (s *search) ceiling() float64 { return s.lowest + s.margin }

func (s *search) keep(css string, t *score.Features, matches set) {
	key := matchKey{matches.fingerprint(), s.reading}
	if s.matchSets[key] == nil {
		s.matchSets[key] = &matchSet{set: slices.Clone(matches), reading: s.reading}
	}
	c := Candidate{Rule: s.reading.rule, Cost: costOf(t), Entry: score.Entry{Features: *t}, matches: s.matchSets[key]}
	c.Rule.Selector, c.Rule.Column = css, s.column
	s.candidates = append(s.candidates, c)
	s.lowest = min(s.lowest, c.Cost)
}

// ranked returns the candidates by the search's estimate of their cost.
func (s *search) ranked() []Candidate {
	sortByCost(s.candidates)
	seen := map[recipe.Rule]bool{}
	return slices.DeleteFunc(s.candidates, func(c Candidate) bool {
		drop := seen[c.Rule] || c.Cost > s.ceiling()
		seen[c.Rule] = true
		return drop
	})
}

func sortByCost(candidates []Candidate) {
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(a.Cost, b.Cost) })
}
