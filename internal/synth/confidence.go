package synth

import (
	"fmt"
	"math"
	"slices"

	"github.com/cssleuth/cssleuth/recipe"
)

// Confidence estimates the chance that a validated rule holds on the site's other pages.
func Confidence(goal recipe.Goal, rule recipe.Rule, candidates []Candidate) (float64, []string) {
	at := slices.IndexFunc(candidates, func(c Candidate) bool { return c.Rule == rule })
	if at < 0 {
		return 0.5, []string{"it passed validation, but nothing else is known of it"}
	}
	c := candidates[at]
	reasons := []string{fmt.Sprintf("it gives the examples on %d of %d pages", len(goal.Samples), len(goal.Samples))}
	if c.tally[byPosition]+c.tally[byEdge] > 0 {
		reasons = append(reasons, "it depends on an element's position")
	}
	if c.tally[vague] < 0.3 {
		reasons = append(reasons, "its names say what the element is")
	}
	odds := 4.5 - 0.8*c.Cost + math.Log(float64(len(goal.Samples)))
	return math.Round(100/(1+math.Exp(-odds))) / 100, reasons
}
