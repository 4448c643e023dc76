package main

import (
	"maps"
	"math"
	"slices"

	"github.com/cssleuth/cssleuth/internal/extract/control/purpose"
)

// An example is a choice, of which one option is right.
type example struct {
	fold   int
	choice purpose.Choice
	right  string
	weight float64
}

// priors are where some weights start and are pulled back to; the others have 0.
// Labelled pages are older than autocomplete tokens, which mean what the HTML standard says.
var priors = map[string]float64{
	"own autocomplete": 7, "own type": 2, "own cue": 2, "own pair of cues": 2,
	"own cue in label": 1.5, "own cue in beside": 1, "own cue in attribute": 1, "own cue in ending": 0.5, "own cue in class": 0.5,
	"own form cue in named": 1, "own form cue in buttons": 1, "own form cue in heading": 1, "own form cue in form": 1, "own form cue in action": 1,
	"login form: autocomplete=current": 3, "registration form: autocomplete=new": 3, "search form: search=1": 2,
	"password confirmation: second password": 2, "email confirmation: second email": 2, "address line 2: second address": 2,
	"first name: name beside last": 2, "last name: name beside first": 2,
	"other: cue=trap": 3, "other: cue=aside": 2, "other: unused": 1,
}

// solve fits a multinomial logistic regression by Adam, with a squared penalty on leaving the priors.
func solve(examples []example, pull float64) map[string]float64 {
	const rounds, rate, momentum, memory, negligible = 100, 0.2, 0.9, 0.99, 0.03
	index, rows := map[string]int{}, make([][][]int, len(examples))
	var features []string
	for e, example := range examples {
		for _, option := range example.choice {
			var row []int
			for _, feature := range option.Features {
				if _, ok := index[feature]; !ok {
					index[feature], features = len(features), append(features, feature)
				}
				row = append(row, index[feature])
			}
			rows[e] = append(rows[e], row)
		}
	}
	start := make([]float64, len(features))
	for f, feature := range features {
		start[f] = priors[feature]
	}
	weights, mean, square := slices.Clone(start), make([]float64, len(start)), make([]float64, len(start))
	for round := 1.0; round <= rounds; round++ {
		gradient := make([]float64, len(weights))
		for e, example := range examples {
			scores := make([]float64, len(rows[e]))
			for o, row := range rows[e] {
				for _, f := range row {
					scores[o] += weights[f]
				}
			}
			purpose.Softmax(scores)
			for o, row := range rows[e] {
				if example.choice[o].Name == example.right {
					scores[o]--
				}
				for _, f := range row {
					gradient[f] += example.weight * scores[o]
				}
			}
		}
		meanBias, squareBias := 1-math.Pow(momentum, round), 1-math.Pow(memory, round)
		for f, g := range gradient {
			g += pull * (weights[f] - start[f])
			mean[f], square[f] = momentum*mean[f]+(1-momentum)*g, memory*square[f]+(1-memory)*g*g
			weights[f] -= rate * (1 - round/rounds) * mean[f] / meanBias / (math.Sqrt(square[f]/squareBias) + 1e-7)
		}
	}
	fitted := maps.Clone(priors)
	for f, weight := range weights {
		if math.Abs(weight) >= negligible || start[f] != 0 {
			fitted[features[f]] = math.Round(100*weight) / 100
		}
	}
	return fitted
}
