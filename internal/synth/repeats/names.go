package repeats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/page"
)

// name returns a name for a column that none of the taken ones has.
func (c *column) name(rows []*html.Node, taken []Column) string {
	const mostWords = 4
	words := names.Words(markupName(c.cells[0], rows))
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

// markupName returns what the nearest markup, up to the row, calls an element.
func markupName(n *html.Node, rows []*html.Node) string {
	for ; n != nil && !slices.Contains(rows, n); n = n.Parent {
		if property := page.Attr(n, "itemprop"); property != "" {
			return property
		}
		if header := label.Header(n); header != "" && isCell(n) {
			return header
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
