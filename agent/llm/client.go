// Package llm lets a language model drive an [agent.Machine], through any server
// that speaks OpenAI's API.
//
//	client, err := llm.New(llm.Config{Model: "qwen2.5", BaseURL: "http://localhost:11434/v1"})
//	...
//	result, err := machine.Run(ctx, client.Policy(), agent.Options{Task: "Get in."})
//
// Failed requests are retried, broken answers are asked for again, loops are
// ended, and every request is folded to fit the context window.
package llm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cssleuth/cssleuth/agent/call"
	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// Errors of a client and its policy. Test for them with errors.Is.
var (
	// ErrUnreachable means that the server gave no answer, or rejected the request.
	ErrUnreachable = errors.New("cannot use the model")
	// ErrAuth means that the key is missing or wrong. It is never retried.
	ErrAuth = errors.New("no valid API key")
	// ErrTokenLimit means that a request would exceed [Config.MaxTokens], or
	// cannot be made to fit the context window.
	ErrTokenLimit = errors.New("token limit reached")
	// ErrLoop means that the model kept repeating itself after being told.
	ErrLoop = errors.New("the model is going in circles")
	// ErrBadAnswer means that the model refused, or kept giving unusable answers.
	ErrBadAnswer = errors.New("the model gave no usable answer")
)

// Usage is what a client has used, as the server counts it or else by estimate.
type Usage struct {
	// Calls counts the requests that were answered.
	Calls            int `json:"calls"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
}

// Client talks to one model. It is safe for concurrent use.
type Client struct {
	config  Config
	server  *server
	send    call.Func[request, answer]
	tape    *tape
	prompts func() (*prompt.Document, error)
	meter   meter

	mu      sync.Mutex
	dialect dialect
	// countPercent is the server's last count of a whole prompt, in percent of ours.
	countPercent atomic.Int64
}

// New checks the configuration and returns a client. It sends nothing, and does
// not read the environment: see [Config.FromEnv].
func New(config Config) (*Client, error) {
	base, err := config.complete()
	if err != nil {
		return nil, err
	}
	c := &Client{server: newServer(config, base), meter: meter{limit: config.MaxTokens}, prompts: loadPrompts(config.Prompts)}
	if c.tape, err = openTape(&config); err != nil {
		return nil, err
	}
	c.config, c.dialect = config, guessDialect(config, base)
	c.send = call.Timeout(c.server.send, config.Timeout)
	if config.RequestsPerMinute > 0 {
		c.send = call.RateLimit(c.send, time.Minute/time.Duration(config.RequestsPerMinute))
	}
	c.send = call.Retry(c.send, config.Retry)
	return c, nil
}

// Name returns the model's name.
func (c *Client) Name() string { return c.config.Model }

// ContextTokens returns the size of the context window, as configured.
func (c *Client) ContextTokens() int { return c.config.ContextTokens }

// Prompts returns the prompt overrides, which may be nil.
func (c *Client) Prompts() *prompt.Document { return c.config.Prompts }

// Usage returns the totals so far. A replay counts what was recorded.
func (c *Client) Usage() Usage { return c.meter.total() }

// Close frees idle connections. A recording is already saved after each answer.
func (c *Client) Close() error {
	c.server.http.CloseIdleConnections()
	return nil
}

// Complete returns the model's plain answer to one message. A message that does
// not fit the context window is an [ErrTokenLimit]; it is never cut.
func (c *Client) Complete(ctx context.Context, system, user string) (string, error) {
	return c.answerTo(ctx, plain(system, user))
}

func plain(system, user string) question {
	messages := []message{{roleSystem, system}, {roleUser, user}}
	if system == "" {
		messages = messages[1:]
	}
	return question{identity: messages, fit: func(int) ([]message, error) { return messages, nil }}
}

func (c *Client) answerTo(ctx context.Context, q question) (string, error) {
	got, err := c.ask(ctx, q)
	switch {
	case err != nil:
		return "", err
	case got.Truncated: // in an older recording
		return "", fault.Advise(fmt.Errorf("%w: it was cut off; raise the size of the context", ErrBadAnswer), fault.ContextTokens)
	case strings.TrimSpace(got.Text) == "":
		return "", fmt.Errorf("%w: it was empty", ErrBadAnswer)
	}
	return got.Text, nil
}
