package grid

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// rowsLookedAt bounds the rows that may make a header or show that one is there.
const rowsLookedAt = 12

// IsHeaderRow is [Tables.IsHeaderRow] for a single question.
func IsHeaderRow(n *html.Node) bool { return new(Tables).IsHeaderRow(n) }

// IsHeaderRow reports whether an element is a row that names columns, and so is no
// record: one of a table's header, of th or td, or a copy of that further down.
func (t *Tables) IsHeaderRow(n *html.Node) bool {
	if !IsRow(n) {
		return false
	}
	g := t.Of(n.Parent)
	return g != nil && g.IsHeaderRow(n)
}

// IsHeaderRow reports whether a row of the table is of its header, or repeats that.
func (g *Grid) IsHeaderRow(row *html.Node) bool {
	if g.isHeaderByPlace(row) {
		return true
	}
	repeated := 0
	for cell := range Cells(row) {
		text := node.Text(cell)
		if text == "" {
			continue
		}
		if text = trimSigns(text); !slices.ContainsFunc(g.headers, func(h header) bool { return h.text == text }) {
			return false
		}
		repeated++
	}
	return repeated > 1
}

func (g *Grid) isHeaderByPlace(row *html.Node) bool {
	// Tables with a fixed header measure their columns by a hidden first row.
	return slices.Contains(g.headerRows, row) || row.Parent.DataAtom == atom.Thead || node.Attr(row, "aria-hidden") == "true" && previousRow(row) == nil
}

// headerRows returns the rows at the top of a table that name its columns, and any title above them.
func headerRows(table *html.Node) []*html.Node {
	var top []*html.Node
	for row := range Rows(table) {
		if top = append(top, row); len(top) == rowsLookedAt {
			break
		}
	}
	declared := 0
	for declared < len(top) && isDeclaredHeader(top[declared]) {
		declared++
	}
	if slices.ContainsFunc(top[:declared], func(row *html.Node) bool { return countCells(row) > 1 }) {
		return top[:declared]
	}
	first := slices.IndexFunc(top, func(row *html.Node) bool { return countCells(row) > 1 })
	if first < 0 { // a table of one column
		if len(top) > 1 && isOfHeadings(top[0]) {
			return top[:1]
		}
		return top[:declared]
	}
	const mostTitles = 2
	if first > mostTitles || !isOfHeadings(top[first]) && !standsOut(top[first], top[first+1:]) {
		return top[:declared]
	}
	end := first + 1
	for end < len(top) && hasSpans(top[end-1]) && countCells(top[end]) > 1 && (isOfHeadings(top[end]) || isMarked(top[first]) && standsOut(top[end], top[end+1:])) {
		end++
	}
	return top[:end]
}

// detachedHeaderRows returns the rows of a table that is all header and stands just
// before one that has none, as where the body scrolls under a fixed header.
func detachedHeaderRows(body *html.Node) []*html.Node {
	const levels = 4
	for n, level := body, 0; n != nil && level < levels; n, level = n.Parent, level+1 {
		for before, passed := n.PrevSibling, 0; before != nil && passed < 2*levels; before, passed = before.PrevSibling, passed+1 {
			if table := tableAtStart(before, levels); table != nil {
				return rowsIfAllHeader(table)
			}
			if before.Type == html.ElementNode && !node.Unread(before) && hasText(before) {
				return nil
			}
		}
	}
	return nil
}

// tableAtStart returns the table that an element is, or has among its first descendants.
func tableAtStart(n *html.Node, levels int) *html.Node {
	if isTable(n) {
		return n
	}
	const most = 6
	for child, passed := n.FirstChild, 0; child != nil && levels > 0 && passed < most; child, passed = child.NextSibling, passed+1 {
		if table := tableAtStart(child, levels-1); table != nil {
			return table
		}
	}
	return nil
}

func rowsIfAllHeader(table *html.Node) (rows []*html.Node) {
	for row := range Rows(table) {
		if rows = append(rows, row); len(rows) > rowsLookedAt || !isDeclaredHeader(row) && !isOfHeadings(row) {
			return nil
		}
	}
	return rows
}

func hasText(n *html.Node) bool {
	for d := range n.Descendants() {
		if d.Type == html.TextNode && strings.TrimSpace(d.Data) != "" {
			return true
		}
	}
	return false
}

func countCells(row *html.Node) (count int) {
	for range Cells(row) {
		count++
	}
	return count
}

