package output

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth/internal/base/terminal"
)

// A csvWriter writes the columns source and status, url if there is paging, and
// then one for each field.
type csvWriter struct {
	csv  *csv.Writer
	opts Options
}

func newCSVWriter(w io.Writer, opts Options) *csvWriter {
	c := &csvWriter{csv.NewWriter(w), opts}
	if !opts.Continues {
		c.row(csvColumns(opts))
	}
	return c
}

func csvColumns(opts Options) []string {
	columns := []string{unusedName("source", opts.Fields), unusedName("status", opts.Fields)}
	if opts.Paged {
		columns = append(columns, unusedName("url", opts.Fields))
	}
	return append(columns, opts.Fields...)
}

func unusedName(name string, fields []string) string {
	for slices.Contains(fields, name) {
		name = "_" + name
	}
	return name
}

func (c *csvWriter) Write(result Page) error {
	laid := layOut(c.opts.Fields, result)
	if len(laid) == 0 {
		laid = [][]string{make([]string, len(c.opts.Fields))} // the status still needs a row
	}
	about := []string{result.Source, result.Status}
	if c.opts.Paged {
		about = append(about, result.URL)
	}
	for _, row := range laid {
		c.row(slices.Concat(about, row))
	}
	return c.flush()
}

func (c *csvWriter) Close() error { return c.flush() }

func (c *csvWriter) flush() error {
	c.csv.Flush()
	return c.csv.Error()
}

func (c *csvWriter) row(cells []string) {
	for i, cell := range cells {
		cells[i] = c.opts.cell(cell)
	}
	_ = c.csv.Write(cells) // flush reports the error
}

// cell returns text as it is safe to put in a CSV file.
func (o Options) cell(text string) string {
	// Right-to-left text keeps its embeddings on the way to a spreadsheet.
	if o.Terminal || strings.ContainsFunc(text, unicode.IsControl) {
		text = terminal.Line(text)
	}
	if !o.Raw && isFormula(text) {
		text = "'" + text
	}
	return text
}

// isFormula reports whether a spreadsheet would evaluate the cell. Some accept
// leading spaces and full-width signs.
func isFormula(cell string) bool {
	cell = strings.TrimSpace(cell)
	sign, size := utf8.DecodeRuneInString(cell)
	if sign == '-' {
		return strings.Trim(strings.TrimSuffix(cell[size:], "%"), "0123456789.,") != ""
	}
	return strings.ContainsRune("=+@＝＋－＠", sign)
}
