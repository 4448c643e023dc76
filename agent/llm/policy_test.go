package llm_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/call"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

const task = "Find the kettle's price."

type replies = []llmtest.Reply

type lookArgs struct {
	At   string `json:"at" jsonschema:"where to look"`
	Rows int    `json:"rows,omitempty"`
}

type selectArgs struct {
	CSS string `json:"css"`
}

func look(at string, rows int) llmtest.Reply { return llmtest.Action("look", lookArgs{at, rows}) }
func pick(css string) llmtest.Reply          { return llmtest.Action("select", selectArgs{css}) }
func solve() replies                         { return replies{pick("li > b"), llmtest.Action("result", nil)} }

func machine(t *testing.T) *agent.Machine {
	looking := agent.NewAction("look", "Look around.", func(_ context.Context, a lookArgs) (agent.Outcome, error) {
		return agent.Outcome{Observe: agent.Text("saw " + a.At + strings.Repeat("\n<li class=\"row\">Kettle 12,50 €</li>", a.Rows))}, nil
	})
	selecting := agent.NewAction("select", "", func(_ context.Context, a selectArgs) (agent.Outcome, error) {
		if _, err := selector.Parse(a.CSS); err != nil {
			return agent.Outcome{Observe: agent.Text("bad selector: " + err.Error())}, nil
		}
		return agent.Outcome{Next: "SELECTED"}, nil
	}, agent.Stay, "SELECTED")
	result := agent.NewAction("result", "Finish.", func(context.Context, struct{}) (agent.Outcome, error) {
		return agent.Outcome{Next: "DONE"}, nil
	}, "DONE")
	m, err := agent.NewBuilder("You find selectors.").Start("INIT").State("INIT", looking, selecting).State("SELECTED", result).End("DONE").Build()
	if err != nil {
		t.Error(err)
	}
	return m
}

func connect(t *testing.T, config llm.Config, script ...llmtest.Reply) (*llm.Client, *llmtest.Server) {
	t.Helper()
	server := llmtest.New(t, script...)
	config.Model, config.BaseURL = cmp.Or(config.Model, "scripted"), server.URL
	config.Retry = call.Backoff{First: time.Millisecond}
	client, err := llm.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client, server
}

func run(t *testing.T, client *llm.Client) (agent.Result, error) {
	return machine(t).Run(t.Context(), client.Policy(), agent.Options{Task: task})
}

