package rows

import (
	"context"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/recipe"
)

// mostLayouts bounds the parts of a selector for rows.
const mostLayouts = 4

// firstLayout returns the rows that suit all pages, or else those of one page.
func firstLayout(ctx context.Context, samples []Sample) *recipe.Rows {
	rows := bestRows(ctx, samples)
	// A value and its siblings are what any two layouts have in common, and say less than each one's rows.
	for i := 0; (rows == nil || rows.Siblings) && i < len(samples) && len(samples) > 1; i++ {
		own := bestRows(ctx, restrict(samples, func(sample int, _ string, _ recipe.Match) bool { return sample == i }))
		if own != nil && (rows == nil || !own.Siblings) {
			return own
		}
	}
	return rows
}

// addLayouts adds rows of other layouts, for as long as an example is in no row.
func addLayouts(ctx context.Context, samples []Sample, rows recipe.Rows) recipe.Rows {
	for range mostLayouts - 1 {
		rest, at := outside(samples, rows)
		if at < 0 {
			break
		}
		more := firstLayout(ctx, rest)
		if more == nil {
			starts := make([][]*html.Node, len(samples))
			starts[at] = rest[at].loneRows(samples[at].starts(rows))
			more = pin(samples, starts, nil)
		}
		if more == nil {
			break
		}
		more = new(ungroup(ctx, rest, *more))
		rows.Selector, rows.Siblings = rows.Selector+", "+more.Selector, rows.Siblings || more.Siblings
	}
	return rows
}

// outside returns the samples without the matches that are in rows, and the first
// that has an example left, or -1. Fields that no row has are not of the rows.
func outside(samples []Sample, rows recipe.Rows) (rest []Sample, at int) {
	indexes, ofRows := make([]rowindex.Index, len(samples)), map[string]bool{}
	for i, s := range samples {
		indexes[i] = rowindex.New(s.starts(rows), rows.Siblings)
		for name, matches := range s.Matches {
			ofRows[name] = ofRows[name] || slices.ContainsFunc(matches, func(m recipe.Match) bool { return indexes[i].RowOf(m.Node) >= 0 })
		}
	}
	rest = restrict(samples, func(i int, field string, m recipe.Match) bool { return ofRows[field] && indexes[i].RowOf(m.Node) < 0 })
	for i, s := range samples {
		for name, matches := range rest[i].Matches {
			for _, match := range matches {
				if s.isExample(name, match) && !slices.ContainsFunc(s.Matches[name], func(m recipe.Match) bool {
					return m.Value == match.Value && indexes[i].RowOf(m.Node) >= 0
				}) {
					return rest, i
				}
			}
		}
	}
	return rest, -1
}

// loneRows returns a row for each example, where too few are alike to make a list: the
// smallest element that holds all the values which can be of one record with it.
func (s Sample) loneRows(known []*html.Node) (rows []*html.Node) {
	fields := fieldsOf([]Sample{s})
	lists := make([][]*html.Node, len(fields))
	for i, name := range fields {
		lists[i] = nodesOf(s.Matches[name])
	}
	around := rowindex.Around(lists, known)
	for _, name := range fields {
		for _, match := range s.Matches[name] {
			if !s.isExample(name, match) {
				continue
			}
			row := match.Node
			for _, other := range slices.Concat(lists...) {
				for around[other] == around[match.Node] && !similarity.Contains(row, other) {
					row = row.Parent
				}
			}
			if !slices.Contains(rows, row) {
				rows = append(rows, row)
			}
		}
	}
	return rows
}
