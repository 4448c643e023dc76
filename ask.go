package cssleuth

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/ask"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/input/queryable"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
)

// An AskRequest asks a model a question about a source.
type AskRequest struct {
	// Source is a page, a SQLite, CSV or JSON Lines file, or an OpenAPI document. Its
	// content tells which, and its HTML may be the text of any of them.
	Source   Source `json:"source"`
	Question string `json:"question"`
	// MaxSteps limits the steps for one question. The default is [ask.DefaultMaxSteps].
	MaxSteps int `json:"max_steps,omitempty"`
	// Model is sent the source's schema and the values of its queries. It has no JSON form.
	Model *llm.Client `json:"-"`
	// OnEvent, if set, is told of each step.
	OnEvent func(agent.Event) `json:"-"`
	LoadOptions
}

// An Answer is a model's reply, with the queries that it ran.
type Answer struct {
	ask.Answer
	// Error says why there is no text: the model gave up, looped or reached a limit.
	Error string `json:"error,omitempty"`
	// Notices says how the source was loaded, where that was not as usual.
	Notices []string `json:"notices,omitempty"`
}

var errNoModel = errors.New("a question needs a language model, and none is set")

// Ask has a model answer a question by CSS selectors, SQL or GET requests, none of
// which changes the source. It is no error if the model finds no answer: see Backed.
func Ask(ctx context.Context, request AskRequest) (*Answer, error) {
	if request.Model == nil {
		return nil, fault.Wrap(ErrInput, errNoModel)
	}
	c, err := Converse(ctx, request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = c.Close() }() // Nothing was written.
	return c.Ask(ctx, request.Question)
}

// A Conversation is a source that stays open for questions, each of which may
// refer to the latest ones. It is not safe for concurrent use.
type Conversation struct {
	data      *queryable.Data
	questions *ask.Conversation
}

// Converse opens the request's source, and leaves its question unasked. Without
// a model, only [Conversation.Source] is of use. The conversation must be closed.
func Converse(ctx context.Context, request AskRequest) (*Conversation, error) {
	if request.MaxSteps < 0 || request.MaxSteps == 1 {
		return nil, fault.Errorf(ErrInput, "the limit of steps is %d: a query and an answer take 2", request.MaxSteps)
	}
	if err := request.check(); err != nil {
		return nil, err
	}
	unbound := OpenRequest{Source: request.Source, LoadOptions: request.LoadOptions}
	if _, err := request.bind(nil, nil, &request.Source); err != nil {
		return nil, err
	}
	data, err := queryable.Open(ctx, request.Source.internal(), request.internal(), func(read load.Source) (*page.Page, []string, error) {
		unbound.Source.read = read.Read
		opened, err := Open(ctx, unbound)
		if err != nil {
			return nil, nil, err
		}
		return opened.Page, opened.Notices, nil
	})
	if err != nil {
		return nil, err
	}
	c := &Conversation{data: data}
	if model := request.Model; model != nil {
		options := ask.Options{ContextTokens: model.ContextTokens(), Prompts: model.Prompts(), MaxSteps: request.MaxSteps, OnEvent: request.OnEvent}
		c.questions = ask.New(data.Source, model.Policy(), options)
	}
	return c, nil
}

// Ask answers a question as the function [Ask] does.
func (c *Conversation) Ask(ctx context.Context, question string) (*Answer, error) {
	switch {
	case c.questions == nil:
		return nil, fault.Wrap(ErrInput, errNoModel)
	case strings.TrimSpace(question) == "":
		return nil, fault.Errorf(ErrInput, "the question is empty")
	}
	found, err := c.questions.Ask(ctx, question)
	answer := &Answer{Answer: found, Notices: c.Notices()}
	is := func(kinds ...error) bool {
		return slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
	}
	switch {
	case is(agent.ErrGaveUp, agent.ErrStepLimit, llm.ErrLoop, llm.ErrBadAnswer, llm.ErrTokenLimit):
		answer.Error = fault.Explain(ctx, err)
	case is(llm.ErrUnreachable, llm.ErrAuth):
		return nil, fault.Wrap(ErrModel, err)
	case err != nil:
		return nil, err
	}
	return answer, nil
}

// Source returns the data, for queries of your own with [ask.Run].
func (c *Conversation) Source() ask.Source { return c.data.Source }

// Language names the language of the queries, which the source's content has decided.
func (c *Conversation) Language() string { return c.data.Language }

// Notices says how the source was loaded, where that was not as usual.
func (c *Conversation) Notices() []string { return c.data.Notices }

// Close lets go of the source.
func (c *Conversation) Close() error { return c.data.Close() }
