package fit

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/cssleuth/cssleuth/internal/score"
)

// caution returns the log-odds to add to every doubt so that the promise holds with a
// margin: of the rules with a confidence of 0.8, 19 in 20 are right. Each suite of
// labels by people counts alike, with and without samples, and is judged by doubts
// fitted without its site.
func caution(cases []*Case, rank score.Predictor, family Family) (shift float64) {
	const promise, kept, step, most = 0.8, 0.955, 0.05, 2
	type pick struct {
		doubt float64
		right bool
	}
	suites := map[string][]pick{}
	for fold := range Folds {
		model := &score.Model{Rank: rank}
		model.Confidence = confidence(outside(cases, fold), func(*Case) *score.Model { return model }).solve(family.ConfidenceTrees)
		for _, c := range cases {
			if Fold(c.Site) == fold && len(c.Entries) > 0 && c.Origin != Derived && !c.Redesigned && !c.Trap {
				at, kind := c.order(model)[0], fmt.Sprint(c.Suite, c.Entries[0].Features[score.WithSamples] > 0)
				suites[kind] = append(suites[kind], pick{model.Confidence.Of(model.Standing(c.Entries[at], c.Entries)), c.Right[at]})
			}
		}
	}
	for ; shift < most; shift += step {
		held := 0.0
		for _, suite := range slices.Sorted(maps.Keys(suites)) {
			right, sure := 1.0, 1.0
			for _, p := range suites[suite] {
				if p.doubt+shift <= math.Log((1-promise)/promise) {
					right, sure = right+score.If(p.right), sure+1
				}
			}
			held += right / sure / float64(len(suites))
		}
		if held >= kept {
			break
		}
	}
	return shift
}
