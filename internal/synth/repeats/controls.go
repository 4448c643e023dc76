package repeats

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/page"
)

// isControl reports whether the rows are choices to make, not content to read. To
// be in a form proves nothing, since some sites put one around the whole page.
func (g *group) isControl() bool {
	const mostInFilter = 3 // a label, its link and a count
	return !slices.ContainsFunc(g.columns, func(c *column) bool { return !inControl(c.cells[0]) }) ||
		len(g.columns) <= mostInFilter && slices.ContainsFunc(g.columns, (*column).filters)
}

func inControl(n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		switch n.DataAtom {
		case atom.Select, atom.Datalist, atom.Label, atom.Button, atom.Textarea:
			return true
		}
		switch page.Attr(n, "role") {
		case "listbox", "menu", "menubar", "radiogroup", "tablist":
			return true
		}
	}
	return false
}

// filters reports whether most of the cells are links that put their own text into a query, as a form would.
func (c *column) filters() bool {
	if c.attribute != "href" || isCell(c.cells[0].Parent) {
		return false
	}
	count := 0
	for _, link := range c.cells {
		_, query, _ := strings.Cut(page.Attr(link, "href"), "?")
		parameters, _ := url.ParseQuery(query) // those that parse are enough
		text := page.Text(link)
		for _, values := range parameters {
			if slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, text) }) {
				count++
				break
			}
		}
	}
	return 2*count > len(c.cells)
}
