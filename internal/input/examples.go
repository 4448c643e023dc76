// Package input reads the files that people write: tasks, tables of examples and lists of URLs.
package input

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/textfile"
	"github.com/cssleuth/cssleuth/recipe"
)

// Examples reads example records from a table: a header of field names, then a few
// rows. A title or comments may stand above the header.
func Examples(data []byte) (fields []string, records []recipe.Record, err error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: save the sheet as CSV in UTF-8", err)
	}
	rows := exampleRows(text)
	for i, r := range rows {
		var record recipe.Record
		if i == 0 {
			fields, err = fieldNames(r.cells)
		} else {
			record, err = exampleRecord(rows[0].cells, r.cells)
			records = append(records, record)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", r.line, err)
		}
	}
	if len(records) == 0 {
		return nil, nil, errors.New("there are no examples: write the fields' names on the first line, and a record on each of the next")
	}
	return fields, records, nil
}

// A row is a record of a table that is not empty.
type row struct {
	cells    []string
	text     string // as it is written
	line     int
	afterGap bool
}

// exampleRows returns the rows from the header on. The separator is that of Excel's
// "sep=" line, or else the one that makes the best table.
func exampleRows(text string) (best []row) {
	first, rest, _ := strings.Cut(text, "\n")
	if separator, found := DeclaredSeparator(first); found {
		return withoutPreamble(readRows("\n"+rest, rune(separator[0])))
	}
	var highest []int
	for _, separator := range Separators {
		rows := withoutPreamble(readRows(text, separator))
		if rank := rankTable(rows); best == nil || slices.Compare(rank, highest) > 0 {
			best, highest = rows, rank
		}
	}
	return best
}

// rankTable prefers even rows, then an early header, then many columns. It is nil for
// a single column, so that the tab wins there, and a comma is part of the value.
func rankTable(rows []row) []int {
	if len(rows) == 0 || len(rows[0].cells) == 1 {
		return nil
	}
	header, even := rows[0], 1
	if slices.ContainsFunc(rows, func(r row) bool { return len(r.cells) != len(header.cells) }) {
		even = 0
	}
	if !slices.ContainsFunc(rows[1:], func(r row) bool { return len(r.cells) > 1 }) && header.isComment() {
		return nil
	}
	return []int{even, -header.line, len(header.cells)}
}

func readRows(text string, separator rune) (rows []row) {
	reader, gap := NewTableReader(text, separator), false
	for {
		from := reader.InputOffset()
		cells, err := reader.Read()
		if err != nil { // With lazy quotes, only the end is an error.
			return rows
		}
		if filled(trimmed(cells)) == 0 {
			gap = true
			continue
		}
		written := text[from:reader.InputOffset()]
		line, _ := reader.FieldPos(0)
		rows, gap = append(rows, row{cells, strings.TrimSpace(written), line, gap || written[0] == '\n'}), false
	}
}

func fieldNames(header []string) (fields []string, err error) {
	if i := slices.IndexFunc(header, isValue); i >= 0 {
		return nil, fmt.Errorf("the table has no header, since %.40q is a value: %s", header[i], addHeader)
	}
	for _, name := range header {
		if slices.Contains(fields, name) {
			return nil, fmt.Errorf("two columns are named %q: rename one", name)
		}
		if name != "" {
			fields = append(fields, name)
		}
	}
	return fields, nil
}

func exampleRecord(header, cells []string) (recipe.Record, error) {
	record := recipe.Record{}
	for _, name := range header {
		record[name] = nil
	}
	delete(record, "")
	for i, cell := range cells {
		switch {
		case cell == "":
		case i >= len(header) || header[i] == "":
			return nil, fmt.Errorf("%.40q is in column %d, which has no name: name it, or put quotes around a value that holds the separator", cell, i+1)
		default:
			record[header[i]] = &cell
		}
	}
	return record, nil
}
