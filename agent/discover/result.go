package discover

import (
	"errors"

	"github.com/cssleuth/cssleuth/recipe"
)

// ErrNoSelector means that the run ended without a rule that passed validation.
var ErrNoSelector = errors.New("no selector found")

// A Result is a rule that passed validation, and how far to trust it.
type Result struct {
	recipe.Rule
	// Standard is false if the selector uses an extension that browsers reject.
	Standard bool `json:"standard"`
	// Confidence estimates the chance that the rule holds on the site's other pages.
	Confidence float64 `json:"confidence"`
	// Reasons is the evidence behind Confidence.
	Reasons []string `json:"reasons"`
	// Values is what the rule finds on the first page.
	Values []string `json:"values"`
	// Hints are things the user may want to act on.
	Hints []string `json:"hints,omitempty"`
	// Alternatives are other rules that passed, best first.
	Alternatives []Alternative `json:"alternatives"`
}

// An Alternative is another rule that finds the examples.
type Alternative struct {
	recipe.Rule
	Standard bool `json:"standard"`
	// Count is its number of values on the first page.
	Count int `json:"count"`
}
