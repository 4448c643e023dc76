package llm

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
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
	roomy     bool // reasoning was cut off, so answers get all that a prompt leaves
	window    int  // tokens for a request and its answer
	shrunk    bool // the server's window is smaller than the configured one
	longest   int  // the most tokens that the server allows an answer, if it has said

	ollama      bool // its answers say so
	windowAsked bool // Ollama was asked for its window
	windowKnown bool // and it told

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

// after returns the dialect to try after a request was rejected. It returns d
// itself if nothing would help.
func (d dialect) after(rejected *rejection, r request) dialect {
	says := func(words ...string) bool { return containsAny(strings.ToLower(rejected.complaint), words...) }
	switch {
	case saysOverflow(rejected.complaint):
		return d.afterOverflow(statedWindow(rejected.message), r)
	case says("max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens", "max_new_tokens") &&
		says("too large", "too high", "at most", "less than", "range", "maximum", "exceed", "limited", "<="):
		d.longest = lowerLength(rejected.message, r.length)
	case says("temperature") && !d.noTemperature:
		d.noTemperature = true
	case says("max_tokens") && !d.noMaxTokens:
		d.noMaxTokens = true
		d.reasoning = d.reasoning || says("max_completion_tokens") // as an Azure deployment gives itself away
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

// lowerLength returns the limit that a complaint about a length names, or else half of it.
func lowerLength(complaint string, length int) int {
	const aboveStatusCodes = 512
	limit := 0
	for digits := range strings.FieldsFuncSeq(complaint, func(r rune) bool { return !unicode.IsDigit(r) }) {
		if n, err := strconv.Atoi(digits); err == nil && n >= aboveStatusCodes && n < length {
			limit = max(limit, n-n%2) // Gemini names the first that is too large, as 8193
		}
	}
	return cmp.Or(limit, max(length/2, shortestAnswer))
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
