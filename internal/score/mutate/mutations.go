package mutate

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
)

type mutation struct {
	change string
	apply  func(*editor)
	fault  fault
}

// inTables is tried only where the targets stand in a table.
var inTables = mutation{"a column is added", addColumn, counting}

var mutations = [...]mutation{
	{"a banner is added", addBanners, counting},
	{"a wrapper is added", addWrappers, nesting},
	{"rows are reordered", reorderRows, counting},
	{"a row is removed", removeRows, counting},
	{"generated names change", rebuild, generated},
	{"the styling changes", restyle, styling},
	{"the record or its state changes", changeRecord, passing},
}

// takesBlocks reports whether a site could put a div among an element's children.
func takesBlocks(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Body, atom.Div, atom.Main, atom.Section, atom.Article, atom.Header, atom.Footer, atom.Form, atom.Li, atom.Td:
		return true
	}
	return false
}

func newDiv() *html.Node { return &html.Node{Type: html.ElementNode, DataAtom: atom.Div, Data: "div"} }

func addBanners(e *editor) {
	for _, parent := range e.parents() {
		if takesBlocks(parent) {
			e.setChildren(parent, func(children []*html.Node) []*html.Node {
				banner := newDiv()
				banner.AppendChild(&html.Node{Type: html.TextNode, Data: "Notice"})
				return slices.Insert(children, 0, banner)
			})
		}
	}
}

func isCell(n *html.Node) bool { return n.DataAtom == atom.Td || n.DataAtom == atom.Th }

// addColumn puts a cell first in each row of the targets' tables.
func addColumn(e *editor) {
	for _, table := range e.path {
		if table.DataAtom != atom.Table {
			continue
		}
		for _, row := range slices.Collect(table.Descendants()) {
			if row.DataAtom == atom.Tr && (row.Parent == table || row.Parent.Parent == table) {
				e.setChildren(row, func(cells []*html.Node) []*html.Node {
					cell := &html.Node{Type: html.ElementNode, DataAtom: atom.Td, Data: "td"}
					return slices.Insert(cells, 0, cell)
				})
			}
		}
	}
}

func addWrappers(e *editor) {
	for _, parent := range e.parents() {
		if takesBlocks(parent) {
			e.setChildren(parent, func(children []*html.Node) []*html.Node {
				wrapper := newDiv()
				for _, child := range children {
					wrapper.AppendChild(child)
				}
				return []*html.Node{wrapper}
			})
		}
	}
}

// rowsOf returns the places of the children that are like the first one with a
// target in it. Cells are not rows: a table's columns keep their order.
func (e *editor) rowsOf(children []*html.Node) []int {
	at := slices.IndexFunc(children, func(n *html.Node) bool { return e.holds[n] })
	if at < 0 || slices.Contains([]atom.Atom{atom.Td, atom.Th, atom.Dd}, children[at].DataAtom) {
		return nil
	}
	var traits similarity.Traits
	var places []int
	for i, n := range children {
		if n.Type == html.ElementNode && traits.Compare(children[at], n).Same() && !isHeaderRow(n) {
			places = append(places, i)
		}
	}
	return places
}

func isHeaderRow(n *html.Node) bool {
	return n.DataAtom == atom.Tr && !slices.ContainsFunc(slices.Collect(n.ChildNodes()), func(cell *html.Node) bool { return cell.DataAtom == atom.Td })
}

// changeRows rearranges the children of each parent that has three rows or more.
// Two like elements are more often a label and its value.
func (e *editor) changeRows(arrange func(children []*html.Node, rows []int) []*html.Node) {
	for _, parent := range e.parents() {
		if rows := e.rowsOf(slices.Collect(parent.ChildNodes())); len(rows) >= 3 {
			e.setChildren(parent, func(children []*html.Node) []*html.Node { return arrange(children, rows) })
		}
	}
}

func reorderRows(e *editor) {
	e.changeRows(func(children []*html.Node, rows []int) []*html.Node {
		for _, at := range rows[1:] {
			children[rows[0]], children[at] = children[at], children[rows[0]]
		}
		return children
	})
}

func removeRows(e *editor) {
	e.changeRows(func(children []*html.Node, rows []int) []*html.Node {
		if at := slices.IndexFunc(rows, func(at int) bool { return !e.holds[children[at]] }); at >= 0 {
			return slices.Delete(children, rows[at], rows[at]+1)
		}
		return children
	})
}

// rename changes the classes and ids of some kinds, keeping their stems.
func rename(a html.Attribute, kinds ...names.Kind) string {
	if a.Key != "class" && a.Key != "id" {
		return a.Val
	}
	all, changed := strings.Fields(a.Val), false
	for i, text := range all {
		if name := names.Classify(text); slices.Contains(kinds, name.Kind) {
			all[i], changed = name.Stem+"0x0x0", true
		}
	}
	if !changed {
		return a.Val
	}
	return strings.Join(all, " ")
}

func rebuild(e *editor) {
	e.setAttributes(func(a html.Attribute) string { return rename(a, names.Hashed, names.Opaque) })
}

func restyle(e *editor) {
	e.setAttributes(func(a html.Attribute) string {
		if names.Presentation(a.Key) {
			return ""
		}
		return rename(a, names.Utility)
	})
}

func changeRecord(e *editor) {
	e.setAttributes(func(a html.Attribute) string { return rename(a, names.PerRecord, names.State) })
}
