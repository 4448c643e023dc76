package repeats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/page"
)

// name returns a name for a column that none of the taken ones has.
func (c *column) name(rows []*html.Node, taken []Column) string {
	const mostWords = 4
	words := names.Words(label(c.cells[0], rows))
	stem := cmp.Or(strings.Join(words[:min(len(words), mostWords)], "_"), "text")
	switch c.attribute {
	case "href":
		stem = "link"
	case "src":
		stem = "image"
	}
	name := stem
	for i := 2; slices.ContainsFunc(taken, func(other Column) bool { return other.Name == name }); i++ {
		name = stem + "_" + strconv.Itoa(i)
	}
	return name
}

// label returns what the nearest markup, up to the row, calls an element.
func label(n *html.Node, rows []*html.Node) string {
	for ; n != nil && !slices.Contains(rows, n); n = n.Parent {
		if said := cmp.Or(page.Attr(n, "itemprop"), columnHeader(n)); said != "" {
			return said
		}
		for class := range strings.FieldsSeq(page.Attr(n, "class")) {
			if names.Classify(class).Kind == names.Semantic {
				return cmp.Or(names.Role(class), class)
			}
		}
		switch n.DataAtom {
		case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			return "title"
		case atom.Time:
			return "date"
		}
	}
	return ""
}

// columnHeader returns the heading above a cell, in its table's first row.
func columnHeader(cell *html.Node) string {
	if !isCell(cell) || cell.Parent.Parent == nil || cell.Parent.Parent.Parent == nil {
		return ""
	}
	cells := func(row *html.Node) []*html.Node {
		return slices.DeleteFunc(slices.Collect(row.ChildNodes()), func(n *html.Node) bool { return !isCell(n) })
	}
	for first := range cell.Parent.Parent.Parent.Descendants() {
		if first.DataAtom != atom.Tr {
			continue
		}
		if headers, own := cells(first), cells(cell.Parent); hasOnlyHeadings(first) && len(headers) == len(own) {
			return page.Text(headers[slices.Index(own, cell)])
		}
		break
	}
	return ""
}
