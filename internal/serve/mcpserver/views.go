package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

const (
	focusHelp    = `Show where a text stands in a page: the tags, classes and neighbours on the way to it. If it is not there, show the nearest texts.`
	selectHelp   = `Count and list the elements that a CSS selector matches.`
	validateHelp = `Judge whether a selector finds the examples and only their like, and say what is missing or extra. ` + ruleHelp
	ruleHelp     = `A rule reads each match's text, or its attribute (absolute resolves links), or as read says (own-text, following-text, lines, value, checked, image, widest-image); after, before and pattern cut the value; within lists the hosts of frames or shadow roots.`
)

// maxBudget is about what clients accept of one answer.
const maxBudget = 20000

type budgeted struct {
	Budget int `json:"budget,omitempty" jsonschema:"most tokens to show; default 1000"`
}

func (b budgeted) check() error {
	if b.Budget != 0 && (b.Budget < views.MinBudget || b.Budget > maxBudget) {
		return nextMove(fmt.Errorf("the budget is %d", b.Budget), fmt.Sprintf("give one from %d to %d, or none", views.MinBudget, maxBudget))
	}
	return nil
}

func (b budgeted) tokens() int { return cmp.Or(b.Budget, views.DefaultBudget) }

type viewInput struct {
	Page string `json:"page" jsonschema:"handle from open"`
	budgeted
}

// goalInput says which values are wanted besides the examples.
type goalInput struct {
	All         bool     `json:"all,omitempty" jsonschema:"want the whole list, even from one example"`
	Count       int      `json:"count,omitempty" jsonschema:"exact number of values wanted"`
	Not         []string `json:"not,omitempty" jsonschema:"texts that must not be found"`
	StandardCSS bool     `json:"standard_css,omitempty" jsonschema:"forbid :contains()"`
}

func (s *server) viewed(in viewInput) (*page.Page, error) {
	p, err := s.pages.get(in.Page)
	return p, cmp.Or(err, in.check())
}

type focusInput struct {
	viewInput
	Text string `json:"text"`
}

type focused struct {
	Found int    `json:"found"`
	View  string `json:"view"`
}

func (f focused) String() string { return f.View }

func (s *server) focus(_ context.Context, in focusInput) (focused, error) {
	p, err := s.viewed(in.viewInput)
	if err != nil {
		return focused{}, err
	}
	view := views.Focus(p, in.Text, in.Budget)
	return focused{view.Found, view.View}, nil
}

type selectInput struct {
	viewInput
	Selector string `json:"selector"`
	ListPage int    `json:"list_page,omitempty" jsonschema:"which page of a long list, from 1"`
}

type selected struct {
	Count     int    `json:"count"`
	ListPages int    `json:"list_pages"`
	View      string `json:"view"`
}

func (s selected) String() string { return s.View }

func (s *server) selection(_ context.Context, in selectInput) (selected, error) {
	p, err := s.viewed(in.viewInput)
	if err != nil {
		return selected{}, err
	}
	view, err := views.Select(p, in.Selector, cmp.Or(in.ListPage, 1), in.Budget)
	if err != nil {
		return selected{}, nextMove(err, "correct that and call select again")
	}
	return selected{view.Count, view.Pages, view.View}, nil
}

type validateInput struct {
	viewInput
	recipe.Rule
	Examples []string `json:"examples" jsonschema:"texts that it must find; two or more mean their whole list"`
	goalInput
}

type validated struct {
	Passed bool   `json:"passed"`
	Count  int    `json:"count"`
	View   string `json:"view"`
}

func (v validated) String() string { return v.View }

func (s *server) validate(_ context.Context, in validateInput) (validated, error) {
	p, err := s.viewed(in.viewInput)
	if err != nil {
		return validated{}, err
	}
	if len(in.Examples) == 0 {
		return validated{}, nextMove(errors.New("there are no examples"), "give a text that the selector must find, or call select")
	}
	verdict, err := views.Validate(recipe.Goal{
		Samples: []recipe.Sample{{Page: p, Examples: in.Examples}},
		All:     in.All, Count: in.Count, Not: in.Not, StandardCSS: in.StandardCSS,
	}, in.Rule)
	if err != nil {
		return validated{}, nextMove(err, "correct that and call validate again")
	}
	return validated{verdict.Passed, len(verdict.Values), verdict.Render(in.tokens())}, nil
}
