// Package discover is the agent that finds a selector. Whatever policy drives
// it, a rule leaves only after it has passed [views.Validate].
//
//	INIT                focus, select
//	SELECTED_NON_EMPTY  focus, select, validate
//	VALIDATED           focus, select, validate, result
//	DONE
//
// [Run] needs examples. [Describe] has a model choose them from a description.
package discover

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// Run finds a rule that meets the goal. If there is none, the error wraps
// [ErrNoSelector] and says why. If the model is out of reach, it wraps [ErrModel].
func Run(ctx context.Context, goal recipe.Goal, opts Options) (*Result, error) {
	if len(goal.Samples) == 0 {
		return nil, errors.New("there is no page to learn from")
	}
	if err := opts.Check(); err != nil {
		return nil, err
	}
	candidates, err := synth.Rank(ctx, goal)
	if err != nil {
		return nil, err
	}
	s := search{Options: opts, goal: goal, candidates: candidates}
	var result *Result
	switch opts.policy() {
	case Model:
		result, err = s.byModel(ctx, "")
		s.origin.Why = "the policy leaves the choice to the model"
	case Hybrid:
		result, err = s.hybrid(ctx)
	default:
		result, err = s.byBuiltin(ctx, opts.MaxSteps)
		s.origin.Why = "no model was asked"
	}
	if err != nil {
		return nil, err
	}
	s.origin.By, s.origin.Policy = result.Found.By, opts.policy()
	result.Found = s.origin
	return result, nil
}

// A search is one call of Run, in which each policy has a session of its own.
type search struct {
	Options
	goal       recipe.Goal
	candidates []synth.Candidate
	origin     Origin
}

func (s *search) byBuiltin(ctx context.Context, maxSteps int) (*Result, error) {
	session := newSession(s.goal, s.Options)
	machine, err := session.machine("")
	if err != nil {
		return nil, err
	}
	run, err := machine.Run(ctx, &builtin{session: session, candidates: s.candidates}, agent.Options{
		Task: inWords(s.goal), MaxSteps: maxSteps, OnEvent: s.OnEvent,
	})
	s.origin.Steps += len(run.History)
	if gaveUp, ok := errors.AsType[*agent.GaveUpError](err); ok {
		return nil, fmt.Errorf("%w: %s", ErrNoSelector, gaveUp.Reason)
	}
	if errors.Is(err, agent.ErrStepLimit) {
		return nil, fmt.Errorf("%w: %w", ErrNoSelector, err)
	}
	if err != nil {
		return nil, err
	}
	return s.resultOf(ctx, session, string(Builtin)), nil
}

func (s *search) resultOf(ctx context.Context, finished *session, by string) *Result {
	result := report(ctx, s.goal, finished.validated, finished.verdict, s.candidates)
	result.Found.By = by
	return result
}

// Present reports whether every example can be read from the page's text,
// attributes or JSON-LD, so that no script has to run first.
//
// Deprecated: It was exported for the root package. [Run] says which examples are missing.
func Present(p *page.Page, examples []string) bool {
	return len(synth.Unreadable(p, examples, false)) == 0
}

// inWords shortens long examples, of which a start is enough to focus on.
func inWords(goal recipe.Goal) string {
	var task strings.Builder
	if goal.Many() {
		task.WriteString("Find a selector for the whole list that these examples belong to, and nothing else.")
	} else {
		task.WriteString("Find a selector for this one value.")
	}
	if goal.StandardCSS {
		task.WriteString(" Use standard CSS only.")
	}
	if goal.Count > 0 {
		fmt.Fprintf(&task, "\nValues in each document: %d", goal.Count)
	}
	for i, sample := range goal.Samples {
		fmt.Fprintf(&task, "\nExamples in document %d: %.200q", i+1, sample.Examples)
	}
	if len(goal.Not) > 0 {
		fmt.Fprintf(&task, "\nNot wanted: %.200q", goal.Not)
	}
	for _, sample := range goal.Lacking {
		fmt.Fprintf(&task, "\nIt must find nothing on the page %.200q, which only validate sees.", sample.Name)
	}
	if len(goal.Prefer) > 0 {
		fmt.Fprintf(&task, "\nIf you can, test for these attributes, classes or ids (* is a wildcard): %.200q", goal.Prefer)
	}
	if len(goal.Avoid) > 0 {
		fmt.Fprintf(&task, "\nNever test for these attributes, classes or ids (* is a wildcard): %.200q", goal.Avoid)
	}
	return task.String()
}
