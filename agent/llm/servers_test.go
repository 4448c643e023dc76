package llm_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

func TestTemperatureIsZero(t *testing.T) {
	inEachMode(t, "plain", func(t *testing.T, mode string) {
		const message = `{"temperature":-1}`
		client, server := connect(t, llm.Config{Mode: mode}, llmtest.Text("Cold."))
		if _, err := client.Complete(t.Context(), "", message); err != nil {
			t.Fatal(err)
		}
		if sent := server.Requests()[0]; gjson.Get(sent.Body, "temperature").Raw != "0" || sent.Last() != message {
			t.Errorf("sent %s", sent.Body)
		}
	})
}

const chosen = `{"thinking":"","action":"select","args":{"css":"b"}}`

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

// completion is a chat's response, from the members of its message and any after its choices.
func completion(finish, message, rest string) llmtest.Reply {
	return llmtest.Body(200, fmt.Sprintf(`{"choices":[{"index":0,"finish_reason":%q,"message":{"role":"assistant",%s}}]%s}`, finish, message, rest))
}

func length(r llmtest.Request) int {
	return int(gjson.Get(r.Body, "max_tokens").Int() + gjson.Get(r.Body, "max_completion_tokens").Int())
}

// thinker is cut off unless it gets the tokens that it needs.
func thinker(needs int, cut llmtest.Reply) llmtest.Reply {
	return llmtest.Func(func(r llmtest.Request) llmtest.Reply {
		if length(r) < needs {
			return cut
		}
		return llmtest.Text("So.\n</think>\n\n" + chosen)
	})
}

// takeSteps runs the machine for so many steps, and returns the error that stopped it earlier.
func takeSteps(t *testing.T, client *llm.Client, steps int) error {
	result, err := machine(t).Run(t.Context(), client.Policy(), agent.Options{Task: task, MaxSteps: steps})
	if len(result.History) == steps && result.State == "SELECTED" {
		return nil
	}
	return fmt.Errorf("stopped in %s: %w", result.State, err)
}

func TestReasoningGetsTheRoomOfTheContext(t *testing.T) {
	for name, cut := range map[string]llmtest.Reply{
		"llama.cpp":   completion("length", `"content":"","reasoning_content":"Hm"`, ""),
		"Azure":       completion("length", `"content":""`, `,"usage":{"prompt_tokens":9,"completion_tokens":682,"completion_tokens_details":{"reasoning_tokens":682}}`),
		"Gemini":      completion("length", `"content":"{\"thi"`, `,"usage":{"prompt_tokens":9,"completion_tokens":2,"total_tokens":691}`),
		"no content":  completion("length", `"content":null`, ""),
		"open tag":    completion("length", `"content":`+quoted(`<think>Perhaps {"action":"give_up"}`), ""),
		"closing tag": completion("length", `"content":"Okay, the user wants"`, ""),
	} {
		for window, needs := range map[int]int{4096: 3000, 65536: 40000} {
			t.Run(fmt.Sprint(name, "/", window), func(t *testing.T) {
				client, server := connect(t, llm.Config{ContextTokens: window}, thinker(needs, cut))
				if err := takeSteps(t, client, 1); err != nil || len(server.Requests()) != 2 {
					t.Errorf("a step: %v after %d requests", err, len(server.Requests()))
				}
				path := filepath.Join(t.TempDir(), "run.json")
				for _, config := range []llm.Config{{ContextTokens: window, Record: path}, {Replay: path}} {
					client, _ = connect(t, config, thinker(needs, cut))
					if text, err := client.Complete(t.Context(), "", "Choose."); text != chosen || err != nil {
						t.Errorf("a plain answer: %q, %v", text, err)
					}
				}
			})
		}
	}
}

func TestReasoningThatNeverFitsNamesTheLimit(t *testing.T) {
	endless := thinker(1e6, completion("length", `"content":"","reasoning":"Hm"`, ""))
	client, server := connect(t, llm.Config{}, endless)
	if err := takeSteps(t, client, 1); !errors.Is(err, llm.ErrBadAnswer) || !strings.Contains(err.Error(), "raise the size of the context") || len(server.Requests()) != 2 {
		t.Errorf("%v after %d requests", err, len(server.Requests()))
	}
	client, _ = connect(t, llm.Config{MaxTokens: 1500}, endless)
	if err := takeSteps(t, client, 1); !errors.Is(err, llm.ErrTokenLimit) || !strings.Contains(err.Error(), "raise the limit") {
		t.Errorf("under a cap: %v", err)
	}
}

