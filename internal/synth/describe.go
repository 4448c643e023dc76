package synth

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/recipe"
)

const (
	// maxCandidates bounds the rules that are scored in full, and maxAlike those among
	// them that read the same elements by the same kinds of evidence.
	maxCandidates, maxAlike = 60, 6
	// tracedPerPage is how many of a rule's elements are looked at to see how it reaches them.
	tracedPerPage = 24
)

// finished returns a varied choice of the search's candidates, scored in full, best first.
func (s *search) finished() []Candidate {
	type kind struct {
		matches  *matchSet
		evidence evidence
	}
	alike := map[kind]int{}
	var chosen []Candidate
	for _, c := range s.ranked() {
		k := kind{c.matches, evidenceOf(&c)}
		if alike[k]++; alike[k] <= maxAlike && len(chosen) < maxCandidates && s.bind(&c) && s.describe(&c) {
			chosen = append(chosen, c)
		}
	}
	sortByCost(chosen)
	return chosen
}

// describe completes a candidate's features from its rule and its elements alone, and
// gives it its cost. It reports false if the selector does not parse.
func (s *search) describe(c *Candidate) bool {
	parsed, err := selector.Parse(c.Rule.Selector)
	if err != nil {
		return false
	}
	d, f := s.description(c.matches), &c.Features
	f.TakeSelector(s.setting.Selector(parsed, d.traced))
	if s.setting.Pages > 0 && len(s.examples) > 0 {
		for feature, amount := range d.features {
			f[feature] += amount
		}
		f[score.PatternSelects] = score.If(s.goal.Many() && c.Rule.Pattern != "") * f[score.Vague]
		if f[score.Uncaptioned] == 0 && f[score.NameEchoesLabel] == 0 && evidenceOf(c)&(byLabel|byData) == 0 {
			f[score.IgnoresCaption] = 0.5 + f[score.Vague]
		}
	}
	f[score.Always], f[score.MorePages] = 1, math.Log2(float64(s.setting.Pages))
	c.Place, c.Values, c.Cost = d.place, d.values, score.Current().Rank.Of(f)
	return true
}

// A description is what follows from the elements that a rule reads.
type description struct {
	features      score.Features
	traced        []*html.Node
	place, values uint64
}

func (s *search) description(m *matchSet) *description {
	if m.described != nil {
		return m.described
	}
	d := new(description)
	m.described = d
	perPage, distinct := make([]int, len(s.trees)), map[string]bool{}
	var first []recipe.Match
	for e := range m.all() {
		tree := s.treeOf(e)
		if perPage[tree]++; perPage[tree] <= tracedPerPage {
			d.traced = append(d.traced, s.node(e))
		}
		if m.reading.textless {
			continue
		}
		for _, value := range m.reading.values(e) {
			if distinct[fold.String(value)] = true; tree == 0 {
				first = append(first, recipe.Match{Node: s.node(e), Value: value})
			}
		}
	}
	if len(first) == 0 || len(s.examples) == 0 {
		return d
	}
	for value := range distinct {
		d.values += hashOf(value)
	}
	d.place = s.placeOf(m)
	examples := s.goal.Samples[0].Examples
	x := s.examples[0]
	d.features[score.ShortValue] = score.If(len(x.folded) <= 10)
	d.features[score.Stated] = score.If(len(x.data) > 0 || len(named(x.attributes, "content")) > 0)
	if s.goal.Many() {
		d.features[score.IsList], d.features[score.TypedWhole] = 1, score.If(len(examples) >= len(first))
		d.features[score.BeyondTyped] = score.If(len(examples) > 3 && len(examples) < len(first) && 2*len(examples) >= len(first))
		d.features[score.UnlikeValues] = math.Sqrt(float64(countOdd(examples, first)) / float64(len(first)))
		d.features[score.LeftOutLookalikes] = score.If(s.goal.Count == 0 && lookalikes(s.goal, m.reading.rule, first) != nil)
	}
	return d
}

func countOdd(examples []string, matches []recipe.Match) (odd int) {
	looks := shape.Learn(examples)
	for _, match := range matches {
		if looks.Oddness(match.Value) > 0 {
			odd++
		}
	}
	return odd
}

// placeOf identifies where a set's first value stands, whichever element around it is read.
func (s *search) placeOf(m *matchSet) uint64 {
	rule := m.reading.rule
	for e := range m.all() {
		if rule.Attribute+rule.JSON != "" || readsState(rule) || readsImage(rule) {
			return hashOf(fmt.Sprint(e, rule.Attribute, rule.JSON))
		}
		start, end := s.entries[e].textStart, s.entries[e].textEnd
		if rule.Read == recipe.FollowingText {
			start, end = end, int32(len(s.text))
		}
		for at := range s.positions(fold.String(m.reading.values(e)[0]), start, end) {
			return uint64(at)
		}
		return uint64(start)
	}
	return 0
}

func hashOf(text string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text)) // A hash takes everything.
	return hash.Sum64()
}

// adopt scores a rule that somebody else proposed, as if the search had found it.
// It reports false if the rule does not give the examples.
func (s *search) adopt(rule recipe.Rule) (Candidate, bool) {
	css := rule.Selector
	s.column, rule.Selector, rule.Column = rule.Column, "", ""
	read, err := rule.Reader()
	r := &reading{forest: s.forest, rule: rule, read: read, features: readingFeatures(rule)}
	if err != nil || len(s.examples) == 0 || !r.findSources(s.examples) {
		return Candidate{}, false
	}
	var nodes []*html.Node
	for _, t := range s.trees {
		found, _ := grid.Select(t.page.Select, css, s.column) // a selector that is refused gives no example
		nodes = append(nodes, found...)
	}
	s.reading, s.ranking = r, ranking{lowest: math.Inf(1)}
	for _, a := range s.targetSets(r) {
		matches := s.setOf(nodes)
		if !a.covered(matches.has) || !s.goal.Many() && !matches.has(a.target) {
			continue
		}
		s.populate(a)
		if fit, ok := a.judge(matches); ok {
			t := a.features
			fit.doubtful += fit.wrong // the gate may allow what the search would not
			fit.charge(func(f score.Feature, amount float64) { t[f] += amount })
			s.keep(css, &t, matches)
		}
	}
	if found := s.finished(); len(found) > 0 {
		return found[0], true
	}
	return Candidate{}, false
}

// facts answers the questions of package score about the training pages.
type facts struct{ *search }

func (f facts) Links(part string) int {
	texts := map[string]bool{}
	for e := range f.attributePredicate("href", "*=", part, "").passing.all() {
		if text := f.folded(e); text != "" {
			texts[text] = true
		}
	}
	return len(texts)
}

func (f facts) IsExample(words string) bool { return len(f.examples) > 0 && f.examples[0].is(words) }

func (f facts) InTitle(words string) bool {
	return slices.ContainsFunc(f.byTag["title"], func(e element) bool {
		title := f.folded(e)
		return 3*len(words) > len(title) && strings.Contains(title, fold.String(words))
	})
}
