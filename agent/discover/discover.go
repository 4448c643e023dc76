// Package discover is the agent that finds a selector. Whatever policy drives
// it, a rule leaves only after it has passed [views.Validate].
//
//	INIT                focus, select
//	SELECTED_NON_EMPTY  focus, select, validate
//	VALIDATED           focus, select, validate, result
//	DONE
package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

// Options are the settings of a run. The zero value is usable.
type Options struct {
	// OnEvent, if set, follows the run.
	OnEvent func(agent.Event)
	// MaxSteps limits the steps; zero means [agent.DefaultMaxSteps].
	MaxSteps int
	// Budget limits each view, in tokens; zero means [views.DefaultBudget].
	Budget int
}

// Run finds a rule that meets the goal. If there is none, the error wraps
// [ErrNoSelector] and says why.
func Run(ctx context.Context, goal recipe.Goal, opts Options) (*Result, error) {
	if len(goal.Samples) == 0 {
		return nil, errors.New("there is no page to learn from")
	}
	found, err := synth.Rank(ctx, goal)
	if err != nil {
		return nil, err
	}
	s := &session{goal: goal, budget: cmp.Or(opts.Budget, views.DefaultBudget)}
	machine, err := s.machine()
	if err != nil {
		return nil, err
	}
	_, err = machine.Run(ctx, &builtin{session: s, candidates: found}, agent.Options{
		Task: describe(goal), MaxSteps: opts.MaxSteps, OnEvent: opts.OnEvent,
	})
	if gaveUp, ok := errors.AsType[*agent.GaveUpError](err); ok {
		return nil, fmt.Errorf("%w: %s", ErrNoSelector, gaveUp.Reason)
	}
	if errors.Is(err, agent.ErrStepLimit) {
		return nil, fmt.Errorf("%w: %w", ErrNoSelector, err)
	}
	if err != nil {
		return nil, err
	}
	return report(ctx, goal, s.validated, s.verdict.Values, found), nil
}

// Present reports whether every example can be read from the page's text,
// attributes or JSON-LD, so that no script has to run first.
func Present(p *page.Page, examples []string) bool {
	return len(synth.Unreadable(p, examples, false)) == 0
}

func describe(goal recipe.Goal) string {
	var task strings.Builder
	if goal.Many() {
		task.WriteString("Find a selector for the whole list that these examples belong to, and nothing else.")
	} else {
		task.WriteString("Find a selector for this one value.")
	}
	for i, sample := range goal.Samples {
		fmt.Fprintf(&task, "\nExamples on page %d: %q", i+1, sample.Examples)
	}
	if len(goal.Not) > 0 {
		fmt.Fprintf(&task, "\nNot wanted: %q", goal.Not)
	}
	if goal.Count > 0 {
		fmt.Fprintf(&task, "\nValues on each page: %d", goal.Count)
	}
	return task.String()
}
