package rowindex

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
)

// Columns indexes records that are the columns of tables. Each is given by one of its
// cells, or by an element in that.
func Columns(starts []*html.Node) Index {
	var tables grid.Tables
	index, byTable := Index{}, map[*html.Node]map[int]int{}
	for i, start := range starts {
		if column, _, found := tables.Position(grid.CellOf(start)); found {
			table := grid.TableOf(start)
			if byTable[table] == nil {
				byTable[table] = map[int]int{}
			}
			if _, taken := byTable[table][column-1]; !taken {
				byTable[table][column-1] = i
			}
		}
	}
	for table, records := range byTable {
		for row := range grid.Rows(table) {
			for _, cell := range tables.Of(table).Row(row) {
				if record, found := records[cell.Start]; found {
					index[cell.Node] = record
				}
			}
		}
	}
	return index
}

// Below returns the table rows of other records into which an element's cell reaches down.
func (index Index) Below(n *html.Node) (rows []*html.Node) {
	cell := grid.CellOf(n)
	if cell == nil {
		return nil
	}
	last := -1
	for row := range grid.RowsBelow(cell) {
		if last < 0 {
			// Records that stand inside a cell share nothing with the table's other rows.
			if last = index.RowOf(n); last < 0 || index.RowOf(cell.Parent) != last {
				return nil
			}
		}
		if record, found := index[row]; found && record != last {
			rows, last = append(rows, row), record
		}
	}
	return rows
}

// Beside returns the starts of the other columns into which an element's cell reaches across.
func Beside(tables *grid.Tables, starts []*html.Node, n *html.Node) []*html.Node {
	g := tables.Of(n)
	if g == nil {
		return nil
	}
	cell, found := g.Place(grid.CellOf(n))
	if !found || cell.End == cell.Start+1 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(starts), func(start *html.Node) bool {
		column, _, _ := tables.Position(grid.CellOf(start))
		return tables.Of(start) != g || column-1 <= cell.Start || column > cell.End
	})
}
