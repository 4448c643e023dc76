// Package referee has a model choose among numbered candidates, where code is in doubt.
package referee

import (
	"context"
	_ "embed" // for the prompts
	"errors"
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/recipe"
)

//go:embed prompts.md
var prompts string

type chooseArgs struct {
	Candidate int `json:"candidate" jsonschema:"the candidate's number"`
}

// Lost returns the index of the candidate that the model takes for a lost field.
// Each candidate is one line, in which the page's text is quoted.
func Lost(ctx context.Context, model *llm.Client, field recipe.Field, candidates []string) (int, error) {
	return choose(ctx, model, "referee", candidates, map[string]any{
		"field": fmt.Sprintf("%q", field.Name), "values": fmt.Sprintf("%q", field.Remembered.Values),
		"path": fmt.Sprintf("%.200q", field.Remembered.Path),
	})
}

// Meant returns the index of the candidate that the model takes a user's words to mean.
// The candidates are as for [Lost].
func Meant(ctx context.Context, model *llm.Client, words string, candidates []string) (int, error) {
	return choose(ctx, model, "meaning", candidates, map[string]any{"words": fmt.Sprintf("%q", words)})
}

// Failed reports whether an error is the model's being out of reach, and not its indecision.
func Failed(err error) bool {
	return errors.Is(err, llm.ErrAuth) || errors.Is(err, llm.ErrUnreachable)
}

func choose(ctx context.Context, model *llm.Client, question string, candidates []string, values map[string]any) (chosen int, err error) {
	const maxSteps = 3
	var list strings.Builder
	for i, candidate := range candidates {
		fmt.Fprintf(&list, "%d. %s\n", i+1, candidate)
	}
	values["candidates"] = list.String()
	document, err := prompt.Parse(prompts)
	if err != nil {
		return 0, err
	}
	document = document.With(model.Prompts())
	system, systemErr := document.Render(question+" system", nil)
	task, taskErr := document.Render(question+" task", values)
	action := agent.NewAction("choose", "Name the candidate that is the field.", func(_ context.Context, args chooseArgs) (agent.Outcome, error) {
		if args.Candidate < 1 || args.Candidate > len(candidates) {
			return agent.Outcome{Observe: agent.Text(fmt.Sprintf("choose from 1 to %d", len(candidates)))}, nil
		}
		chosen = args.Candidate - 1
		return agent.Outcome{Next: "DONE"}, nil
	}, agent.Stay, "DONE")
	machine, err := agent.NewBuilder(system).Start("INIT").State("INIT", action).End("DONE").Build()
	if err := errors.Join(systemErr, taskErr, err); err != nil {
		return 0, err
	}
	_, err = machine.Run(ctx, model.Policy(), agent.Options{Task: task, MaxSteps: maxSteps})
	return chosen, err
}
