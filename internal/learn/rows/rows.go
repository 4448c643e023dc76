// Package rows finds the rows that the values of several fields fall into, and
// what of each field's selector is needed inside a row. It chooses elements, and
// leaves their selectors to package synth. It is pure.
package rows

import (
	"cmp"
	"context"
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
	// siblings is 1 if a row goes on up to the next, so that a row of one element
	// wins wherever it does as well.
	siblings int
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

// compare is negative if f is the better fit.
func (f fit) compare(other fit) int {
	return cmp.Or(
		cmp.Compare(other.kept, f.kept), cmp.Compare(other.covered, f.covered), cmp.Compare(other.joined, f.joined),
		cmp.Compare(f.crowded, other.crowded), cmp.Compare(f.rows, other.rows), cmp.Compare(f.siblings, other.siblings),
	)
}

// fitOf measures some elements of each sample as rows, each alone or with the
// siblings after it. It reports false if neither makes records.
func fitOf(samples []Sample, starts [][]*html.Node) (fit, bool) {
	alone, withSiblings := fit{}, fit{siblings: 1}
	for i, s := range samples {
		alone.add(s, s.split(starts[i], false))
		withSiblings.add(s, s.split(starts[i], true))
	}
	if withSiblings.makesRecords() && (!alone.makesRecords() || withSiblings.compare(alone) < 0) {
		return withSiblings, true
	}
	return alone, alone.makesRecords()
}

// Find returns the rows that best join the fields into records, or nil if the
// fields are unrelated.
func Find(ctx context.Context, samples []Sample) *recipe.Rows {
	proposals := propose(ctx, samples)
	if len(proposals) == 0 {
		return nil
	}
	var best *recipe.Rows
	var bestFit fit
	var bestCost float64
	index := newIndex(samples, samples[0].Within)
	for _, p := range proposals {
		if ctx.Err() != nil {
			return nil
		}
		if best != nil && p.fit.compare(bestFit) > 0 {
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
			starts[i], _ = rows.Within.Select(s.Page, rows.Selector) // a selector that fails has no rows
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
