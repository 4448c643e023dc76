// Package input reads the files that people write: tasks, tables of examples and lists of URLs.
package input

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cssleuth/cssleuth/recipe"
)

// Examples reads example records from a table: a header of field names, then a few rows.
func Examples(data []byte) (fields []string, records []recipe.Record, err error) {
	text, err := tableText(data)
	if err != nil {
		return nil, nil, err
	}
	reader := tableReader(text)
	var header []string
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		var record recipe.Record
		switch {
		case strings.Join(cells, "") == "":
		case header == nil:
			header = cells
			fields, err = fieldNames(header)
		default:
			record, err = exampleRecord(header, cells)
			records = append(records, record)
		}
		if err != nil {
			line, _ := reader.FieldPos(0)
			return nil, nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
	if len(records) == 0 {
		return nil, nil, errors.New("there are no examples: write the fields' names on the first line, and a record on each of the next")
	}
	return fields, records, nil
}

func tableText(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("the file is not text: save the sheet as CSV in UTF-8")
	}
	if !utf8.Valid(data) {
		data, err = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "").Replace(string(data)), err
}

// tableReader takes the separator from Excel's "sep=" line, or else uses the one
// that parts the header most.
func tableReader(text string) *csv.Reader {
	open := func(separator rune) *csv.Reader {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
		return r
	}
	first, rest, _ := strings.Cut(text, "\n")
	if declared, found := strings.CutPrefix(strings.Trim(first, `"`), "sep="); found && len(declared) == 1 {
		text = "\n" + rest
		return open(rune(declared[0]))
	}
	best, most := '\t', 0 // in a single column, a comma is part of the value
	for _, separator := range "\t;,|" {
		r := open(separator)
		header, err := r.Read()
		for err == nil && strings.TrimSpace(strings.Join(header, "")) == "" {
			header, err = r.Read()
		}
		if len(header) > most {
			best, most = separator, len(header)
		}
	}
	return open(best)
}

func fieldNames(header []string) (fields []string, err error) {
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
