// Package thought splits a hard question into small ones: a graph of thought,
// written as ordinary Go.
//
//	urgent := thought.Ask(client, thought.Question[string, bool]{...})
//	answer, err := thought.Vote(urgent, urgent, urgent)(ctx, ticket)
//
// [Ask] makes a node from a prompt, and any function of the right type is a node
// too. [Then] and [Else] run nodes in sequence; [First], [All] and [Vote] run
// them concurrently. The result is a node again, so they nest. Retries, time
// limits, rate limits and fallbacks are the decorators of package call.
package thought

import (
	"context"
	"errors"
	"fmt"

	"github.com/cssleuth/cssleuth/agent/call"
	"github.com/cssleuth/cssleuth/agent/prompt"
)

// ErrUnreadable is wrapped by the error of an answer that could not be parsed.
var ErrUnreadable = errors.New("unreadable answer")

// A Node answers one question. One that may find nothing returns a pointer,
// and nil for nothing.
type Node[In, Out any] = call.Func[In, Out]

// A Model answers a message. An *llm.Client is one.
type Model interface {
	Complete(ctx context.Context, system, user string) (string, error)
}

// A Question is a prompt and the way to read its answer.
type Question[In, Out any] struct {
	Prompts *prompt.Document
	Section string
	// Values fills the section's placeholders. It may be nil if there are none.
	Values func(In) map[string]any
	Parse  func(answer string) (Out, error)
	// Choices, if set, lists the possible answers. A model that has a Choose method, as an
	// *llm.Client does, is held to them.
	Choices func(In) []string
}

type chooser interface {
	Choose(ctx context.Context, system, user string, choices []string) (string, error)
}

func (q Question[In, Out]) put(ctx context.Context, model Model, text string, in In) (string, error) {
	if held, ok := model.(chooser); ok && q.Choices != nil {
		return held.Choose(ctx, "", text, q.Choices(in))
	}
	return model.Complete(ctx, "", text)
}

// Ask returns a node that puts the question to the model. Under [call.Retry]
// only an unreadable answer is asked for again, since a model's client repeats
// failed requests itself.
func Ask[In, Out any](model Model, question Question[In, Out]) Node[In, Out] {
	return func(ctx context.Context, in In) (Out, error) {
		var none Out
		var values map[string]any
		if question.Values != nil {
			values = question.Values(in)
		}
		text, err := question.Prompts.Render(question.Section, values)
		if err != nil {
			return none, call.Permanent(err)
		}
		answer, err := question.put(ctx, model, text, in)
		if err != nil {
			return none, call.Permanent(err)
		}
		out, err := question.Parse(answer)
		if err != nil {
			return none, fmt.Errorf("%w to %q: %w", ErrUnreadable, question.Section, err)
		}
		return out, nil
	}
}
