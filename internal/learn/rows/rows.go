// Package rows finds the rows that the values of several fields fall into, and
// what of each field's selector is needed inside a row. It chooses elements, and
// leaves their selectors to package synth. It is pure.
package rows

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

// A Sample is a page, what each field's rule finds on all of it, and the
// examples that are said to belong together.
type Sample struct {
	Page *page.Page
	// Within is where the rows are sought.
	Within   recipe.Scope
	Matches  map[string][]recipe.Match
	Examples []recipe.Record
	// Guessed is true if only the order of plain examples puts them together.
	Guessed bool
	// Texts has all the examples of each field.
	Texts map[string][]string
	// Lists names the fields of which an example record has several values.
	Lists []string
}

func (s Sample) isExample(field string, match recipe.Match) bool {
	return slices.ContainsFunc(s.Texts[field], func(text string) bool { return gives(match, &text) })
}

// starts returns the first element of each row. A selector that fails has none.
func (s Sample) starts(rows recipe.Rows) []*html.Node {
	starts, _ := rows.Within.Select(s.Page, rows.Selector)
	return starts
}

// restrict returns the samples with only some of their matches.
func restrict(samples []Sample, keep func(sample int, field string, match recipe.Match) bool) []Sample {
	samples = slices.Clone(samples)
	for i, s := range samples {
		samples[i].Matches = map[string][]recipe.Match{}
		for name, matches := range s.Matches {
			if kept := slices.DeleteFunc(slices.Clone(matches), func(m recipe.Match) bool { return !keep(i, name, m) }); len(kept) > 0 {
				samples[i].Matches[name] = kept
			}
		}
	}
	return samples
}

func fieldsOf(samples []Sample) (fields []string) {
	for _, s := range samples {
		fields = slices.AppendSeq(fields, maps.Keys(s.Matches))
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// nodesOf returns the matches' elements, each once.
func nodesOf(matches []recipe.Match) []*html.Node {
	nodes := make([]*html.Node, len(matches))
	for i, match := range matches {
		nodes[i] = match.Node
	}
	return slices.Compact(nodes)
}

// A Table is a sample's matches, row by row and then by field.
type Table []map[string][]recipe.Match

// Split sorts a sample's matches into rows, leaving out those that are in none.
func (s Sample) Split(rows recipe.Rows) Table {
	starts := s.starts(rows)
	if rows.Columns {
		return s.splitBy(rowindex.Columns(starts), len(starts))
	}
	return s.split(starts, rows.Siblings)
}

func splitAll(samples []Sample, rows recipe.Rows) (table Table) {
	for _, s := range samples {
		table = append(table, s.Split(rows)...)
	}
	return table
}

func (s Sample) split(starts []*html.Node, siblings bool) Table {
	return s.splitBy(rowindex.New(starts, siblings), len(starts))
}

func (s Sample) splitBy(index rowindex.Index, rows int) Table {
	table := make(Table, rows)
	for name, matches := range s.Matches {
		for _, match := range matches {
			for _, n := range append(index.Below(match.Node), match.Node) {
				row := index.RowOf(n)
				if row < 0 {
					continue
				}
				if table[row] == nil {
					table[row] = map[string][]recipe.Match{}
				}
				table[row][name] = append(table[row][name], match)
			}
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

// Values returns the number of a field's values in all rows.
func (t Table) Values(field string) (count int) {
	for _, row := range t {
		count += len(row[field])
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

// Find returns the rows that best join the fields into records, or nil if the
// fields are unrelated.
func Find(ctx context.Context, samples []Sample) *recipe.Rows {
	if across := columns(samples); across != nil {
		return across
	}
	rows := firstLayout(ctx, samples)
	if rows == nil {
		return nil
	}
	return new(addLayouts(ctx, samples, ungroup(ctx, samples, *rows)))
}

// bestRows returns the best rows that one selector finds, or nil.
func bestRows(ctx context.Context, samples []Sample) *recipe.Rows {
	proposals := propose(ctx, samples)
	if len(proposals) == 0 || ctx.Err() != nil {
		return nil
	}
	var best *recipe.Rows
	var bestFit fit
	var bestCost float64
	index := newIndex(samples, samples[0].Within)
	const mostTried = 12 // each wrapper around a row fits as well as the row
	for tried, p := range proposals {
		if ctx.Err() != nil {
			return nil
		}
		if best != nil && (p.fit.compare(bestFit) > 0 || tried >= mostTried) {
			break
		}
		choice := synth.Choice{Required: slices.Concat(p.starts...)}
		pinned := index.Pin(choice)
		if len(pinned) == 0 {
			choice.Optional = sameKind(choice.Required) // rows without values, which no selector tells from the rest
			pinned = index.Pin(choice)
		}
		if len(pinned) == 0 {
			continue
		}
		rows, starts := recipe.Rows{Within: samples[0].Within, Selector: pinned[0].Rule.Selector}, make([][]*html.Node, len(samples))
		for i, s := range samples {
			starts[i] = s.starts(rows)
		}
		meant := p.starts
		if len(choice.Optional) > 0 {
			meant = starts // with those of the rows without values that the selector has to take
		}
		f, ok := fitOf(samples, starts)
		if ok && (best == nil || cmp.Or(f.compare(bestFit), cmp.Compare(pinned[0].Cost, bestCost)) < 0) && passes(samples, rows, meant) {
			rows.Siblings = f.siblings > 0
			best, bestFit, bestCost = &rows, f, pinned[0].Cost
		}
	}
	return best
}

// pin returns rows that start at some elements of each sample, and perhaps at optional ones, or nil.
func pin(samples []Sample, starts [][]*html.Node, optional []*html.Node) *recipe.Rows {
	within := samples[0].Within
	for _, c := range newIndex(samples, within).Pin(synth.Choice{Required: slices.Concat(starts...), Optional: optional}) {
		rows, meant := recipe.Rows{Within: within, Selector: c.Rule.Selector}, slices.Clone(starts)
		for i := 0; i < len(samples) && len(optional) > 0; i++ {
			meant[i] = samples[i].starts(rows)
		}
		if passes(samples, rows, meant) {
			return &rows
		}
	}
	return nil
}

// passes reports whether the gate finds that a selector gives the chosen rows, and no others.
func passes(samples []Sample, rows recipe.Rows, meant [][]*html.Node) bool {
	goal := recipe.Goal{StandardCSS: true}
	for i, s := range samples {
		if len(meant[i]) > 0 {
			goal.Samples = append(goal.Samples, recipe.Sample{Page: s.Page, Pointed: meant[i]})
		}
	}
	verdict, err := views.Validate(goal, recipe.Rule{Selector: rows.Selector, Within: rows.Within})
	return err == nil && verdict.Passed
}

// newIndex indexes what a scope leads to on each sample's page.
func newIndex(samples []Sample, within recipe.Scope) *synth.Index {
	var pages []*page.Page
	for _, s := range samples {
		scopes, _ := within.Enter(s.Page) // a way that is refused leads nowhere
		pages = append(pages, scopes...)
	}
	return synth.NewIndex(pages...)
}
