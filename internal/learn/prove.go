package learn

import (
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/recipe"
)

// prove applies the whole recipe to every training page, as extraction will, and
// refuses one that loses an example.
func (s *search) prove() error {
	learned := s.found.Recipe
	for i, d := range s.documents {
		found, err := learned.Apply(d.Page)
		if err != nil {
			return fault.Wrap(fault.ErrInput, err)
		}
		if NoteLeftOut(learned, found); i == 0 {
			s.found.Records = found.Records
		}
		for _, field := range s.newFields() {
			for _, example := range s.Pages[i].wanted()[field.Name] {
				if !yields(found, *field, example) {
					return s.lost(d.Source.String(), field.Name, example)
				}
			}
		}
	}
	if learned.Rows == nil {
		return nil
	}
	return s.checkExampleRecords()
}

// NoteLeftOut tells the fields' profiles of the rows that the recipe's rows pass over on a
// training page. A rule alone may take those, and extraction would then miss them.
func NoteLeftOut(r *recipe.Recipe, found *recipe.Found) {
	for i, field := range r.Fields {
		if r.Rows == nil || field.Profile == nil || !field.Profile.Whole {
			continue
		}
		var nodes []*html.Node
		for _, match := range found.Fields[field.Name] {
			nodes = append(nodes, match.Node)
		}
		profile := *field.Profile
		left, _ := new(similarity.Traits).LeftOut(slices.Compact(nodes))
		for _, row := range left {
			if !slices.Contains(profile.LeftOut, row.Kind) {
				profile.LeftOut = append(slices.Clip(profile.LeftOut), row.Kind)
			}
		}
		r.Fields[i].Profile = &profile
	}
}

// yields reports whether an example is among a field's values and, if it is a heading, in a record.
func yields(found *recipe.Found, field recipe.Field, example string) bool {
	typed := fold.String(example)
	if field.Heading {
		return slices.ContainsFunc(found.Records, func(r recipe.Record) bool { return r[field.Name] != nil && fold.String(*r[field.Name]) == typed })
	}
	return slices.ContainsFunc(found.Fields[field.Name], func(m recipe.Match) bool { return fold.String(m.Value) == typed })
}

func (s *search) lost(source, field, example string) error {
	problem := fmt.Sprintf("%s: the recipe would lose the example %.60q of field %q", source, example, field)
	if rows := s.found.Recipe.Rows; rows != nil {
		problem += ", which no record of the rows " + rows.Selector + " has"
	}
	return fault.Errorf(fault.ErrNoSelector, "%s: check it, or learn a recipe of its own for that layout", problem)
}

// checkExampleRecords refuses rows that part the values of a given record.
func (s *search) checkExampleRecords() error {
	for i, sample := range s.samples() {
		table := sample.Split(*s.found.Recipe.Rows)
		for number, example := range sample.Examples {
			if holding, compared := table.Holding(example); compared < 2 || len(holding) > 0 {
				continue
			}
			problem := fmt.Sprintf("%s: the values of example record %d are in different rows of %s",
				s.documents[i].Source.String(), number+1, s.found.Recipe.Rows.Selector)
			if len(s.Pages[i].Records) > 0 {
				return fault.Errorf(fault.ErrNoSelector, "%s: check them, and leave empty what a row lacks", problem)
			}
			s.notice(problem + "; the records follow the page")
			break
		}
	}
	return nil
}
