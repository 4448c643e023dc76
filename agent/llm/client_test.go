package llm_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

func TestComplete(t *testing.T) {
	inEachMode(t, "plain", func(t *testing.T, mode string) {
		client, _ := connect(t, llm.Config{Mode: mode}, llmtest.Text("Four."), llmtest.Truncated("Fo"))
		if text, err := client.Complete(t.Context(), "Add.", "2+2"); text != "Four." || err != nil {
			t.Errorf("got %q, %v", text, err)
		}
		if _, err := client.Complete(t.Context(), "Add.", "2+2"); !errors.Is(err, llm.ErrBadAnswer) {
			t.Errorf("a cut answer: %v", err)
		}
	})
}

func TestReplayRepeatsARecording(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	live, _ := connect(t, llm.Config{Record: path}, llmtest.Status(500), llmtest.Text("Hm."), look("a", 900), pick("b"), llmtest.Status(401))
	replayed := func(client *llm.Client) string {
		result, err := run(t, client)
		history, _ := json.Marshal(result)
		return fmt.Sprint(string(history), err, errors.Is(err, llm.ErrAuth), client.Usage())
	}
	want := replayed(live)
	offline, _ := connect(t, llm.Config{Replay: path, Mode: "tool"})
	if got := replayed(offline); got != want {
		t.Errorf("replayed %s\nrecorded %s", got, want)
	}
	if _, err := offline.Complete(t.Context(), "", "new"); !errors.Is(err, llm.ErrUnreachable) {
		t.Errorf("an unrecorded question: %v", err)
	}
}

func TestKeyStaysSecret(t *testing.T) {
	const key = "sk-made-up-for-this-test"
	for _, echo := range (replies{llmtest.Error(401, key), llmtest.Error(400, key), llmtest.Body(500, key), llmtest.Refusal(key), llmtest.Text(key), look(key, 0)}) {
		path := filepath.Join(t.TempDir(), "run.json")
		client, server := connect(t, llm.Config{APIKey: key, Record: path}, echo)
		var trace strings.Builder
		_, err := machine(t).Run(t.Context(), client.Policy(), agent.Options{OnEvent: agent.TraceJSON(&trace)})
		recording, readErr := os.ReadFile(path)
		if readErr != nil || server.Requests()[0].Header.Get("Authorization") != "Bearer "+key {
			t.Fatal("no recording, or the key was not sent", readErr)
		}
		if all := fmt.Sprint(err, trace.String(), string(recording)); strings.Contains(all, key) {
			t.Errorf("the key is in %s", all)
		}
	}
}

func TestAzureFromEnv(t *testing.T) {
	server := llmtest.New(t, llmtest.Text("Hi."))
	for name, value := range map[string]string{
		"OPENAI_BASE_URL": "", "OPENAI_API_KEY": "openai-key", "OPENAI_API_VERSION": "2024-10-21",
		"AZURE_OPENAI_ENDPOINT": strings.TrimSuffix(server.URL, "/v1"), "AZURE_OPENAI_API_KEY": "azure-key",
	} {
		t.Setenv(name, value)
	}
	if other := (&llm.Config{BaseURL: server.URL}).FromEnv(); other.APIKey != "openai-key" || other.APIVersion != "" {
		t.Errorf("another server got Azure's settings: %+v", other)
	}
	client, err := llm.New((&llm.Config{Model: "mine"}).FromEnv())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := client.Complete(t.Context(), "", "Hello."); err != nil {
		t.Fatal(err)
	}
	if sent := server.Requests()[0]; sent.Target != "/openai/deployments/mine/chat/completions?api-version=2024-10-21" || sent.Header.Get("api-key") != "azure-key" {
		t.Errorf("sent %s with %v", sent.Target, sent.Header)
	}
}

func TestBadConfig(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "never read by New")
	for want, config := range map[string]llm.Config{
		"no model is named":    {},
		"OPENAI_API_KEY":       {Model: "m"},
		"must look like":       {Model: "m", BaseURL: "localhost:11434"},
		"unknown model mode":   {Model: "m", Mode: "xml"},
		"too small":            {Model: "m", ContextTokens: 10},
		"choose one":           {Record: "a", Replay: "b"},
		"is not a recording":   {Replay: "prompts.md"},
		"saving the recording": {Model: "m", APIKey: "k", Record: filepath.Join(t.TempDir(), "no", "folder")},
	} {
		if _, err := llm.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDescribeAsksOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "descriptions.json")
	client, server := connect(t, llm.Config{}, llmtest.Text("How many."), llmtest.Text("Picks\nnodes."), llmtest.Text("A selector."))
	want := llm.Descriptions{"look.rows": "How many.", "select": "Picks nodes.", "select.css": "A selector."}
	for range 2 {
		got, err := client.Describe(t.Context(), path, machine(t).Actions("INIT")...)
		if err != nil || !maps.Equal(got, want) || len(server.Requests()) != 3 {
			t.Fatalf("got %v, %v in %d requests", got, err, len(server.Requests()))
		}
	}
	client, server = connect(t, llm.Config{Descriptions: want}, solve()...)
	mustRun(t, client)
	if told := server.Requests()[0].Text(); !strings.Contains(told, `select {"css": string (A selector.)}: Picks nodes.`) {
		t.Errorf("the model was told: %s", told)
	}
}
