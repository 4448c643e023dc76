package llm

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const (
	modeAuto      = "auto"
	modeTool      = "tool"
	modeSchema    = "json_schema"
	modeResponses = "responses"
)

// dialect is what a server is believed to accept. It starts as a guess and is
// corrected by the server's refusals.
type dialect struct {
	mode      string
	auto      bool // the mode may change
	local     bool
	reasoning bool // hidden reasoning counts against the answer's length
	window    int  // tokens for a request and its answer

	noTemperature, noMaxTokens, noMaxLength, noSchema bool
}

func guessDialect(config Config, base *url.URL) dialect {
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(config.Model, p) })
	}
	d := dialect{mode: config.Mode, auto: config.Mode == modeAuto, local: isLocal(base), window: config.ContextTokens}
	d.reasoning = startsWith("o1", "o3", "o4", "gpt-5", "gpt-6")
	d.noTemperature, d.noMaxTokens = d.reasoning, d.reasoning
	switch {
	case !d.auto:
	case startsWith("gpt-6", "codex"), d.reasoning && containsAny(config.Model, "-pro", "-codex"):
		d.mode = modeResponses
	case d.local && !d.reasoning && !startsWith("gpt-3", "gpt-4"):
		d.mode = modeSchema // llama.cpp and Ollama ignore a forced call
	default:
		d.mode = modeTool
	}
	return d
}

func isLocal(base *url.URL) bool {
	host := base.Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal") || base.Port() == "11434"
}

// after returns the dialect to try after a request of the given size was
// rejected with this complaint. It returns d itself if nothing would help.
func (d dialect) after(complaint string, size int) dialect {
	says := func(words ...string) bool { return containsAny(strings.ToLower(complaint), words...) }
	switch {
	case saysOverflow(complaint):
		d.window = min(d.window, max(smallestContext, min(d.window, size)*2/3))
	case says("temperature") && !d.noTemperature:
		d.noTemperature = true
	case says("max_tokens") && !d.noMaxTokens:
		d.noMaxTokens = true
	case says("maxlength") && !d.noMaxLength:
		d.noMaxLength = true
	case !d.auto:
	case d.mode != modeResponses && says("v1/responses", "responses api"):
		d.mode = modeResponses
	case d.mode == modeTool && !d.noSchema && says("tool", "function"):
		d.mode = modeSchema
	case d.mode == modeSchema && says("response_format", "json_schema"):
		d.mode, d.noSchema = modeTool, true
	}
	return d
}

// afterProse returns the dialect to try after a choice came back as no call.
func (d dialect) afterProse() dialect {
	if d.auto && d.mode == modeTool && !d.noSchema {
		d.mode = modeSchema
	}
	return d
}

// answerTokens is the part of the window that is kept for the answer.
func (d dialect) answerTokens() int {
	if d.reasoning {
		return min(d.window/3, 16384)
	}
	return min(d.window/6, 4096)
}

// promptTokens leaves a fifth spare, as other tokenizers need more tokens than ours.
func (d dialect) promptTokens() int { return (d.window - d.answerTokens()) * 4 / 5 }

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func saysOverflow(complaint string) bool {
	return containsAny(strings.ToLower(complaint), "context_length", "context length", "context size", "context_size", "context window", "prompt is too long")
}
