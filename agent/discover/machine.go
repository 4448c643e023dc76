package discover

import (
	"context"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

const (
	initial   agent.State = "INIT"
	selected  agent.State = "SELECTED_NON_EMPTY"
	validated agent.State = "VALIDATED"
	done      agent.State = "DONE"
)

const system = "You find CSS selectors. Focus on an example, select its elements, validate the rule, then give the result."

// A session is what one run's actions share.
type session struct {
	goal   recipe.Goal
	budget int
	// verdict is that of the last rule to be judged, and validated that rule if it passed.
	verdict   views.Verdict
	validated recipe.Rule
}

type focusArgs struct {
	Text string `json:"text"`
}

type selectArgs struct {
	Selector string `json:"selector"`
	Page     int    `json:"page,omitempty"`
}

func (s *session) machine() (*agent.Machine, error) {
	focus := agent.NewAction("focus", "Show where a text stands in the page.", s.focus)
	sel := agent.NewAction("select", "List the elements that a CSS selector matches.", s.selectElements, initial, selected)
	validate := agent.NewAction("validate", "Check a rule against the examples.", s.validate, selected, validated)
	result := agent.NewAction("result", "Finish with the rule that passed validation.", s.result, done)
	return agent.NewBuilder(system).
		Start(initial).
		State(initial, focus, sel).
		State(selected, focus, sel, validate).
		State(validated, focus, sel, validate, result).
		End(done).
		Build()
}

func (s *session) focus(_ context.Context, args focusArgs) (agent.Outcome, error) {
	return agent.Outcome{Observe: func() string {
		return views.Focus(s.goal.Samples[0].Page, args.Text, s.budget).View
	}}, nil
}

func (s *session) selectElements(_ context.Context, args selectArgs) (agent.Outcome, error) {
	s.validated = recipe.Rule{}
	p := s.goal.Samples[0].Page
	next := initial
	// The view reports a selector that does not parse.
	if matches, err := p.Select(args.Selector); err == nil && len(matches) > 0 {
		next = selected
	}
	return agent.Outcome{Next: next, Observe: func() string {
		view, err := views.Select(p, args.Selector, max(args.Page, 1), s.budget)
		if err != nil {
			return s.failure(err).Render(s.budget)
		}
		return view.View
	}}, nil
}

func (s *session) validate(_ context.Context, rule recipe.Rule) (agent.Outcome, error) {
	verdict, err := views.Validate(s.goal, rule)
	if err != nil {
		verdict = s.failure(err)
	}
	s.verdict, s.validated = verdict, recipe.Rule{}
	next := selected
	if verdict.Passed {
		s.validated, next = rule, validated
	}
	return agent.Outcome{Next: next, Observe: func() string { return verdict.Render(s.budget) }}, nil
}

func (s *session) result(context.Context, struct{}) (agent.Outcome, error) {
	return agent.Outcome{Next: done, Observe: agent.Text(s.validated.Selector)}, nil
}

func (*session) failure(err error) views.Verdict {
	return views.Verdict{Problems: []string{err.Error()}}
}