func TestReasoningIsLearnedAndLeftOut(t *testing.T) {
	const quoting = `{"text":"a </think> b"}`
	for name, test := range map[string]struct {
		message, rest, want string
		next                int // the length of the next answer
	}{
		"none":        {`"content":"Four."`, "", "Four.", 682},
		"llama.cpp":   {`"content":"Four.","reasoning_content":"Hm"`, "", "Four.", 1365},
		"Ollama":      {`"content":"Four.","reasoning":"Hm"`, "", "Four.", 1365},
		"Azure":       {`"content":"Four."`, `,"usage":{"completion_tokens_details":{"reasoning_tokens":64}}`, "Four.", 1365},
		"Gemini":      {`"content":"Four."`, `,"usage":{"prompt_tokens":9,"completion_tokens":2,"total_tokens":99}`, "Four.", 1365},
		"closing tag": {`"content":"Is it {\"n\":5}?\n</think>\n\nFour."`, "", "Four.", 1365},
		"quoted tag":  {`"content":` + quoted(quoting), "", quoting, 682},
		"parts":       {`"content":[{"type":"text","text":"Fo"},{"type":"text","text":"ur."}]`, "", "Four.", 682},
		"Mistral":     {`"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm"}]},{"type":"text","text":"Four."}]`, "", "Four.", 1365},
	} {
		client, server := connect(t, llm.Config{}, completion("stop", test.message, test.rest))
		for range 2 {
			if text, err := client.Complete(t.Context(), "", "2+2"); text != test.want || err != nil {
				t.Errorf("%s: got %q, %v", name, text, err)
			}
		}
		if sent := server.Requests(); len(sent) != 2 || length(sent[1]) != test.next {
			t.Errorf("%s: %d requests, the second for %d tokens", name, len(sent), length(sent[1]))
		}
	}
}

func TestLengthIsLoweredWhenTooLarge(t *testing.T) {
	for complaint, want := range map[string]int{
		"max_tokens is too large: 4096. This model supports at most 1000 completion tokens, whereas you provided 4096.":                          1000,
		"<400> InternalError.Algo.InvalidParameter: Range of max_tokens should be [1, 1500]":                                                     1500,
		"it has a maxOutputTokens value of 4096 but the supported range is from 1 (inclusive) to 1025 (exclusive)":                               1024,
		"'max_tokens' or 'max_completion_tokens' is too large: 4096. This model's maximum context length is 3000 tokens and your request has 37": 500,
		"max_tokens is too large": 2048,
	} {
		client, server := connect(t, llm.Config{ContextTokens: 32768}, llmtest.Error(400, complaint), llmtest.Text("Four."))
		if _, err := client.Complete(t.Context(), "", "2+2"); err != nil {
			t.Fatal(err)
		}
		if got := gjson.Get(server.Requests()[1].Body, "max_tokens").Int(); int(got) != want {
			t.Errorf("%d after %q, want %d", got, complaint, want)
		}
	}
}

func TestGeminiFailures(t *testing.T) {
	client, server := connect(t, llm.Config{}, llmtest.Body(400, `[{"error":{"code":400,"message":"API key not valid. Please pass a valid API key.","status":"INVALID_ARGUMENT",
		"details":[{"@type":"type.googleapis.com/google.rpc.ErrorInfo","reason":"API_KEY_INVALID"}]}}]`))
	if _, err := run(t, client); !errors.Is(err, llm.ErrAuth) || len(server.Requests()) != 1 {
		t.Errorf("a wrong key: %v", err)
	}
	client, _ = connect(t, llm.Config{}, llmtest.Body(429, `[{"error":{"code":429,"message":"You exceeded your current quota.","status":"RESOURCE_EXHAUSTED",
		"details":[{"@type":"type.googleapis.com/google.rpc.QuotaFailure"},{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"3600s"}]}}]`))
	if _, err := run(t, client); !strings.Contains(fmt.Sprint(err), "HTTP 429: You exceeded your current quota. (try again in 1h0m0s)") {
		t.Errorf("a quota: %v", err)
	}
}

