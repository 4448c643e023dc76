// Package ask answers questions about a data source by letting a policy,
// usually a language model, run queries on it.
//
//	conversation := ask.New(ask.Page(p), policy, ask.Options{})
//	answer, err := conversation.Ask(ctx, "Which kettle is the cheapest?")
//
// The answer's text is the policy's own. Its queries and their values come
// from the source, so that a reader can check the one against the other.
package ask

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
)

// A Source is data that can be queried in a language of its own.
type Source interface {
	// Schema describes the data in about budget tokens. More is cut off.
	Schema(ctx context.Context, budget int) (Schema, error)
	// Query returns the values that a query finds. An error is shown to the
	// policy, which may try again.
	Query(ctx context.Context, query string) ([]string, error)
}

// A Schema is what a policy needs to know to write queries.
type Schema struct {
	// Language names the query language, such as "regular expressions".
	Language string
	// Outline shows how the data is laid out.
	Outline string
}

// Options are the settings of a conversation. The zero value is usable.
type Options struct {
	// ContextTokens is the size of the model's context window, from which the
	// schema and each result get a share. Zero means 4,096.
	ContextTokens int
	// MaxSteps limits the steps for one question. Zero means [DefaultMaxSteps].
	MaxSteps int
	// Prompts replaces the built-in sections that it names.
	Prompts *prompt.Document
	// OnEvent is called with each event of each run.
	OnEvent func(agent.Event)
}

// DefaultMaxSteps is the step limit when [Options] sets none.
const DefaultMaxSteps = 12

const (
	defaultContext = 4096
	// largestContext keeps a large window from making every request costly.
	largestContext = 24_000

	// The divisors of the context window for each part of a request.
	schemaShare  = 4
	resultShare  = 6
	earlierShare = 12
)

//go:embed prompts.md
var promptsMarkdown string

var builtinPrompts = sync.OnceValues(func() (*prompt.Document, error) { return prompt.Parse(promptsMarkdown) })

// A Conversation is a series of questions about one source. It is not safe
// for concurrent use.
type Conversation struct {
	source Source
	policy agent.Policy
	opts   Options
	schema *Schema
	// ready are queries to choose from, for a model that cannot write its own.
	ready   []string
	earlier []string
}

// New starts a conversation.
func New(source Source, policy agent.Policy, opts Options) *Conversation {
	opts.ContextTokens = min(cmp.Or(opts.ContextTokens, defaultContext), largestContext)
	opts.MaxSteps = cmp.Or(opts.MaxSteps, DefaultMaxSteps)
	return &Conversation{source: source, policy: policy, opts: opts}
}

// Ask answers a question, which may refer to the latest ones. With an error,
// such as [agent.ErrGaveUp], the answer still holds the queries that were run.
func (c *Conversation) Ask(ctx context.Context, question string) (Answer, error) {
	r := &run{
		source: c.source,
		seen:   map[string]map[int]bool{},
		budget: c.opts.ContextTokens / resultShare,
		answer: Answer{Question: question, Queries: []Query{}, Warnings: []string{}},
	}
	if strings.TrimSpace(question) == "" {
		return r.answer, errors.New("the question is empty")
	}
	texts, err := c.render(ctx, question)
	if err != nil {
		return r.answer, err
	}
	r.answer.Language = c.schema.Language
	machine, err := r.machine(texts, c.ready)
	if err != nil {
		return r.answer, err
	}
	result, err := machine.Run(ctx, c.policy, agent.Options{Task: texts.task, MaxSteps: c.opts.MaxSteps, OnEvent: c.opts.OnEvent})
	if err != nil {
		return r.answer, cmp.Or(r.unreached, err)
	}
	r.answer.By = result.History[len(result.History)-1].By
	r.answer.judge()
	r.answer.Warnings = append(append(r.answer.Warnings, r.unread()...), Doubts(c.source)...)
	exchange := fmt.Sprintf("Q: %s\nA: %s", question, r.answer.Text)
	c.earlier = append(c.earlier, tokens.Truncate(exchange, c.opts.ContextTokens/earlierShare/2)+"\n")
	return r.answer, nil
}

// prompts are the rendered sections for one question.
type prompts struct {
	system, task, query, read, answer string
}

func (c *Conversation) render(ctx context.Context, question string) (prompts, error) {
	var p prompts
	if c.schema == nil {
		budget := c.opts.ContextTokens / schemaShare
		schema, err := c.source.Schema(ctx, budget)
		if err != nil {
			return p, fmt.Errorf("reading the schema: %w", err)
		}
		schema.Outline = tokens.Truncate(schema.Outline, budget)
		c.schema = &schema
		if p, ok := c.source.(pageSource); ok {
			c.ready = p.readyQueries(ctx)
		}
	}
	builtin, err := builtinPrompts()
	if err != nil {
		return p, err
	}
	latest := func(n int) string { return strings.Join(c.earlier[len(c.earlier)-n:], "") }
	values := map[string]any{
		"language": c.schema.Language,
		"schema":   c.schema.Outline,
		"earlier":  latest(tokens.Most(len(c.earlier), c.opts.ContextTokens/earlierShare, latest)),
		"question": question,
		"ready":    strings.Join(c.ready, "\n"),
	}
	doc := builtin.With(c.opts.Prompts)
	section := func(name string) (text string) {
		if err == nil {
			text, err = doc.Render(name, values)
		}
		return text
	}
	p = prompts{section("ask system"), section("ask task"), section("ask query action"), section("ask read action"), section("ask answer action")}
	return p, err
}
