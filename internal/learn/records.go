package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/learn/rows"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

// listSeparator stands between the values of a list in a record.
const listSeparator = ", "

// learnRecords finds the rows that the fields' elements stand in, if there are any,
// and then each new field's rule inside them.
func (s *search) learnRecords(ctx context.Context) error {
	learned := s.found.Recipe
	if len(learned.Fields) < 2 {
		return nil
	}
	known := learned.Rows
	if known == nil {
		s.findRows(ctx)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if learned.Rows == nil {
		if slices.ContainsFunc(s.Pages, func(p TrainingPage) bool { return len(p.Records) > 1 }) {
			s.notice("the examples of a record do not share a row on the page, so the fields are separate lists")
		}
		return ctx.Err()
	}
	if learned.Rows.Columns { // the fields' rules name their rows, and stay as they are
		for _, field := range s.newFields() {
			place(field, s.samples(), *learned.Rows)
		}
		return ctx.Err()
	}
	narrowed := (known == nil || len(s.Not) > 0) && s.excludeRows(known == nil)
	if learned.Rows != known {
		if err := s.renameRows(learned.Rows); err != nil {
			return err
		}
	}
	for _, field := range s.newFields() {
		if err := s.fitToRows(ctx, field, narrowed); err != nil {
			return fmt.Errorf("field %q: %w", field.Name, err)
		}
	}
	return ctx.Err()
}

// excludeRows takes headers and what is ruled out from the rows, and reports whether there
// were any. With oldFields, so it does the rows that the recipe's earlier fields leave out.
func (s *search) excludeRows(oldFields bool) bool {
	learned, exclusions := s.found.Recipe, rows.Exclusions{Not: s.Not}
	for _, field := range learned.Fields {
		exclusions.Not = slices.Concat(exclusions.Not, s.declined[field.Name])
		if oldFields && !slices.Contains(s.fields(), field.Name) && (field.Profile != nil || negates(field)) {
			exclusions.Settled = append(exclusions.Settled, field.Name)
		}
	}
	narrowed, ok := rows.Exclude(s.samples(), *learned.Rows, learned.Fields, exclusions)
	if !ok {
		s.notice(fmt.Sprintf("some rows of %s are headers or ruled out, but no selector leaves them out, so they stay records", narrowed.Selector))
	}
	if narrowed == *learned.Rows {
		return false
	}
	learned.Rows = &narrowed
	return true
}

// findRows looks for the rows of the fields as they are. Failing that, it takes
// one example record for the first of a list, if the page has such a list.
func (s *search) findRows(ctx context.Context) {
	learned := s.found.Recipe
	learned.Rows = rows.Find(ctx, s.samples())
	hasList := slices.ContainsFunc(s.fields(), func(name string) bool { return s.goal(name).Many() })
	if learned.Rows == nil && (s.hasRecords() || hasList || s.Extend != nil) {
		fields, findings := slices.Clone(learned.Fields), s.found.Fields
		s.found.Fields = map[string]*Finding{}
		for _, field := range s.newFields() {
			s.found.Fields[field.Name] = findings[field.Name]
			s.relearnAsList(ctx, field)
		}
		if !slices.EqualFunc(fields, learned.Fields, func(a, b recipe.Field) bool { return a.Rule == b.Rule }) {
			learned.Rows = rows.Find(ctx, s.samples())
		}
		if learned.Rows == nil {
			learned.Fields, s.found.Fields = fields, findings
		}
		for _, field := range s.newFields() {
			if learned.Rows != nil && s.rowsWith(field.Name) == 0 {
				at := slices.IndexFunc(fields, func(f recipe.Field) bool { return f.Name == field.Name })
				*field, s.found.Fields[field.Name] = fields[at], findings[field.Name]
			}
		}
	}
	if samples := s.samples(); learned.Rows != nil {
		for i := range len(learned.Fields) - len(s.fields()) {
			place(&learned.Fields[i], samples, *learned.Rows)
		}
	}
}

// newFields returns the recipe's fields that the request has examples of.
func (s *search) newFields() []*recipe.Field {
	var fields []*recipe.Field
	all := s.found.Recipe.Fields
	for i := len(all) - len(s.fields()); i < len(all); i++ {
		fields = append(fields, &all[i])
	}
	return fields
}

func (s *search) samples() []rows.Sample {
	samples := make([]rows.Sample, len(s.documents))
	for i, d := range s.documents {
		samples[i] = sampleOf(d.Page, s.found.Recipe.Fields)
		samples[i].Examples, samples[i].Texts, samples[i].Lists = s.Pages[i].records(), s.Pages[i].wanted(), s.Pages[i].lists
		samples[i].Guessed = len(s.Pages[i].Records) == 0
	}
	return samples
}

func sampleOf(p *page.Page, fields []recipe.Field) rows.Sample {
	sample := rows.Sample{Page: p, Matches: map[string][]recipe.Match{}}
	for _, field := range fields {
		if field.InRows() {
			sample.Matches[field.Name], _ = field.Apply(p) // a rule that fails is reported when the recipe is applied
			if len(sample.Matches[field.Name]) > 1 {
				sample.Within = cmp.Or(sample.Within, field.Within)
			}
		}
	}
	return sample
}

// place says how a field stands to the rows: in them, over some, or over all.
func place(field *recipe.Field, samples []rows.Sample, layout recipe.Rows) {
	if field.InRows() && !slices.ContainsFunc(samples, func(s rows.Sample) bool { return s.Split(layout).Count(field.Name) > 0 }) {
		field.Heading = rows.Heads(samples, layout, field.Name)
		field.Page = !field.Heading
	} else if field.InRows() && field.Join == "" && rows.IsList(samples, layout, field.Name) {
		field.Join = listSeparator
	}
}

// placeOutside makes a field that no row holds a heading, if its like stand over other
// rows, and else a field of the page.
func (s *search) placeOutside(ctx context.Context, field *recipe.Field) {
	alone, finding := *field, s.found.Fields[field.Name]
	s.relearnAsList(ctx, field)
	if place(field, s.samples(), *s.found.Recipe.Rows); field.Heading {
		finding = s.found.Fields[field.Name]
		finding.Hints = append(finding.Hints, "it is a heading: each record has the one above its row")
		return
	}
	alone.Page = true
	*field, s.found.Fields[field.Name] = alone, finding
}

// rowsWith counts the rows that have a field, on all pages.
func (s *search) rowsWith(field string) (count int) {
	for _, sample := range s.samples() {
		count += sample.Split(*s.found.Recipe.Rows).Count(field)
	}
	return count
}

// relearnAsList widens a field with one example to its list, if it has one.
func (s *search) relearnAsList(ctx context.Context, field *recipe.Field) {
	if goal := s.goal(field.Name); !goal.Many() && goal.Count == 0 {
		goal.All = true
		_ = s.learnField(ctx, field, goal) // without a list, the rule for the one value stands
	}
}

// fitToRows gives a field its rule inside the rows. narrowed says that some were taken from them.
func (s *search) fitToRows(ctx context.Context, field *recipe.Field, narrowed bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	layout := *s.found.Recipe.Rows
	if s.rowsWith(field.Name) == 0 {
		s.placeOutside(ctx, field)
		return nil
	}
	s.relearnAsList(ctx, field)
	place(field, s.samples(), layout)
	flaw, minor := rows.Fault(s.samples(), layout, *field)
	if flaw != "" && (!minor || field.Join == "") {
		variants := rows.Refine(s.samples(), layout, *field)
		mended := slices.ContainsFunc(variants, func(css string) bool { return s.replace(ctx, field, css) })
		if !mended && (!minor || s.hasRecords()) {
			return fault.Errorf(fault.ErrNoSelector, "the best selector, %s, %s; add that row as an example", field.Selector, flaw)
		}
	}
	if flaw == "" && field.Join == "" && s.isMixed(*field) {
		// If no selector takes just the first, a hint tells of the others.
		_ = slices.ContainsFunc(rows.Firsts(s.samples(), layout, *field), func(css string) bool { return s.replace(ctx, field, css) })
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// What the user ruled out must not come back with more rows.
	saidNone := slices.ContainsFunc(s.Pages, func(p TrainingPage) bool { return p.lacks(field.Name) })
	mayWiden := len(s.goal(field.Name).Not) == 0 && flaw == "" && s.Count == 0 && !saidNone && !layout.Siblings
	short, wider := rows.Shorten(s.samples(), layout, *field, mayWiden)
	// The selector that is shown for the whole page is to give what the rows do.
	strays := narrowed && !layout.Siblings && !isUnion(short) && s.strays(field.Name)
	if (wider || strays) && !s.replace(ctx, field, rows.Under(layout, short)) {
		short, _ = rows.Shorten(s.samples(), layout, *field, false)
	}
	inRows, shortened := s.goal(field.Name), field.Rule
	keepsPreferred := s.preferred(short) || !s.preferred(field.Selector) || s.preferred(layout.Selector)
	if inRows.All, inRows.Rows, shortened.Selector = true, &layout, short; keepsPreferred && Passes(inRows, shortened) {
		field.Rule = shortened
	}
	s.hintAtGaps(ctx, *field)
	return nil
}

// strays reports whether a field has values outside the rows.
func (s *search) strays(field string) bool {
	return slices.ContainsFunc(s.samples(), func(sample rows.Sample) bool {
		return sample.Split(*s.found.Recipe.Rows).Values(field) < len(sample.Matches[field])
	})
}

// isMixed reports whether a field has several values in some row, and values unlike its examples.
func (s *search) isMixed(field recipe.Field) bool {
	return slices.ContainsFunc(s.samples(), func(sample rows.Sample) bool {
		table, matches := sample.Split(*s.found.Recipe.Rows), sample.Matches[field.Name]
		return table.Values(field.Name) > table.Count(field.Name) && len((recipe.Field{Profile: field.Profile}).Doubts(sample.Page, matches)) > 0
	})
}

func (s *search) hasRecords() bool {
	return slices.ContainsFunc(s.Pages, func(p TrainingPage) bool { return len(p.Records) > 0 })
}

// replace gives a field another selector, if that passes validation and is sure enough.
func (s *search) replace(ctx context.Context, field *recipe.Field, css string) bool {
	goal, result := s.goal(field.Name), s.found.Fields[field.Name].Result
	goal.All, result.Selector = true, css
	parsed, err := selector.Parse(css)
	if err != nil || ctx.Err() != nil {
		return false
	}
	verdict, err := views.Validate(goal, result.Rule)
	if err != nil || !verdict.Passed {
		return false
	}
	judged := synth.Assess(ctx, goal, result.Rule, nil)
	result.Values, result.Standard = verdict.Values, parsed.Standard()
	result.Confidence, result.Reasons = min(result.Confidence, judged.Confidence), judged.Reasons
	result.Ambiguity, result.Hints, result.Alternatives = nil, verdict.Notes, []discover.Alternative{}
	return result.Confidence >= s.MinConfidence && s.adopt(ctx, field, goal, result) == nil
}

// hintAtGaps says where a field's records hold less than its list does.
func (s *search) hintAtGaps(ctx context.Context, field recipe.Field) {
	finding, table := s.found.Fields[field.Name], s.samples()[0].Split(*s.found.Recipe.Rows)
	table = slices.DeleteFunc(table, func(row map[string][]recipe.Match) bool { return len(row) == 0 })
	having, values := table.Count(field.Name), table.Values(field.Name)
	if having < len(table) && !field.Optional {
		finding.Hints = append(finding.Hints, fmt.Sprintf(
			"it is null in %d of %d rows; if a page may have none, mark it as optional%s",
			len(table)-having, len(table), fault.Cite(ctx, fault.Optional.With(field.Name))))
	}
	if table.Slides(field) {
		finding.Warnings = append(finding.Warnings,
			"the field is found by position, and some rows have fewer parts: check those, and give one as an example")
	}
	if field.Join != "" {
		finding.Hints = append(finding.Hints, fmt.Sprintf("it is a list: a record has all the values in its row, joined by %q", field.Join))
	} else if values > having {
		finding.Hints = append(finding.Hints, "some rows have several values: a record takes the first, and fields has them all; `join` in the recipe keeps them in the record")
	}
	if outside := len(finding.Values) - values; outside > 0 && values > 0 {
		finding.Hints = append(finding.Hints, fmt.Sprintf("%d of these values are in no row, and extract leaves them out", outside))
	}
}

func (s *search) notice(text string) { s.found.Notices = append(s.found.Notices, text) }
