package extract

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// realign gives records to a recipe without rows where its lists are equally long, so that
// a table would show them side by side, though the page has their values in other rows.
func (e *Result) realign(r *recipe.Recipe, p *page.Page) {
	var lists [][]*html.Node
	for _, field := range r.Fields {
		var list []*html.Node
		for _, match := range e.Matches[field.Name] {
			list = append(list, match.Node)
		}
		if len(list) == 0 {
			continue
		}
		if len(list) < 2 || field.Within != "" || len(lists) > 0 && len(list) != len(lists[0]) {
			return
		}
		lists = append(lists, list)
	}
	if len(lists) < 2 {
		return
	}
	around := rowindex.Around(lists, nil)
	if !areShifted(lists, around) {
		return
	}
	records := map[*html.Node]recipe.Record{}
	for _, field := range r.Fields {
		for _, match := range e.Matches[field.Name] {
			row := around[match.Node]
			if records[row] == nil {
				records[row] = recipe.Record{}
				for _, other := range r.Fields {
					records[row][other.Name] = nil
				}
			}
			if records[row][field.Name] != nil {
				return // one element gave several values
			}
			records[row][field.Name] = new(match.Value)
		}
	}
	for _, n := range p.Elements() {
		if record := records[n]; record != nil {
			e.Records = append(e.Records, record)
		}
	}
	e.Notices = append(e.Notices, "the lists do not line up, so the records follow the page's rows; give the recipe rows to have records on every page")
}

// areShifted reports whether each list shares rows with the first, and some values of one
// number are in different rows.
func areShifted(lists [][]*html.Node, around map[*html.Node]*html.Node) (shifted bool) {
	ofFirst := map[*html.Node]bool{}
	for _, n := range lists[0] {
		ofFirst[around[n]] = true
	}
	for _, list := range lists[1:] {
		if !slices.ContainsFunc(list, func(n *html.Node) bool { return ofFirst[around[n]] }) {
			return false
		}
		for i, n := range list {
			shifted = shifted || around[n] != around[lists[0][i]]
		}
	}
	return shifted
}
