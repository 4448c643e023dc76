package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
)

func (r Rule) checkColumn() error {
	if r.Column == "" {
		return nil
	}
	_, err := grid.AnyColumn(r.Selector)
	return err
}

// countsColumns reports whether the field knows its cells by their place alone.
func (f Field) countsColumns() bool {
	if f.Column != "" || len(f.Otherwise) > 0 {
		return false
	}
	l, err := dialect.Parse(f.Selector)
	return err == nil && (l.Counts || slices.ContainsFunc(l.CSS, countsColumns))
}

func countsColumns(parsed *selector.Selector) bool {
	if parsed.AnyColumn() != "" {
		return parsed.CountsColumns()
	}
	for compound := range parsed.Tree().Compounds() { // as in ".row > :nth-child(3)"
		if slices.ContainsFunc(compound.Parts, func(part selector.Simple) bool { return part.Kind == selector.Nth }) {
			return true
		}
	}
	return false
}

// headersOver returns what heads the matches' columns. Where a column has no name of its
// own, that is the whole header, since any change in it may move the column.
func headersOver(matches []Match) (headers []string) {
	const sampled = 50
	var tables grid.Tables
	title := sync.OnceValue(func() string { return titleAbove(matches[0].Node) })
	for i := 0; i < len(matches); i += 1 + len(matches)/sampled {
		cell := grid.CellOf(matches[i].Node)
		if g := tables.Of(cell); g != nil && g.LinesUp(grid.RowOf(cell)) {
			if name := g.Name(cell); !g.NamesSubject(name, title) {
				headers = including(headers, cmp.Or(name, g.Outline()))
			}
		}
	}
	return headers
}

// isRagged reports whether the first, middle and last matches all stand in rows that end before the header does.
func isRagged(matches []Match) bool {
	var tables grid.Tables
	return !slices.ContainsFunc([]int{0, len(matches) / 2, len(matches) - 1}, func(i int) bool {
		cell := grid.CellOf(matches[i].Node)
		g := tables.Of(cell)
		return g == nil || g.LinesUp(grid.RowOf(cell))
	})
}

func (f Field) learnHeaders(lessons []lesson) (headers []string) {
	if !f.countsColumns() {
		return nil
	}
	for _, l := range lessons {
		for _, header := range headersOver(l.matches) {
			headers = including(headers, header)
		}
	}
	return headers
}

// columnDoubt says so if a rule that counts columns has come to stand under another header.
func (f Field) columnDoubt(matches []Match) string {
	const advice = "; run repair, or discover it again"
	cell := grid.CellOf(matches[0].Node)
	if cell != nil && f.Column != "" && f.Profile != nil && !f.Profile.Ragged && isRagged(matches) {
		return fmt.Sprintf("has %s from rows with fewer cells than their header, so it may not be %s%s", quote(matches[0].Value), quote(f.Column), advice)
	}
	if cell == nil || !f.countsColumns() {
		return ""
	}
	if f.Profile != nil && len(f.Profile.Headers) > 0 {
		learned := f.Profile.Headers
		for _, header := range headersOver(matches) {
			if len(learned) == 1 && !grid.SameName(header, learned[0]) {
				return fmt.Sprintf("is under the header %s, and was learned under %s%s", quote(header), quote(learned[0]), advice)
			}
		}
		return ""
	}
	if header := f.Remembered.otherHeader(matches[0].Node); header != "" {
		return fmt.Sprintf("is under the header %s, and was learned under %s%s", quote(header), quote(f.Remembered.Label), advice)
	}
	return ""
}

// otherHeader returns an element's header, if that is not the remembered one. A label may
// also be just the words before a value, and is surely a header only under a first row of th.
func (m *Memory) otherHeader(n *html.Node) string {
	if m == nil || m.Label == "" || label.Header(n) == "" {
		return ""
	}
	g := grid.Of(n)
	head, text := g.Header(grid.CellOf(n))
	if head == nil || grid.SameName(text, m.Label) || grid.SameName(page.Text(head), m.Label) || g.NamesSubject(m.Label, func() string { return m.Title }) {
		return ""
	}
	if _, moved := g.Find(m.Label); moved {
		return text
	}
	for first := range grid.Rows(grid.TableOf(n)) {
		if head.Data == "th" && head.Parent == first {
			return text
		}
		break
	}
	return ""
}
