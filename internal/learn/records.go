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
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

// learnRecords gives the recipe rows, if its fields fall into any.
func (s *search) learnRecords(ctx context.Context) error {
	learned := s.found.Recipe
	if len(learned.Fields) < 2 {
		return nil
	}
	if learned.Rows == nil {
		s.findRows(ctx)
		if err := s.renameRows(learned.Rows); err != nil {
			return err
		}
	}
	if learned.Rows == nil {
		if slices.ContainsFunc(s.Pages, func(p TrainingPage) bool { return len(p.Records) > 1 }) {
			s.notice("the examples of a record do not share a row on the page, so the fields are separate lists")
		}
		return ctx.Err()
	}
	for _, field := range s.newFields() {
		if err := s.fitToRows(ctx, field); err != nil {
			return fmt.Errorf("field %q: %w", field.Name, err)
		}
	}
	if err := s.checkExampleRecords(); err != nil {
		return err
	}
	found, err := learned.Apply(s.documents[0].Page)
	if err != nil {
		return fault.Wrap(fault.ErrInput, err)
	}
	s.found.Records = found.Records
	return ctx.Err()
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
	for i, field := range learned.Fields {
		learned.Fields[i].Page = learned.Rows != nil && s.rowsWith(field.Name) == 0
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
		samples[i] = rows.Sample{Page: d.Page, Matches: map[string][]recipe.Match{}, Examples: s.Pages[i].records()}
		for _, field := range s.found.Recipe.Fields {
			if !field.Page {
				samples[i].Matches[field.Name], _ = field.Apply(d.Page) // a rule that fails is reported when the recipe is applied
				if len(samples[i].Matches[field.Name]) > 1 {
					samples[i].Within = cmp.Or(samples[i].Within, field.Within)
				}
			}
		}
	}
	return samples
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

func (s *search) fitToRows(ctx context.Context, field *recipe.Field) error {
	layout := *s.found.Recipe.Rows
	if field.Page = field.Page || s.rowsWith(field.Name) == 0; field.Page {
		return nil
	}
	s.relearnAsList(ctx, field)
	flaw, minor := rows.Fault(s.samples(), layout, *field)
	if flaw != "" {
		variants := rows.Refine(s.samples(), layout, *field)
		mended := slices.ContainsFunc(variants, func(css string) bool { return s.replace(ctx, field, css) })
		if !mended && (!minor || s.hasRecords()) {
			return fault.Errorf(fault.ErrNoSelector, "the best selector, %s, %s; add that row as an example", field.Selector, flaw)
		}
	}
	// What the user ruled out must not come back with more rows.
	saidNone := slices.ContainsFunc(s.Pages, func(p TrainingPage) bool { return p.lacks(field.Name) })
	mayWiden := len(s.goal(field.Name).Not) == 0 && flaw == "" && s.Count == 0 && !saidNone && !layout.Siblings
	short, wider := rows.Shorten(s.samples(), layout, *field, mayWiden)
	if wider && !s.replace(ctx, field, layout.Selector+" "+short) {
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

func (s *search) hasRecords() bool {
	return slices.ContainsFunc(s.Pages, func(p TrainingPage) bool { return len(p.Records) > 0 })
}

// replace gives a field another selector, if that passes validation and is sure enough.
func (s *search) replace(ctx context.Context, field *recipe.Field, css string) bool {
	goal, result := s.goal(field.Name), s.found.Fields[field.Name].Result
	goal.All, result.Selector = true, css
	parsed, err := selector.Parse(css)
	if err != nil {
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
	having, values := table.Count(field.Name), 0
	for _, row := range table {
		values += len(row[field.Name])
	}
	if having < len(table) && !field.Optional {
		finding.Hints = append(finding.Hints, fmt.Sprintf(
			"it is null in %d of %d rows; if a page may have none, mark it as optional%s",
			len(table)-having, len(table), fault.Cite(ctx, fault.Optional.With(field.Name))))
	}
	if table.Slides(field) {
		finding.Warnings = append(finding.Warnings,
			"the field is found by position, and some rows have fewer parts: check those, and give one as an example")
	}
	if values > having {
		finding.Hints = append(finding.Hints, "some rows have several values: a record takes the first, and fields has them all")
	}
	if outside := len(finding.Values) - values; outside > 0 && values > 0 {
		finding.Hints = append(finding.Hints, fmt.Sprintf("%d of these values are in no row, and extract leaves them out", outside))
	}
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

func (s *search) notice(text string) { s.found.Notices = append(s.found.Notices, text) }
