package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"github.com/cssleuth/cssleuth/agent/call"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
)

const (
	functionName = "ActionSelector"
	filtered     = "a content filter withheld the answer"
	// zeroTemperature stands for 0, which go-openai would leave out. A tiny
	// number will not do: llama.cpp divides by it, and picks unlikely tokens.
	zeroTemperature = -1
)

// send makes one attempt at a request.
func (s *server) send(ctx context.Context, r request) (answer, error) {
	post := s.chat
	if r.mode == modeResponses {
		post = s.respond
	}
	var body []byte // for the fields that go-openai does not know
	got, err := post(context.WithValue(ctx, bodyKey{}, &body), r)
	if errors.Is(err, openai.ErrReasoningToolsRequireResponses) || errors.Is(err, openai.ErrChatCompletionInvalidModel) {
		err = call.Permanent(err)
	}
	if err != nil {
		return answer{}, err
	}
	response := gjson.ParseBytes(body)
	got.counted, got.ollama = got.cost.PromptTokens, response.Get("system_fingerprint").Str == "fp_ollama"
	if cached := int(response.Get("usage.prompt_tokens_details.cached_tokens").Int()); cached > got.counted {
		got.counted += cached // they are not a part of the count, as they should be
	}
	got.cost = Usage{1, cmp.Or(got.cost.PromptTokens, r.size), cmp.Or(got.cost.CompletionTokens, tokens.Count(got.Text))}
	return got.withoutReasoning(response), nil
}

func (r request) function() openai.FunctionDefinition {
	return openai.FunctionDefinition{Name: functionName, Strict: true, Parameters: r.schema}
}

func (s *server) chatRequest(r request) openai.ChatCompletionRequest {
	chat := openai.ChatCompletionRequest{Model: s.model}
	if r.noMaxTokens {
		chat.MaxCompletionTokens = r.length
	} else {
		chat.MaxTokens = r.length // The only limit that Ollama reads.
	}
	if !r.noTemperature {
		chat.Temperature = zeroTemperature
	}
	for _, m := range r.messages {
		chat.Messages = append(chat.Messages, openai.ChatCompletionMessage{Role: m.Role, Content: cmp.Or(m.Text, " ")})
	}
	switch {
	case r.schema == nil:
	case r.mode == modeTool:
		chat.Tools = []openai.Tool{{Type: openai.ToolTypeFunction, Function: new(r.function())}}
		chat.ToolChoice = openai.ToolChoice{Type: openai.ToolTypeFunction, Function: openai.ToolFunction{Name: functionName}}
	default:
		chat.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: functionName, Schema: r.schema, Strict: true},
		}
	}
	return chat
}

// withRealZero returns the request with 0 in the place of [zeroTemperature].
func withRealZero(r *http.Request) (*http.Request, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	// No message can hold these bytes, since its quotes are escaped.
	body = bytes.Replace(body, []byte(`"temperature":`+encode(zeroTemperature)), []byte(`"temperature":0`), 1)
	sent, err := http.NewRequestWithContext(r.Context(), r.Method, r.URL.String(), bytes.NewReader(body))
	if err == nil {
		sent.Header = r.Header
	}
	return sent, err
}

func (s *server) chat(ctx context.Context, r request) (answer, error) {
	response, err := s.api.CreateChatCompletion(ctx, s.chatRequest(r))
	if err != nil {
		return answer{}, err
	}
	if len(response.Choices) == 0 {
		return answer{}, errors.New("the answer has no choices")
	}
	choice := response.Choices[0]
	got := answer{
		Text:      choice.Message.Content,
		Refusal:   choice.Message.Refusal,
		Truncated: choice.FinishReason == openai.FinishReasonLength,
		cost:      Usage{PromptTokens: response.Usage.PromptTokens, CompletionTokens: response.Usage.CompletionTokens},
	}
	for _, part := range choice.Message.MultiContent {
		if part.Type == openai.ChatMessagePartTypeText || part.Type == "output_text" {
			got.Text += part.Text
		}
	}
	if calls := choice.Message.ToolCalls; len(calls) > 0 {
		got.Text, got.called = calls[0].Function.Arguments, true
	}
	if choice.FinishReason == openai.FinishReasonContentFilter {
		got.Refusal = filtered
	}
	return got, nil
}

func (s *server) responsesRequest(r request) openai.CreateResponseRequest {
	var input []openai.ResponseInputMessage
	for _, m := range r.messages {
		input = append(input, openai.ResponseInputMessage{Role: m.Role, Content: m.Text})
	}
	create := openai.CreateResponseRequest{Model: s.model, Input: input, MaxOutputTokens: r.length, Store: new(false)}
	if !r.noTemperature {
		create.Temperature = new(float32(0))
	}
	if r.schema != nil {
		create.Tools = []openai.ResponseTool{openai.NewResponseFunctionTool(r.function())}
		create.ToolChoice = map[string]string{"type": "function", "name": functionName}
	}
	return create
}

func (s *server) respond(ctx context.Context, r request) (got answer, err error) {
	response, err := s.api.CreateResponse(ctx, s.responsesRequest(r))
	if err != nil {
		return got, err
	}
	var items []openai.ResponseOutputItem
	if err := json.Unmarshal([]byte(encode(response.Output)), &items); err != nil {
		return got, err
	}
	got.Text = response.GetOutputText()
	for _, item := range items {
		if item.Type == "function_call" && !got.called {
			got.Text, got.called = item.Arguments, true
		}
		for _, content := range item.Content {
			got.Refusal += content.Refusal
		}
	}
	switch cut := response.IncompleteDetails; {
	case cut != nil && cut.Reason == "content_filter":
		got.Refusal = filtered
	case cut != nil:
		got.Truncated = true
	case len(items) == 0:
		return got, errors.New("the answer has no output")
	}
	if used := response.Usage; used != nil {
		got.cost = Usage{PromptTokens: used.InputTokens, CompletionTokens: used.OutputTokens}
	}
	return got, nil
}

// encode writes plain data as JSON, leaving a selector's > readable.
func encode(v any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // callers pass only strings, numbers and valid JSON
	return strings.TrimSuffix(out.String(), "\n")
}
