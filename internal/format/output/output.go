// Package output writes extraction results as a table, JSON, JSON Lines or CSV.
//
// Each page is written as it arrives, and in no format can page text send a
// control sequence to a terminal.
package output

import (
	"fmt"
	"io"

	"github.com/cssleuth/cssleuth/recipe"
)

// Formats returns the names that [New] accepts.
func Formats() []string { return []string{"table", "jsonl", "json", "csv"} }

// Options says what the pages hold and where they are going.
type Options struct {
	// Fields names the columns of a table or CSV, in order.
	Fields []string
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
	// Whole is what the JSON formats write.
	Whole any `json:"-"`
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
	return nil, fmt.Errorf("unknown format %q: use table, jsonl, json or csv", format)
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
func rows(fields []string, values map[string][]string) [][]string {
	longest, even := 0, true
	for _, field := range fields {
		if count := len(values[field]); count > 0 {
			even = even && (longest == 0 || count == longest)
			longest = max(longest, count)
		}
	}
	var laid [][]string
	for column, field := range fields {
		for row, value := range values[field] {
			if !even || row == len(laid) {
				row = len(laid)
				laid = append(laid, make([]string, len(fields)))
			}
			laid[row][column] = value
		}
	}
	return laid
}
