package mcpserver

import (
	"context"
	"slices"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/recipe"
)

const discoverHelp = `Find a validated CSS selector for each field from example texts. One example means that value alone, two or more their whole list. A confidence of 0.8 or more is expected to hold on the site's other pages. Gives a recipe handle for extract.`

// A discovery shows this many values of each field, each of at most this many tokens.
const sampleValues, sampleTokens = 3, 30

type trainingPage struct {
	Page     string            `json:"page" jsonschema:"handle from open"`
	Examples cssleuth.Examples `json:"examples,omitempty" jsonschema:"texts by field name, as {\"name\": [\"Steel kettle\", \"Glass teapot\"]}"`
}

type discoverInput struct {
	trainingPage
	Also     []trainingPage `json:"also,omitempty" jsonschema:"more pages that the selectors must hold on"`
	Samples  []string       `json:"samples,omitempty" jsonschema:"handles of like pages without examples"`
	Prefer   []string       `json:"prefer,omitempty" jsonschema:"attribute, .class or #id to test for; * is a wildcard"`
	Avoid    []string       `json:"avoid,omitempty" jsonschema:"the same, never to test for"`
	Describe string         `json:"describe,omitempty" jsonschema:"instead of examples, as \"supplier\" or \"each product's price\""`
	goalInput
	parameterInput
	Target bool              `json:"target,omitempty" jsonschema:"each example is the label of a button, link or form field to act on, or its purpose, such as: password of the login form"`
	In     string            `json:"in,omitempty" jsonschema:"a text of the target's row, card, dialog or section"`
	Types  map[string]string `json:"types,omitempty" jsonschema:"by field: number, integer, money, date, datetime, time or boolean; {\"*\": \"auto\"} takes those proposed"`
	Next   string            `json:"next,omitempty" jsonschema:"label of the control for the next page, or auto"`
	Empty  string            `json:"empty,omitempty" jsonschema:"handle of the same list without hits"`
	YAML   bool              `json:"yaml,omitempty" jsonschema:"also give the text of the recipe file"`
}

type discovered struct {
	Recipe  string             `json:"recipe"`
	Fields  map[string]finding `json:"fields"`
	Rows    string             `json:"rows,omitempty" jsonschema:"selector of each record"`
	Next    *recipe.Next       `json:"next,omitempty"`
	Render  bool               `json:"render,omitempty" jsonschema:"learned after the page's scripts ran"`
	Notices []string           `json:"notices,omitempty"`
	YAML    string             `json:"yaml,omitempty"`
}

type finding struct {
	recipe.Rule
	Standard     bool               `json:"standard"`
	Confidence   float64            `json:"confidence"`
	Count        int                `json:"count"`
	Sample       []string           `json:"sample"`
	Warnings     []string           `json:"warnings,omitempty"`
	Witnesses    []recipe.Rule      `json:"witnesses,omitempty"`
	Otherwise    []recipe.Rule      `json:"otherwise,omitempty" jsonschema:"rules for pages on which the first finds nothing"`
	Ask          *discover.Question `json:"ask,omitempty" jsonschema:"a sample on which good rules differ: add it to also with the right values, or [] if it has none"`
	Locators     *discover.Locators `json:"locators,omitempty"`
	ProposedType string             `json:"proposed_type,omitempty"`
}

func (s *server) discover(ctx context.Context, in discoverInput) (discovered, error) {
	request := cssleuth.DiscoverRequest{
		All: in.All, Count: in.Count, Not: in.Not, StandardCSS: in.StandardCSS, Target: in.Target, In: in.In, LoadOptions: in.with(s.Load),
		Prefer: in.Prefer, Avoid: in.Avoid, Describe: in.Describe, Types: in.Types, Next: in.Next,
	}
	if in.Empty != "" {
		source, err := s.snapshot(in.Empty)
		if err != nil {
			return discovered{}, err
		}
		request.Empty = &source
	}
	for _, handle := range in.Samples {
		source, err := s.snapshot(handle)
		if err != nil {
			return discovered{}, err
		}
		request.Samples = append(request.Samples, source)
	}
	for _, training := range slices.Insert(in.Also, 0, in.trainingPage) {
		source, err := s.snapshot(training.Page)
		if err != nil {
			return discovered{}, err
		}
		request.Pages = append(request.Pages, cssleuth.TrainingPage{Source: source, Examples: training.Examples})
	}
	found, err := cssleuth.Discover(ctx, request)
	if err != nil {
		return discovered{}, err
	}
	answer := discovered{Recipe: s.recipes.put(found.Recipe), Fields: map[string]finding{}, Next: found.Next, Render: found.Recipe.Render, Notices: found.Notices}
	for name, f := range found.Fields {
		answer.Fields[name] = finding{f.Rule, f.Standard, f.Confidence, len(f.Values), sample(f.Values), slices.Concat(f.Warnings, f.Hints), f.Witnesses, f.Otherwise, brief(f.Ask), f.Locators, f.ProposedType}
	}
	if found.Recipe.Rows != nil {
		answer.Rows = found.Recipe.Rows.Selector
	}
	if in.YAML {
		text, err := found.Recipe.Marshal()
		answer.YAML = string(text)
		return answer, err
	}
	return answer, nil
}

// brief cuts a question's long lists to their ends, where lists tend to differ. The
// texts stay whole, since they are to come back as examples.
func brief(question *discover.Question) *discover.Question {
	const eachEnd = 5
	if question == nil {
		return nil
	}
	cut := &discover.Question{Source: question.Source}
	for _, choice := range question.Choices {
		if len(choice) > 2*eachEnd {
			choice = slices.Concat(choice[:eachEnd], choice[len(choice)-eachEnd:])
		}
		cut.Choices = append(cut.Choices, append([]string{}, choice...))
	}
	return cut
}

func sample(values []string) []string {
	shown := []string{}
	for _, value := range values[:min(len(values), sampleValues)] {
		if short := tokens.Truncate(value, sampleTokens); short != value {
			value = short + "…"
		}
		shown = append(shown, value)
	}
	return shown
}
