// Package repeats finds a page's repeating structures without examples: its
// lists, grids and tables, each with a selector for the rows and its columns.
package repeats

import (
	"cmp"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/page"
)

// A List is a run of like elements.
type List struct {
	// Selector matches the rows, Count of them.
	Selector string
	Count    int
	Columns  []Column
}

// A Column is a value that at least half of the rows have.
type Column struct {
	// Name is taken from the markup, and is the only one of its list.
	Name string
	// Selector follows the list's selector after a space, and may start with ">".
	// It is empty for the row itself.
	Selector string
	// Attribute is what to read instead of the text.
	Attribute string
	// Samples are the first few distinct values.
	Samples []string
}

const (
	fewestRows  = 3
	mostLists   = 12
	mostColumns = 12
	mostSamples = 3
	// mostRowsRead and mostNodesRead bound the work of judging one list.
	mostRowsRead  = 30
	mostNodesRead = 300
	// asideWeight puts menus and adverts after content of a tenth of their size.
	asideWeight = 0.1
)

// A group is the elements that share a path from the root.
type group struct {
	// path holds the steps down to the rows' parent, and step the rows' own.
	path *path
	step string
	rows []*html.Node
	// siblings is true if some of the rows stand side by side.
	siblings bool
	columns  []*column
	score    float64
}

// Find returns up to 12 lists, those with the most content first. It does not
// look into frames or shadow roots.
func Find(p *page.Page) []List {
	var traits similarity.Traits
	groups := repeated(p)
	for _, g := range groups {
		g.columns = columns(p, g.rows)
		for _, c := range g.columns {
			g.score += c.weight() * float64(len(g.rows))
		}
		if isAside(&traits, g.rows[0]) {
			g.score *= asideWeight
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.score, a.score) })

	var lists []List
	claimed := map[*html.Node]bool{}
	tried := 0
	for _, g := range groups {
		if len(lists) == mostLists || tried == 2*mostLists {
			break
		}
		if !g.claim(claimed) {
			continue
		}
		tried++
		if list, ok := g.describe(p); ok {
			lists = append(lists, list)
		}
	}
	return lists
}

// repeated returns the groups that could be lists, outer ones first.
func repeated(p *page.Page) []*group {
	var groups []*group
	byPath := map[path]*group{}
	paths := map[path]*path{}
	var walk func(parent *html.Node, above *path)
	walk = func(parent *html.Node, above *path) {
		steps, alike := childSteps(parent)
		for _, child := range steps {
			key := path{above, child.step}
			g := byPath[key]
			if g == nil {
				g = &group{path: above, step: child.step}
				byPath[key] = g
				groups = append(groups, g)
			}
			g.rows = append(g.rows, child.node)
			g.siblings = g.siblings || alike[child.step] > 1
			if id := idStep(child.node); id != "" && alike[child.step] < fewestRows {
				key.step = id
			}
			if paths[key] == nil {
				paths[key] = &key
			}
			walk(child.node, paths[key])
		}
	}
	walk(p.Root(), nil)
	return slices.DeleteFunc(groups, func(g *group) bool {
		return !g.siblings || len(g.rows) < fewestRows || isCell(g.rows[0])
	})
}

// claim takes the group's cells, unless better lists hold most of them: a grid's
// lines and a card's tags are not lists besides the cards.
func (g *group) claim(claimed map[*html.Node]bool) bool {
	var cells []*html.Node
	for _, c := range g.columns {
		cells = append(cells, c.cells...)
	}
	taken := 0
	for _, cell := range cells {
		for n := cell; n != nil; n = n.Parent {
			if claimed[n] {
				taken++
				break
			}
		}
	}
	if 2*taken >= len(cells) {
		return false
	}
	for _, row := range g.rows {
		claimed[row] = true
	}
	return true
}

func isAside(traits *similarity.Traits, row *html.Node) bool {
	for n := row; n.Type == html.ElementNode && n.DataAtom != atom.Body; n = n.Parent {
		if traits.Aside(n) {
			return true
		}
	}
	return false
}

func isCell(n *html.Node) bool { return n.DataAtom == atom.Td || n.DataAtom == atom.Th }
