package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
)

// ErrModel means that the model could not be reached, or refused the request.
var ErrModel = fault.ErrModel

// Effort is what a model spent.
type Effort struct {
	// ModelSteps counts its steps, refused ones included.
	ModelSteps int `json:"model_steps"`
	// Tokens counts those sent and received. Runs that share a client at the same
	// time count each other's.
	Tokens int `json:"tokens"`
}

// drive lets the model run a machine. A model that answers but gets nowhere is an
// [ErrNoSelector], and one that does not answer an [ErrModel].
func (o Options) drive(ctx context.Context, machine *agent.Machine, task string) (Effort, error) {
	before := tokensUsed(o.Model)
	run, err := machine.Run(ctx, o.Model.Policy(), agent.Options{
		Task: task, MaxSteps: cmp.Or(o.MaxSteps, DefaultModelSteps), OnEvent: o.OnEvent,
	})
	effort := Effort{len(run.History), tokensUsed(o.Model) - before}
	if err == nil || ctx.Err() != nil || errors.Is(err, ErrPrompt) {
		return effort, err
	}
	for _, fruitless := range []error{agent.ErrGaveUp, agent.ErrStepLimit, llm.ErrLoop, llm.ErrBadAnswer, llm.ErrTokenLimit} {
		if errors.Is(err, fruitless) {
			return effort, fmt.Errorf("%w by %s: %w", ErrNoSelector, o.Model.Name(), err)
		}
	}
	return effort, fmt.Errorf("%w: %w", ErrModel, err)
}

func tokensUsed(model *llm.Client) int {
	used := model.Usage()
	return used.PromptTokens + used.CompletionTokens
}

// byModel offers the model the best candidates, and tells it of any doubt about them.
func (s *search) byModel(ctx context.Context, doubt string) (*Result, error) {
	session := newSession(s.goal, s.Options)
	candidates := session.offer(s.candidates)
	told, err := renderBrief(s.Model, "discover", map[string]any{
		"goal":        tokens.Truncate(inWords(s.goal), session.budget),
		"description": s.Description,
		"doubt":       tokens.Truncate(doubt, session.budget/4),
		"candidates":  candidates,
	})
	if err != nil {
		return nil, err
	}
	machine, err := session.machine(told.system)
	if err != nil {
		return nil, err
	}
	s.origin.Effort, err = s.drive(ctx, machine, told.task)
	s.origin.Steps += s.origin.ModelSteps
	if err != nil {
		return nil, err
	}
	return s.resultOf(ctx, session, s.Model.Name()), nil
}
