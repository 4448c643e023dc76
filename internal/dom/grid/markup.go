package grid

import (
	"iter"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// The largest spans, as in browsers.
const widest, tallest = 1000, 65534

func role(n *html.Node) string { return node.Attr(n, "role") }

// IsCell reports whether an element is a cell, by its tag or its role.
func IsCell(n *html.Node) bool {
	if n.DataAtom == atom.Td || n.DataAtom == atom.Th {
		return true
	}
	switch role(n) {
	case "cell", "gridcell", "columnheader", "rowheader":
		return true
	}
	return false
}

// IsDataCell reports whether an element is a td, or has the role of one.
func IsDataCell(n *html.Node) bool {
	return n.DataAtom == atom.Td || role(n) == "gridcell" || role(n) == "cell"
}

// IsRow reports whether an element is a row, by its tag or its role.
func IsRow(n *html.Node) bool { return n != nil && (n.DataAtom == atom.Tr || role(n) == "row") }

func isTable(n *html.Node) bool {
	is := role(n)
	return n.DataAtom == atom.Table || is == "table" || is == "grid" || is == "treegrid"
}

// CellOf returns the nearest cell that an element is or stands in, or nil.
func CellOf(n *html.Node) *html.Node { return closest(n, IsCell) }

// RowOf returns the nearest row that an element is or stands in, or nil.
func RowOf(n *html.Node) *html.Node { return closest(n, IsRow) }

// TableOf returns the nearest table that an element is or stands in, or nil.
func TableOf(n *html.Node) *html.Node { return closest(n, isTable) }

func closest(n *html.Node, is func(*html.Node) bool) *html.Node {
	for n != nil && !is(n) {
		n = n.Parent
	}
	return n
}

// Cells yields the cells that are written in a row.
func Cells(row *html.Node) iter.Seq[*html.Node] { return outermost(row, IsCell) }

// Rows yields a table's rows, without those of tables inside it.
func Rows(table *html.Node) iter.Seq[*html.Node] { return outermost(table, IsRow) }

func outermost(root *html.Node, is func(*html.Node) bool) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) { walk(root, is, yield) }
}

func walk(parent *html.Node, is, yield func(*html.Node) bool) bool {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case n.Type != html.ElementNode:
		case is(n):
			if !yield(n) {
				return false
			}
		case !isTable(n) && !walk(n, is, yield):
			return false
		}
	}
	return true
}

// number returns an attribute, or else its ARIA form, if that is a whole number.
func number(n *html.Node, name, aria string) (int, bool) {
	for _, a := range n.Attr {
		if a.Key == name || a.Key == aria {
			value, err := strconv.Atoi(node.Collapse(a.Val))
			return value, err == nil && value >= 0
		}
	}
	return 0, false
}

func colspan(cell *html.Node) int {
	columns, _ := number(cell, "colspan", "aria-colspan")
	return min(max(columns, 1), widest)
}

func rowspan(cell *html.Node) int {
	switch rows, given := number(cell, "rowspan", "aria-rowspan"); {
	case !given:
		return 1
	case rows == 0: // to the end of its group
		return tallest
	default:
		return min(rows, tallest)
	}
}

// RowsBelow yields the further rows that a cell reaches into.
func RowsBelow(cell *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for row, left := RowOf(cell), rowspan(cell)-1; row != nil && left > 0; left-- {
			if row = nextRow(row); row == nil || !yield(row) {
				return
			}
		}
	}
}

func nextRow(row *html.Node) *html.Node {
	for row = row.NextSibling; row != nil && !IsRow(row); {
		row = row.NextSibling
	}
	return row
}

func previousRow(row *html.Node) *html.Node {
	for row = row.PrevSibling; row != nil && !IsRow(row); {
		row = row.PrevSibling
	}
	return row
}
