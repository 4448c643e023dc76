package fit

import (
	"math"

	"github.com/cssleuth/cssleuth/internal/score"
)

// linear fits the weights by Adam. A feature whose prior says that it is a risk,
// or a merit, may lose weight but not change sides.
func (p *problem) linear() score.Weights {
	const rounds, rate, momentum, memory = 80, 0.1, 0.9, 0.99
	type term struct {
		feature int
		amount  float64
	}
	var rows [][]term
	for _, features := range p.flat() {
		var terms []term
		for f, amount := range features {
			if amount != 0 {
				terms = append(terms, term{f, amount})
			}
		}
		rows = append(rows, terms)
	}
	predicted, slope, curvature := make([]float64, len(rows)), make([]float64, len(rows)), make([]float64, len(rows))
	weights := p.prior
	var mean, square score.Weights
	for round := 1.0; round <= rounds; round++ {
		for i, terms := range rows {
			predicted[i] = 0
			for _, t := range terms {
				predicted[i] += weights[t.feature] * t.amount
			}
		}
		p.differentiate(predicted, slope, curvature)
		var gradient score.Weights
		for i, terms := range rows {
			for _, t := range terms {
				gradient[t.feature] += slope[i] * t.amount
			}
		}
		for f, g := range gradient {
			g += p.pull * (weights[f] - p.prior[f])
			mean[f], square[f] = momentum*mean[f]+(1-momentum)*g, memory*square[f]+(1-memory)*g*g
			step := mean[f] / (1 - math.Pow(momentum, round)) / (math.Sqrt(square[f]/(1-math.Pow(memory, round))) + 1e-7)
			if weights[f] -= rate * (1 - round/rounds) * step; p.prior[f] != 0 && weights[f]/p.prior[f] < p.leastShare {
				weights[f] = p.leastShare * p.prior[f]
			}
		}
	}
	return weights
}
