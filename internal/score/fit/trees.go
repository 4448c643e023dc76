package fit

import (
	"math"
	"slices"

	"github.com/cssleuth/cssleuth/internal/score"
)

const (
	treeCount = 40
	treeDepth = 3
	shrinkage = 0.15
	// damping keeps a leaf with few cases small, and leastCurvature forbids it.
	damping, leastCurvature = 0.01, 0.002
	mostThresholds          = 12
)

// A booster grows trees that correct a linear model.
type booster struct {
	thresholds [len(score.Features{})][]float64
	// bins has, for each row, how many of each feature's thresholds it is above.
	bins             [][len(score.Features{})]uint8
	slope, curvature []float64
}

func (p *problem) boost(weights score.Weights) (trees []*score.Tree) {
	rows := p.flat()
	b := newBooster(rows)
	predicted, all := make([]float64, len(rows)), make([]int, len(rows))
	for i, features := range rows {
		predicted[i], all[i] = weights.Of(features), i
	}
	for range treeCount {
		p.differentiate(predicted, b.slope, b.curvature)
		tree := b.grow(all, treeDepth)
		for i, features := range rows {
			predicted[i] += tree.Of(features)
		}
		trees = append(trees, tree)
	}
	return trees
}

func newBooster(rows []*score.Features) *booster {
	b := &booster{slope: make([]float64, len(rows)), curvature: make([]float64, len(rows))}
	b.bins = make([][len(score.Features{})]uint8, len(rows))
	for f := range b.thresholds {
		var amounts []float64
		for _, features := range rows {
			if features[f] != 0 {
				amounts = append(amounts, math.Round(100*features[f])/100)
			}
		}
		slices.Sort(amounts)
		thresholds := []float64{0}
		for step := 1; step < mostThresholds && len(amounts) > 0; step++ {
			thresholds = append(thresholds, amounts[step*len(amounts)/mostThresholds])
		}
		slices.Sort(thresholds)
		b.thresholds[f] = slices.Compact(thresholds)
		for i, features := range rows {
			bin, _ := slices.BinarySearch(b.thresholds[f], features[f])
			b.bins[i][f] = uint8(bin)
		}
	}
	return b
}

type moments struct{ slope, curvature float64 }

func (m moments) gain() float64 { return m.slope * m.slope / (m.curvature + damping) }

func (b *booster) grow(rows []int, depth int) *score.Tree {
	var whole moments
	var histogram [len(score.Features{})][mostThresholds + 1]moments
	for _, row := range rows {
		slope, curvature := b.slope[row], b.curvature[row]
		whole = moments{whole.slope + slope, whole.curvature + curvature}
		for f := 0; depth > 0 && f < len(histogram); f++ {
			bin := &histogram[f][b.bins[row][f]]
			bin.slope, bin.curvature = bin.slope+slope, bin.curvature+curvature
		}
	}
	best, feature, threshold := whole.gain(), -1, 0
	for f := range histogram {
		var below moments
		for bin := range b.thresholds[f] {
			below = moments{below.slope + histogram[f][bin].slope, below.curvature + histogram[f][bin].curvature}
			above := moments{whole.slope - below.slope, whole.curvature - below.curvature}
			if gain := below.gain() + above.gain(); gain > best && min(below.curvature, above.curvature) >= leastCurvature {
				best, feature, threshold = gain, f, bin
			}
		}
	}
	if feature < 0 {
		return &score.Tree{Value: math.Round(-1000*shrinkage*whole.slope/(whole.curvature+damping)) / 1000}
	}
	var above, below []int
	for _, row := range rows {
		if int(b.bins[row][feature]) > threshold {
			above = append(above, row)
		} else {
			below = append(below, row)
		}
	}
	return &score.Tree{
		Feature: score.Feature(feature), Above: b.thresholds[feature][threshold],
		Then: b.grow(above, depth-1), Else: b.grow(below, depth-1),
	}
}
