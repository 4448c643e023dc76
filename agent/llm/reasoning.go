package llm

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

const openThought, closeThought = "<think>", "</think>"

// withoutReasoning takes a model's thoughts out of its answer, and notes whether
// the response shows that it had any.
func (a answer) withoutReasoning(response gjson.Result) answer {
	if !a.called {
		a.Text, a.reasoned = cutThoughts(a.Text)
	}
	if a.Truncated && strings.TrimSpace(a.Text) == "" {
		a.Text, a.reasoned = "", true
	}
	// Gemini counts reasoning only in the total.
	if hidden := int(response.Get("usage.total_tokens").Int()) - a.cost.PromptTokens - a.cost.CompletionTokens; hidden > 0 && a.counted > 0 {
		a.cost.CompletionTokens += hidden
		a.reasoned = true
	}
	message, usage := response.Get("choices.0.message"), response.Get("usage")
	a.reasoned = a.reasoned ||
		message.Get("reasoning_content").Str != "" || message.Get("reasoning").Str != "" ||
		message.Get(`content.#(type=="thinking")`).Exists() || message.Get(`content.#(type=="reasoning")`).Exists() ||
		usage.Get("completion_tokens_details.reasoning_tokens").Int() > 0 || usage.Get("output_tokens_details.reasoning_tokens").Int() > 0
	return a
}

// cutThoughts returns what follows the thoughts of an open reasoning model. Their
// opening tag is missing where the chat template has written it.
func cutThoughts(text string) (rest string, found bool) {
	thoughts, rest, closed := strings.Cut(text, closeThought)
	opened := strings.HasPrefix(strings.TrimSpace(text), openThought)
	if opened || closed && !strings.Contains(thoughts, openThought) && !isInObject(text, len(thoughts)) {
		return strings.TrimSpace(rest), true
	}
	return text, false
}

// isInObject reports whether an offset lies in the first JSON object of a text,
// which then only quotes what stands there.
func isInObject(text string, offset int) bool {
	start := strings.IndexByte(text[:offset], '{')
	var object json.RawMessage
	return start >= 0 && json.NewDecoder(strings.NewReader(text[start:])).Decode(&object) == nil && offset < start+len(object)
}
