package synth

import (
	"cmp"
	"context"
	"math"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// heed ranks candidates again by what they find on the pages without examples.
func (s *search) heed(ctx context.Context, candidates []Candidate) ([]Candidate, error) {
	if len(s.goal.Unlabelled) == 0 || len(candidates) == 0 {
		return candidates, nil
	}
	if err := s.try(ctx, candidates); err != nil {
		return nil, err
	}
	weighDissent(candidates, slices.Clone(candidates))
	sortByCost(candidates)
	return candidates, nil
}

// A trial is a page without examples, and what has been asked of it.
type trial struct {
	*page.Page
	selected map[string][]*html.Node
	has      map[string]bool
}

func (t *trial) apply(c *Candidate) (matches []recipe.Match) {
	key := c.Rule.Selector + "\x00" + c.Rule.Column
	nodes, known := t.selected[key]
	if !known {
		nodes, _ = grid.Select(t.Select, c.Rule.Selector, c.Rule.Column) // a selector that is refused finds nothing
		t.selected[key] = nodes
	}
	for _, n := range nodes {
		for _, value := range c.matches.reading.read(t.Page, n) {
			matches = append(matches, recipe.Match{Node: n, Value: value})
		}
	}
	return matches
}

func (t *trial) mentions(words string) bool {
	has, known := t.has[words]
	if !known {
		has = label.Holding(t.Root(), words) != nil
		t.has[words] = has
	}
	return has
}

// try gives each candidate its answers on the pages without examples, and the features of those.
func (s *search) try(ctx context.Context, candidates []Candidate) error {
	if len(s.goal.Unlabelled) == 0 {
		return nil
	}
	var trials []*trial
	for _, sample := range s.goal.Unlabelled {
		trials = append(trials, &trial{sample.Page, map[string][]*html.Node{}, map[string]bool{}})
	}
	for i := range candidates {
		if err := ctx.Err(); err != nil {
			return err
		}
		c := &candidates[i]
		expected := s.expectationOf(c, trials)
		var total score.Features
		for _, t := range trials {
			matches := t.apply(c)
			c.Answers = append(c.Answers, recipe.Values(matches))
			c.troubles = append(c.troubles, expected.judge(&total, t, matches))
		}
		// One bad page spoils a rule, so the first counts most.
		for f, amount := range total {
			c.Features[f] += math.Sqrt(amount / float64(len(trials)))
		}
		c.Features[score.SampleConstant] = score.If(int(total[score.SampleConstant]) == len(trials)) * (1 - 1/float64(1+len(trials)))
		c.Features[score.WithSamples] = math.Log2(1 + float64(min(len(trials), 7)))
		c.Cost = score.Current().Rank.Of(&c.Features)
	}
	return nil
}

// An expectation is what a candidate finds on the training pages.
type expectation struct {
	*search
	values   []string
	looks    shape.Looks
	elements []*html.Node
	// caption is the words before the value, if they are the template's.
	caption string
	read    recipe.Reading
}

func (s *search) expectationOf(c *Candidate, trials []*trial) expectation {
	x := expectation{search: s, elements: s.description(c.matches).traced, read: c.Rule.Read}
	for _, example := range s.examples {
		x.values = append(x.values, example.typed)
	}
	x.looks = shape.Learn(x.values)
	if words, text := x.before(x.elements[0]); text != nil && !s.goal.Many() && evidenceOf(c)&byData == 0 {
		having := 0
		for _, t := range trials {
			having += int(score.If(t.mentions(words)))
		}
		if score.Label(words, text, 1).Feature != score.ByWeakLabel || 2*having > len(trials) && !label.IsItem(text) {
			x.caption = words
		}
	}
	return x
}

func (x *expectation) before(n *html.Node) (words string, text *html.Node) {
	if x.read == recipe.FollowingText {
		n = cmp.Or(n.NextSibling, n)
	}
	return label.Caption(n)
}

// judge adds how a rule's matches on a page fall short, and reports whether they plainly do.
func (x *expectation) judge(f *score.Features, t *trial, matches []recipe.Match) (troubled bool) {
	const inspected = 20
	if len(matches) == 0 {
		if x.caption != "" && !t.mentions(x.caption) {
			f[score.SampleAbsent]++
		} else {
			f[score.SampleEmpty]++
		}
		return len(x.goal.Lacking) == 0 // else the user has said that some pages have none
	}
	values := recipe.Values(matches)
	several := !x.goal.Many() && !isOneValue(values)
	matches = matches[:min(len(matches), inspected)]
	var odd, length, distance float64
	for _, m := range matches {
		nearest, nearestLength := 1.0, 2.0
		for _, n := range x.elements[:min(len(x.elements), 3)] {
			nearest = min(nearest, x.traits.Distance(n, m.Node))
		}
		for _, value := range x.values {
			nearestLength = min(nearestLength, math.Abs(math.Log(float64(len(m.Value)+8)/float64(len(value)+8))))
		}
		share := 1 / float64(len(matches))
		distance, length = distance+share*nearest, length+share*nearestLength
		odd += share * score.If(x.looks.Oddness(m.Value) > 0)
	}
	words, _ := x.before(matches[0].Node)
	otherLabel := x.caption != "" && !label.Same(words, x.caption)
	f[score.SampleSeveral] += score.If(several)
	f[score.SampleOdd] += odd
	f[score.SampleLength] += length * length
	f[score.SampleElsewhere] += distance * distance
	f[score.SampleOtherLabel] += score.If(otherLabel)
	f[score.SampleConstant] += score.If(sameValues(values, x.values))
	return several || otherLabel || odd > 0 && !x.goal.Many()
}

// sameValues reports whether two answers have the same values, in any order.
func sameValues(a, b []string) bool {
	if slices.Equal(a, b) {
		return true
	}
	set := func(values []string) []string {
		folded := make([]string, len(values))
		for i, value := range values {
			folded[i] = fold.String(value)
		}
		slices.Sort(folded)
		return slices.Compact(folded)
	}
	return slices.Equal(set(a), set(b))
}

// voters returns the best candidate of each place and kind of evidence, with its share of
// belief. One idea in many spellings has one vote.
func voters(candidates []Candidate) (chosen []Candidate, shares []float64) {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return len(c.Answers) == 0 })
	sortByCost(candidates)
	var costs []float64
	for _, c := range candidates {
		if !slices.ContainsFunc(chosen, func(other Candidate) bool {
			return other.Place == c.Place && evidenceOf(&other) == evidenceOf(&c) && slices.EqualFunc(other.Answers, c.Answers, slices.Equal)
		}) {
			chosen, costs = append(chosen, c), append(costs, c.Cost)
		}
	}
	if len(chosen) == 0 {
		return nil, nil
	}
	return chosen, score.Shares(costs)
}

// weighDissent adds to each candidate how much of the belief is against it on its worst page.
func weighDissent(candidates, electorate []Candidate) {
	voting, shares := voters(electorate)
	for i := range candidates {
		c := &candidates[i]
		for at, answer := range c.Answers {
			against := 0.0
			for v, voter := range voting {
				against += shares[v] * score.If(!sameValues(voter.Answers[at], answer))
			}
			c.Features[score.SampleDissent] = max(c.Features[score.SampleDissent], against)
		}
		c.Cost = score.Current().Rank.Of(&c.Features)
	}
}