// cutting answers as Ollama does: it drops the oldest messages but the system's, and
// cuts the rest to its window. Its answer is wrong if anything was lost.
func cutting(window int, fingerprint, loaded string) llmtest.Reply {
	return func(w http.ResponseWriter, r *http.Request, request llmtest.Request) {
		if r.URL.Path == "/api/ps" {
			llmtest.Body(200, loaded)(w, r, request)
			return
		}
		kept, text := request.Messages, chosen
		size := func() int { return tokens.Count(strings.Join(kept, "\n")) }
		if size() > window {
			text = `{"action":"give_up"}`
		}
		for size() > window && len(kept) > 2 {
			kept = append([]string{kept[0]}, kept[2:]...)
		}
		rest := fmt.Sprintf(`,"system_fingerprint":%q,"usage":{"prompt_tokens":%d,"completion_tokens":9}`, fingerprint, min(size(), window))
		completion("stop", `"content":`+quoted(text), rest)(w, r, request)
	}
}

func TestACutPromptGivesNoAnswer(t *testing.T) {
	const loaded = `{"models":[{"name":"other:latest","context_length":8192},{"name":"scripted:latest","context_length":2048}]}`
	for name, test := range map[string]struct {
		reply llmtest.Reply
		rows  [2]int
	}{
		"cut at the window": {cutting(2048, "", ""), [2]int{0, 300}},
		"messages dropped":  {cutting(2048, "fp_ollama", ""), [2]int{300, 10}},
		"a small loss":      {cutting(2048, "fp_ollama", loaded), [2]int{20, 108}},
	} {
		t.Run(name, func(t *testing.T) {
			client, server := connect(t, llm.Config{ContextTokens: 16384}, look("a", test.rows[0]), look("b", test.rows[1]), test.reply)
			if err := takeSteps(t, client, 3); err != nil || tokens.Count(server.Requests()[2].Text()) <= 2048 {
				t.Errorf("%v, for a prompt of %d", err, tokens.Count(server.Requests()[2].Text()))
			}
			client, _ = connect(t, llm.Config{ContextTokens: 16384}, test.reply)
			_, err := client.Complete(t.Context(), "", strings.Repeat("word ", 3000))
			if !errors.Is(err, llm.ErrTokenLimit) || !strings.Contains(err.Error(), "OLLAMA_CONTEXT_LENGTH") || strings.Contains(err.Error(), "raise the size") {
				t.Errorf("a message that cannot be folded: %v", err)
			}
		})
	}
}

func TestALowCountMayPassAWindow(t *testing.T) {
	client, _ := connect(t, llm.Config{ContextTokens: 16384}, llmtest.Func(func(r llmtest.Request) llmtest.Reply {
		return completion("stop", `"content":"Four."`, fmt.Sprintf(`,"usage":{"prompt_tokens":%d}`, tokens.Count(r.Text())/2))
	}))
	for _, words := range []int{4000, 4096, 4200} {
		if _, err := client.Complete(t.Context(), "", strings.Repeat(" word", words)); err != nil {
			t.Errorf("%d words: %v", words, err)
		}
	}
}

func TestOtherCountsAreNotTakenForACut(t *testing.T) {
	for _, rest := range []string{
		`"usage":{"prompt_tokens":10}`, `"usage":{"prompt_tokens":100}`, `"usage":{"prompt_tokens":1000}`, `"usage":{"prompt_tokens":3072}`,
		`"system_fingerprint":"fp_ollama"`,
		`"system_fingerprint":"fp_ollama","usage":{"prompt_tokens":12}`,
		`"system_fingerprint":"fp_ollama","usage":{"prompt_tokens":2500}`,
		`"system_fingerprint":"fp_ollama","usage":{"prompt_tokens":1200,"prompt_tokens_details":{"cached_tokens":1800}}`,
	} {
		client, _ := connect(t, llm.Config{ContextTokens: 16384}, completion("stop", `"content":"Four."`, ","+rest))
		if _, err := client.Complete(t.Context(), "", strings.Repeat("word ", 3000)); err != nil || client.Usage().Calls != 1 {
			t.Errorf("%s: %v", rest, err)
		}
	}
}
