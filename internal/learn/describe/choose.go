package describe

import (
	"cmp"
	_ "embed" // for the weights
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
)

//go:embed weights.json
var weightsFile []byte

// Weights has what each feature adds to a candidate's log-odds against "none of them".
type Weights map[string]float64

// Bias is a feature of every candidate.
const Bias = "bias"

// The likelihoods from which a candidate is taken without asking. A list can also be
// wrong by being short.
const sureValue, sureList = 0.88, 0.93

// Fitted returns the weights that cmd/fit wrote.
var Fitted = sync.OnceValue(func() (weights Weights) {
	if err := json.Unmarshal(weightsFile, &weights); err != nil {
		panic(fmt.Sprintf("weights.json: %v; write it anew with cmd/fit", err))
	}
	return weights
})

// Priors returns the weights that fitting starts from. Callers do not change them.
var Priors = sync.OnceValue(func() Weights {
	priors := Weights{
		Bias: -7, "whole column": 3, "all of its name": 2, "not all of its name": -1, "label in its section": 6, "field": 1, "owner around": 2, "singular for list true": -2, "plural for list false": -1,
		"is a label": -5, "holds a label": -3, "hidden": -2, "aside": -1, "struck": -3, "in a list": -2,
		byText + " exactly": -5,
	}
	for by, weight := range map[string]float64{
		byLabel: 11, byHeader: 11, byData: 6, byMeta: 5, byName: 6, byBefore: 7, byAfter: 4, byPart: 4, byParent: 2, byHeading: 2,
	} {
		for m, share := range map[match]float64{exactly: 1, ends: 0.6, among: 0.4, partly: 0.2} {
			priors[by+" "+m.String()] = weight * share
		}
	}
	return priors
})

// Held returns the features that keep their priors. The corpus has few forms and tables, and
// its labels often cut a labelled value oddly, so it would undervalue a page's own word.
func Held() []string {
	return []string{byLabel + " exactly", byHeader + " exactly", "each " + byHeader + " exactly", "whole column", "each whole column", "is a label", "field"}
}

// Choose sorts the candidates, likeliest first. It returns why the first cannot be
// taken for what the description means, or "" if it can.
func (weights Weights) Choose(description string, candidates []*Candidate) (doubt string) {
	total := 1.0
	for _, c := range candidates {
		odds := weights[Bias]
		for _, feature := range c.Features {
			odds += weights[feature]
		}
		c.Likelihood = math.Exp(odds)
		total += c.Likelihood
	}
	for _, c := range candidates {
		c.Likelihood /= total
	}
	slices.SortStableFunc(candidates, func(a, b *Candidate) int { return cmp.Compare(b.Likelihood, a.Likelihood) })
	if len(candidates) == 0 {
		return "nothing on the page fits"
	}
	best, w := candidates[0], parse(description)
	switch {
	case best.Likelihood < sureValue, best.group.list && best.Likelihood < sureList:
		return "no candidate is likely enough"
	case !slices.ContainsFunc(best.Values, func(text string) bool { return text != "" }):
		return "the field that fits is empty"
	case len(w.head) > 1 && len(best.unsaid) > 0:
		// A price is no answer to "shipping price".
		return fmt.Sprintf("nothing about the likeliest value says %q", strings.Join(best.unsaid, " "))
	case len(w.owner) > 0 && !best.owned && !w.each:
		return fmt.Sprintf("nothing around the likeliest value says %q", strings.Join(w.owner, " "))
	case !best.group.list && best.best[byLabel] == exactly && slices.ContainsFunc(candidates, best.isItemOf):
		return "several values have that label"
	case slices.ContainsFunc(candidates[1:], best.isTwin):
		return "several values have that label or header"
	}
	return ""
}

func (c *Candidate) isItemOf(list *Candidate) bool {
	return list.group.list && list.best[byLabel] == exactly && slices.Contains(list.Values, c.Values[0]) &&
		slices.ContainsFunc(list.Values, func(text string) bool { return text != c.Values[0] })
}

// isTwin reports whether the page calls another value just what it calls this one. The
// weights would settle that by their looks, which say nothing of which was meant.
func (c *Candidate) isTwin(other *Candidate) bool {
	return c.group.list == other.group.list && c.owned == other.owned && other.Likelihood > c.Likelihood/100 &&
		(c.best[byLabel] == exactly && other.best[byLabel] == exactly || c.best[byHeader] >= ends && other.best[byHeader] >= c.best[byHeader])
}
