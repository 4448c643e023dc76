package rows

import (
	"cmp"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
)

// A fit says how well some rows suit the matches.
type fit struct {
	// covered counts the matches in rows, of the fields that several rows have.
	covered int
	// kept counts the example records that are one row.
	kept int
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
	if s.dodges(table) {
		return
	}
	for _, example := range s.Examples {
		if holding, compared := table.Holding(example); compared > 1 && len(holding) > 0 {
			f.kept++
		}
	}
}

// dodges reports whether rows leave out a list that may belong in them. They would then
// hold the rest of an example whose values are from different rows, which proves nothing.
// A given record may have a heading, but that has far fewer values than there are rows.
func (s Sample) dodges(table Table) bool {
	for name, matches := range s.Matches {
		if len(matches) > 1 && table.Count(name) == 0 && (s.Guessed || 5*len(matches) >= 4*len(table)) {
			return true
		}
	}
	return false
}

func (f fit) makesRecords() bool { return f.keyed && f.joined > 1 }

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
	if withSiblings.makesRecords() && (!alone.makesRecords() || withSiblings.compare(alone) < 0) && !merges(samples, starts) {
		return withSiblings, true
	}
	return alone, alone.makesRecords()
}

// merges reports whether a row would take in a sibling that is a row itself: one like it,
// with a field that rows hold in their first element.
func merges(samples []Sample, starts [][]*html.Node) bool {
	for i, s := range samples {
		alone, parts := rowindex.New(starts[i], false), rowindex.New(starts[i], true)
		for _, matches := range s.Matches {
			var inside, beside bool
			for _, match := range matches {
				if alone.RowOf(match.Node) >= 0 {
					inside = true
				} else if row := parts.RowOf(match.Node); row >= 0 {
					start, part := starts[i][row], match.Node
					for part.Parent != start.Parent {
						part = part.Parent
					}
					beside = beside || similarity.Lasting(start).Compare(similarity.Lasting(part)).Compatible()
				}
			}
			if inside && beside {
				return true
			}
		}
	}
	return false
}
