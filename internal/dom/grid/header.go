package grid

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// levelSeparator joins the headers of a column that has several, from the top down.
const levelSeparator = " / "

type header struct {
	Cell
	text string
}

func (g *Grid) readHeaders() {
	var all []Cell
	for _, row := range g.headerRows {
		for _, cell := range g.Row(row) {
			if RowOf(cell.Node) == row {
				all = append(all, cell)
			}
		}
	}
	columns := 0 // a title may claim more than there are
	for _, cell := range all {
		if columns = max(columns, cell.Start+1); cell.Start > 0 {
			g.width = max(g.width, cell.End)
		}
	}
	g.width = max(g.width, columns)
	for _, cell := range all {
		isTitle := cell.Start == 0 && cell.End >= g.width && columns > 1
		if text := HeaderText(cell.Node); text != "" && !isTitle {
			if cell.End > cell.Start+1 {
				g.spanning = append(g.spanning, len(g.headers))
			}
			g.byStart[cell.Start], g.lastStart = append(g.byStart[cell.Start], len(g.headers)), max(g.lastStart, cell.Start)
			g.headers = append(g.headers, header{cell, text})
		}
	}
}

// over returns the headers above a cell, from the top down, or none unless the lowest heads it alone.
func (g *Grid) over(cell Cell) (over []header) {
	near := slices.Clone(g.byStart[cell.Start])
	for _, i := range g.spanning {
		if h := &g.headers[i]; h.Start < cell.Start && cell.Start < h.End {
			near = append(near, i)
		}
	}
	slices.Sort(near)
	for _, i := range near {
		if cell.End <= g.headers[i].End {
			over = append(over, g.headers[i])
		}
	}
	if len(over) == 0 || over[len(over)-1].Start != cell.Start || over[len(over)-1].End != cell.End {
		return nil
	}
	return over
}

// Header returns the element and the text that head a cell's column. There are none for a
// cell of the header, one that shares its header, or one in a row that does not line up.
func (g *Grid) Header(cell *html.Node) (*html.Node, string) {
	placed, found := g.Place(cell)
	if !found || !g.LinesUp(RowOf(cell)) {
		return nil, ""
	}
	over := g.over(placed)
	if len(over) == 0 {
		return nil, ""
	}
	return over[len(over)-1].Node, over[len(over)-1].text
}

// LinesUp reports whether a row of data ends where the header does, but for columns without a name.
func (g *Grid) LinesUp(row *html.Node) bool {
	cells := g.Row(row)
	if len(cells) == 0 || len(g.headers) == 0 || slices.Contains(g.headerRows, row) {
		return false
	}
	last := cells[len(cells)-1]
	return node.HasAttr(last.Node, "aria-colindex") || g.lastStart < last.End
}

// A Column is a name and the columns of the grid that it stands for, from Start up to End.
type Column struct {
	// Name is its header, after any that group it with others: "Sales / Q1".
	Name       string
	Start, End int
	own        string
}

// Columns returns the columns that have a header, from left to right.
func (g *Grid) Columns() []Column {
	if g.columns == nil {
		g.columns = g.readColumns()
	}
	return slices.Clone(g.columns)
}

func (g *Grid) readColumns() (columns []Column) {
	taken := map[int]bool{}
	for _, h := range g.headers {
		if taken[h.Start] || g.isDivided(h) {
			continue
		}
		var texts []string
		for _, above := range g.over(h.Cell) {
			texts = append(texts, above.text)
		}
		if len(texts) > 0 {
			taken[h.Start] = true
			columns = append(columns, Column{strings.Join(slices.Compact(texts), levelSeparator), h.Start, h.End, texts[len(texts)-1]})
		}
	}
	slices.SortStableFunc(columns, func(a, b Column) int { return a.Start - b.Start })
	return columns
}

// isDivided reports whether a narrower header stands within a header's columns.
func (g *Grid) isDivided(h header) bool {
	for start := h.Start; start < h.End; start++ {
		for _, i := range g.byStart[start] {
			if end := g.headers[i].End; end <= h.End && end-start < h.End-h.Start {
				return true
			}
		}
	}
	return false
}

// Find returns the column of a name, in any case. Failing that it takes one that has
// the name under a group's. It finds none where two have the name.
func (g *Grid) Find(name string) (Column, bool) {
	all := g.Columns()
	named := slices.DeleteFunc(slices.Clone(all), func(c Column) bool { return !SameName(c.Name, name) })
	if len(named) == 0 {
		named = slices.DeleteFunc(all, func(c Column) bool { return !SameName(c.own, name) })
	}
	if len(named) != 1 {
		return Column{}, false
	}
	return named[0], true
}

// SameName reports whether two headers differ at most in case, spaces and sort arrows.
func SameName(a, b string) bool { return strings.EqualFold(trimSigns(a), trimSigns(b)) }

// HeaderText returns a header's words, without sort arrows, icons, filters and notes for screen readers.
func HeaderText(cell *html.Node) string {
	var extras []*html.Node
	for n := range cell.Descendants() {
		if n.Type == html.ElementNode && isExtra(n, cell) {
			extras = append(extras, n)
		}
	}
	if text := trimSigns(node.TextWithout(cell, extras)); text != "" {
		return text
	}
	return trimSigns(node.TextWithout(cell, slices.DeleteFunc(extras, func(n *html.Node) bool { return !isNeverWords(n) })))
}

func isNeverWords(n *html.Node) bool {
	return n.DataAtom == atom.Svg || n.DataAtom == atom.Select || role(n) == "img" || role(n) == "tooltip" || role(n) == "menu"
}

func isExtra(n, cell *html.Node) bool {
	if isNeverWords(n) || node.Attr(n, "aria-hidden") == "true" || node.HasAttr(n, "hidden") {
		return true
	}
	class := strings.ToLower(node.Attr(n, "class"))
	if slices.ContainsFunc([]string{"icon", "symbols", "sr-only", "hidden"}, func(part string) bool { return strings.Contains(class, part) }) {
		return true
	}
	if strings.Contains(class, "sort") && !strings.ContainsFunc(node.Text(n), unicode.IsLetter) {
		return true // its rank among the sorted columns
	}
	order := node.Attr(cell, "aria-sort")
	return order != "" && order != "none" && strings.Contains(strings.ToLower(node.OwnText(n)), order)
}

func trimSigns(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || isArrow(r) }), " ")
}

// isArrow covers arrows, triangles and the private characters of icon fonts.
func isArrow(r rune) bool {
	for _, block := range [][2]rune{{'←', '⇿'}, {'⌃', '⌄'}, {'⏴', '⏷'}, {'▲', '◄'}, {'⬀', '⬍'}, {'⭠', '⯈'}, {'🔼', '🔽'}, {'\ufe0e', '\ufe0f'}, {'\ue000', '\uf8ff'}} {
		if block[0] <= r && r <= block[1] {
			return true
		}
	}
	return false
}
