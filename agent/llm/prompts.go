package llm

import (
	_ "embed"
	"sync"

	"github.com/cssleuth/cssleuth/agent/prompt"
)

//go:embed prompts.md
var builtinPrompts string

func loadPrompts(overrides *prompt.Document) func() (*prompt.Document, error) {
	return sync.OnceValues(func() (*prompt.Document, error) {
		document, err := prompt.Parse(builtinPrompts)
		if err != nil {
			return nil, err
		}
		return document.With(overrides), nil
	})
}

// writer renders prompts and keeps the first error, to be checked once.
type writer struct {
	document *prompt.Document
	err      error
}

type values = map[string]any

func (c *Client) writer() *writer {
	document, err := c.prompts()
	return &writer{document, err}
}

func (w *writer) render(section string, with values) (text string) {
	if w.err == nil {
		text, w.err = w.document.Render(section, with)
	}
	return text
}
