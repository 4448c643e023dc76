package learn

import (
	"context"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/internal/learn/rows"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// AddRows gives a recipe whose rules a person wrote the rows that its fields share on a
// page, and reports whether it did. It does not if that would cut a list down to one value.
func AddRows(ctx context.Context, r *recipe.Recipe, p *page.Page) bool {
	if r.Rows != nil || len(r.Fields) < 2 {
		return false
	}
	samples := []rows.Sample{sampleOf(p, r.Fields)}
	found := rows.Find(ctx, samples)
	if found == nil {
		return false
	}
	var exclusions rows.Exclusions
	for _, field := range r.Fields {
		if negates(field) {
			exclusions.Settled = append(exclusions.Settled, field.Name)
		}
	}
	layout, _ := rows.Exclude(samples, *found, r.Fields, exclusions) // rows that cannot be left out are what the rules ask for
	fields := slices.Clone(r.Fields)
	for i, field := range fields {
		if place(&fields[i], samples, layout); fields[i].Page && len(samples[0].Matches[field.Name]) > 1 {
			return false
		}
	}
	r.Rows, r.Fields = &layout, fields
	return true
}

// Written gives the named fields, which a person wrote, a memory and a profile from a page.
func Written(r *recipe.Recipe, p *page.Page, names []string) error {
	found, err := r.Apply(p)
	if err != nil {
		return err
	}
	for i := range r.Fields {
		if field := &r.Fields[i]; slices.Contains(names, field.Name) {
			field.Remembered = memory.Remember(p, found.Fields[field.Name])
			if err := field.Learn([]recipe.Sample{{Page: p}}); err != nil {
				return err
			}
			if matches := found.Fields[field.Name]; len(matches) > 0 && isToken(matches[0]) {
				field.Profile, field.CrossCheck = &recipe.Profile{Count: field.Profile.Count}, nil
			}
		}
	}
	NoteLeftOut(r, found)
	return nil
}

// negates reports whether a field's selector rules elements out in so many words.
func negates(field recipe.Field) bool { return strings.Contains(field.Selector, ":not(") }

// isToken reports whether a value is that of a hidden input, which may be anything the next time.
func isToken(m recipe.Match) bool {
	return m.Node.Data == "input" && strings.EqualFold(page.Attr(m.Node, "type"), "hidden") && m.Value == page.Attr(m.Node, "value")
}

// Place says of a field that a person wrote whether it is in the recipe's rows, over some, or of the page.
func Place(r *recipe.Recipe, p *page.Page, name string) {
	at := slices.IndexFunc(r.Fields, func(f recipe.Field) bool { return f.Name == name })
	if r.Rows == nil || at < 0 {
		return
	}
	if sample := sampleOf(p, r.Fields); len(sample.Matches[name]) > 0 {
		place(&r.Fields[at], []rows.Sample{sample}, *r.Rows)
	}
}

// AddLayout widens rows of which a page has none, by those of a field's list there.
func AddLayout(r *recipe.Recipe, p *page.Page, name string) {
	if r.Rows == nil || r.Rows.Columns || name == "" {
		return
	}
	sample := sampleOf(p, r.Fields)
	if len(sample.Matches[name]) < 2 || len(sample.Split(*r.Rows)) > 0 {
		return
	}
	if more := rows.OfList([]rows.Sample{sample}, name); more != nil && more.Within == r.Rows.Within {
		r.Rows.Selector += ", " + more.Selector
	}
}
