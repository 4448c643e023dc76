package score

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

//go:embed weights.json
var weightsFile []byte

// A Model is what the fitter learns from a corpus.
type Model struct {
	// Rank gives a rule's cost among its rivals: the lower, the likelier to hold.
	Rank Predictor `json:"rank"`
	// Confidence gives the log-odds that a rule fails on the site's other pages.
	Confidence Predictor `json:"confidence"`
	// Caution is added to those, so that rules with a confidence of 0.8 or more hold 19 times in 20.
	Caution float64 `json:"caution"`
}

var (
	fitted = sync.OnceValue(func() *Model {
		model := Prior() // for a feature that is newer than the file
		if err := json.Unmarshal(weightsFile, model); err != nil {
			panic(fmt.Sprintf("weights.json: %v; write it anew with cmd/fit", err))
		}
		return model
	})
	inUse atomic.Pointer[Model]
)

// Current returns the model in use.
func Current() *Model {
	if model := inUse.Load(); model != nil {
		return model
	}
	return useFitted()
}

// useFitted stands apart so that Current, which the search calls at every step, is inlined.
func useFitted() *Model {
	inUse.CompareAndSwap(nil, fitted())
	return fitted()
}

// Try puts another model in the place of the fitted one, for cross-validation.
// Nil brings the fitted one back.
func Try(model *Model) { inUse.Store(model) }

// A Predictor is a weighted sum of features, corrected by small trees if it has any.
type Predictor struct {
	Weights Weights `json:"weights"`
	Trees   []*Tree `json:"trees,omitempty"`
}

// Of returns the prediction for a rule.
func (p *Predictor) Of(f *Features) float64 {
	total := p.Weights.Of(f)
	for _, tree := range p.Trees {
		total += tree.Of(f)
	}
	return total
}

// Weights has what one unit of each feature adds.
type Weights Features

// Of returns the weighted sum of the features.
func (w *Weights) Of(f *Features) float64 {
	total := 0.0
	for i, amount := range f {
		total += float64(amount * w[i]) // the conversion forbids fusing, which differs between processors
	}
	return total
}

// MarshalJSON writes the weights by name.
func (w Weights) MarshalJSON() ([]byte, error) {
	named := map[Feature]float64{}
	for f, weight := range w {
		named[Feature(f)] = math.Round(1000*weight)/1000 + 0 // never -0
	}
	return json.Marshal(named)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (w *Weights) UnmarshalJSON(data []byte) error {
	var named map[Feature]float64
	err := json.Unmarshal(data, &named)
	for f, weight := range named {
		w[f] = weight
	}
	return err
}

// A Tree is a test of one feature with two branches, or else a leaf with a value.
type Tree struct {
	Feature Feature `json:"if,omitempty"`
	Above   float64 `json:"above,omitempty"`
	Then    *Tree   `json:"then,omitempty"`
	Else    *Tree   `json:"else,omitempty"`
	Value   float64 `json:"add,omitempty"`
}

// Of returns the value of the leaf that the features lead to.
func (t *Tree) Of(f *Features) float64 {
	for t.Then != nil {
		if f[t.Feature] > t.Above {
			t = t.Then
		} else {
			t = t.Else
		}
	}
	return t.Value
}

// MarshalText gives a feature's name.
func (f Feature) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a feature's name.
func (f *Feature) UnmarshalText(name []byte) error {
	at := slices.IndexFunc(table[:], func(row definition) bool { return row.name == string(name) })
	if at < 0 {
		return fmt.Errorf("there is no feature %q", name)
	}
	*f = Feature(at)
	return nil
}
