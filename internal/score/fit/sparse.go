package fit

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A Pick is a choice of one among options, or of none. Each option is a set of named features.
type Pick struct {
	Site    string
	Weight  float64
	Options [][]string
	// Right is all false where the right answer is none of them.
	Right []bool
}

// Picks are picks with their features numbered, to be fitted several times.
type Picks struct {
	picks   []Pick
	options [][][]int32
	names   []string
}

// NewPicks numbers the features.
func NewPicks(picks []Pick) *Picks {
	p, numbers := &Picks{picks: picks}, map[string]int32{}
	for _, pick := range picks {
		options := make([][]int32, len(pick.Options))
		for i, features := range pick.Options {
			for _, name := range features {
				number, known := numbers[name]
				if !known {
					number = int32(len(p.names)) //nolint:gosec // Memory ends first.
					numbers[name], p.names = number, append(p.names, name)
				}
				options[i] = append(options[i], number)
			}
		}
		p.options = append(p.options, options)
	}
	return p
}

// Fit returns weights for a softmax in which "none" scores 0, by AdaGrad from the priors.
// Held features keep their priors. It leaves out the sites of a fold, or with -1 none.
func (p *Picks) Fit(priors map[string]float64, held []string, fold int) map[string]float64 {
	const rounds, rate, damping, pull, least = 8, 0.3, 0.5, 0.02, 0.1
	var order []int
	for i, pick := range p.picks {
		if Fold(pick.Site) != fold {
			order = append(order, i)
		}
	}
	free := p.common(order)
	prior := make([]float64, len(p.names))
	for f, name := range p.names {
		prior[f], free[f] = priors[name], free[f] && !slices.Contains(held, name)
	}
	weights, squares, gradient := slices.Clone(prior), make([]float64, len(prior)), make([]float64, len(prior))
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // The fit is to be repeatable.
	for range rounds {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, at := range order {
			for _, f := range p.differentiate(at, weights, gradient) {
				if g := gradient[f]; g != 0 && free[f] {
					g += pull * math.Min(1, 10*math.Abs(g)) * (weights[f] - prior[f])
					squares[f] += g * g
					weights[f] -= rate * g / math.Sqrt(damping+squares[f])
				}
				gradient[f] = 0
			}
		}
	}
	fitted := map[string]float64{}
	for name, weight := range priors {
		fitted[name] = math.Round(100*weight) / 100
	}
	for f, name := range p.names {
		if math.Abs(weights[f]) >= least || prior[f] != 0 {
			fitted[name] = math.Round(100*weights[f]) / 100
		}
	}
	return fitted
}

// common marks the features that enough sites have for a weight not to be one site's own.
func (p *Picks) common(picks []int) []bool {
	const leastSites = 5
	sites, common := make([][]string, len(p.names)), make([]bool, len(p.names))
	for _, at := range picks {
		if !slices.Contains(p.picks[at].Right, true) {
			continue // or a word that was only ever asked for in vain would be ruled out
		}
		for _, features := range p.options[at] {
			for _, f := range features {
				if !common[f] && !slices.Contains(sites[f], p.picks[at].Site) {
					sites[f] = append(sites[f], p.picks[at].Site)
					common[f] = len(sites[f]) >= leastSites
				}
			}
		}
	}
	return common
}

// differentiate adds the slope of one pick's log loss to the gradient, and returns the features concerned.
func (p *Picks) differentiate(at int, weights, gradient []float64) (touched []int32) {
	const negligible = 1e-4
	pick, options := p.picks[at], p.options[at]
	odds, total, onRight := make([]float64, len(options)), 1.0, 0.0
	for i, features := range options {
		for _, f := range features {
			odds[i] += weights[f]
		}
		odds[i] = math.Exp(odds[i])
		if total += odds[i]; pick.Right[i] {
			onRight += odds[i]
		}
	}
	for i, features := range options {
		slope := odds[i] / total
		if pick.Right[i] {
			slope -= odds[i] / onRight
		}
		if math.Abs(slope) > negligible {
			for _, f := range features {
				gradient[f] += pick.Weight * slope
			}
			touched = append(touched, features...)
		}
	}
	return touched
}
