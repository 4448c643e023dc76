package workbench

import (
	"context"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A click is on an element, which it names by its index in [page.Page.Elements].
type click struct {
	Field string `json:"field,omitempty"`
	Place int    `json:"place"`
	Text  string `json:"text,omitempty"`
}

type excludeRequest struct {
	Recipe *recipe.Recipe `json:"recipe"`
	Pages  []struct {
		Source   cssleuth.Source `json:"source"`
		Examples []click         `json:"examples,omitempty"`
		Excluded []click         `json:"excluded,omitempty"`
	} `json:"pages"`
}

type rowsLeft struct {
	Recipe *recipe.Recipe `json:"recipe"`
	// Outcomes has one for each exclusion, page by page.
	Outcomes []learn.Outcome `json:"outcomes"`
}

func excludeRows(_ context.Context, request excludeRequest) (rowsLeft, error) {
	if request.Recipe == nil {
		return rowsLeft{}, badInput("the request has no recipe")
	}
	var pages []*page.Page
	var excluded []learn.Exclusion
	var wanted []*html.Node
	for _, taught := range request.Pages {
		p, err := read(taught.Source)
		if err != nil {
			return rowsLeft{}, err
		}
		pages = append(pages, p)
		nodes, err := clicked(p, slices.Concat(taught.Excluded, taught.Examples))
		if err != nil {
			return rowsLeft{}, err
		}
		for i, c := range taught.Excluded {
			excluded = append(excluded, learn.Exclusion{Field: c.Field, Page: p, Element: nodes[i]})
		}
		wanted = append(wanted, nodes[len(taught.Excluded):]...)
	}
	return rowsLeft{request.Recipe, learn.LeaveOutRows(request.Recipe, pages, excluded, wanted)}, nil
}

func clicked(p *page.Page, clicks []click) ([]*html.Node, error) {
	elements, nodes := p.Elements(), make([]*html.Node, len(clicks))
	for i, c := range clicks {
		if c.Place < 0 || c.Place >= len(elements) {
			return nil, badInput("the page has no element %d: open it again", c.Place)
		}
		nodes[i] = elements[c.Place]
	}
	return nodes, nil
}

type readRequest struct {
	Source cssleuth.Source `json:"source"`
	// Rule says how to read. Its selector plays no part.
	Rule  recipe.Rule `json:"rule"`
	Place int         `json:"place"`
}

// readClick returns the value that a rule would read of a clicked element or of one in it,
// or an attribute of one around it. It has no text if there is none.
func readClick(_ context.Context, request readRequest) (click, error) {
	p, err := read(request.Source)
	if err != nil {
		return click{}, err
	}
	nodes, err := clicked(p, []click{{Place: request.Place}})
	if err != nil {
		return click{}, err
	}
	values, err := request.Rule.Reader()
	if err != nil {
		return click{}, inputError{err}
	}
	mostAbove := 0
	if request.Rule.Attribute != "" {
		mostAbove = 4
	}
	above := slices.Collect(nodes[0].Ancestors())
	for _, n := range slices.Concat(nodes, slices.Collect(nodes[0].Descendants()), above[:min(len(above), mostAbove)]) {
		if n.Type != html.ElementNode {
			continue
		}
		if found := values(p, n); len(found) > 0 {
			return click{Place: number(p)[n], Text: found[0]}, nil
		}
	}
	return click{Place: request.Place}, nil
}
