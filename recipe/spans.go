package recipe

import (
	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
)

func (r *Rows) index(starts []*html.Node) rowindex.Index {
	if r.Columns {
		return rowindex.Columns(starts)
	}
	return rowindex.New(starts, r.Siblings)
}

// fillSpans repeats each match in every further record that its cell spans.
func (r *Rows) fillSpans(starts []*html.Node, index rowindex.Index, matches []Match) []Match {
	var tables grid.Tables
	filled := make([]Match, 0, len(matches))
	for _, match := range matches {
		filled = append(filled, match)
		further := index.Below(match.Node)
		if r.Columns {
			further = rowindex.Beside(&tables, starts, match.Node)
		}
		for _, start := range further {
			if index.RowOf(start) >= 0 {
				filled = append(filled, Match{start, match.Value})
			}
		}
	}
	return filled
}
