package repeats

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
)

// A column is the first element at one path in each of the rows that were read.
type column struct {
	path      *path
	attribute string
	cells     []*html.Node
	// share is the part of those rows that have a cell.
	share  float64
	values []string // distinct
	// many is true if some row has several texts at the path.
	many bool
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
func (t *tree) columns(rows []*html.Node) []*column {
	rows = rows[:min(len(rows), mostRowsRead)]
	var found []*column
	type source struct {
		path      *path
		attribute string
	}
	byKey := map[source]*column{}
	for _, row := range rows {
		filled := map[*column]bool{}
		t.eachValue(row, func(n *html.Node, at *path, attribute, value string) {
			key := source{at, attribute}
			c := byKey[key]
			if c == nil {
				c = &column{path: at, attribute: attribute}
				byKey[key] = c
				found = append(found, c)
			}
			if filled[c] {
				c.many = c.many || attribute == "" && value != page.Text(c.cells[len(c.cells)-1])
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

// eachValue visits the texts, links and images that a row shows. A menu's options are a list of their own.
func (t *tree) eachValue(row *html.Node, visit func(n *html.Node, at *path, attribute, value string)) {
	read, kind := 0, similarity.KindOf(row)
	var walk func(n *html.Node, at *path)
	walk = func(n *html.Node, at *path) {
		if read++; read > mostNodesRead || t.page.Hides(n) || n.DataAtom == atom.Select {
			return
		}
		if strings.TrimSpace(page.OwnText(n)) != "" {
			visit(n, at, "", page.Text(n))
		}
		if name := addressAttribute(n); name != "" && page.Attr(n, name) != "" {
			visit(n, at, name, page.Attr(n, name))
		}
		for _, child := range t.childrenOf(n) {
			if !t.nested[child.node] || child.step.kind != kind { // a row inside this one has its own record
				walk(child.node, t.intern(path{above: at, step: child.step, place: child.place}))
			}
		}
	}
	walk(row, nil)
}

// selector returns a selector, relative to the rows, for all elements at the column's path.
func (c *column) selector(t *tree, index *synth.Index, rows []*html.Node) (css string, ok bool) {
	if c.path == nil {
		return "", true
	}
	choice := synth.Choice{Required: t.follow(rows, c.path), Rows: rows}
	pinned := index.Pin(choice)
	if len(pinned) == 0 {
		c.many = false
		// A record takes its row's first value, so later ones do it no harm.
		choice.Optional = after(choice.Required, rows)
		pinned = index.Pin(choice)
	}
	if len(pinned) == 0 {
		return "", false
	}
	return pinned[0].Rule.Selector, true
}

// after returns the elements that follow one of the cells in its row.
func after(cells, rows []*html.Node) (later []*html.Node) {
	isCell := map[*html.Node]bool{}
	for _, cell := range cells {
		isCell[cell] = true
	}
	for _, row := range rows {
		passed := false
		for n := range row.Descendants() {
			if passed = passed || isCell[n]; passed {
				later = append(later, n)
			}
		}
	}
	return later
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
