package synth

import (
	"slices"

	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/recipe"
)

// worthAsking is the doubt about a page's values from which the user is asked for them.
const worthAsking = 0.1

// A Question asks for the values on one of the goal's unlabelled pages.
type Question struct {
	// Page is its index, and Choices what good rules find there, likeliest first.
	Page    int
	Choices [][]string
}

// question returns the page on which a rule is most in doubt, or nil if it is on none.
func question(goal recipe.Goal, own *Candidate, candidates []Candidate) (best *Question) {
	const mostChoices, leastShare = 4, 0.002
	voting, shares := voters(candidates)
	most := worthAsking
	for at := range goal.Unlabelled[:len(own.Answers)] {
		q := &Question{Page: at, Choices: [][]string{own.Answers[at]}}
		offer := func(answer []string) {
			if !slices.ContainsFunc(q.Choices, func(choice []string) bool { return sameValues(choice, answer) }) {
				q.Choices = append(q.Choices, answer)
			}
		}
		// What looks wrong is in doubt even if every rule agrees on it.
		doubt := worthAsking * 1.5 * score.If(own.troubles[at])
		for v, voter := range voting {
			answer := voter.Answers[at]
			if !sameValues(answer, own.Answers[at]) {
				doubt += shares[v]
			}
			if shares[v] >= leastShare && len(q.Choices) < mostChoices {
				offer(answer)
			}
		}
		if answer := own.Answers[at]; !goal.Many() && len(answer) > 1 && !isOneValue(answer) {
			for _, value := range answer[:min(len(answer), mostChoices)] {
				offer([]string{value})
			}
		}
		if doubt > most {
			best, most = q, doubt
		}
	}
	return best
}
