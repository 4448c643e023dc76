package discover

import (
	_ "embed"
	"sync"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/prompt"
)

// ErrPrompt means that a replaced prompt could not be rendered.
var ErrPrompt = prompt.ErrRender

//go:embed prompts.md
var promptSource string

var prompts = sync.OnceValues(func() (*prompt.Document, error) { return prompt.Parse(promptSource) })

// A brief is what a policy is told before its first step.
type brief struct{ system, task string }

// renderBrief renders the sections "<name> system" and "<name> task".
func renderBrief(model *llm.Client, name string, values map[string]any) (b brief, err error) {
	document, err := prompts()
	if err != nil {
		return b, err
	}
	document = document.With(model.Prompts())
	if b.system, err = document.Render(name+" system", values); err == nil {
		b.task, err = document.Render(name+" task", values)
	}
	return b, err
}
