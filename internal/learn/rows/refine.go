package rows

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/recipe"
)

// Fault says how a field's rule goes wrong inside the rows, or returns "". A
// fault is minor if it only concerns which of a row's values comes first.
func Fault(samples []Sample, rows recipe.Rows, field recipe.Field) (fault string, minor bool) {
	for _, s := range samples {
		table := s.with(field).Split(rows)
		if fault := table.stray(field, s.Examples); fault != "" {
			return fault, false
		}
		for _, example := range s.Examples {
			want, said := example[field.Name]
			holding, compared := table.Holding(example)
			if !said || compared == 0 || len(holding) == 0 || slices.ContainsFunc(holding, func(row map[string][]recipe.Match) bool {
				own := row[field.Name]
				return want == nil && len(own) == 0 || want != nil && (len(own) == 0 || fold.String(own[0].Value) == fold.String(*want))
			}) {
				continue
			}
			got := holding[0][field.Name][0].Value
			if want == nil {
				return fmt.Sprintf("finds %.60q in a row that should have none", got), false
			}
			fault, minor = fmt.Sprintf("finds %.60q before the example %.60q in its row", got, *want), true
		}
	}
	return fault, minor
}

// with returns the sample as it is under another rule for a field.
func (s Sample) with(field recipe.Field) Sample {
	s.Matches = maps.Clone(s.Matches)
	s.Matches[field.Name], _ = field.Apply(s.Page) // a rule that fails finds nothing
	return s
}

// stray tells of a rule that is tied to one row, or slides onto a neighbour.
func (t Table) stray(field recipe.Field, examples []recipe.Record) string {
	parsed, err := selector.Parse(field.Selector)
	if err != nil {
		return err.Error()
	}
	having, borrowed := t.Count(field.Name), []string(nil)
	var own []recipe.Match
	for _, row := range t {
		if len(row[field.Name]) == 0 {
			continue
		}
		first := row[field.Name][0]
		own = append(own, first)
		for _, name := range slices.Sorted(maps.Keys(row)) {
			switch value := row[name][0].Value; {
			case name == field.Name:
			case having == 1 && slices.Contains(parsed.Literals(), value):
				return fmt.Sprintf("tests for %.60q, which only one row has", value)
			case row[name][0] == first:
				borrowed = append(borrowed, value)
			}
		}
	}
	if !byPosition(field.Selector) {
		return ""
	}
	if len(borrowed) > 0 && len(borrowed) < having {
		return fmt.Sprintf("takes %.60q from another field, in a row that has fewer parts", borrowed[0])
	}
	vouched := map[candidate]bool{}
	for _, example := range examples {
		for _, match := range own {
			if want := example[field.Name]; want != nil && fold.String(*want) == fold.String(match.Value) {
				vouched[compounds(match.Node, false)[0]] = true
			}
		}
	}
	for _, match := range own {
		if len(vouched) > 0 && !vouched[compounds(match.Node, false)[0]] && isNeighbour(match.Node, own) {
			return fmt.Sprintf("takes the neighbour %.60q in a row that lacks the field", match.Value)
		}
	}
	return ""
}

// isNeighbour reports whether an element has the name that, in most other rows,
// a sibling of the field has instead.
func isNeighbour(n *html.Node, firsts []recipe.Match) bool {
	name := compounds(n, false)[0]
	if name.cost > hookCost {
		return false
	}
	const mostCompared = 20
	firsts = firsts[:min(len(firsts), mostCompared)]
	beside := 0
	for _, other := range firsts {
		named := func(e *html.Node) bool {
			return e.Type == html.ElementNode && slices.Contains(compounds(e, false), name)
		}
		if !named(other.Node) && slices.ContainsFunc(slices.Collect(other.Node.Parent.ChildNodes()), named) {
			beside++
		}
	}
	return 2*beside >= len(firsts)
}

// Refine returns variants of a faulty selector that have no fault and crowd no row
// with more values, those that fill the most rows first. They are for the whole
// page, and not validated.
func Refine(samples []Sample, rows recipe.Rows, field recipe.Field) []string {
	var sound []string
	filled := map[string]int{}
	for _, field.Selector = range variants(samples, rows, field) {
		if fault, _ := Fault(samples, rows, field); fault != "" {
			continue
		}
		crowds := false
		for _, s := range samples {
			before, after := s.Split(rows), s.with(field).Split(rows)
			filled[field.Selector] += after.Count(field.Name)
			for i := range after {
				crowds = crowds || len(after[i][field.Name]) > max(len(before[i][field.Name]), 1)
			}
		}
		if !crowds {
			sound = append(sound, field.Selector)
		}
	}
	slices.SortStableFunc(sound, func(a, b string) int { return filled[b] - filled[a] })
	return sound
}

func variants(samples []Sample, rows recipe.Rows, field recipe.Field) []string {
	const mostNames = 6
	var named []string
	for _, s := range samples {
		for _, match := range s.Matches[field.Name] {
			if css := compounds(match.Node, false)[0].css; len(named) < mostNames && !slices.Contains(named, css) {
				named = append(named, css)
			}
		}
	}
	var bases, filters, all []string
	if !strings.Contains(field.Selector, ":contains") {
		bases = append(bases, field.Selector)
	}
	for _, css := range named {
		bases, filters = append(bases, rows.Selector+" "+css), append(filters, ":not("+css+")")
	}
	filters = append(filters, "", ":first-of-type", ":last-of-type", ":first-of-type:not(:last-of-type)",
		":last-of-type:not(:first-of-type)", ":nth-of-type(2)", ":nth-last-of-type(2)")
	for _, filter := range filters {
		for _, base := range bases {
			all = append(all, base+filter)
		}
	}
	return all
}

// Slides reports whether a field is found by position among siblings whose
// number differs from row to row, so that no page proves it to be the same thing.
func (t Table) Slides(field recipe.Field) bool {
	counts := map[int]bool{}
	for _, row := range t {
		if own := row[field.Name]; len(own) > 0 && compounds(own[0].Node, false)[0].cost > layoutCost {
			count := 0
			for n := range own[0].Node.Parent.ChildNodes() {
				if n.Type == html.ElementNode && n.Data == own[0].Node.Data {
					count++
				}
			}
			counts[count] = true
		}
	}
	return len(counts) > 1 && byPosition(field.Selector) && !strings.Contains(field.Selector, ":contains")
}
