// Package fit learns the models of package score from labelled cases, and measures
// them on sites that were left out.
package fit

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"

	"github.com/cssleuth/cssleuth/internal/score"
)

// Folds is the number of parts into which cross-validation splits the sites.
const Folds = 5

// How strongly the weights are held to their priors.
const rankPull, confidencePull = 0.004, 0.0015

// The say of some kinds of case, beside an ordinary one's.
const (
	redesignSay = 0.6  // most runs meet today's pages
	trapSay     = 2    // each stands for a kind of fault
	madeSay     = 0.25 // in confidence only: a case that was not given repeats one, or is easier than users bring
)

// An Origin says where a case's labels come from.
type Origin int

// The origins.
const (
	Given   Origin = iota // the corpus
	Resplit               // the same, with other pages to learn from
	Derived               // code, which takes only what it is sure of
)

// A Case is the rules that the search found for one task, and which of them held.
type Case struct {
	Suite, Site string
	Origin      Origin
	// Template is the same for cases that many sites solve alike, as those of one plugin.
	Template string
	// Redesigned is true if the test pages are from another time. Confidence does not speak of those.
	Redesigned bool
	Entries    []*score.Entry
	Right      []bool

	// Trap is true if the case was written to show a kind of fault.
	Trap bool

	// weight is its say in ranking, and frequency how often users meet its like.
	weight, frequency float64
}

// Fold returns the part that a site is in.
func Fold(site string) int {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(site)) // A hash takes everything.
	return int(hash.Sum32() % Folds)
}

func outside(cases []*Case, fold int) []*Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return Fold(c.Site) == fold })
}

// Weigh gives each suite a say by the root of its number of sites, and each of its
// sites an equal part of that. Sites that share a template share a part.
func Weigh(cases []*Case) {
	type site struct {
		suite, name string
		origin      Origin
	}
	perSite, perSuite, perTemplate := map[site]float64{}, map[string]float64{}, map[string]map[string]bool{}
	for _, c := range cases {
		if perSite[site{c.Suite, c.Site, c.Origin}]++; perSite[site{c.Suite, c.Site, c.Origin}] == 1 {
			perSuite[c.Suite]++
		}
		if perTemplate[c.Template] == nil {
			perTemplate[c.Template] = map[string]bool{}
		}
		perTemplate[c.Template][c.Site] = true
	}
	for _, c := range cases {
		c.frequency = 1 / perSite[site{c.Suite, c.Site, c.Origin}] / math.Sqrt(perSuite[c.Suite])
		if c.weight = c.frequency; c.Origin != Given {
			c.frequency *= madeSay
		}
		if c.Template != "" {
			c.weight /= math.Sqrt(float64(len(perTemplate[c.Template])))
		}
		if c.Redesigned {
			c.weight *= redesignSay
		}
		if c.Trap {
			c.weight *= trapSay
		}
	}
}

// A Family says which of the two models have trees on top of their weights.
type Family struct{ RankTrees, ConfidenceTrees bool }

// Fit returns the model that best explains the cases, which have been weighed.
func Fit(cases []*Case, family Family) *score.Model {
	model := new(score.Model)
	model.Rank = ranking(cases).solve(family.RankTrees)
	model.Confidence = confidence(cases, func(*Case) *score.Model { return model }).solve(family.ConfidenceTrees)
	model.Caution = math.Round(100*caution(cases, model.Rank, family)) / 100
	return model
}

func (p *problem) solve(withTrees bool) (predictor score.Predictor) {
	if predictor.Weights = p.linear(); withTrees {
		predictor.Trees = p.boost(predictor.Weights)
	}
	return predictor
}

func ranking(cases []*Case) *problem {
	// What the corpus cannot tell from right still makes a selector harder to read.
	const leastShare = 0.25
	p := &problem{loss: choiceLoss, prior: score.Prior().Rank.Weights, pull: rankPull, leastShare: leastShare}
	for _, c := range cases {
		if !slices.Contains(c.Right, true) || !slices.Contains(c.Right, false) {
			continue
		}
		g := group{weight: c.weight, right: c.Right}
		for _, entry := range c.Entries {
			g.rows = append(g.rows, &entry.Features)
		}
		p.groups = append(p.groups, g)
	}
	return p
}

// confidence learns from each case's winner, and a little from some that lost, since
// witnesses and the rules of others are judged too.
func confidence(cases []*Case, modelFor func(*Case) *score.Model) *problem {
	p := &problem{loss: failureLoss, prior: score.Prior().Confidence.Weights, pull: confidencePull}
	for _, c := range cases {
		model := modelFor(c)
		order := c.order(model)
		for place, at := range order {
			weight := c.frequency
			if place > 0 {
				weight /= 20
			}
			if !c.Redesigned && place%6 == 0 {
				p.groups = append(p.groups, group{weight, []*score.Features{model.Standing(c.Entries[at], c.Entries)}, c.Right[at : at+1]})
			}
		}
	}
	return p
}

// order returns the indexes of a case's rules, best first.
func (c *Case) order(model *score.Model) []int {
	costs, order := make([]float64, len(c.Entries)), make([]int, len(c.Entries))
	for i, entry := range c.Entries {
		costs[i], order[i] = model.Rank.Of(&entry.Features), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(costs[a], costs[b]) })
	return order
}

// Winner returns the index of the rule that a model picks, or -1, and its confidence.
func (c *Case) Winner(model *score.Model) (at int, confidence float64) {
	if len(c.Entries) == 0 {
		return -1, 0
	}
	at = c.order(model)[0]
	return at, model.Holds(model.Standing(c.Entries[at], c.Entries))
}
