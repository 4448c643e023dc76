package output

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/extract"
)

// untriedStatus is the status of a page that a resumed run should try. Its quotes,
// which mean nothing to a reader of CSV, set it apart from other failures.
const untriedStatus = `"` + extract.Failed + `"`

// A csvWriter writes the columns source and status, url and parameters where they
// vary, and then those of the fields.
type csvWriter struct {
	w    io.Writer
	opts Options
	// csv writes to pending, which goes out with each page.
	csv     *csv.Writer
	pending bytes.Buffer
}

func newCSVWriter(w io.Writer, opts Options) *csvWriter {
	c := &csvWriter{w: w, opts: opts}
	c.csv = csv.NewWriter(&c.pending)
	if !opts.Continues {
		if opts.BOM {
			c.pending.WriteString("\ufeff")
		}
		c.row(csvColumns(opts))
	}
	return c
}

func csvColumns(opts Options) []string {
	var names []string
	for _, column := range opts.Columns() {
		names = append(names, column.Name)
	}
	columns := []string{unusedName("source", names), unusedName("status", names)}
	if opts.Paged {
		columns = append(columns, unusedName("url", names))
	}
	if opts.Parameters {
		columns = append(columns, unusedName("parameters", names))
	}
	return append(columns, names...)
}

func unusedName(name string, fields []string) string {
	for slices.Contains(fields, name) {
		name = "_" + name
	}
	return name
}

func (c *csvWriter) Write(result Page) error {
	laid := c.opts.Rows(result)
	if len(laid) == 0 {
		laid = []Row{{make([]any, len(c.opts.Columns())), result.Status}} // the status still needs a row
	}
	for _, row := range laid {
		cells := []string{result.Source, row.Status}
		if c.opts.Paged {
			cells = append(cells, result.URL)
		}
		if c.opts.Parameters {
			cells = append(cells, result.ParametersJSON())
		}
		for _, value := range row.Cells {
			cells = append(cells, plain(value))
		}
		if row.Status == extract.Failed && isUntried(result.Error) {
			c.row(cells[:1])
			c.csv.Flush()
			c.pending.Truncate(c.pending.Len() - len("\n"))
			c.pending.WriteString("," + untriedStatus + ",")
			cells = cells[2:]
		}
		c.row(cells)
	}
	return c.flush()
}

func (c *csvWriter) Close() error { return c.flush() }

func (c *csvWriter) flush() error {
	c.csv.Flush()
	_, err := c.pending.WriteTo(c.w)
	return err
}

func (c *csvWriter) row(cells []string) {
	for i, cell := range cells {
		cells[i] = c.opts.cell(cell)
	}
	_ = c.csv.Write(cells) // A Buffer cannot fail.
}

// plain writes a value as programs read it: 1204.5, true, 2024-09-03.
func plain(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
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
