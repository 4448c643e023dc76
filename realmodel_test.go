package cssleuth_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
)

// A modelScore adds up the runs of one policy.
type modelScore struct{ solved, steps, refused, fallbacks, tokens int }

// TestRealModel asks little of the model and much of the machine around it. Run
// it through scripts/with-local-model, or name any model in the environment.
func TestRealModel(t *testing.T) {
	name := os.Getenv("CSSLEUTH_TEST_MODEL")
	if name == "" {
		t.Skip("set CSSLEUTH_TEST_MODEL, and OPENAI_BASE_URL or OPENAI_API_KEY")
	}
	cases, err := corpus.Load("testdata/corpus/traps")
	if err != nil {
		t.Fatal(err)
	}
	cases = cases[:15]
	scores := map[discover.Policy]*modelScore{}
	for _, policy := range []discover.Policy{discover.Builtin, discover.Hybrid, discover.Model} {
		config := llm.Config{Model: name, ContextTokens: 4096}
		client, err := llm.New(config.FromEnv())
		if err != nil {
			t.Fatal(err)
		}
		score := new(modelScore)
		for _, c := range cases {
			score.add(t, c, policy, client)
		}
		score.tokens = client.Usage().PromptTokens + client.Usage().CompletionTokens
		t.Logf("%s on %d traps: %+v", policy, len(cases), *score)
		scores[policy] = score
	}
	if scores[discover.Hybrid].solved < scores[discover.Builtin].solved {
		t.Error("hybrid solved fewer than builtin")
	}
}

func (s *modelScore) add(t *testing.T, c corpus.Case, policy discover.Policy, client *llm.Client) {
	const maxSteps = 8
	request := cssleuth.DiscoverRequest{Policy: policy, Model: client, MaxSteps: maxSteps}
	for _, p := range c.Train {
		request.Pages = append(request.Pages, cssleuth.TrainingPage{Source: cssleuth.FromFile(p.Path), Examples: cssleuth.Examples{"value": p.Examples}})
	}
	var graph *agent.Graph
	var last agent.Step
	request.OnEvent = func(e agent.Event) {
		if e.Kind == agent.EventStart {
			graph = e.Graph
		}
		if e.Step == nil || e.Step.By != client.Name() {
			return
		}
		s.steps++
		last = *e.Step
		allowed := last.Action == agent.GiveUpAction || slices.ContainsFunc(graph.States, func(state agent.GraphState) bool {
			return state.Name == last.From && slices.Contains(state.Actions, last.Action)
		})
		if last.Refused {
			s.refused++
		} else if !allowed || last.Number > maxSteps {
			t.Errorf("%s: step %d ran %s in %s", c.ID, last.Number, last.Action, last.From)
		}
	}
	found, err := cssleuth.Discover(t.Context(), request)
	if err != nil {
		if t.Logf("%s, %s: %.200v", policy, filepath.Base(c.ID), err); !errors.Is(err, cssleuth.ErrNoSelector) {
			t.Errorf("%s: %v", c.ID, err)
		}
		return
	}
	origin := found.Fields["value"].Found
	if origin.Fallback {
		s.fallbacks++
	}
	if policy == discover.Model && (last.Action != "result" || last.From != "VALIDATED") {
		t.Errorf("%s: a result came from %s in %s", c.ID, last.Action, last.From)
	}
	for _, p := range c.Test {
		got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: found.Recipe, Source: cssleuth.FromFile(p.Path)})
		if err != nil || !corpus.Right("traps", got.Fields["value"], p.Expected) {
			return
		}
	}
	s.solved++
}
