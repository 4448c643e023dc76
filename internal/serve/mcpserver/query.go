package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/ask"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
)

const queryHelp = `Read a SQLite, CSV or JSON Lines file by SQL, or an API by its OpenAPI document. Without a query, gives the schema. Nothing is changed.`

type queryInput struct {
	URL     string `json:"url,omitempty"`
	File    string `json:"file,omitempty"`
	Content string `json:"content,omitempty" jsonschema:"the text of a file"`
	Query   string `json:"query,omitempty" jsonschema:"a SELECT, or a GET path with what to pick, as in /pets?limit=5 | items.name"`
	Offset  int    `json:"offset,omitempty" jsonschema:"values to skip"`
	budgeted
}

type queried struct {
	Language   string   `json:"language,omitempty"`
	Schema     string   `json:"schema,omitempty"`
	Count      *int     `json:"count,omitempty"`
	Values     []string `json:"values,omitempty"`
	NextOffset int      `json:"next_offset,omitempty"`
	Curl       string   `json:"curl,omitempty"`
	Notices    []string `json:"notices,omitempty"`
}

func (s *server) query(ctx context.Context, in queryInput) (queried, error) {
	if in.URL+in.File+in.Content == "" || in.File != "" && in.Content != "" {
		return queried{}, nextMove(errors.New("query takes one source"), "give url, file or content")
	}
	source, err := s.source(openInput{URL: in.URL, File: in.File, HTML: in.Content})
	if err := errors.Join(err, in.check()); err != nil {
		return queried{}, err
	}
	data, err := cssleuth.Converse(ctx, cssleuth.AskRequest{Source: source, LoadOptions: s.Load})
	if err != nil {
		return queried{}, err
	}
	defer func() { _ = data.Close() }() // Nothing was written.
	answer := queried{Language: data.Language(), Notices: data.Notices()}
	if strings.TrimSpace(in.Query) == "" {
		schema, err := data.Source().Schema(ctx, in.tokens())
		answer.Schema = tokens.Truncate(schema.Outline, in.tokens())
		return answer, err
	}
	q, err := ask.Run(ctx, data.Source(), in.Query)
	if err != nil {
		return queried{}, err
	}
	offset := min(max(in.Offset, 0), len(q.Values))
	rest := q.Values[offset:]
	fit := tokens.Most(min(len(rest), in.tokens()), in.tokens(), func(n int) string { return strings.Join(rest[:n], `", "`) })
	answer.Count, answer.Values, answer.Curl = new(len(q.Values)), rest[:fit], q.Curl
	if fit == 0 && len(rest) > 0 {
		answer.Values, fit = []string{tokens.Truncate(rest[0], in.tokens())}, 1
		answer.Notices = append(answer.Notices, "the value is cut off: ask for a part of it, or raise the budget")
	}
	if fit < len(rest) {
		answer.NextOffset = offset + fit
	}
	answer.Notices = append(answer.Notices, ask.Doubts(data.Source())...)
	if caveat := cmp.Or(q.Partial, q.Void); caveat != "" {
		answer.Notices = append(answer.Notices, caveat)
	}
	return answer, nil
}
