package recipe

import (
	"fmt"
	"slices"
	"sync"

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
}

// A Record has every field's first value in one row, or nil where there is none.
type Record map[string]*string

// Found is what a recipe finds on a page.
type Found struct {
	// Fields has each field's matches, in document order.
	Fields map[string][]Match
	// Records has one for each row. It is nil if the recipe has no Rows.
	Records []Record
}

// Apply reads a page. With Rows, a field that is not of the whole Page keeps only
// the matches that are in a row. Where rows nest, a match is the innermost one's.
func (r *Recipe) Apply(p *page.Page) (*Found, error) {
	found := &Found{Fields: make(map[string][]Match, len(r.Fields))}
	var index rowindex.Index
	inRows := &rowFilter{func() rowindex.Index { return index }}
	if r.Rows != nil {
		rows, err := r.Rows.Within.Select(p, r.Rows.Selector)
		if err != nil {
			return nil, fmt.Errorf("rows: %w", err)
		}
		index, found.Records = rowindex.New(rows, r.Rows.Siblings), make([]Record, len(rows))
		for i := range rows {
			found.Records[i] = make(Record, len(r.Fields))
		}
	}
	for _, field := range r.Fields {
		var filter *rowFilter
		if r.Rows != nil && !field.Page {
			filter = inRows
		}
		matches, err := field.applyIn(p, filter)
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", field.Name, err)
		}
		for _, record := range found.Records {
			record[field.Name] = nil
			if field.Page && len(matches) > 0 {
				record[field.Name] = new(matches[0].Value)
			}
		}
		if filter != nil {
			for _, match := range matches {
				if record := found.Records[index.RowOf(match.Node)]; record[field.Name] == nil {
					record[field.Name] = new(match.Value)
				}
			}
		}
		found.Fields[field.Name] = matches
	}
	return found, nil
}

// Apply returns the values of the first of the field's rules that finds any.
func (f Field) Apply(p *page.Page) ([]Match, error) { return f.applyIn(p, nil) }

func (f Field) applyIn(p *page.Page, rows *rowFilter) (matches []Match, err error) {
	for _, rule := range f.rules() {
		if matches, err = rows.apply(p, rule); err != nil || len(matches) > 0 {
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
	if r.Rows == nil || f.Page {
		return nil
	}
	return &rowFilter{sync.OnceValue(func() rowindex.Index {
		rows, _ := r.Rows.Within.Select(p, r.Rows.Selector) // Apply reports a selector that fails
		return rowindex.New(rows, r.Rows.Siblings)
	})}
}

func (f *rowFilter) apply(p *page.Page, rule Rule) ([]Match, error) {
	matches, err := rule.Apply(p)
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
	if err := (Rule{Within: r.Within, Selector: r.Selector}).Check(); err != nil {
		return fmt.Errorf("rows: %w", err)
	}
	return nil
}
