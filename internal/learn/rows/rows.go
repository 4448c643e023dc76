// Package rows finds the rows that the values of several fields fall into, and
// what of each field's selector is needed inside a row. It is pure.
package rows

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Sample is a page, what each field's rule finds on all of it, and the
// examples that are said to belong together.
type Sample struct {
	Page *page.Page
	// Within is where the rows are sought.
	Within   recipe.Scope
	Matches  map[string][]recipe.Match
	Examples []recipe.Record
}

// A Table is a sample's matches, row by row and then by field.
type Table []map[string][]recipe.Match

// Split sorts a sample's matches into rows, leaving out those that are in none.
func (s Sample) Split(rows recipe.Rows) Table {
	starts, _ := rows.Within.Select(s.Page, rows.Selector) // a selector that fails has no rows
	return s.split(starts, rows.Siblings)
}

func (s Sample) split(starts []*html.Node, siblings bool) Table {
	table, index := make(Table, len(starts)), rowindex.New(starts, siblings)
	for name, matches := range s.Matches {
		for _, match := range matches {
			row := index.RowOf(match.Node)
			if row < 0 {
				continue
			}
			if table[row] == nil {
				table[row] = map[string][]recipe.Match{}
			}
			table[row][name] = append(table[row][name], match)
		}
	}
	return table
}

// Count returns the number of rows that have a field.
func (t Table) Count(field string) int {
	count := 0
	for _, row := range t {
		count += min(len(row[field]), 1)
	}
	return count
}

// Holding returns the rows that have all of an example's values, apart from
// those of fields that no row has, and the number of values that this compares.
func (t Table) Holding(example recipe.Record) (rows Table, compared int) {
	rows = slices.Clone(t)
	for name, value := range example {
		if value == nil || t.Count(name) == 0 {
			continue
		}
		compared++
		typed := fold.String(*value)
		rows = slices.DeleteFunc(rows, func(row map[string][]recipe.Match) bool {
			return !slices.ContainsFunc(row[name], func(m recipe.Match) bool { return fold.String(m.Value) == typed })
		})
	}
	return rows, compared
}

// A fit says how well some rows suit the matches.
type fit struct {
	// covered counts the matches in rows, of the fields that several rows have.
	covered int
	// kept and broken count the examples that are one row, and that are not.
	kept, broken int
	// joined counts the rows with several fields, and crowded a row's further
	// elements of one field.
	joined, crowded int
	rows            int
	cost            float64
	// keyed is true if a field has one element in each of several rows, and never more.
	keyed bool
}

func (f *fit) add(s Sample, table Table) {
	f.rows += len(table)
	for _, row := range table {
		if len(row) > 1 {
			f.joined++
		}
	}
	for name := range s.Matches {
		if table.Count(name) < 2 {
			continue
		}
		crowded := 0
		for _, row := range table {
			matches := row[name]
			f.covered += len(matches)
			for i := 1; i < len(matches); i++ {
				if matches[i].Node != matches[i-1].Node {
					crowded++
				}
			}
		}
		f.crowded, f.keyed = f.crowded+crowded, f.keyed || crowded == 0
	}
	for _, example := range s.Examples {
		switch holding, compared := table.Holding(example); {
		case compared < 2:
		case len(holding) > 0:
			f.kept++
		default:
			f.broken++
		}
	}
}

func (f fit) makesRecords() bool { return f.keyed && f.joined > 1 && (f.kept > 0 || f.broken == 0) }

func (f fit) beats(other fit) bool {
	return cmp.Or(
		cmp.Compare(other.kept, f.kept), cmp.Compare(other.covered, f.covered), cmp.Compare(other.joined, f.joined),
		cmp.Compare(f.crowded, other.crowded), cmp.Compare(f.rows, other.rows), cmp.Compare(f.cost, other.cost),
	) < 0
}

// Find returns the rows that best join the fields into records, or nil if the
// fields are unrelated.
func Find(ctx context.Context, samples []Sample) *recipe.Rows {
	var best *recipe.Rows
	var bestFit fit
	var known trials
	for _, c := range candidates(samples) {
		if ctx.Err() != nil {
			return nil
		}
		t := known.of(samples, c.css)
		t.alone.cost, t.withSiblings.cost = c.cost, c.cost+siblingsCost
		for i, f := range []fit{t.alone, t.withSiblings} {
			if f.makesRecords() && (best == nil || f.beats(bestFit)) {
				best, bestFit = &recipe.Rows{Within: samples[0].Within, Selector: c.css, Siblings: i == 1}, f
			}
		}
	}
	if best != nil && !best.Siblings {
		best.Selector += emptyKinds(samples, *best)
	}
	return best
}

// A trial is how well some elements of each sample serve as rows.
type trial struct {
	starts              [][]*html.Node
	alone, withSiblings fit
}

// trials are kept because most candidates match the same elements as an earlier one.
type trials []trial

func (known *trials) of(samples []Sample, css string) trial {
	t := trial{starts: make([][]*html.Node, len(samples))}
	for i, s := range samples {
		t.starts[i], _ = s.Within.Select(s.Page, css) // a selector that fails has no rows
	}
	for _, earlier := range *known {
		if slices.EqualFunc(earlier.starts, t.starts, slices.Equal) {
			return earlier
		}
	}
	for i, s := range samples {
		t.alone.add(s, s.split(t.starts[i], false))
		t.withSiblings.add(s, s.split(t.starts[i], true))
	}
	*known = append(*known, t)
	return t
}
