package llm_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cssleuth/cssleuth/agent/llm"
)

// Run it through scripts/with-local-model: only a real sampler shows what a
// temperature means to it.
func TestRealServerGivesItsGreedyAnswer(t *testing.T) {
	config := llm.Config{Model: os.Getenv("CSSLEUTH_TEST_MODEL"), ContextTokens: 1024}
	if config.Model == "" {
		t.Skip("CSSLEUTH_TEST_MODEL is not set")
	}
	client, err := llm.New(config.FromEnv())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	const question = "What is the capital of France?"
	want := likeliestTokens(t, config, question)
	if got, err := client.Complete(t.Context(), "", question); err != nil || got != want || !strings.Contains(got, "Paris") {
		t.Errorf("got %q, %v; the likeliest tokens are %q", got, err, want)
	}
}

// likeliestTokens asks without our client, and joins the token that the server
// ranks first at each place.
func likeliestTokens(t *testing.T, config llm.Config, question string) string {
	body, _ := json.Marshal(map[string]any{
		"model": config.Model, "messages": []map[string]string{{"role": "user", "content": question}},
		"top_k": 1, "max_tokens": 64, "logprobs": true, "top_logprobs": 1,
	})
	response, err := (&http.Client{Timeout: 3 * time.Minute}).Post(config.BaseURL+"/chat/completions", "application/json", bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s, %v", response.Status, body, err)
	}
	var text strings.Builder
	for _, token := range gjson.GetBytes(body, "choices.0.logprobs.content.#.top_logprobs.0.token").Array() {
		text.WriteString(token.Str)
	}
	return text.String()
}
