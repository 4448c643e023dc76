package learn

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/typed"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// What a request's Types may have beside names and types.
const (
	// OtherFields stands for the fields that are not named.
	OtherFields  = "*"
	proposedType = "auto"
	noType       = "text"
)

func (r Request) checkTypes(fields []string) error {
	for _, name := range slices.Sorted(maps.Keys(r.Types)) {
		kind, format, _ := strings.Cut(r.Types[name], ":")
		switch {
		case r.Target:
			return fmt.Errorf("a target has no value to read as %q: leave the type out", kind)
		case name != OtherFields && !slices.Contains(fields, name):
			return fmt.Errorf("there is a type for field %q, which has no examples: name one of %s", name, strings.Join(fields, ", "))
		case r.Types[name] == proposedType || r.Types[name] == noType:
		default:
			if err := typed.Check(cmp.Or(kind, " "), format); err != nil {
				return fmt.Errorf("field %q: %w", name, err)
			}
		}
	}
	return nil
}

// learnTypes proposes a type for each new field. One that is given a type learns its
// format, from its values on all the pages and samples.
func (s *search) learnTypes(ctx context.Context) {
	for _, field := range s.newFields() {
		finding, column := s.found.Fields[field.Name], s.column(*field)
		if field.Join == "" {
			finding.ProposedType = column.Propose(field.Name)
		}
		column.Type, column.Format, _ = strings.Cut(cmp.Or(s.Types[field.Name], s.Types[OtherFields]), ":")
		if column.Type == proposedType {
			column.Type = finding.ProposedType
		}
		if column.Type == "" || column.Type == noType {
			continue
		}
		if field.Join != "" {
			finding.Warnings = append(finding.Warnings, "the field has no type, since a record joins several of its values")
			continue
		}
		reader := column.Reader()
		field.Type, field.Format = column.Type, reader.Format
		if _, doubt := reader.Values(); doubt != "" {
			hint := fault.Type.With(field.Name + "=" + field.Type + ":FORMAT")
			if doubt = "extract will say suspect: the field " + doubt; strings.Contains(doubt, "format") {
				doubt += fault.Cite(ctx, hint)
			}
			finding.Warnings = append(finding.Warnings, doubt)
		}
	}
}

func (s *search) column(field recipe.Field) typed.Column {
	var pages []*page.Page
	for _, d := range slices.Concat(s.documents, s.unlabelled) {
		pages = append(pages, d.Page)
	}
	return Column(field, s.found.Recipe.Rows, pages)
}

// Column returns a field's values on every page, in the language of the first that has any.
func Column(field recipe.Field, rows *recipe.Rows, pages []*page.Page) (all typed.Column) {
	alone := recipe.Recipe{Rows: rows, Fields: []recipe.Field{field}}
	for _, p := range pages {
		found, err := alone.Apply(p)
		if err != nil {
			continue // a sample on which the rule is too costly says nothing
		}
		column := extract.Column(field, p, found.Fields[field.Name])
		if len(all.Texts) == 0 {
			all = column
		} else {
			all.Texts = append(all.Texts, column.Texts...)
		}
	}
	return all
}
