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
	cost      Usage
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
		next := d
		if rejected, ok := errors.AsType[*rejection](err); ok {
			next = d.after(rejected.complaint, r.size+r.length)
		} else if err == nil && r.schema != nil && !got.called && !got.Truncated && got.Refusal == "" {
			next = d.afterProse()
		}
		if next == d || attempt == maxAdaptations {
			return got, c.server.explain(ctx, err)
		}
		c.mu.Lock()
		if c.dialect == d { // else another run has learned something meanwhile
			c.dialect = next
		}
		c.mu.Unlock()
	}
}

func (q question) put(d dialect) (r request, err error) {
	r = request{dialect: d, length: d.answerTokens()}
	if q.schema != nil {
		if r.schema, err = q.schema(d); err != nil {
			return r, err
		}
	}
	if d.mode != modeSchema || !d.local { // a local server makes it a grammar, not text
		r.size = tokens.Count(string(r.schema))
	}
	if r.messages, err = q.fit(d.promptTokens() - r.size); err != nil {
		return r, err
	}
	if r.size += measure(r.messages); r.size > d.promptTokens() {
		return r, fault.Advise(fmt.Errorf("%w: the prompt needs %d tokens, and a context of %d has room for %d; raise the size of the context",
			ErrTokenLimit, r.size, d.window, d.promptTokens()), fault.ContextTokens)
	}
	if q.long {
		r.length = max(r.length, min(d.window-r.size*5/4, 4096))
	}
	return r, nil
}

// spend sends a request within the token cap, and adds its cost to used.
func (c *Client) spend(ctx context.Context, r request, used *Usage) (got answer, err error) {
	if r.length, err = c.meter.reserve(r.size, r.length); err != nil {
		return got, err
	}
	got, err = c.send(ctx, r)
	c.meter.settle(r.size+r.length, got.cost)
	used.add(got.cost)
	return got, err
}

func measure(messages []message) (size int) {
	for _, m := range messages {
		size += tokens.Count(m.Text) + messageOverhead
	}
	return size
}
