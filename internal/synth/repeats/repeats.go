// Package repeats finds a page's repeating structures without examples: its
// lists, grids and tables, each with a selector for the rows and its columns.
package repeats

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
)

// A List is a run of like elements.
type List struct {
	// Selector matches the rows, Count of them.
	Selector string
	Count    int
	// Siblings is true if a record goes on in the elements after its row.
	Siblings bool
	Columns  []Column
}

// A Column is a value that at least half of the rows have.
type Column struct {
	// Name is taken from the markup, and is the only one of its list.
	Name string
	// Selector follows the list's selector after a space, and may start with ">".
	// It is empty for the row itself.
	Selector string
	// Beside is true for a column in the elements after the row. Its Selector is for the whole page.
	Beside bool
	// Many is true if a row has a list of such values.
	Many bool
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
	rows []*html.Node
	// siblings is true if some of the rows stand side by side.
	siblings bool
	// sequels are the groups whose elements follow the rows one by one, as part of their records.
	sequels []*group
	columns []*column
	score   float64
	// control is true for the choices of a form or filter, however many they are.
	control bool
}

// Find returns up to 12 lists, those with the most content first and the choices of
// forms and filters last. It does not look into frames or shadow roots, and stops short if the
// context ends.
func Find(ctx context.Context, p *page.Page) []List {
	t := &tree{page: p, children: map[*html.Node][]child{}, paths: map[path]*path{}, nested: map[*html.Node]bool{}}
	groups := t.repeated()
	for _, g := range groups {
		if ctx.Err() != nil {
			return nil
		}
		g.columns = t.columns(g.rows)
	}
	groups = joinSequels(groups)
	for _, g := range groups {
		for _, part := range g.parts() {
			for _, c := range part.columns {
				g.score += c.weight() * float64(len(part.rows))
			}
		}
		if g.control = g.isControl(); isAside(&t.traits, g.rows[0]) {
			g.score *= asideWeight
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int {
		switch {
		case a.control == b.control:
			return cmp.Compare(b.score, a.score)
		case a.control:
			return 1
		}
		return -1
	})

	var lists []List
	claimed := map[*html.Node]bool{}
	tried := 0
	index := sync.OnceValue(func() *synth.Index { return synth.NewIndex(p) })
	for _, g := range groups {
		if len(lists) == mostLists || tried == 2*mostLists || ctx.Err() != nil {
			break
		}
		if !g.claim(claimed) {
			continue
		}
		tried++
		if list, ok := g.describe(ctx, t, index()); ok {
			lists = append(lists, list)
		}
	}
	return lists
}

// describe finds selectors for the group, and fails if none matches just its rows.
func (g *group) describe(ctx context.Context, t *tree, index *synth.Index) (List, bool) {
	pinned := index.Pin(synth.Choice{Required: g.rows})
	if len(pinned) == 0 {
		return List{}, false
	}
	list := List{Selector: pinned[0].Rule.Selector, Count: len(g.rows)}
	for _, part := range g.parts() {
		var lead string
		if part != g {
			if pinned = index.Pin(synth.Choice{Required: part.rows}); len(pinned) == 0 {
				continue
			}
			lead, list.Siblings = pinned[0].Rule.Selector+" ", true
		}
		for _, c := range part.columns {
			if len(list.Columns) == mostColumns || ctx.Err() != nil {
				break
			}
			if css, ok := c.selector(t, index, part.rows); ok {
				list.Columns = append(list.Columns, Column{
					Name:      c.name(part.rows, list.Columns),
					Selector:  strings.TrimSpace(lead + css),
					Beside:    part != g,
					Many:      c.many,
					Attribute: c.attribute,
					Samples:   c.values[:min(len(c.values), mostSamples)],
				})
			}
		}
	}
	return list, len(list.Columns) > 0
}

// repeated returns the groups that could be lists, outer ones first.
func (t *tree) repeated() []*group {
	var groups []*group
	byPath := map[path]*group{}
	type holder struct {
		node *html.Node
		key  path
	}
	around := map[step]holder{} // the ancestors that may hold their like
	var walk func(parent *html.Node, above *path)
	walk = func(parent *html.Node, above *path) {
		for _, child := range t.childrenOf(parent) {
			key := path{above: above, step: child.step}
			outer, inside := around[child.step]
			nested := inside && t.nests(outer.node, child.node)
			if nested {
				key, t.nested[child.node] = outer.key, true
			}
			g := byPath[key]
			if g == nil {
				g = &group{}
				byPath[key] = g
				groups = append(groups, g)
			}
			g.rows = append(g.rows, child.node)
			g.siblings = g.siblings || child.alike > 1 || nested
			opens := !inside && child.step.kind.Grade() == names.Semantic // names for layout recur at any depth
			if opens {
				around[child.step] = holder{child.node, key}
			}
			if id := landmark(child.node); id != "" && child.alike < fewestRows {
				key = path{above: above, id: id}
			} else if child.node.DataAtom == atom.Select {
				key.id = page.Attr(child.node, "name") // menus that look alike still offer different things
			}
			if walk(child.node, t.intern(key)); opens {
				delete(around, child.step)
			}
		}
	}
	walk(t.page.Root(), nil)
	return slices.DeleteFunc(groups, func(g *group) bool {
		return !g.siblings || len(g.rows) < fewestRows || isCell(g.rows[0]) || t.tables.IsHeaderRow(g.rows[0])
	})
}

// nests reports whether an element inside one of its kind is a row of the same list, as a
// reply is: both show texts at two or more of the same paths, which a menu's entries do not.
func (t *tree) nests(outer, inner *html.Node) bool {
	shared, own := 0, t.textPaths(outer)
	for at := range t.textPaths(inner) {
		if own[at] {
			shared++
		}
	}
	return shared > 1
}

// textPaths returns where a row shows texts, outside the elements of its kind in it.
func (t *tree) textPaths(row *html.Node) map[*path]bool {
	paths, kind := map[*path]bool{}, similarity.KindOf(row)
	t.eachValue(row, func(_ *html.Node, at *path, attribute, _ string) {
		for up := at; up != nil; up = up.above {
			if up.step.kind == kind {
				return
			}
		}
		paths[at] = paths[at] || attribute == ""
	})
	maps.DeleteFunc(paths, func(_ *path, text bool) bool { return !text })
	return paths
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
	for _, part := range g.parts() {
		for _, row := range part.rows {
			claimed[row] = true
		}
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