func mustRun(t *testing.T, client *llm.Client) agent.Result {
	t.Helper()
	result, err := run(t, client)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func inEachMode(t *testing.T, name string, test func(t *testing.T, mode string)) {
	for _, mode := range []string{"tool", "json_schema", "responses"} {
		t.Run(name+"/"+mode, func(t *testing.T) { test(t, mode) })
	}
}

func TestModelDrivesTheMachine(t *testing.T) {
	const first = `{"thinking":"Start at the top.","action":"look","args":{"at":"top","rows":null}}`
	inEachMode(t, "run", func(t *testing.T, mode string) {
		client, server := connect(t, llm.Config{Mode: mode}, append(replies{llmtest.Call(first)}, solve()...)...)
		step := mustRun(t, client).History[0]
		if step.By != "scripted" || step.Args != (lookArgs{At: "top"}) {
			t.Errorf("first step: %+v", step)
		}
		sent := server.Requests()
		if sent[0].Mode != mode || fmt.Sprint(sent[0].Actions, sent[2].Actions) != "[look select give_up] [result give_up]" {
			t.Errorf("mode %s, actions %v then %v", sent[0].Mode, sent[0].Actions, sent[2].Actions)
		}
		for _, want := range []string{"You find selectors.", task, "Start at the top.", "saw top", "where to look"} {
			if !strings.Contains(sent[1].Text(), want) {
				t.Errorf("no %q in %s", want, sent[1].Text())
			}
		}
		if !strings.Contains(sent[0].Schema, `"properties":{"thinking":{"type":"string","maxLength":400}`) {
			t.Errorf("bounded thinking is not first: %s", sent[0].Schema)
		}
		checkStrict(t, gjson.Parse(sent[0].Schema))
		checkStrict(t, gjson.Parse(sent[2].Schema))
		if !allows(t, sent[0].Schema, first) || allows(t, sent[0].Schema, `{"thinking":"","action":"result","args":{}}`) {
			t.Errorf("wrong schema: %s", sent[0].Schema)
		}
		if used := client.Usage(); used.Calls != 3 || used.PromptTokens == 0 || used.CompletionTokens == 0 {
			t.Errorf("usage: %+v", used)
		}
	})
}

func checkStrict(t *testing.T, schema gjson.Result) {
	if schema.Get("type").Str == "object" {
		properties := schema.Get("properties")
		if !properties.IsObject() || len(properties.Map()) != len(schema.Get("required").Array()) || schema.Get("additionalProperties").Raw != "false" {
			t.Errorf("not strict: %s", schema.Raw)
		}
	}
	for _, part := range schema.ForEach {
		if part.Type == gjson.JSON {
			checkStrict(t, part)
		}
	}
}

func allows(t *testing.T, schema, instance string) bool {
	var parsed jsonschema.Schema
	if err := json.Unmarshal([]byte(schema), &parsed); err != nil {
		t.Fatal(err)
	}
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved.Validate(gjson.Parse(instance).Value()) == nil
}

func TestLoops(t *testing.T) {
	for name, cycle := range map[string]replies{
		"repeat":  {look("nothing", 0)},
		"cycle":   {look("a", 0), look("b", 0), look("c", 0)},
		"illegal": {llmtest.Action("result", nil)},
	} {
		client, server := connect(t, llm.Config{}, slices.Repeat(cycle, 9)...)
		result, err := run(t, client)
		if !errors.Is(err, llm.ErrLoop) || len(result.History) != 3*len(cycle)+1 {
			t.Fatalf("%s: %v after %d steps", name, err, len(result.History))
		}
		for i, request := range server.Requests() {
			if told := strings.Contains(request.Last(), "repeating yourself"); told != (i > len(cycle)) {
				t.Errorf("%s: request %d warns: %v", name, i, told)
			}
		}
	}
}

func TestLoopFallsBack(t *testing.T) {
	client, _ := connect(t, llm.Config{}, look("nothing", 0))
	var cause error
	policy := call.Fallback(client.Policy().Decide, func(context.Context, agent.Turn) (agent.Decision, error) {
		return agent.GiveUp("taking over"), nil
	}, func(err error) { cause = err })
	_, err := machine(t).Run(t.Context(), agent.PolicyFunc(policy), agent.Options{})
	if !errors.Is(err, agent.ErrGaveUp) || !errors.Is(cause, llm.ErrLoop) {
		t.Errorf("ended with %v because of %v", err, cause)
	}
}

func TestFoldsToTheContext(t *testing.T) {
	var script replies
	for i := range 16 {
		script = append(script, look(fmt.Sprint("place", i, "."), []int{40, 2000, 0, 90}[i%4]))
	}
	client, server := connect(t, llm.Config{Mode: "tool", ContextTokens: 4096}, append(script, solve()...)...)
	mustRun(t, client)
	for i, request := range server.Requests()[1:17] {
		text := request.Text()
		if size := tokens.Count(text+request.Schema)*6/5 + int(gjson.Get(request.Body, "max_tokens").Int()); size > 4096 {
			t.Errorf("request %d takes %d tokens with a wordier tokenizer", i, size)
		}
		if !strings.Contains(text, task) || !strings.Contains(request.Last(), fmt.Sprint("saw place", i, ".")) {
			t.Errorf("request %d lost the task or the newest observation", i)
		}
		if !strings.Contains(text, fmt.Sprint("saw place", max(0, i-8), ".")) {
			t.Errorf("request %d forgot an earlier step: %s", i, text)
		}
	}
}

func TestRecoversFromASmallerContext(t *testing.T) {
	small := llmtest.Func(func(r llmtest.Request) llmtest.Reply {
		if tokens.Count(r.Text()) > 2000 {
			return llmtest.Error(400, "the request exceeds the available context size, try increasing it")
		}
		return pick("b")
	})
	client, server := connect(t, llm.Config{ContextTokens: 8192}, look("all", 900), small)
	_, _ = machine(t).Run(t.Context(), client.Policy(), agent.Options{MaxSteps: 2})
	if calls, sent := client.Usage().Calls, len(server.Requests()); calls != 2 || sent < 3 {
		t.Errorf("%d answers to %d requests", calls, sent)
	}
}

func TestTokenLimits(t *testing.T) {
	client, _ := connect(t, llm.Config{MaxTokens: 1000}, look("a", 9), look("b", 9), look("c", 9), look("d", 9))
	_, err := run(t, client)
	if used := client.Usage(); !errors.Is(err, llm.ErrTokenLimit) || used.Calls == 0 || used.PromptTokens+used.CompletionTokens > 1000 {
		t.Errorf("%v with %+v", err, used)
	}
	client, server := connect(t, llm.Config{})
	if _, err := client.Complete(t.Context(), "", strings.Repeat("word ", 5000)); !errors.Is(err, llm.ErrTokenLimit) || len(server.Requests()) > 0 {
		t.Errorf("an oversized message: %v", err)
	}
}

func TestRunsShareAPolicy(t *testing.T) {
	overrides, err := prompt.Parse("# llm system\nArr. {{ system }}")
	if err != nil {
		t.Fatal(err)
	}
	client, server := connect(t, llm.Config{Prompts: overrides}, llmtest.Func(func(r llmtest.Request) llmtest.Reply {
		return solve()[slices.Index(r.Actions, "result")+1]
	}))
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			if _, err := run(t, client); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	if system := server.Requests()[0].Messages[0]; client.Usage().Calls != 16 || system != "Arr. You find selectors." {
		t.Errorf("%+v, system %q", client.Usage(), system)
	}
}
