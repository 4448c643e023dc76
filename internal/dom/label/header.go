package label

import (
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// Header returns the heading, in its table's first row, of the column that an
// element is a cell of or stands just inside. It returns "" where that row does
// not head the cell alone: a title across the table is no column's header.
func Header(n *html.Node) string {
	cell := cellOf(n)
	if cell == nil {
		return ""
	}
	first := firstRow(cell)
	if first == nil || first == cell.Parent {
		return ""
	}
	start, width := extent(cell)
	var header *html.Node
	at := 0
	for other := range first.ChildNodes() {
		if other.DataAtom == atom.Td && node.Text(other) != "" {
			return ""
		}
		if at == start && other.DataAtom == atom.Th && span(other) == span(cell) {
			header = other
		}
		at += span(other)
	}
	// A row of another width is shifted by a cell from above.
	if header == nil || at != width {
		return ""
	}
	return node.Text(header)
}

// cellOf returns the cell that an element is or stands just inside, or nil.
func cellOf(n *html.Node) *html.Node {
	const levels = 4
	for level := 0; n != nil && level < levels; level, n = level+1, n.Parent {
		if isCell(n) {
			return n
		}
	}
	return nil
}

func isCell(n *html.Node) bool { return n.DataAtom == atom.Td || n.DataAtom == atom.Th }

func firstRow(cell *html.Node) *html.Node {
	for table := range cell.Ancestors() {
		if table.DataAtom != atom.Table {
			continue
		}
		for n := range table.Descendants() {
			if n.DataAtom == atom.Tr {
				return n
			}
		}
		break
	}
	return nil
}

// extent returns how many columns precede a cell, and how many its row has.
func extent(cell *html.Node) (start, width int) {
	for other := range cell.Parent.ChildNodes() {
		if other == cell {
			start = width
		}
		width += span(other)
	}
	return start, width
}

// span returns how many columns a child of a row takes.
func span(n *html.Node) int {
	const widest = 1000 // as in browsers
	if !isCell(n) {
		return 0
	}
	if text := node.Attr(n, "colspan"); text != "" {
		columns, _ := strconv.Atoi(text) // what is no number counts as 1
		return min(max(columns, 1), widest)
	}
	return 1
}
