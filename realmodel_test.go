package cssleuth_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/testkit/corpus"
)

// A modelScore adds up the runs of one policy.
type modelScore struct {
	solved, steps, refused, fallbacks, tokens int
	// best counts the model's rules that are the built-in search's first.
	best int
}

// realModel returns a client of the model that scripts/with-local-model, or the environment, names.
func realModel(t *testing.T) *llm.Client {
	config := llm.Config{Model: os.Getenv("CSSLEUTH_TEST_MODEL"), ContextTokens: 4096, Timeout: 10 * time.Minute}
	if config.Model == "" {
		t.Skip("set CSSLEUTH_TEST_MODEL, and OPENAI_BASE_URL or OPENAI_API_KEY")
	}
	client, err := llm.New(config.FromEnv())
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// TestRealModel reports what a model solves, and asserts what the machine around it must ensure.
func TestRealModel(t *testing.T) {
	cases, err := corpus.Load("testdata/corpus/traps")
	if err != nil {
		t.Fatal(err)
	}
	cases = cases[:15]
	scores := map[discover.Policy]*modelScore{}
	for _, policy := range []discover.Policy{discover.Builtin, discover.Hybrid, discover.Model} {
		client, score := realModel(t), new(modelScore)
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
	var picked string
	request.OnEvent = func(e agent.Event) {
		if e.Kind == agent.EventStart {
			graph = e.Graph
		}
		if e.Step == nil || e.Step.By != client.Name() {
			return
		}
		s.steps++
		last = *e.Step
		t.Logf("%s, %s: %s %s", policy, filepath.Base(c.ID), last.Action, last.ArgsJSON())
		if last.Action == "pick" || last.Action == "select" {
			picked = string(last.ArgsJSON())
		}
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
	if origin.By == client.Name() && picked == `{"candidate":"1"}` {
		s.best++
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

// TestRealModelAnswers reports which questions a model gets right, and asserts that no answer comes without a query.
func TestRealModelAnswers(t *testing.T) {
	const table, page = "testdata/ask/shop.csv", "fixtures/pages/shop/kettles.html"
	const mugs, league = "fixtures/pages/shop/mugs.html", "fixtures/pages/table/league.html"
	questions := []struct{ source, question, want string }{
		{table, "Which maker is cheapest on average?", "Birch"},
		{table, "How many products does Corvo make?", `\b(2|[Tt]wo)\b`},
		{table, "Which product is the dearest?", "tetsubin"},
		{table, "What is the total stock?", `\b100\b`},
		{table, "Which products are out of stock?", "teapot.*tetsubin|tetsubin.*teapot"},
		{table, "Who makes the Milk jug?", "Acme"},
		{page, "What does the Glass teapot cost?", `18\.5`},
		{page, "What is the page's heading?", "Kettles"},
		{page, "Which kettle is the cheapest?", "Travel"},
		{table, "What does the Tea cosy cost?", `12\.4`},
		{table, "Which product has the most stock?", "strainer"},
		{table, "How many products cost more than 20?", `\b(3|[Tt]hree)\b`},
		{mugs, "Which mug is sold out?", "Clay"},
		{mugs, "What does the Tin mug cost?", `\b6\b`},
		{league, "How many points has Otter Point?", `\b27\b`},
	}
	client := realModel(t)
	var right, silent int
	for _, q := range questions {
		answer, err := cssleuth.Ask(t.Context(), cssleuth.AskRequest{Source: cssleuth.FromFile(q.source), Question: q.question, Model: client, MaxSteps: 5})
		if err != nil {
			t.Fatal(err)
		}
		if answer.Text != "" && len(answer.Queries) == 0 {
			t.Errorf("%s: an answer without a query", q.question)
		}
		t.Logf("%+v", *answer)
		if answer.Backed && regexp.MustCompile(q.want).MatchString(answer.Text) {
			right++
		} else if answer.Text != "" && len(answer.Warnings) == 0 {
			silent++
		}
	}
	t.Logf("of %d questions, %d right and backed, and %d wrong without a warning; %+v", len(questions), right, silent, client.Usage())
}
