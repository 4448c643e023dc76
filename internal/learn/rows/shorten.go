package rows

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/recipe"
)

// Shorten returns a field's selector without the leading steps that only lead to
// the row. Every row that had values keeps exactly those. If other rows gain one,
// because the steps named only the examples' kind of row, wider is true; that is
// allowed only with mayWiden.
func Shorten(samples []Sample, rows recipe.Rows, field recipe.Field, mayWiden bool) (css string, wider bool) {
	css = field.Selector
	for _, tail := range synth.Tails(css) {
		if reachesInside(samples, rows, field.Name, tail.Lead) {
			break
		}
		field.Selector = tail.Selector
		if kept, gained := compare(samples, rows, field); kept && (!gained || mayWiden) {
			css, wider = field.Selector, gained
		}
	}
	return css, wider
}

// byPosition reports whether a selector counts or steps along siblings.
func byPosition(css string) bool {
	parsed, err := selector.Parse(css)
	if err != nil {
		return false
	}
	for c := range parsed.Tree().Compounds() {
		if c.Combinator == selector.NextSibling || slices.ContainsFunc(c.Parts, func(s selector.Simple) bool { return s.Kind == selector.Nth }) {
			return true
		}
	}
	return false
}

// reachesInside reports whether a selector's first steps tell the parts of a row
// apart. Such steps stay even where this page would do without them.
func reachesInside(samples []Sample, rows recipe.Rows, field, lead string) bool {
	for _, s := range samples {
		starts, _ := rows.Within.Select(s.Page, rows.Selector)
		led, _ := rows.Within.Select(s.Page, lead)
		index, isLed := rowindex.New(starts, rows.Siblings), rowindex.New(led, false)
		for _, match := range s.Matches[field] {
			at := isLed.RowOf(match.Node.Parent)
			if at < 0 {
				continue
			}
			if row := index.RowOf(led[at]); row >= 0 && (rows.Siblings || led[at] != starts[row]) {
				return true
			}
		}
	}
	return false
}

// compare applies a changed rule. It is kept if no row's values change, except
// that a row without any may gain an element like the others.
func compare(samples []Sample, rows recipe.Rows, field recipe.Field) (kept, gained bool) {
	for _, s := range samples {
		matches, err := field.Apply(s.Page)
		if err != nil {
			return false, false
		}
		before, after := s.Split(rows), Sample{Page: s.Page, Matches: map[string][]recipe.Match{field.Name: matches}}.Split(rows)
		starts, _ := rows.Within.Select(s.Page, rows.Selector)
		paths := map[string]bool{}
		for i, row := range before {
			for _, match := range row[field.Name] {
				paths[path(starts[i], match.Node)] = true
			}
		}
		for i := range before {
			switch old, now := before[i][field.Name], after[i][field.Name]; {
			case slices.Equal(old, now):
			case len(old) == 0 && len(now) == 1 && paths[path(starts[i], now[0].Node)]:
				gained = true
			default:
				return false, false
			}
		}
	}
	return true, gained
}

// path names the kinds of the elements from n up to its row.
func path(row, n *html.Node) string {
	var kinds []string
	for ; n != nil && n != row; n = n.Parent {
		kind := similarity.KindOf(n)
		kinds = append(kinds, cmp.Or(kind.Name, kind.Tag))
	}
	return strings.Join(kinds, " ")
}
