// Package referee has a model choose among the candidates for a lost field.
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
	"github.com/cssleuth/cssleuth/internal/repair/relocate"
	"github.com/cssleuth/cssleuth/recipe"
)

//go:embed prompts.md
var prompts string

type chooseArgs struct {
	Candidate int `json:"candidate" jsonschema:"the candidate's number"`
}

// Choose returns the candidate that the model takes for the field.
func Choose(ctx context.Context, model *llm.Client, field recipe.Field, candidates []relocate.Candidate) (chosen relocate.Candidate, err error) {
	const maxSteps, shownValues = 3, 3
	var list strings.Builder
	for i, c := range candidates {
		fmt.Fprintf(&list, "%d. %.120q at %.200q\n", i+1, c.Values[:min(len(c.Values), shownValues)], c.Path)
	}
	document, err := prompt.Parse(prompts)
	if err != nil {
		return chosen, err
	}
	document = document.With(model.Prompts())
	system, systemErr := document.Render("referee system", nil)
	task, taskErr := document.Render("referee task", map[string]any{
		"field": fmt.Sprintf("%q", field.Name), "values": fmt.Sprintf("%q", field.Remembered.Values),
		"path": fmt.Sprintf("%.200q", field.Remembered.Path), "candidates": list.String(),
	})
	choose := agent.NewAction("choose", "Name the candidate that is the field.", func(_ context.Context, args chooseArgs) (agent.Outcome, error) {
		if args.Candidate < 1 || args.Candidate > len(candidates) {
			return agent.Outcome{Observe: agent.Text(fmt.Sprintf("choose from 1 to %d", len(candidates)))}, nil
		}
		chosen = candidates[args.Candidate-1]
		return agent.Outcome{Next: "DONE"}, nil
	}, agent.Stay, "DONE")
	machine, err := agent.NewBuilder(system).Start("INIT").State("INIT", choose).End("DONE").Build()
	if err := errors.Join(systemErr, taskErr, err); err != nil {
		return chosen, err
	}
	_, err = machine.Run(ctx, model.Policy(), agent.Options{Task: task, MaxSteps: maxSteps})
	return chosen, err
}
