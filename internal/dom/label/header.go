package label

import (
	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
)

// Header returns the header of the column that an element is a cell of or stands
// just inside. It returns "" where nothing heads the cell alone: a title across
// the table is no column's header.
func Header(n *html.Node) string { return headerIn(new(grid.Tables), n) }

func headerIn(tables *grid.Tables, n *html.Node) string {
	const levels = 4
	for level := 0; n != nil && level < levels; level, n = level+1, n.Parent {
		if !grid.IsCell(n) {
			continue
		}
		if g := tables.Of(n); g != nil {
			_, text := g.Header(n)
			return text
		}
	}
	return ""
}
