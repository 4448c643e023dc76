package main

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

// TestAsk runs testdata/ask with a scripted model at $MODEL. The script takes
// the question for a selector, runs it, and then gives a fixed answer.
func TestAsk(t *testing.T) {
	model := llmtest.New(t, llmtest.Func(func(r llmtest.Request) llmtest.Reply {
		text := r.Text()
		question, _, _ := strings.Cut(text[strings.LastIndex(text, "Question: ")+len("Question: "):], "\n")
		switch {
		case strings.Contains(text, "The query failed"):
			return llmtest.Action("give_up", map[string]string{"reason": "I only know XPath"})
		case strings.Contains(text, "Values found"):
			return llmtest.Action("answer", map[string]string{"text": "It costs\n£18.50.\x1b[2J"})
		}
		return llmtest.Action("query", map[string]string{"query": question})
	}))
	testscript.Run(t, testscript.Params{
		Dir: "testdata/ask",
		Setup: func(env *testscript.Env) error {
			env.Setenv("MODEL", model.URL)
			return setUpScript(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}
