package llm_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

func TestPassingFailures(t *testing.T) {
	for name, test := range map[string]struct {
		reply llmtest.Reply
		told  string // what the next request says about it
		ends  error  // if it never passes
	}{
		"429":           {llmtest.Status(429).WithHeader("Retry-After", "0.001"), "", llm.ErrUnreachable},
		"503":           {llmtest.Body(503, "<html>down</html>"), "", llm.ErrUnreachable},
		"200 error":     {llmtest.Error(200, "overloaded"), "", llm.ErrUnreachable},
		"200 HTML":      {llmtest.Body(200, "<html>"), "", llm.ErrUnreachable},
		"no choices":    {llmtest.Body(200, `{"choices":[]}`), "", llm.ErrUnreachable},
		"truncated":     {llmtest.Truncated(`{"thinking":"Well`), "cut off", llm.ErrBadAnswer},
		"cut-off draft": {llmtest.Truncated(`I could say {"action":"select","args":{"css":"p"}}, but`), "cut off", llm.ErrBadAnswer},
		"broken JSON":   {llmtest.Call(`{"thinking":"","action":select}`), "broken JSON", llm.ErrBadAnswer},
		"prose":         {llmtest.Text("Try li."), "prose", llm.ErrBadAnswer},
		"illegal":       {llmtest.Action("result", nil), "not allowed", llm.ErrLoop},
		"bad arguments": {llmtest.Action("select", map[string]any{"css": nil}), "is missing", llm.ErrLoop},
		"XPath":         {pick("//li[@class='row']/b"), "bad selector", llm.ErrLoop},
	} {
		inEachMode(t, name, func(t *testing.T, mode string) {
			client, server := connect(t, llm.Config{Mode: mode}, append(replies{test.reply}, solve()...)...)
			mustRun(t, client)
			if sent := server.Requests(); len(sent) != 3 || !strings.Contains(sent[1].Last(), test.told) {
				t.Errorf("%d requests; the second ends: %s", len(sent), sent[1].Last())
			}
			client, server = connect(t, llm.Config{Mode: mode}, test.reply)
			if result, err := run(t, client); !errors.Is(err, test.ends) || result.State != "INIT" || len(server.Requests()) > 4 {
				t.Errorf("%v in %s after %d requests", err, result.State, len(server.Requests()))
			}
		})
	}
}

func TestFinalFailuresAreNotRetried(t *testing.T) {
	for name, test := range map[string]struct {
		reply llmtest.Reply
		want  error
	}{
		"wrong key":     {llmtest.Status(401), llm.ErrAuth},
		"forbidden":     {llmtest.Status(403), llm.ErrAuth},
		"unknown model": {llmtest.Status(404), llm.ErrUnreachable},
		"redirect":      {llmtest.Status(307).WithHeader("Location", "/elsewhere"), llm.ErrUnreachable},
		"no quota":      {llmtest.Error(429, "insufficient_quota"), llm.ErrUnreachable},
		"long wait":     {llmtest.Status(429).WithHeader("Retry-After", "3600"), llm.ErrUnreachable},
		"distant date":  {llmtest.Status(503).WithHeader("Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"), llm.ErrUnreachable},
		"refusal":       {llmtest.Refusal("I cannot."), llm.ErrBadAnswer},
		"filtered":      {llmtest.Filtered(), llm.ErrBadAnswer},
		"prompt filter": {llmtest.Body(400, `{"error":{"code":"content_filter"}}`), llm.ErrBadAnswer},
	} {
		inEachMode(t, name, func(t *testing.T, mode string) {
			client, server := connect(t, llm.Config{Mode: mode}, test.reply)
			if _, err := run(t, client); !errors.Is(err, test.want) || len(server.Requests()) != 1 {
				t.Errorf("%v after %d requests", err, len(server.Requests()))
			}
		})
	}
}

func TestHang(t *testing.T) {
	client, _ := connect(t, llm.Config{Timeout: 20 * time.Millisecond}, llmtest.Hang())
	if _, err := run(t, client); !errors.Is(err, llm.ErrUnreachable) || !strings.Contains(err.Error(), "within 20ms") || !strings.Contains(err.Error(), "attempt 4") {
		t.Error(err)
	}
}

func TestAutoMode(t *testing.T) {
	for name, test := range map[string]struct {
		model   string
		first   llmtest.Reply
		modes   string
		dropped string
	}{
		"local":          {"qwen", llmtest.Status(500), "json_schema json_schema", ""},
		"reasoning":      {"gpt-5", llmtest.Status(500), "tool tool", `"temperature"`},
		"responses only": {"gpt-6-astra", llmtest.Status(500), "responses responses", `"temperature"`},
		"call ignored":   {"gpt-4o", llmtest.Text("Sure!"), "tool json_schema", ""},
		"no tools":       {"gpt-4o", llmtest.Error(400, "does not support tools"), "tool json_schema", ""},
		"no schema":      {"qwen", llmtest.Error(400, "response_format is unavailable"), "json_schema tool", ""},
		"no chat":        {"gpt-4o", llmtest.Error(404, "only supported in v1/responses"), "tool responses", ""},
		"no temperature": {"gpt-4o", llmtest.Error(400, "Unsupported value: 'temperature'"), "tool tool", `"temperature"`},
		"no max_tokens":  {"gpt-4o", llmtest.Error(400, "Unsupported parameter: 'max_tokens'"), "tool tool", `"max_tokens"`},
		"no maxLength":   {"gpt-4o", llmtest.Error(400, "Invalid function: 'maxLength' is not permitted"), "tool tool", "maxLength"},
	} {
		t.Run(name, func(t *testing.T) {
			client, server := connect(t, llm.Config{Model: test.model}, append(replies{test.first}, solve()...)...)
			mustRun(t, client)
			sent := server.Requests()
			if modes := sent[0].Mode + " " + sent[2].Mode; modes != test.modes || test.dropped != "" && strings.Contains(sent[2].Body, test.dropped) {
				t.Errorf("modes %s, last request %s", modes, sent[2].Body)
			}
		})
	}
}

func TestWrappedAnswers(t *testing.T) {
	client, _ := connect(t, llm.Config{}, pick("b"), llmtest.Text("<think>{hm}</think>\n```json\n{\"action\": \"result\"}\n```"))
	if mustRun(t, client); client.Usage().Calls != 2 {
		t.Errorf("usage: %+v", client.Usage())
	}
}
