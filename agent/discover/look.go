package discover

import (
	"cmp"
	"context"
	"fmt"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

const (
	focusHelp  = "Show where a text stands in the page."
	selectHelp = "List the elements that a CSS selector matches."
)

type focusArgs struct {
	Text     string `json:"text" jsonschema:"a text that the page shows"`
	Document int    `json:"document,omitempty" jsonschema:"which document, if there are several, from 1"`
}

type selectArgs struct {
	Selector string   `json:"selector" jsonschema:"a CSS selector"`
	Within   []string `json:"within,omitempty" jsonschema:"selectors of the frames or shadow hosts to look inside, if any"`
	Document int      `json:"document,omitempty" jsonschema:"which document, if there are several, from 1"`
	Page     int      `json:"page,omitempty" jsonschema:"which page of a long list of matches, from 1"`
}

// A viewer shows the training pages. Policies know them as documents, because a
// page is also a part of a long list of matches.
type viewer struct {
	samples []recipe.Sample
	budget  int
}

// document ignores the number where there is no choice: small models fill in every argument.
func (v viewer) document(number int) (*page.Page, error) {
	if number == 0 || len(v.samples) == 1 {
		number = 1
	}
	if number < 1 || number > len(v.samples) {
		return nil, fmt.Errorf("there is no document %d: ask for one from 1 to %d", number, len(v.samples))
	}
	return v.samples[number-1].Page, nil
}

func (v viewer) focus(_ context.Context, args focusArgs) (agent.Outcome, error) {
	return agent.Outcome{Observe: func() string {
		p, err := v.document(args.Document)
		if err != nil {
			return failure(err).Render(v.budget)
		}
		return views.Focus(p, args.Text, v.budget).View
	}}, nil
}

// matches reports whether a selection is not empty. If it is faulty, list says how.
func (v viewer) matches(args selectArgs) bool {
	p, err := v.document(args.Document)
	if err != nil {
		return false
	}
	found, err := recipe.Within(args.Within...).Select(p, args.Selector)
	return err == nil && len(found) > 0
}

func (v viewer) list(_ context.Context, args selectArgs) (agent.Outcome, error) {
	return agent.Outcome{Observe: func() string {
		var view views.SelectView
		p, err := v.document(args.Document)
		if err == nil && len(args.Within) > 0 {
			p, err = firstScope(p, recipe.Within(args.Within...))
		}
		if err == nil {
			view, err = views.Select(p, args.Selector, max(args.Page, 1), v.budget)
		}
		if err != nil {
			return failure(err).Render(v.budget)
		}
		return view.View
	}}, nil
}

func firstScope(p *page.Page, within recipe.Scope) (*page.Page, error) {
	scopes, err := within.Enter(p)
	if len(scopes) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s is no frame or shadow host; leave out within", within))
	}
	return scopes[0], nil
}

func failure(err error) views.Verdict {
	return views.Verdict{Problems: []string{err.Error()}}
}
