package llm

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cssleuth/cssleuth/internal/base/fault"
)

const largerServer = "give the server a larger context (in Ollama, set OLLAMA_CONTEXT_LENGTH)"

// answerTokens is the part of the window that is kept for the answer.
func (d dialect) answerTokens() int {
	if d.reasoning {
		return min(d.window/3, 16384)
	}
	return min(d.window/6, 4096)
}

// promptTokens leaves a fifth spare, as other tokenizers need more tokens than ours.
func (d dialect) promptTokens() int { return (d.window - d.answerTokens()) * 4 / 5 }

// longestPrompt lets a prompt that cannot be folded take from the room for reasoning.
func (d dialect) longestPrompt() int {
	d.reasoning = false
	return d.promptTokens()
}

// answerLength is the most tokens for the answer to a prompt of the given size.
func (d dialect) answerLength(size int, long bool) int {
	length := d.window - size*5/4
	if !long && !d.roomy {
		length = min(length, d.answerTokens())
	}
	return min(length, cmp.Or(d.longest, length))
}

// needsWindow adds to an error the step that really gives a larger window.
func (d dialect) needsWindow(err error) error {
	switch {
	case d.shrunk:
		return fmt.Errorf("%w; %s", err, largerServer)
	case d.local || d.ollama:
		return fault.Advise(fmt.Errorf("%w; %s and raise the size of the context", err, largerServer), fault.ContextTokens)
	}
	return fault.Advise(fmt.Errorf("%w; raise the size of the context", err), fault.ContextTokens)
}

// cutOff is the error of an answer that did not end within its length.
func (d dialect) cutOff(what string, length int) error {
	err := fmt.Errorf("%w: %s", ErrBadAnswer, what)
	if length == d.longest {
		return fault.Advise(fmt.Errorf("%w, and the server allows no longer answer; use another model", err), fault.Model)
	}
	return d.needsWindow(err)
}

func saysOverflow(complaint string) bool {
	return containsAny(strings.ToLower(complaint), "context_length", "context length", "context size", "context_size", "context window", "prompt is too long")
}

var windowPhrase = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)context (?:length|size|window) (?:is |of |\()(\d+)`)
})

// statedWindow returns the window that a complaint names, or 0.
func statedWindow(complaint string) (window int) {
	if match := windowPhrase().FindStringSubmatch(complaint); match != nil {
		window, _ = strconv.Atoi(match[1])
	}
	return window
}

// afterOverflow returns the dialect to try after a request did not fit the
// server's window, which is 0 if unknown.
func (d dialect) afterOverflow(window int, r request) dialect {
	if window == 0 || window >= d.window {
		window = min(d.window, r.size+r.length) * 2 / 3
	}
	return d.within(window)
}

func (d dialect) within(window int) dialect {
	if window = max(window, smallestContext); window < d.window {
		d.window, d.shrunk = window, true
	}
	return d
}

// checkWindow reports whether the server may have cut the prompt without saying
// so, and returns the dialect that would fit.
//
// Ollama drops the oldest messages, the task among them, and then cuts what is
// left to its window. A small loss looks just like another tokenizer's count, so
// it is also asked for its window.
func (c *Client) checkWindow(ctx context.Context, d dialect, r request, got answer) (next dialect, cut bool) {
	d.ollama = d.ollama || got.ollama
	if d.ollama && !d.windowAsked && r.size > smallestContext/2 {
		d.windowAsked = true
		if window := c.server.ollamaWindow(ctx); window > 0 {
			d.windowKnown = true
			if d = d.within(window); r.size > d.longestPrompt() {
				return d, true
			}
		}
	}
	// The schema and the template may or may not be counted.
	sent := measure(r.messages) - len(r.messages)*messageOverhead
	window := windowNear(got.counted)
	switch {
	case d.windowKnown:
		cut = window >= d.window
	case window > 0: // A count may also pass there by chance, at the server's usual rate.
		usual := min(cmp.Or(int(c.countPercent.Load()), 85), 100)
		cut = got.counted < sent*usual/100*7/8
	case d.ollama && sent > smallestContext: // other servers' counts may be made up
		// The last message is never dropped, so a count below it leaves out cached tokens.
		least := min(measure(r.messages[len(r.messages)-1:])*3/4, smallestContext)
		cut = got.counted >= least && got.counted < sent*3/4
	}
	if cut {
		d = d.afterOverflow(window, r)
	} else if window == 0 && got.counted > 0 && sent > 0 {
		c.countPercent.Store(int64(max(100*got.counted/sent, 1)))
	}
	return d, cut
}

// windowNear returns the usual size of a window at which a count stopped, or 0.
func windowNear(count int) int {
	const step, slack = 1024, 4
	if window := (count + slack) / step * step; count <= window+slack {
		return window
	}
	return 0
}

// ollamaWindow returns the window with which Ollama has loaded the model, or 0.
func (s *server) ollamaWindow(ctx context.Context) int {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	root := strings.TrimSuffix(strings.TrimRight(s.baseURL, "/"), "/v1")
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, root+"/api/ps", nil)
	if err != nil {
		return 0
	}
	if s.key != "" {
		r.Header.Set("Authorization", "Bearer "+s.key)
	}
	response, err := s.http.Do(r)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxBodyBytes)) // a cut list names no window
	for _, model := range gjson.GetBytes(body, "models").Array() {
		if name := model.Get("name").Str; strings.EqualFold(name, s.model) || strings.EqualFold(name, s.model+":latest") {
			return int(model.Get("context_length").Int())
		}
	}
	return 0
}
