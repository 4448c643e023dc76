package solver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

const doubler = "def double(n):\n    return 2 * n\n"

var doubling = Task{
	Brief: "Define double(n).",
	Practice: func(ctx context.Context, program *Program) ([]string, error) {
		var got int
		if err := program.Call(ctx, "double", &got, 21); err != nil || got == 42 {
			return nil, err
		}
		return []string{fmt.Sprintf("double(21) gave %d", got)}, nil
	},
}

func submits(source string) llmtest.Reply { return llmtest.Action("submit", submission{source}) }

func scripted(t *testing.T, replies ...llmtest.Reply) (agent.Policy, *llmtest.Server) {
	t.Helper()
	server := llmtest.New(t, replies...)
	client, err := llm.New(llm.Config{Model: "scripted", BaseURL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	return client.Policy(), server
}

func TestFailuresGoBackToTheModel(t *testing.T) {
	policy, server := scripted(t, submits("def double(n:"), submits("def double(n): return m"),
		submits("def double(n): return n // 0"), submits("def double(n): return n"), submits("Here:\n```python\n"+doubler+"```\nDone."))
	prompts, _ := prompt.Parse("# solver language\nOur own words.")
	var last agent.Event
	source, err := Write(t.Context(), policy, doubling, Options{Prompts: prompts, OnEvent: func(e agent.Event) { last = e }})
	if err != nil || source != doubler || last.State != accepted {
		t.Fatalf("got %q, %v, in state %s", source, err, last.State)
	}
	sent := server.Requests()
	for i, want := range []string{doubling.Brief, "syntax error", "undefined: m", "division by zero", "double(21) gave 21"} {
		if !strings.Contains(sent[i].Last(), want) || !strings.Contains(sent[i].Text(), "Our own words.") {
			t.Errorf("request %d lacks %q or the override:\n%s", i, want, sent[i].Text())
		}
	}
}

func TestNoRejectedProgramIsReturned(t *testing.T) {
	policy, _ := scripted(t, submits("def double(n): return n"))
	source, err := Write(t.Context(), policy, doubling, Options{MaxSteps: 2})
	if source != "" || !errors.Is(err, agent.ErrStepLimit) || !strings.Contains(err.Error(), "gave 21") {
		t.Errorf("got %q, %v", source, err)
	}
}

func TestBrokenPracticeEndsTheWriting(t *testing.T) {
	policy, server := scripted(t, submits(doubler))
	broken := errors.New("no board")
	_, err := Write(t.Context(), policy, Task{Practice: func(context.Context, *Program) ([]string, error) { return nil, broken }}, Options{})
	if !errors.Is(err, broken) || len(server.Requests()) != 1 {
		t.Errorf("got %v after %d requests", err, len(server.Requests()))
	}
}

func TestCutOffProgramGetsMoreRoom(t *testing.T) {
	policy, server := scripted(t, llmtest.Truncated(`{"action": "submit", "args": {"source": "def`), submits(doubler))
	if _, err := Write(t.Context(), policy, doubling, Options{}); err != nil {
		t.Fatal(err)
	}
	var sent struct {
		Room int `json:"max_tokens"`
	}
	if err := json.Unmarshal([]byte(server.Requests()[1].Body), &sent); err != nil || sent.Room < 2000 || sent.Room >= 4096 {
		t.Errorf("the second answer had %d of 4096 tokens (%v)", sent.Room, err)
	}
}

func TestUnfence(t *testing.T) {
	for _, text := range []string{"x = 1", "```\nx = 1\n```", "So:\n```python\nx = 1", "x = 1\n```\n", "```py\nx = 1```", "```\nx = 1\n```\n```\ny\n```"} {
		if got := unfence(text); got != "x = 1\n" {
			t.Errorf("unfence(%q) = %q", text, got)
		}
	}
}
