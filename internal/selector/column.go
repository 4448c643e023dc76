package selector

import (
	"slices"
	"strings"
)

// AnyColumn returns the selector without what it says of its cell's place in a row, so
// that "tr > td:nth-child(3) a" gives "tr > td a". The cell is the last compound that asks
// for one by tag or role. It returns "" if some selector of the list has none.
func (s *Selector) AnyColumn() string {
	var chains []string
	for _, chain := range s.list {
		at := cellIn(chain)
		if at < 0 {
			return ""
		}
		var css strings.Builder
		for i, compound := range chain {
			if i == at && compound.Combinator == NextSibling {
				compound.Combinator = LaterSibling
			}
			if compound.Combinator == Descendant {
				css.WriteByte(' ')
			} else if i > 0 {
				css.WriteString(" " + string(compound.Combinator) + " ")
			}
			start := css.Len()
			for _, part := range compound.Parts {
				if part.Kind == Type {
					css.WriteString(Ident(part.Name))
				} else if i != at || !isPlace(part) {
					css.WriteString(part.source)
				}
			}
			if css.Len() == start {
				css.WriteByte('*')
			}
		}
		chains = append(chains, css.String())
	}
	return strings.Join(chains, ", ")
}

// CountsColumns reports whether the selector knows a cell by its place in a row.
func (s *Selector) CountsColumns() bool {
	return slices.ContainsFunc(s.list, func(chain Complex) bool {
		at := cellIn(chain)
		return at >= 0 && (chain[at].Combinator == NextSibling || slices.ContainsFunc(chain[at].Parts, isPlace))
	})
}

// cellIn returns the place of the last cell that a chain's matches are or stand in, or -1.
func cellIn(chain Complex) int {
	for i, compound := range slices.Backward(chain) {
		beside := i+1 < len(chain) && (chain[i+1].Combinator == NextSibling || chain[i+1].Combinator == LaterSibling)
		if !beside && slices.ContainsFunc(compound.Parts, asksForCell) {
			return i
		}
	}
	return -1
}

func asksForCell(part Simple) bool {
	if part.Kind == Attribute {
		return part.Name == "aria-colindex" || part.Name == "role" && slices.Contains([]string{"cell", "gridcell", "rowheader"}, part.Value)
	}
	return part.Kind == Type && (part.Name == "td" || part.Name == "th")
}

func isPlace(part Simple) bool {
	return part.Kind == Nth || part.Kind == Attribute && part.Name == "aria-colindex"
}
