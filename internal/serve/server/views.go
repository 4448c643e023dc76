package server

import (
	"cmp"
	"context"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

// A viewRequest is what the three views have in common.
type viewRequest struct {
	Source cssleuth.Source `json:"source"`
	Budget int             `json:"budget,omitempty"`
	cssleuth.LoadOptions
}

func (v viewRequest) open(ctx context.Context, examples []string, selector string) (*cssleuth.Opened, error) {
	if v.Budget != 0 && v.Budget < views.MinBudget {
		return nil, badInput("the budget is %d: a view needs at least %d tokens", v.Budget, views.MinBudget)
	}
	return cssleuth.Open(ctx, cssleuth.OpenRequest{Source: v.Source, Examples: examples, Selector: selector, LoadOptions: v.LoadOptions})
}

type focusRequest struct {
	viewRequest
	Text string `json:"text,omitempty"`
}

type focusResult struct {
	views.FocusView
	Notices []string `json:"notices,omitempty"`
}

func focus(ctx context.Context, request focusRequest) (*focusResult, error) {
	opened, err := request.open(ctx, []string{request.Text}, "")
	if err != nil {
		return nil, err
	}
	return &focusResult{views.Focus(opened.Page, request.Text, request.Budget), opened.Notices}, nil
}

type selectRequest struct {
	viewRequest
	Selector string `json:"selector"`
	Page     int    `json:"page,omitempty"`
}

type selectResult struct {
	views.SelectView
	Notices []string `json:"notices,omitempty"`
}

func selection(ctx context.Context, request selectRequest) (*selectResult, error) {
	opened, err := request.open(ctx, nil, request.Selector)
	if err != nil {
		return nil, err
	}
	view, err := views.Select(opened.Page, request.Selector, cmp.Or(request.Page, 1), request.Budget)
	if err != nil {
		return nil, badInput("%v", err)
	}
	return &selectResult{view, opened.Notices}, nil
}

type validateRequest struct {
	viewRequest
	recipe.Rule
	Examples    []string `json:"examples"`
	Not         []string `json:"not,omitempty"`
	All         bool     `json:"all,omitempty"`
	Count       int      `json:"count,omitempty"`
	StandardCSS bool     `json:"standard_css,omitempty"`
}

type validateResult struct {
	views.Verdict
	View    string   `json:"view"`
	Notices []string `json:"notices,omitempty"`
}

func validate(ctx context.Context, request validateRequest) (*validateResult, error) {
	if len(request.Examples) == 0 {
		return nil, badInput("give at least one text in examples")
	}
	opened, err := request.open(ctx, request.Examples, request.Selector)
	if err != nil {
		return nil, err
	}
	verdict, err := views.Validate(recipe.Goal{
		Samples: []recipe.Sample{{Page: opened.Page, Examples: request.Examples}},
		Not:     request.Not, All: request.All, Count: request.Count, StandardCSS: request.StandardCSS,
	}, request.Rule)
	if err != nil {
		return nil, badInput("%v", err)
	}
	return &validateResult{verdict, verdict.Render(cmp.Or(request.Budget, views.DefaultBudget)), opened.Notices}, nil
}
