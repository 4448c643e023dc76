package rows

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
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
				return want == nil && len(own) == 0 || want != nil && (len(own) == 0 || gives(own[0], want))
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
	having := t.Count(field.Name)
	for _, row := range t {
		if having != 1 || len(row[field.Name]) == 0 {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(row)) {
			if value := row[name][0].Value; name != field.Name && slices.Contains(parsed.Literals(), value) {
				return fmt.Sprintf("tests for %.60q, which only one row has", value)
			}
		}
	}
	if !byPosition(field.Selector) {
		return ""
	}
	if borrowed := t.borrowed(field.Name); len(borrowed) > 0 {
		return fmt.Sprintf("takes %.60q from another field, in a row that has fewer parts", borrowed[0].Value)
	}
	if neighbours := t.neighbours(field.Name, examples); len(neighbours) > 0 {
		return fmt.Sprintf("takes the neighbour %.60q in a row that lacks the field", neighbours[0].Value)
	}
	return ""
}

// borrowed returns a field's values that are another field's too, unless all are.
func (t Table) borrowed(field string) []recipe.Match {
	var borrowed []recipe.Match
	for _, row := range t {
		for name, matches := range row {
			if own := row[field]; name != field && len(own) > 0 && own[0] == matches[0] {
				borrowed = append(borrowed, own[0])
				break
			}
		}
	}
	if len(borrowed) == t.Count(field) {
		return nil
	}
	return borrowed
}

// neighbours returns a field's values whose elements are unlike the examples', and
// have the name that, in most other rows, a sibling of the field has instead.
func (t Table) neighbours(field string, examples []recipe.Record) []recipe.Match {
	const mostCompared = 20
	var firsts []recipe.Match
	vouched := map[similarity.Kind]bool{}
	for _, row := range t {
		if own := row[field]; len(own) > 0 {
			firsts = append(firsts, own[0])
			if slices.ContainsFunc(examples, func(example recipe.Record) bool { return gives(own[0], example[field]) }) {
				vouched[similarity.KindOf(own[0].Node)] = true
			}
		}
	}
	compared := firsts[:min(len(firsts), mostCompared)]
	return slices.DeleteFunc(slices.Clone(firsts), func(match recipe.Match) bool {
		kind := similarity.KindOf(match.Node)
		if len(vouched) == 0 || vouched[kind] || kind.Grade() != names.Semantic {
			return true
		}
		beside := 0
		for _, other := range compared {
			if !kind.Names(other.Node) && slices.ContainsFunc(slices.Collect(other.Node.Parent.ChildNodes()), kind.Names) {
				beside++
			}
		}
		return 2*beside < len(compared)
	})
}

func gives(match recipe.Match, want *string) bool {
	return want != nil && fold.String(*want) == fold.String(match.Value)
}

// Slides reports whether a field is found by position among siblings whose
// number differs from row to row, so that no page proves it to be the same thing.
func (t Table) Slides(field recipe.Field) bool {
	if !byPosition(field.Selector) || strings.Contains(field.Selector, ":contains") {
		return false
	}
	type lineup struct {
		parent *html.Node
		tag    string
	}
	counts, counted := map[int]bool{}, map[lineup]bool{}
	for _, row := range t {
		if own := row[field.Name]; len(own) > 0 && similarity.KindOf(own[0].Node).Grade() > names.Layout {
			siblings, count := lineup{own[0].Node.Parent, own[0].Node.Data}, 0
			if counted[siblings] {
				continue
			}
			counted[siblings] = true
			for n := range siblings.parent.ChildNodes() {
				if n.Type == html.ElementNode && n.Data == siblings.tag {
					count++
				}
			}
			counts[count] = true
		}
	}
	return len(counts) > 1
}
