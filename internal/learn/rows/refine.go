package rows

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/recipe"
)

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

// Firsts returns selectors for just the first of a field's values in each row. They are
// for the whole page, and not validated.
func Firsts(samples []Sample, rows recipe.Rows, field recipe.Field) (all []string) {
	var choice synth.Choice
	for _, s := range samples {
		choice.Rows = append(choice.Rows, s.starts(rows)...)
		for _, row := range s.Split(rows) {
			if own := row[field.Name]; len(own) > 0 {
				choice.Required = append(choice.Required, own[0].Node)
			}
		}
	}
	return pinInside(newIndex(samples, field.Within), rows, choice)
}

// pinInside returns selectors that lead through the rows to a choice of elements.
func pinInside(index *synth.Index, rows recipe.Rows, choice synth.Choice) (all []string) {
	if rows.Siblings {
		choice.Rows = nil
	}
	for _, c := range index.Pin(choice) {
		if rows.Siblings {
			all = append(all, c.Rule.Selector)
		} else {
			all = append(all, Under(rows, c.Rule.Selector))
		}
	}
	return all
}

// Under returns a selector for what another finds inside the rows, in each of their layouts.
func Under(rows recipe.Rows, css string) string {
	if isUnion(rows.Selector) {
		return ":is(" + rows.Selector + ") " + css
	}
	return rows.Selector + " " + css
}

// variants returns selectors that leave out the elements known to be wrong: first
// for all the field's other elements, then for its examples and any of their like.
func variants(samples []Sample, rows recipe.Rows, field recipe.Field) []string {
	var starts, examples, rest, like []*html.Node
	for _, s := range samples {
		table := s.Split(rows)
		right, wrong := table.judge(field.Name, s.Examples)
		var own []*html.Node
		for _, row := range table {
			for _, match := range row[field.Name] {
				own = append(own, match.Node)
			}
		}
		isWrong := func(n *html.Node) bool { return wrong[n] }
		here, _ := rows.Within.Select(s.Page, rows.Selector) // a selector that fails has no rows
		starts, examples = append(starts, here...), append(examples, right...)
		like = append(like, slices.DeleteFunc(sameKind(own), isWrong)...)
		rest = append(rest, slices.DeleteFunc(own, isWrong)...)
	}
	var all []string
	index := newIndex(samples, field.Within)
	for _, required := range [][]*html.Node{rest, examples} {
		for _, css := range pinInside(index, rows, synth.Choice{Required: required, Optional: like, Rows: starts}) {
			if !slices.Contains(all, css) {
				all = append(all, css)
			}
		}
	}
	return all
}

// judge returns the elements of a field that the examples vouch for, and those
// that cannot be meant.
func (t Table) judge(field string, examples []recipe.Record) (right []*html.Node, wrong map[*html.Node]bool) {
	wrong = map[*html.Node]bool{}
	for _, match := range slices.Concat(t.borrowed(field), t.neighbours(field, examples)) {
		wrong[match.Node] = true
	}
	for _, example := range examples {
		want, said := example[field]
		holding, compared := t.Holding(example)
		if !said || compared == 0 || len(holding) == 0 {
			continue
		}
		// Of several rows that an example fits, one that agrees with it is meant.
		agrees := slices.IndexFunc(holding, func(row map[string][]recipe.Match) bool {
			return len(row[field]) == 0 || gives(row[field][0], want)
		})
		for _, match := range holding[max(agrees, 0)][field] {
			if gives(match, want) {
				right = append(right, match.Node)
				break
			}
			wrong[match.Node] = true
		}
	}
	return right, wrong
}

// sameKind returns the elements of the models' documents that are of a kind with one of them.
func sameKind(models []*html.Node) (like []*html.Node) {
	kinds, roots := map[similarity.Kind]bool{}, map[*html.Node]bool{}
	for _, n := range models {
		kinds[similarity.KindOf(n)] = true
	}
	for _, root := range models {
		for root.Parent != nil {
			root = root.Parent
		}
		if roots[root] {
			continue
		}
		roots[root] = true
		for n := range root.Descendants() {
			if n.Type == html.ElementNode && kinds[similarity.KindOf(n)] {
				like = append(like, n)
			}
		}
	}
	return like
}
