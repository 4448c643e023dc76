package recipe

import (
	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

// A Goal is what a rule has to find.
type Goal struct {
	// Samples are the training pages. The rule must hold on each.
	Samples []Sample
	// Lacking are pages that have no such value, on which the rule must find nothing.
	Lacking []Sample
	// Unlabelled are more pages of the same kind, without examples. A rule is
	// preferred if it finds a like value in a like place on each.
	Unlabelled []Sample
	// Prefer and Avoid list attributes, classes and ids for the selector to test for,
	// or never to: "data-field", ".price", "#main". A * stands for any characters.
	Prefer, Avoid []string
	// Not lists texts that must not be among the values, on any page.
	Not []string
	// All asks for the whole list, even from one example.
	All bool
	// Count, if not 0, is the number of values on each page.
	Count int
	// StandardCSS forbids selectors that a browser would reject.
	StandardCSS bool
	// Rows, if set, leaves out the matches that are in none of them, as a recipe with rows does.
	Rows *Rows
}

// A Sample is a page and some of the texts wanted from it.
type Sample struct {
	// Name is how messages refer to the page.
	Name     string
	Page     *page.Page
	Examples []string
	// Pointed holds elements that the user pointed at. Of the places where an
	// example stands, those in or around one of these are meant. In a sample
	// without Examples they are the answer itself, such as a control or the rows
	// of a list: the rule must select these elements, with or without text, and
	// no others.
	Pointed []*html.Node
}

// Many reports whether the goal is a list rather than one value a page.
func (g Goal) Many() bool {
	many := g.All || g.Count > 1
	for _, sample := range g.Samples {
		many = many || len(sample.Examples) > 1
	}
	return many
}
