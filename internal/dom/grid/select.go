package grid

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/selector"
)

// Select returns the elements of a selector, which match finds on a page. If a column is
// named, its header says which cell of a row is meant, in place of the selector's count.
func Select(match func(css string) ([]*html.Node, error), css, column string) ([]*html.Node, error) {
	if column == "" {
		return match(css)
	}
	css, err := AnyColumn(css)
	if err != nil {
		return nil, err
	}
	nodes, err := match(css)
	under := Under(column)
	return slices.DeleteFunc(nodes, func(n *html.Node) bool {
		for cell := CellOf(n); cell != nil; cell = CellOf(cell.Parent) {
			if under(cell) {
				return false
			}
		}
		return true
	}), err
}

// AnyColumn is [selector.Selector.AnyColumn], with an error for a selector that has no cell.
func AnyColumn(css string) (string, error) {
	parsed, err := selector.Parse(css)
	if err != nil {
		return "", err
	}
	if loose := parsed.AnyColumn(); loose != "" {
		return loose, nil
	}
	return "", fmt.Errorf(`column is for a selector with a cell, and %s has none: name td, th or [role="gridcell"] in it, or remove column`, css)
}

// Under returns a test for the cells of data that stand under a header, in any table.
func Under(name string) func(cell *html.Node) bool {
	var (
		tables      Tables
		columns     = map[*Grid]Column{}
		row, chosen *html.Node
	)
	return func(cell *html.Node) bool {
		if own := RowOf(cell.Parent); own != row {
			row, chosen = own, nil
			if g := tables.Of(row); g != nil {
				column, known := columns[g]
				if !known {
					column, _ = g.Find(name)
					columns[g] = column
				}
				chosen = g.dataCell(row, column)
			}
		}
		return cell == chosen
	}
}

// dataCell returns the cell that gives a row its value in a column, or nil.
func (g *Grid) dataCell(row *html.Node, column Column) *html.Node {
	if column.Name == "" {
		return nil
	}
	cell, plain := g.plainCell(row, column)
	if !plain {
		cell = g.spanningCell(row, column)
	}
	// Most rows are told from a header without reading them.
	if cell == nil || (g.isHeaderByPlace(row) || strings.Contains(column.own, firstWord(cell))) && g.IsHeaderRow(row) {
		return nil
	}
	return cell
}

// plainCell spares the layout of a row that has one cell for each column, in order.
func (g *Grid) plainCell(row *html.Node, column Column) (found *html.Node, plain bool) {
	count := 0
	for n := row.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.ElementNode {
			continue
		}
		if _, indexed := number(n, "aria-colindex", "aria-colindex"); indexed || !IsCell(n) || colspan(n) > 1 {
			return nil, false
		}
		if count++; count == column.End {
			found = n
		}
	}
	return found, count >= g.width && column.End == column.Start+1
}

// spanningCell fills a cell into each column that it covers, unless it is a heading, a
// note or the label of a total, which start the row or have it to themselves.
func (g *Grid) spanningCell(row *html.Node, column Column) *html.Node {
	cells := g.Row(row)
	at := slices.IndexFunc(cells, func(c Cell) bool { return c.Start <= column.Start && column.End <= c.End })
	if at < 0 {
		return nil
	}
	cell := cells[at]
	if cell.End-cell.Start == column.End-column.Start {
		return cell.Node
	}
	alone := !slices.ContainsFunc(cells, func(c Cell) bool { return c != cell && hasText(c.Node) })
	if alone || row.Parent.DataAtom == atom.Tfoot || cell.Start == 0 && column.Start > 0 {
		return nil
	}
	return cell.Node
}

func firstWord(cell *html.Node) string {
	for n := range cell.Descendants() {
		if n.Type == html.TextNode {
			for word := range strings.FieldsSeq(n.Data) {
				return word
			}
		}
	}
	return ""
}

// Name returns the name by which [Grid.Find] finds a cell's column, or "" if it has none of its own.
func (g *Grid) Name(cell *html.Node) string {
	placed, found := g.Place(cell)
	if !found || !g.LinesUp(RowOf(cell)) {
		return ""
	}
	for _, column := range g.Columns() {
		if column.Start == placed.Start && column.End == placed.End {
			if _, alone := g.Find(column.Name); alone {
				return column.Name
			}
		}
	}
	return ""
}

// Outline returns all of the header on one line, as in "Name | | Price", or "" if there is none.
func (g *Grid) Outline() string {
	if len(g.headers) == 0 {
		return ""
	}
	texts := make([]string, min(g.width, widest))
	for _, h := range g.headers {
		if h.Start < len(texts) {
			texts[h.Start] = strings.TrimPrefix(texts[h.Start]+levelSeparator+h.text, levelSeparator)
		}
	}
	return trimSigns(strings.Join(texts, " | "))
}

// NamesSubject reports whether a column is headed by what its page is about, as in a table of
// one product's facts. Such a header is another on each page.
func (g *Grid) NamesSubject(name string, title func() string) bool {
	return g.width == 2 && strings.ContainsAny(name, " 0123456789") && strings.Contains(strings.ToLower(title()), strings.ToLower(name))
}
