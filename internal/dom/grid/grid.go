// Package grid reads a table as a person does: with spans filled in, and columns
// known by their headers. It knows HTML tables, tables whose header is a table of
// its own, and ARIA grids.
package grid

import (
	"slices"

	"golang.org/x/net/html"
)

// A Cell is an element and the columns that it takes, from Start up to End, counted from 0.
type Cell struct {
	Node       *html.Node
	Start, End int
	// below is how many further rows it reaches into.
	below int
}

// A Grid is one table. It lays rows out as they are asked for, so that a question
// about one cell does not cost the whole table.
type Grid struct {
	headerRows []*html.Node
	// headers are the cells of those rows that name columns, from the top down.
	headers []header
	columns []Column // once asked for
	width   int
	rows    map[*html.Node][]Cell
	// byStart has the indexes of the headers that start at each column, and lastStart is the
	// last such column. spanning has those of the headers that take several.
	byStart   map[int][]int
	spanning  []int
	lastStart int
	// placed has the cells of wide rows, once asked for.
	placed map[*html.Node]Cell
}

// Tables remembers the grids of a page that does not change. Its zero value is ready.
type Tables struct{ grids map[*html.Node]*Grid }

// Of returns the grid of the nearest table that an element is or stands in, or nil.
func (t *Tables) Of(n *html.Node) *Grid {
	table := TableOf(n)
	if table == nil {
		return nil
	}
	if t.grids == nil {
		t.grids = map[*html.Node]*Grid{}
	}
	if t.grids[table] == nil {
		t.grids[table] = newGrid(table)
	}
	return t.grids[table]
}

// Of is [Tables.Of] for a single question.
func Of(n *html.Node) *Grid { return new(Tables).Of(n) }

func newGrid(table *html.Node) *Grid {
	g := &Grid{rows: map[*html.Node][]Cell{}, byStart: map[int][]int{}, placed: map[*html.Node]Cell{}, headerRows: headerRows(table)}
	if len(g.headerRows) == 0 {
		g.headerRows = detachedHeaderRows(table)
	}
	g.readHeaders()
	return g
}

// Row returns a row's cells from left to right, with those that reach into it from above.
func (g *Grid) Row(row *html.Node) []Cell {
	if cells, known := g.rows[row]; known {
		return cells
	}
	from := g.firstToAffect(row)
	for above := g.rows[previousRow(from)]; ; from = nextRow(from) {
		above = layOut(from, above)
		if g.rows[from] = above; from == row {
			return above
		}
	}
}

// firstToAffect returns the highest row that must be laid out to place a row's cells.
// Nothing reaches into a row that is as wide as the header by itself.
func (g *Grid) firstToAffect(row *html.Node) *html.Node {
	const reach = 1000
	first := row
	for passed := 0; row != nil && passed < reach; row, passed = previousRow(row), passed+1 {
		if _, known := g.rows[row]; known {
			return nextRow(row)
		}
		width := 0
		for cell := range Cells(row) {
			if width += colspan(cell); rowspan(cell) > 1 {
				first = row
			}
		}
		if g.width > 0 && width >= g.width {
			break
		}
	}
	return first
}

func layOut(row *html.Node, above []Cell) (cells []Cell) {
	at := 0
	// inherit takes over the cells from above that start at or before this column, or all that are left.
	inherit := func(all bool) {
		for ; len(above) > 0 && (all || above[0].Start <= at); above = above[1:] {
			if cell := above[0]; cell.below > 0 {
				cell.below--
				cells, at = append(cells, cell), max(at, cell.End)
			}
		}
	}
	for n := range Cells(row) {
		inherit(false)
		if index, given := number(n, "aria-colindex", "aria-colindex"); given && 0 < index && index <= widest {
			at = index - 1
		}
		cells = append(cells, Cell{Node: n, Start: at, End: at + colspan(n), below: rowspan(n) - 1})
		at += colspan(n)
	}
	inherit(true)
	slices.SortStableFunc(cells, func(a, b Cell) int { return a.Start - b.Start })
	return cells
}

// Place returns where a cell of the table stands.
func (g *Grid) Place(cell *html.Node) (Cell, bool) {
	const wide = 32
	row := RowOf(cell)
	if row == nil {
		return Cell{}, false
	}
	if placed, known := g.placed[cell]; known {
		return placed, true
	}
	cells := g.Row(row)
	at := slices.IndexFunc(cells, func(c Cell) bool { return c.Node == cell })
	if at < 0 {
		return Cell{}, false
	}
	if at > wide {
		for _, c := range cells {
			if RowOf(c.Node) == row {
				g.placed[c.Node] = c
			}
		}
	}
	return cells[at], true
}

// Position returns a cell's column, counted from 1, and how many its row has.
func (t *Tables) Position(cell *html.Node) (column, columns int, found bool) {
	g := t.Of(cell)
	if g == nil {
		return 0, 0, false
	}
	placed, found := g.Place(cell)
	if !found {
		return 0, 0, false
	}
	cells := g.Row(RowOf(cell))
	return placed.Start + 1, cells[len(cells)-1].End, true
}

// HasHeader reports whether any column has a header. A nil grid has none.
func (g *Grid) HasHeader() bool { return g != nil && len(g.headers) > 0 }
