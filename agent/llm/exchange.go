package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
)

const (
	roleSystem    = "system"
	roleUser      = "user"
	roleAssistant = "assistant"

	// messageOverhead covers what a chat template puts around a message.
	messageOverhead = 8
	// maxAdaptations bounds the dialects tried for one question.
	maxAdaptations = 10
)

type message struct{ Role, Text string }

// question is what is asked, apart from how a given server needs it put.
type question struct {
	// identity finds the answer in a recording.
	identity any
	// fit returns the messages, shortened toward a budget of tokens.
	fit func(budget int) ([]message, error)
	// schema is nil for a plain answer.
	schema func(dialect) (json.RawMessage, error)
	// long gives the answer the part of the window that the prompt leaves.
	long bool
}

// request is a question put in a dialect.
type request struct {
	dialect
	messages     []message
	schema       json.RawMessage
	size, length int // tokens of the prompt, and the most for the answer
}

type answer struct {
	Text      string `json:"text"`
	Truncated bool   `json:"truncated,omitempty"`
	Refusal   string `json:"refusal,omitempty"`
	called    bool
	reasoned  bool
	cost      Usage
	counted   int // the prompt's tokens as the server reports them, or 0
	ollama    bool
}

// ask gets one answer, from the server or the recording.
func (c *Client) ask(ctx context.Context, q question) (got answer, err error) {
	var used Usage
	if c.config.Replay != "" {
		got, used, err = c.tape.replay(q.identity)
		c.meter.settle(0, used)
	} else {
		got, err = c.negotiate(ctx, q, &used)
		if c.config.Record != "" && ctx.Err() == nil {
			err = errors.Join(err, c.tape.record(q.identity, got, used, err))
		}
	}
	if err == nil && got.Refusal != "" {
		err = fmt.Errorf("%w: it refused: %s", ErrBadAnswer, excerpt(got.Refusal))
	}
	return got, err
}

// negotiate puts the question until the server accepts the way it is put.
func (c *Client) negotiate(ctx context.Context, q question, used *Usage) (answer, error) {
	for attempt := 1; ; attempt++ {
		c.mu.Lock()
		d := c.dialect
		c.mu.Unlock()
		r, err := q.put(d)
		if err != nil {
			return answer{}, err
		}
		got, err := c.spend(ctx, r, used)
		next, again := d, false
		if rejected, ok := errors.AsType[*rejection](err); ok {
			next = d.after(rejected, r)
			again = next != d
		} else if err == nil {
			next, again, err = c.review(ctx, &q, r, got)
		}
		c.mu.Lock()
		if c.dialect == d { // else another run has learned something meanwhile
			c.dialect = next
		}
		c.mu.Unlock()
		if !again || attempt == maxAdaptations {
			return got, c.server.explain(ctx, err)
		}
	}
}

// review returns what an answer teaches about the server, whether asking again
// would get a better one, and what is wrong with this one.
func (c *Client) review(ctx context.Context, q *question, r request, got answer) (next dialect, again bool, err error) {
	next = r.dialect
	next.reasoning = next.reasoning || got.reasoned
	next, cut := c.checkWindow(ctx, next, r, got)
	switch {
	case cut:
		return next, next.window < r.window, fmt.Errorf("%w: a prompt of about %d tokens does not fit the server, which read %d; %s", ErrTokenLimit, r.size, got.counted, largerServer)
	case got.Truncated && (next.reasoning || r.schema == nil):
		// Asking for a shorter answer does not shorten reasoning, and it may look like a plain answer.
		next.roomy, q.long = next.reasoning, true
		if got.Text == "" {
			err = next.cutOff(fmt.Sprintf("its reasoning used up all %d tokens", r.length), r.length)
		} else if r.schema == nil {
			err = next.cutOff("it was cut off", r.length)
		}
		return next, next.answerLength(r.size, true) > r.length, err
	case r.schema != nil && !got.called && !got.Truncated && got.Refusal == "":
		return next.afterProse(), next.afterProse() != next, nil
	}
	return next, false, nil
}

func (q question) put(d dialect) (r request, err error) {
	r = request{dialect: d}
	if q.schema != nil {
		if r.schema, err = q.schema(d); err != nil {
			return r, err
		}
	}
	if !d.hasGrammar() { // a local server makes it a grammar, not text
		r.size = tokens.Count(string(r.schema))
	}
	if r.messages, err = q.fit(d.promptTokens() - r.size); err != nil {
		return r, err
	}
	if r.size += measure(r.messages); r.size > d.longestPrompt() {
		return r, d.needsWindow(fmt.Errorf("%w: the prompt needs %d tokens, and a context of %d has room for %d", ErrTokenLimit, r.size, d.window, d.longestPrompt()))
	}
	r.length = d.answerLength(r.size, q.long)
	return r, nil
}

// spend sends a request within the token cap, and adds its cost to used.
func (c *Client) spend(ctx context.Context, r request, used *Usage) (got answer, err error) {
	wanted := r.length
	if r.length, err = c.meter.reserve(r.size, r.length); err != nil {
		return got, err
	}
	got, err = c.send(ctx, r)
	c.meter.settle(r.size+r.length, got.cost)
	used.add(got.cost)
	if got.Truncated && (got.Text == "" || r.schema == nil) && r.length < wanted {
		err = fault.Advise(fmt.Errorf("%w: the answer did not end within the last %d; raise the limit", ErrTokenLimit, r.length), fault.MaxTokens)
	}
	return got, err
}

func measure(messages []message) (size int) {
	for _, m := range messages {
		size += tokens.Count(m.Text) + messageOverhead
	}
	return size
}
