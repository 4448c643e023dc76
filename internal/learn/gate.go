package learn

import (
	"slices"

	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

// Passes reports whether the one gate, [views.Validate], lets a rule through.
func Passes(goal recipe.Goal, rule recipe.Rule) bool {
	verdict, err := views.Validate(goal, rule)
	return err == nil && verdict.Passed
}

// passing returns the candidates that pass the gate.
func passing(goal recipe.Goal, candidates []synth.Candidate) []synth.Candidate {
	return slices.DeleteFunc(candidates, func(c synth.Candidate) bool { return !Passes(goal, c.Rule) })
}
