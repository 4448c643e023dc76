package output

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/terminal"
)

// A csvWriter writes the columns source and status, then one for each field.
type csvWriter struct {
	csv  *csv.Writer
	opts Options
}

func newCSVWriter(w io.Writer, opts Options) *csvWriter {
	c := &csvWriter{csv.NewWriter(w), opts}
	c.row(slices.Concat([]string{unusedName("source", opts.Fields), unusedName("status", opts.Fields)}, opts.Fields))
	return c
}

func unusedName(name string, fields []string) string {
	for slices.Contains(fields, name) {
		name = "_" + name
	}
	return name
}

func (c *csvWriter) Write(result *cssleuth.Extraction) error {
	laid := layOut(c.opts.Fields, result)
	if len(laid) == 0 {
		laid = [][]string{make([]string, len(c.opts.Fields))} // the status still needs a row
	}
	for _, row := range laid {
		c.row(append([]string{result.Source, string(result.Status)}, row...))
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
		// Right-to-left text keeps its embeddings on the way to a spreadsheet.
		if c.opts.Terminal || strings.ContainsFunc(cell, unicode.IsControl) {
			cell = terminal.Line(cell)
		}
		if !c.opts.Raw && isFormula(cell) {
			cell = "'" + cell
		}
		cells[i] = cell
	}
	_ = c.csv.Write(cells) // flush reports the error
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
