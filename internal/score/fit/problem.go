package fit

import (
	"math"

	"github.com/cssleuth/cssleuth/internal/score"
)

// A problem is rows of features, in groups that are each judged together.
type problem struct {
	groups []group
	loss   loss
	// prior is where the weights start, and what they are pulled back to.
	prior score.Weights
	// pull is the strength of that, against groups whose weights add up to 1.
	pull float64
	// leastShare is how much of its prior a weight keeps at least.
	leastShare float64
}

type group struct {
	weight float64
	rows   []*score.Features
	right  []bool
}

// A loss measures a group's predictions, and gives the slope and the curvature for each.
type loss func(g *group, predicted, slope, curvature []float64) float64

// sharpness makes the loss mind the winner more than the many spellings behind it.
const sharpness = 3.0

// hopeless bounds what one case can lose, since some labels are wrong.
const hopeless = 0.2

// choiceLoss is small if a choice by cost is likely to fall on any of the right rules.
func choiceLoss(g *group, costs, slope, curvature []float64) float64 {
	sharpened := make([]float64, len(costs))
	for i, cost := range costs {
		sharpened[i] = sharpness * cost
	}
	shares := score.Shares(sharpened)
	onRight := 0.0
	for i, share := range shares {
		if g.right[i] {
			onRight += share
		}
	}
	for i, share := range shares {
		slope[i] = share * (score.If(g.right[i]) - onRight) / (onRight + hopeless)
		curvature[i] = sharpness * math.Abs(slope[i]) // an upper bound
	}
	return -math.Log((onRight+hopeless)/(1+hopeless)) / sharpness
}

// failureLoss is the log loss of each rule's log-odds of failing.
func failureLoss(g *group, odds, slope, curvature []float64) (total float64) {
	for i := range odds {
		failing := 1 / (1 + math.Exp(-odds[i]))
		likelihood := failing
		if slope[i], curvature[i] = failing-1, failing*(1-failing); g.right[i] {
			slope[i], likelihood = failing, 1-failing
		}
		total -= math.Log(max(likelihood, 1e-9))
	}
	return total
}

// measure returns a predictor's mean loss, and how much higher that is without each weight.
func (p *problem) measure(predictor score.Predictor) (loss float64, gains score.Features) {
	rows := p.flat()
	predicted, without := make([]float64, len(rows)), make([]float64, len(rows))
	slope, curvature := make([]float64, len(rows)), make([]float64, len(rows))
	for i, features := range rows {
		predicted[i] = predictor.Of(features)
	}
	loss = p.differentiate(predicted, slope, curvature)
	for f, weight := range predictor.Weights {
		for i, features := range rows {
			without[i] = predicted[i] - weight*features[f]
		}
		gains[f] = p.differentiate(without, slope, curvature) - loss
	}
	return loss, gains
}

// flat returns all rows, one group after another.
func (p *problem) flat() (rows []*score.Features) {
	for _, g := range p.groups {
		rows = append(rows, g.rows...)
	}
	return rows
}

// differentiate returns the mean loss, and fills in its slope and curvature for all rows.
func (p *problem) differentiate(predicted, slope, curvature []float64) (loss float64) {
	total := 0.0
	for _, g := range p.groups {
		total += g.weight
	}
	start := 0
	for i := range p.groups {
		g := &p.groups[i]
		end := start + len(g.rows)
		loss += g.weight / total * p.loss(g, predicted[start:end], slope[start:end], curvature[start:end])
		for row := start; row < end; row++ {
			slope[row] *= g.weight / total
			curvature[row] *= g.weight / total
		}
		start = end
	}
	return loss
}