func hasSpans(row *html.Node) bool {
	return slices.ContainsFunc(slices.Collect(Cells(row)), func(cell *html.Node) bool { return colspan(cell) > 1 || rowspan(cell) > 1 })
}

func isDeclaredHeader(row *html.Node) bool {
	return row.Parent.DataAtom == atom.Thead ||
		slices.ContainsFunc(slices.Collect(Cells(row)), func(cell *html.Node) bool { return role(cell) == "columnheader" })
}

// isOfHeadings reports whether all of a row's text is in th. One th before an empty cell is a label without a value.
func isOfHeadings(row *html.Node) bool {
	headings, endsInOne := 0, false
	for cell := range Cells(row) {
		if endsInOne = cell.DataAtom == atom.Th && node.Attr(cell, "scope") != "row"; endsInOne {
			headings++
		} else if hasText(cell) {
			return false
		}
	}
	return headings > 1 || endsInOne
}

// standsOut reports whether a row of ordinary cells is set apart from those below it as a header is.
func standsOut(row *html.Node, below []*html.Node) bool {
	cells := slices.Collect(Cells(row))
	worded := 0
	for _, cell := range cells {
		const longest = 60
		// A cell that holds a table is part of a layout, and may hold the whole page.
		if tableAtStart(cell, 2) != nil {
			return false
		}
		text := node.Text(cell)
		if len(text) > longest || strings.HasSuffix(text, ":") && len(cells) == 2 {
			return false
		}
		if strings.ContainsFunc(text, unicode.IsLetter) {
			worded++
		}
	}
	if len(below) == 0 || worded == 0 {
		return false
	}
	if isMarked(row) {
		return slices.ContainsFunc(below[:min(len(below), 2)], func(other *html.Node) bool { return !isMarked(other) }) && !hasAmount(cells)
	}
	return wordsOverNumbers(cells, below)
}

// hasAmount tells a featured record in bold from a header.
func hasAmount(cells []*html.Node) bool {
	return slices.ContainsFunc(cells, func(cell *html.Node) bool {
		const year = 4
		text := node.Text(cell)
		return isNumber(text) && (len(text) != year || strings.Trim(text, "0123456789") != "")
	})
}

// isMarked reports whether a row is called a header, or each of its texts is so called or bold.
func isMarked(row *html.Node) bool {
	if isCalledHeader(row) {
		return true
	}
	marked := 0
	for cell := range Cells(row) {
		if !hasText(cell) {
			continue
		}
		if !isCalledHeader(cell) && !isAllBold(cell) {
			return false
		}
		marked++
	}
	return marked > 1
}

func isCalledHeader(n *html.Node) bool {
	return slices.ContainsFunc(names.Words(node.Attr(n, "class")), func(word string) bool {
		return slices.Contains([]string{"head", "header", "headers", "heading", "headings", "hdr", "thead"}, word)
	})
}

func isAllBold(n *html.Node) bool {
	if n.Type == html.TextNode {
		return strings.TrimSpace(n.Data) == ""
	}
	if n.DataAtom == atom.B || n.DataAtom == atom.Strong || n.DataAtom == atom.Th || strings.Contains(node.Attr(n, "style"), "bold") {
		return true
	}
	for child := range n.ChildNodes() {
		if !isAllBold(child) {
			return false
		}
	}
	return true
}

// wordsOverNumbers reports whether a row has no digit, and different words atop two columns
// of numbers. One such column is too little: a first record may say "free".
func wordsOverNumbers(cells, below []*html.Node) bool {
	numeric := make([]int, len(cells))
	for _, row := range below {
		if theirs := slices.Collect(Cells(row)); len(theirs) == len(cells) {
			for i, cell := range theirs {
				if tableAtStart(cell, 2) == nil && isNumber(node.Text(cell)) {
					numeric[i]++
				}
			}
		}
	}
	atop := map[string]bool{}
	for i, cell := range cells {
		text := node.Text(cell)
		if strings.ContainsFunc(text, unicode.IsDigit) {
			return false
		}
		if numeric[i] > 1 && 4*numeric[i] >= 3*len(below) && strings.ContainsFunc(text, unicode.IsLetter) {
			atop[text] = true
		}
	}
	return len(atop) > 1
}

func isNumber(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit) && !strings.ContainsFunc(text, unicode.IsLetter)
}
