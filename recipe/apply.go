package recipe

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/page"
)

// Rows says which parts of a page are its records.
type Rows struct {
	// Within leads to the frames or shadow roots that hold the rows.
	Within Scope `json:"within,omitempty" yaml:"within,omitempty"`
	// Selector matches the first element of each record.
	Selector string `json:"selector" yaml:"selector"`
	// Siblings adds to a record the elements that follow it, up to the next row.
	Siblings bool `json:"siblings,omitempty" yaml:"siblings,omitempty"`
	// Columns makes each record the column of a table that the selector's element stands in.
	Columns bool `json:"columns,omitempty" yaml:"columns,omitempty"`
}

// A Record has every field's value in one row, or nil where there is none. That is
// the row's first, unless the field joins them all.
type Record map[string]*string

// Found is what a recipe finds on a page.
type Found struct {
	// Fields has each field's matches, in document order.
	Fields map[string][]Match
	// Records has one for each row that holds a value. It is nil if the recipe has no Rows.
	Records []Record
}

// Apply reads a page. With Rows, a field that is neither of the whole Page nor a Heading
// keeps only the matches that are in a row. Where rows nest, a match is the innermost one's.
func (r *Recipe) Apply(p *page.Page) (*Found, error) {
	if len(r.Parameters) > 0 {
		withDefaults := *r
		if err := withDefaults.fillRules(r.defaults()); err != nil {
			return nil, err
		}
		r = &withDefaults
	}
	found := &Found{Fields: make(map[string][]Match, len(r.Fields))}
	var rows []*html.Node
	var index rowindex.Index
	inRows := &rowFilter{func() rowindex.Index { return index }}
	if r.Rows != nil {
		var err error
		if rows, err = r.Rows.Within.Select(p, r.Rows.Selector); err != nil {
			return nil, fmt.Errorf("rows: %w", err)
		}
		index, found.Records = r.Rows.index(rows), make([]Record, len(rows))
		for i := range rows {
			found.Records[i] = make(Record, len(r.Fields))
		}
	}
	for _, field := range r.Fields {
		var filter *rowFilter
		if r.Rows != nil && field.InRows() {
			filter = inRows
		}
		matches, err := field.applyIn(p, filter)
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", field.Name, err)
		}
		if found.Fields[field.Name] = matches; r.Rows != nil {
			if field.InRows() {
				matches = r.Rows.fillSpans(rows, index, matches)
			}
			field.fill(found.Records, rows, index, matches)
		}
	}
	found.Records = slices.DeleteFunc(found.Records, r.IsBlankRecord)
	return found, nil
}

// InRows reports whether a recipe with rows looks for the field inside them.
func (f Field) InRows() bool { return !f.Page && !f.Heading }

// IsBlankRecord reports whether a record has nothing from its own row.
func (r *Recipe) IsBlankRecord(record Record) bool {
	return slices.ContainsFunc(r.Fields, Field.InRows) &&
		!slices.ContainsFunc(r.Fields, func(f Field) bool { return f.InRows() && record[f.Name] != nil })
}

// fill gives each row's record its value of the field.
func (f Field) fill(records []Record, rows []*html.Node, index rowindex.Index, matches []Match) {
	values := make([][]string, len(rows))
	switch {
	case f.Page:
		all := []string{}
		if len(matches) > 0 {
			all = append(all, f.oneValue(Values(matches)))
		}
		for row := range values {
			values[row] = all
		}
	case f.Heading:
		headings := make([]*html.Node, len(matches))
		for i, match := range matches {
			headings[i] = match.Node
		}
		for row, heading := range rowindex.Headings(rows, headings) {
			if heading >= 0 {
				values[row] = []string{matches[heading].Value}
			}
		}
	default:
		for _, match := range matches {
			row := index.RowOf(match.Node)
			values[row] = append(values[row], match.Value)
		}
	}
	for row, record := range records {
		if record[f.Name] = nil; len(values[row]) > 0 {
			record[f.Name] = new(f.oneValue(values[row]))
		}
	}
}

func (f Field) oneValue(values []string) string {
	if f.Join == "" {
		return values[0]
	}
	return strings.Join(values, f.Join)
}

// Apply returns the values of the first of the field's rules that finds any.
func (f Field) Apply(p *page.Page) ([]Match, error) { return f.applyIn(p, nil) }

func (f Field) applyIn(p *page.Page, rows *rowFilter) (matches []Match, err error) {
	for _, rule := range f.rules() {
		if matches, err = rows.keep(f.applyRule(p, rule)); err != nil || len(matches) > 0 {
			break
		}
	}
	return matches, err
}

func (f Field) rules() []Rule { return append([]Rule{f.Rule}, f.Otherwise...) }

// A rowFilter keeps the matches that are in a row. A nil one keeps all.
type rowFilter struct{ index func() rowindex.Index }

// filterFor returns a field's filter, which looks for the rows only once it is used.
func (r *Recipe) filterFor(f Field, p *page.Page) *rowFilter {
	if r.Rows == nil || !f.InRows() {
		return nil
	}
	return &rowFilter{sync.OnceValue(func() rowindex.Index {
		rows, _ := r.Rows.Within.Select(p, r.Rows.Selector) // Apply reports a selector that fails
		return r.Rows.index(rows)
	})}
}

func (f *rowFilter) apply(p *page.Page, rule Rule) ([]Match, error) { return f.keep(rule.Apply(p)) }

func (f *rowFilter) keep(matches []Match, err error) ([]Match, error) {
	if f == nil || len(matches) == 0 {
		return matches, err
	}
	index := f.index()
	return slices.DeleteFunc(matches, func(match Match) bool { return index.RowOf(match.Node) < 0 }), nil
}

// values returns a witness's values. One that cannot be applied has none; Check reports it.
func (f *rowFilter) values(p *page.Page, witness Rule) []string {
	matches, _ := f.apply(p, witness)
	return Values(matches)
}

func (r *Rows) check() error {
	if r == nil {
		return nil
	}
	if r.Columns && r.Siblings {
		return errors.New("rows: a record is a column or has siblings, not both: remove columns or siblings")
	}
	if err := (Rule{Within: r.Within, Selector: r.Selector}).checkCSS(); err != nil {
		return fmt.Errorf("rows: %w", err)
	}
	return nil
}
