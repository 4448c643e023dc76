package repeats

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/page"
)

// A column is the first element at one path in each of the rows that were read.
type column struct {
	steps     []string
	attribute string
	cells     []*html.Node
	// share is the part of those rows that have a cell.
	share  float64
	values []string // distinct
}

// weight says how much a column adds to a row. A constant, such as a button's
// label, and an address add less than text that varies.
func (c *column) weight() float64 {
	if len(c.values) == 1 || c.attribute != "" {
		return c.share / 4
	}
	return c.share
}

// columns returns what at least half of the first rows hold, in their order.
func columns(p *page.Page, rows []*html.Node) []*column {
	rows = rows[:min(len(rows), mostRowsRead)]
	var found []*column
	byKey := map[string]*column{}
	for _, row := range rows {
		filled := map[*column]bool{}
		eachValue(p, row, func(n *html.Node, steps []string, attribute, value string) {
			key := strings.Join(steps, ">") + "@" + attribute
			c := byKey[key]
			if c == nil {
				c = &column{steps: slices.Clone(steps), attribute: attribute}
				byKey[key] = c
				found = append(found, c)
			}
			if filled[c] {
				return
			}
			filled[c] = true
			c.cells = append(c.cells, n)
			c.share = float64(len(c.cells)) / float64(len(rows))
			if !slices.Contains(c.values, value) {
				c.values = append(c.values, value)
			}
		})
	}
	found = slices.DeleteFunc(found, func(c *column) bool { return c.share < 0.5 })
	return found[:min(len(found), mostColumns)]
}

// eachValue visits the texts, links and images that a row shows.
func eachValue(p *page.Page, row *html.Node, visit func(n *html.Node, steps []string, attribute, value string)) {
	read := 0
	var walk func(n *html.Node, steps []string)
	walk = func(n *html.Node, steps []string) {
		if read++; read > mostNodesRead || p.Hides(n) {
			return
		}
		if strings.TrimSpace(page.OwnText(n)) != "" {
			visit(n, steps, "", page.Text(n))
		}
		if name := addressAttribute(n); name != "" && page.Attr(n, name) != "" {
			visit(n, steps, name, page.Attr(n, name))
		}
		children, alike := childSteps(n)
		for _, child := range children {
			walk(child.node, append(steps, child.columnStep(alike)))
		}
	}
	walk(row, nil)
}

func addressAttribute(n *html.Node) string {
	switch n.DataAtom {
	case atom.A:
		return "href"
	case atom.Img:
		return "src"
	}
	return ""
}
