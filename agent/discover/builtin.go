package discover

import (
	"context"
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

// maxTries is how many candidates the built-in policy puts to validation.
const maxTries = 20

// builtin is the policy that needs no model. It walks the synthesizer's
// candidates through the same actions that a model would use.
type builtin struct {
	*session
	candidates []synth.Candidate
	tried      int
}

func (b *builtin) Decide(_ context.Context, turn agent.Turn) (agent.Decision, error) {
	decision := b.choose(turn)
	decision.By = string(Builtin)
	return decision, nil
}

func (b *builtin) choose(turn agent.Turn) agent.Decision {
	examples := b.goal.Samples[0].Examples
	switch {
	case len(turn.History) == 0 && len(examples) > 0:
		return agent.Decision{Thinking: "See where the first example stands.", Action: "focus", Args: focusArgs{Text: examples[0]}}
	case turn.State == validated:
		return agent.Decision{Thinking: "No candidate that ranks higher passes.", Action: "result"}
	case turn.State == selected && turn.History[len(turn.History)-1].Action == "select":
		return agent.Decision{Thinking: "Check it against the examples.", Action: "validate", Args: validateArgs(b.candidates[b.tried-1].Rule)}
	case b.tried == min(len(b.candidates), maxTries):
		return agent.GiveUp(b.whyNot())
	}
	b.tried++
	return agent.Decision{
		Thinking: fmt.Sprintf("Try candidate %d of %d.", b.tried, len(b.candidates)),
		Action:   "select", Args: selectArgs{Selector: b.candidates[b.tried-1].Rule.Selector, Within: b.candidates[b.tried-1].Rule.Within.Hosts()},
	}
}

func (b *builtin) whyNot() string {
	if missing := missingExamples(b.goal); missing != "" {
		return missing
	}
	switch {
	case b.tried > 0:
		return "no candidate passed validation; the last: " + strings.Join(b.verdict.Problems, "; ")
	case b.goal.Count > 0:
		return fmt.Sprintf("no list of %d like elements holds the examples; leave out the count to see the list that does", b.goal.Count)
	case b.goal.StandardCSS:
		return "no selector gives the examples within the limits set; allow more than standard CSS"
	case len(b.goal.Not) > 0:
		return "nothing in the markup tells the examples from the excluded texts; exclude fewer"
	}
	return "the examples are on the page, but no one rule gives them all; check that they are values of the same field"
}

// missingExamples names each example that is not on its page, with what is.
func missingExamples(goal recipe.Goal) string {
	var reasons []string
	for _, sample := range goal.Samples {
		where := "the page"
		if len(goal.Samples) > 1 && sample.Name != "" {
			where = sample.Name
		}
		for _, i := range synth.Unreadable(sample.Page, sample.Examples, true) {
			example := sample.Examples[i]
			reasons = append(reasons, fmt.Sprintf("example %d (%.60q) is not on %s; %s", i+1, example, where, views.Locate(sample.Page, example)))
		}
	}
	return strings.Join(reasons, "\n")
}
