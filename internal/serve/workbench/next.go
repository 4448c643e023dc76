package workbench

import (
	"context"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth"
	extraction "github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/load/sent"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

type nextRequest struct {
	Source cssleuth.Source `json:"source"`
	// Place is the element that was pointed at. Without it the evident control is looked for.
	Place *int `json:"place,omitempty"`
}

// nextFound is empty if nothing was pointed at and no control is evident.
type nextFound struct {
	Next *recipe.Next `json:"next,omitempty"`
	// Link is where the control leads, unless it has to be clicked.
	Link string `json:"link,omitempty"`
	// Render is true if the control works only once the page's scripts have run.
	Render bool `json:"render,omitempty"`
}

func findNext(_ context.Context, request nextRequest) (nextFound, error) {
	p, err := read(request.Source)
	if err != nil {
		return nextFound{}, err
	}
	var clicked *html.Node
	if request.Place != nil {
		if clicked, err = pointedAt(p, *request.Place); err != nil {
			return nextFound{}, err
		}
	}
	next, err := learn.NextAt(p, clicked)
	switch {
	case err == nil:
		render := extraction.NeedsBrowser(&recipe.Recipe{Next: next}, sent.Page(p), p)
		return nextFound{next, control.Link(p, control.Next(p, *next)), render}, nil
	case clicked == nil:
		return nextFound{}, nil
	}
	return nextFound{}, err
}

func pointedAt(p *page.Page, place int) (*html.Node, error) {
	elements := p.Elements()
	if place < 0 || place >= len(elements) {
		return nil, badInput("the page has no element %d: give a number from its picture", place)
	}
	return elements[place], nil
}
