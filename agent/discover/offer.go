package discover

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/internal/synth"
)

// mostOffered is how many candidates a model is shown.
const mostOffered = 5

type pickArgs struct {
	Candidate string `json:"candidate" jsonschema:"its number"`
}

// offer lists the best candidates that fit the budget, numbered, each as the arguments of validate.
// A small model can pick a number where it cannot write a selector.
func (s *session) offer(candidates []synth.Candidate) string {
	render := func(n int) string {
		var lines strings.Builder
		encoder := json.NewEncoder(&lines)
		encoder.SetEscapeHTML(false)
		for i, c := range candidates[:n] {
			fmt.Fprintf(&lines, "%d. ", i+1)
			_ = encoder.Encode(c.Rule) // a rule always encodes
		}
		return strings.TrimSpace(lines.String())
	}
	n := tokens.Most(min(len(candidates), mostOffered), s.budget/2, render)
	for _, c := range candidates[:n] {
		s.offered = append(s.offered, c.Rule)
	}
	return render(n)
}

func (s *session) numbers() (numbers []string) {
	for i := range s.offered {
		numbers = append(numbers, strconv.Itoa(i+1))
	}
	return numbers
}

func (s *session) pickAction() agent.Action {
	return agent.NewAction("pick", "Select a numbered candidate.", s.pick, agent.Stay, initial, selected).Offer("candidate", s.numbers()...)
}

func (s *session) pick(ctx context.Context, args pickArgs) (agent.Outcome, error) {
	i := slices.Index(s.numbers(), strings.TrimSpace(args.Candidate))
	if i < 0 {
		return agent.Outcome{Observe: agent.Text(fmt.Sprintf("There is no such candidate. Give a number from 1 to %d.", len(s.offered)))}, nil
	}
	rule := s.offered[i]
	outcome, err := s.selectElements(ctx, selectArgs{Selector: rule.Selector, Within: rule.Within.Hosts()})
	s.picked = rule
	// Its matches' markup would say little of the values, which validate shows.
	if outcome.Next == selected {
		outcome.Observe = agent.Text(fmt.Sprintf("Candidate %d is selected. Now validate it.", i+1))
	}
	return outcome, err
}
