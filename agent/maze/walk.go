package maze

import (
	"cmp"
	"context"
	"errors"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// Options are the settings of a walk. The zero value is usable.
type Options struct {
	// NoMemory keeps observations from saying which exits were already taken.
	NoMemory bool
	// MaxSteps limits the decisions. Zero means twice what a full search takes.
	MaxSteps int
	// Prompts replaces the built-in sections that it names.
	Prompts *prompt.Document
	// OnEvent is called with each event of the run.
	OnEvent func(agent.Event)
}

// An Outcome says how a walk ended.
type Outcome string

// The ways in which a walk can end.
const (
	// Solved means that the walk reached the exit.
	Solved Outcome = "solved"
	// NoWayOut means that the policy gave up, and there is indeed no way out.
	NoWayOut Outcome = "no_way_out"
	// GaveUp means that the policy gave up, though there is a way out.
	GaveUp Outcome = "gave_up"
	// Lost means that the steps ran out, or a model went in circles or gave no usable answer.
	Lost Outcome = "lost"
	// Rejected means that a program crashed, broke a limit or cheated.
	Rejected Outcome = "rejected"
)

// A Result describes one walk.
type Result struct {
	Outcome Outcome `json:"outcome"`
	// Reason says why a walk ended short of the exit.
	Reason string `json:"reason,omitempty"`
	// Moves counts the corridors walked, and Steps their tiles.
	Moves int `json:"moves"`
	Steps int `json:"steps"`
	// Shortest is the fewest steps to the exit, or 0 if there is no way out.
	Shortest int `json:"shortest"`
	// Refused counts the decisions that the machine did not allow.
	Refused int `json:"refused"`
	// Drawing shows the maze, with * where the walk passed once and a dot where
	// it passed again.
	Drawing string `json:"-"`
}

// Walk lets the policy look for the exit. Not finding it is an [Outcome]; an
// error means that the walk could not go on, as when a model is out of reach.
func (m *Maze) Walk(ctx context.Context, policy agent.Policy, opts Options) (Result, error) {
	w := newWalker(m, !opts.NoMemory)
	machine, task, err := w.machine(opts)
	if err != nil {
		return Result{}, err
	}
	// A full search looks, walks each corridor both ways, and gives up.
	limit := cmp.Or(opts.MaxSteps, 2*(2*m.corridors()+2))
	run, err := machine.Run(ctx, policy, agent.Options{Task: task, MaxSteps: limit, OnEvent: opts.OnEvent})

	result := Result{Moves: w.moves, Steps: w.steps, Shortest: m.shortest(), Drawing: m.draw(w.visits)}
	for _, step := range run.History {
		if step.Refused {
			result.Refused++
		}
	}
	gaveUp, isGaveUp := errors.AsType[*agent.GaveUpError](err)
	rejected, isRejected := errors.AsType[*rejection](err)
	switch {
	case err == nil:
		result.Outcome = Solved
	case ctx.Err() != nil:
		return result, err
	case isGaveUp && result.Shortest == 0:
		result.Outcome, result.Reason = NoWayOut, gaveUp.Reason
	case isGaveUp:
		result.Outcome, result.Reason = GaveUp, gaveUp.Reason
	case isRejected:
		result.Outcome, result.Reason = Rejected, rejected.Error()
	case errors.Is(err, agent.ErrStepLimit), errors.Is(err, llm.ErrLoop), errors.Is(err, llm.ErrBadAnswer):
		result.Outcome, result.Reason = Lost, fault.Explain(ctx, err)
	default:
		return result, err
	}
	return result, nil
}
