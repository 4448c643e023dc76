package recipe

import (
	"fmt"
	"slices"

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
		matches, err := field.Apply(p)
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", field.Name, err)
		}
		for _, record := range found.Records {
			record[field.Name] = nil
			if field.Page && len(matches) > 0 {
				record[field.Name] = new(matches[0].Value)
			}
		}
		if r.Rows != nil && !field.Page {
			matches = slices.DeleteFunc(matches, func(match Match) bool {
				row := index.RowOf(match.Node)
				if row >= 0 && found.Records[row][field.Name] == nil {
					found.Records[row][field.Name] = new(match.Value)
				}
				return row < 0
			})
		}
		found.Fields[field.Name] = matches
	}
	return found, nil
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
