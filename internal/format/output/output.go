// Package output writes extraction results as a table, JSON, JSON Lines, CSV or XLSX.
//
// Each page is written as it arrives, and in no format can page text send a
// control sequence to a terminal.
package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/cssleuth/cssleuth/recipe"
)

// Formats returns the names that [New] accepts.
func Formats() []string { return []string{"table", "jsonl", "json", "csv"} }

// Options says what the pages hold and where they are going.
type Options struct {
	// Fields names the columns of a table or CSV, in order.
	Fields []string
	// Types has the type of each field that has one.
	Types map[string]string
	// BOM starts CSV with a byte order mark, by which Excel knows UTF-8.
	BOM bool
	// Parameters is true if they can differ by page, and so need a column.
	Parameters bool
	// Raw turns off the guard against spreadsheet formulas in CSV.
	Raw bool
	// Terminal is true if the output goes straight to a terminal.
	Terminal bool
	// Paged is true if a source can have several pages.
	Paged bool
	// Continues is true if the destination has the start of the output already.
	Continues bool
}

// A Page is the result for one page.
type Page struct {
	Source, URL, Status string
	Fields              map[string][]string
	Records             []recipe.Record
	// Typed and TypedRecords are aligned with Fields and Records, for fields with a type.
	Typed        map[string][]any
	TypedRecords []map[string]any
	// RecordStatus, if set, has each record's own status, which its row shows in place of the page's.
	RecordStatus []string `json:"record_status"`
	// Error is the cause of a failure.
	Error string
	// More is true if the list has a next page that was not read.
	More bool `json:"-"`
	// Parameters are the values that the page was loaded with.
	Parameters map[string]string `json:"-"`
	// Whole is what the JSON formats write.
	Whole any `json:"-"`
}

// ParametersJSON returns the parameters as an object, or "" if there are none.
func (p Page) ParametersJSON() string {
	var text strings.Builder
	if len(p.Parameters) > 0 {
		_ = writeJSON(&text, p.Parameters, "", "", "") // Strings always encode.
	}
	return text.String()
}

// A Writer writes one result after another.
type Writer interface {
	// Write writes a page's result through to the destination.
	Write(Page) error
	// Close completes the output. It leaves the destination open.
	Close() error
}

// New returns a writer of the named format. No name means a table on a terminal
// and JSON Lines elsewhere.
func New(w io.Writer, format string, opts Options) (Writer, error) {
	switch {
	case format == "table", format == "" && opts.Terminal:
		return &tableWriter{w: w, fields: opts.Fields}, nil
	case format == "jsonl", format == "":
		return linesWriter{w}, nil
	case format == "json":
		return &arrayWriter{w: w}, nil
	case format == "csv":
		return newCSVWriter(w, opts), nil
	}
	return nil, fmt.Errorf("unknown format %q: use table, jsonl, json or csv, or for a file xlsx or sqlite", format)
}

// layOut returns a row for each record, or else for each value.
func layOut(fields []string, result Page) [][]string {
	if len(result.Records) == 0 {
		return rows(fields, result.Fields)
	}
	laid := make([][]string, len(result.Records))
	for i, record := range result.Records {
		laid[i] = make([]string, len(fields))
		for column, field := range fields {
			if value := record[field]; value != nil {
				laid[i][column] = *value
			}
		}
	}
	return laid
}

// rows lays a page's values out under the fields. Fields stand side by side
// only if they have equally many values: otherwise nothing says which values
// belong together, so each gets a row of its own.
func rows[T any](fields []string, values map[string][]T) [][]T {
	longest, even := 0, true
	for _, field := range fields {
		if count := len(values[field]); count > 0 {
			even = even && (longest == 0 || count == longest)
			longest = max(longest, count)
		}
	}
	var laid [][]T
	for column, field := range fields {
		for row, value := range values[field] {
			if !even || row == len(laid) {
				row = len(laid)
				laid = append(laid, make([]T, len(fields)))
			}
			laid[row][column] = value
		}
	}
	return laid
}
