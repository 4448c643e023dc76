package learn

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/internal/learn/rows"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// An Exclusion is a match of a field that a person pointed at as wrong.
type Exclusion struct {
	Field   string
	Page    *page.Page
	Element *html.Node
}

// An Outcome says what became of an [Exclusion].
type Outcome string

const (
	// RowLeftOut means that its row is no record any more.
	RowLeftOut Outcome = "row"
	// Unmarked means that nothing tells its row from the wanted ones.
	Unmarked Outcome = "unmarked"
	// Stray means that the field's rule is at fault: the element is not its row's value of the field.
	Stray Outcome = "stray"
)

// LeaveOutRows narrows a recipe's rows to those without an excluded element, and changes no
// field's rule. The rows of the wanted elements stay. A single list gains rows for this.
func LeaveOutRows(r *recipe.Recipe, pages []*page.Page, excluded []Exclusion, wanted []*html.Node) []Outcome {
	samples := make([]rows.Sample, len(pages))
	for i, p := range pages {
		samples[i] = sampleOf(p, r.Fields)
	}
	outcomes, all := make([]Outcome, len(excluded)), r.Rows
	for i, exclusion := range excluded {
		if all == nil && len(r.Fields) == 1 {
			all = rows.OfList(samples, exclusion.Field)
		}
		sample := samples[slices.Index(pages, exclusion.Page)]
		if outcomes[i] = Stray; all == nil || all.Columns || !exclusion.standsForRow(sample, *all) {
			continue
		}
		present := *all
		if r.Rows != nil {
			present = *r.Rows
		}
		narrowed, marked := rows.Without(samples, present, exclusion.Element, wanted)
		if outcomes[i] = Unmarked; marked {
			r.Rows, outcomes[i] = &narrowed, RowLeftOut
		}
	}
	for _, p := range pages {
		if found, err := r.Apply(p); err == nil && slices.Contains(outcomes, RowLeftOut) {
			NoteLeftOut(r, found)
		}
	}
	return outcomes
}

// standsForRow reports whether the element is its row's one value, marked up as that of a row beside it.
func (e Exclusion) standsForRow(sample rows.Sample, layout recipe.Rows) bool {
	starts, _ := layout.Within.Select(e.Page, layout.Selector) // a selector that fails has no rows
	index := rowindex.New(starts, layout.Siblings)
	row := index.RowOf(e.Element)
	if row < 0 {
		return false
	}
	var own *html.Node
	for _, match := range sample.Matches[e.Field] {
		if index.RowOf(match.Node) != row {
			continue
		}
		if own != nil && own != match.Node {
			return false
		}
		own = match.Node
	}
	return own != nil && slices.ContainsFunc(sample.Matches[e.Field], func(m recipe.Match) bool {
		other := index.RowOf(m.Node)
		return other >= 0 && other != row && starts[other].Parent == starts[row].Parent &&
			m.Node.Data == own.Data && page.Attr(m.Node, "class") == page.Attr(own, "class")
	})
}
