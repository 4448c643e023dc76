package rows

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// Exclusions say which rows are not wanted.
type Exclusions struct {
	// Not has the texts that are ruled out.
	Not []string
	// Settled are fields whose rules leave out rows on purpose, though no text is known.
	Settled []string
}

// Exclude returns the rows without a table's header and those that are ruled out. It
// reports false if no selector leaves those out, and then the rows stay as they are.
func Exclude(samples []Sample, rows recipe.Rows, fields []recipe.Field, exclusions Exclusions) (recipe.Rows, bool) {
	if rows.Columns {
		return rows, true
	}
	kept, empty, dropped := make([][]*html.Node, len(samples)), []*html.Node{}, 0
	passed, meant := make([]map[string]map[int]bool, len(samples)), map[string]bool{}
	for i, s := range samples {
		passed[i] = map[string]map[int]bool{}
		for name := range s.Matches {
			if len(exclusions.Not) > 0 || slices.Contains(exclusions.Settled, name) {
				var named bool
				passed[i][name], named = s.passedOver(rows, name, exclusions.Not)
				meant[name] = meant[name] || named
			}
		}
	}
	for i, s := range samples {
		starts, tables := s.starts(rows), new(grid.Tables)
		for at, row := range s.Split(rows) {
			var ruledOut, unlisted, listed, taught bool
			for name := range s.Matches {
				settled := slices.Contains(exclusions.Settled, name)
				ruledOut = ruledOut || meant[name] && passed[i][name][at]
				unlisted, listed = unlisted || settled && passed[i][name][at], listed || settled && len(row[name]) > 0
			}
			if ruledOut = ruledOut || unlisted && !listed || len(row) > 0 && tables.IsHeaderRow(starts[at]); ruledOut {
				taught = s.teaches(row)
			}
			switch {
			case ruledOut && !taught:
				dropped++
			case len(row) == 0:
				empty = append(empty, starts[at])
			default:
				kept[i] = append(kept[i], starts[at])
			}
		}
	}
	if dropped == 0 {
		return BelowHeader(samples, rows), true
	}
	var candidates []string
	if pinned := pin(samples, kept, empty); pinned != nil {
		candidates = append(candidates, pinned.Selector)
	}
	for _, field := range fields { // one of them met the exclusion, perhaps by a test of the row
		for _, tail := range synth.Tails(field.Selector) {
			candidates = append(candidates, tail.Lead)
		}
	}
	for _, css := range candidates {
		if narrowed := (recipe.Rows{Within: rows.Within, Selector: css, Siblings: rows.Siblings}); keepsOnly(samples, rows, narrowed, kept) {
			return BelowHeader(samples, narrowed), true
		}
	}
	return rows, false
}

var lacking = lazy.Regexp(`:not\(:has\([^()]*\)\)$`)

// BelowHeader skips a header by its place rather than by what it holds: a row of
// data may be in bold too.
func BelowHeader(samples []Sample, rows recipe.Rows) recipe.Rows {
	below := rows
	below.Selector = lacking().ReplaceAllString(rows.Selector, ":not(:first-of-type)")
	if below == rows {
		return rows
	}
	all := recipe.Rows{Within: rows.Within, Selector: lacking().ReplaceAllString(rows.Selector, ":first-of-type")}
	for _, s := range samples {
		tables := new(grid.Tables)
		if !slices.Equal(s.starts(rows), s.starts(below)) || slices.ContainsFunc(s.starts(all), func(n *html.Node) bool { return !tables.IsHeaderRow(n) }) {
			return rows
		}
	}
	return below
}

// teaches reports whether a row has an example that no other row has.
func (s Sample) teaches(row map[string][]recipe.Match) bool {
	for name, matches := range row {
		for _, match := range matches {
			if s.isExample(name, match) && !slices.ContainsFunc(s.Matches[name], func(m recipe.Match) bool { return m.Value == match.Value && m.Node != match.Node }) {
				return true
			}
		}
	}
	return false
}

// passedOver returns the rows that have no value of a field, though they hold an element
// like its own. named is true if one of them shows a text that is ruled out.
func (s Sample) passedOver(rows recipe.Rows, field string, not []string) (passed map[int]bool, named bool) {
	starts, table := s.starts(rows), s.Split(rows)
	index, paths := rowindex.New(starts, rows.Siblings), map[string]bool{}
	var own []*html.Node
	for at, row := range table {
		for _, n := range nodesOf(row[field]) {
			paths[path(starts[at], n)], own = true, append(own, n)
		}
	}
	if len(own) == 0 {
		return nil, false
	}
	passed, showing := map[int]bool{}, map[int]bool{}
	family := similarity.New(own[:1], new(similarity.Traits))
	for part, at := range index {
		if len(table[at][field]) > 0 {
			continue
		}
		for _, n := range append(slices.Collect(part.Descendants()), part) {
			if n.Type != html.ElementNode || index.RowOf(n) != at {
				continue
			}
			shows := showsAny(n, not)
			showing[at] = showing[at] || shows
			if n.Data == own[0].Data && (shows && family.Distance(n) < similarity.Unrelated || standsAs(n, own[0]) && paths[path(starts[at], n)]) {
				passed[at] = true
			}
		}
	}
	for at := range passed {
		named = named || showing[at]
	}
	return passed, named
}

// standsAs reports whether an element could give a value as a model does.
func standsAs(n, model *html.Node) bool { return page.Text(n) != "" || page.Text(model) == "" }

func showsAny(n *html.Node, texts []string) bool {
	if len(texts) == 0 {
		return false
	}
	shown := []string{fold.String(page.Text(n)), fold.String(page.OwnText(n))}
	for _, attribute := range n.Attr {
		shown = append(shown, fold.String(attribute.Val))
	}
	return slices.ContainsFunc(texts, func(text string) bool { return slices.Contains(shown, fold.String(text)) })
}

// keepsOnly reports whether narrower rows give the kept records as they were, and no others.
func keepsOnly(samples []Sample, rows, narrowed recipe.Rows, kept [][]*html.Node) bool {
	for i, s := range samples {
		before, numbers, starts := s.Split(rows), rowindex.New(s.starts(rows), false), s.starts(narrowed)
		var filled []*html.Node
		for at, row := range s.Split(narrowed) {
			if len(row) == 0 {
				continue
			}
			filled = append(filled, starts[at])
			for name := range row {
				if len(row[name]) != len(before[numbers[starts[at]]][name]) {
					return false
				}
			}
		}
		if !slices.Equal(filled, kept[i]) {
			return false
		}
	}
	return true
}
