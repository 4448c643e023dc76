package fit

import (
	"slices"
	"sync"

	"github.com/cssleuth/cssleuth/internal/score"
)

// A Validation is a model for each fold, fitted without that fold's sites.
type Validation struct {
	Models [Folds]*score.Model
	cases  []*Case
}

// Validate fits a model for each fold.
func Validate(cases []*Case, family Family) *Validation {
	v := &Validation{cases: cases}
	var fitting sync.WaitGroup
	for fold := range Folds {
		fitting.Go(func() {
			v.Models[fold] = Fit(outside(cases, fold), family)
		})
	}
	fitting.Wait()
	return v
}

// Unfitted is the validation of the priors.
func Unfitted(cases []*Case) *Validation {
	v := &Validation{cases: cases}
	for fold := range Folds {
		v.Models[fold] = score.Prior()
	}
	return v
}

// For returns the model that has not seen a case's site.
func (v *Validation) For(c *Case) *score.Model { return v.Models[Fold(c.Site)] }

// Solved returns the weighted share of cases whose winner is right.
func (v *Validation) Solved() float64 {
	solved, total := 0.0, 0.0
	for _, c := range v.cases {
		if at, _ := c.Winner(v.For(c)); at >= 0 && c.Right[at] {
			solved += c.weight
		}
		total += c.weight
	}
	return solved / total
}

// Losses are those of the two models on sites left out. Less is better.
type Losses struct{ Rank, Confidence float64 }

// Losses returns the losses of the whole models, and by how much each feature lowers them.
func (v *Validation) Losses() (whole Losses, gains [len(score.Features{})]Losses) {
	for fold, model := range v.Models {
		leftOut := slices.DeleteFunc(slices.Clone(v.cases), func(c *Case) bool { return Fold(c.Site) != fold })
		rank, rankGains := ranking(leftOut).measure(model.Rank)
		doubt, doubtGains := confidence(leftOut, v.For).measure(model.Confidence)
		whole = Losses{whole.Rank + rank/Folds, whole.Confidence + doubt/Folds}
		for f := range gains {
			gains[f] = Losses{gains[f].Rank + rankGains[f]/Folds, gains[f].Confidence + doubtGains[f]/Folds}
		}
	}
	return whole, gains
}
