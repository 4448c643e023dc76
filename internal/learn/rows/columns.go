package rows

import (
	"maps"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/recipe"
)

// columns returns records that are a table's columns, if each list runs along a row of its own.
func columns(samples []Sample) *recipe.Rows {
	starts := make([][]*html.Node, len(samples))
	for i, s := range samples {
		if starts[i] = s.columnStarts(); len(starts[i]) == 0 {
			return nil
		}
	}
	pinned := newIndex(samples, samples[0].Within).Pin(synth.Choice{Required: slices.Concat(starts...)})
	if len(pinned) == 0 {
		return nil
	}
	rows := recipe.Rows{Within: samples[0].Within, Selector: pinned[0].Rule.Selector, Columns: true}
	if !passes(samples, rows, starts) {
		return nil
	}
	return &rows
}

// columnStarts returns the cells of the first table row that has the most cells, or none
// unless two fields run along different rows of that table and no list stands elsewhere.
func (s Sample) columnStarts() (starts []*html.Node) {
	var table *html.Node
	along := map[*html.Node]bool{}
	for _, field := range slices.Sorted(maps.Keys(s.Matches)) {
		matches := s.Matches[field]
		if len(matches) < 2 {
			continue
		}
		first, last := grid.CellOf(matches[0].Node), grid.CellOf(matches[len(matches)-1].Node)
		row := grid.RowOf(first)
		if row == nil || first == last || grid.RowOf(last) != row || table != nil && grid.TableOf(row) != table {
			return nil
		}
		table, along[row] = grid.TableOf(row), true
	}
	if len(along) < 2 || table == nil {
		return nil
	}
	for row := range grid.Rows(table) {
		if cells := slices.Collect(grid.Cells(row)); len(cells) > len(starts) {
			starts = cells
		}
	}
	// The first column is of labels, unless it has an example, or a value of every field.
	index := rowindex.Columns(starts[:1])
	having := 0
	for field, matches := range s.Matches {
		if len(matches) > 1 && index.RowOf(matches[0].Node) == 0 {
			if having++; s.isExample(field, matches[0]) || having == len(along) {
				return starts
			}
		}
	}
	return starts[1:]
}
