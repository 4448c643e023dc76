package output

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/recipe"
)

// widestColumn keeps one long value from pushing every row off the screen. Such
// a value is still written whole.
const widestColumn = 60

// A tableWriter writes a heading and a small table for each page.
type tableWriter struct {
	w       io.Writer
	fields  []string
	started bool
}

func (t *tableWriter) Write(result Page) error {
	var text strings.Builder
	if t.started {
		text.WriteByte('\n')
	}
	t.started = true
	fmt.Fprintf(&text, "%s: %s\n", terminal.Line(cmp.Or(result.URL, result.Source)), result.Status)
	if laid := layOut(t.fields, result); len(laid) > 0 {
		header := slices.Clone(t.fields)
		if len(result.RecordStatus) == len(laid) && slices.ContainsFunc(result.RecordStatus, func(s string) bool { return s != result.Status }) {
			header = append(header, unusedName("status", t.fields))
			for i, status := range result.RecordStatus {
				laid[i] = append(laid[i], status)
			}
		}
		writeColumns(&text, append([][]string{header}, laid...))
	}
	_, err := io.WriteString(t.w, text.String())
	return err
}

func (*tableWriter) Close() error { return nil }

// Preview writes a few records as a table, with long values cut short.
func Preview(w io.Writer, r *recipe.Recipe, records []recipe.Record) error {
	const shownRecords, shownCharacters = 5, 40
	var fields []string
	for _, field := range r.Fields {
		fields = append(fields, field.Name)
	}
	laid := layOut(fields, Page{Records: records[:min(len(records), shownRecords)]})
	for _, row := range laid {
		for i, cell := range row {
			if short := fmt.Sprintf("%.*s", shownCharacters, cell); len(short) < len(cell) {
				row[i] = short + "…"
			}
		}
	}
	var text strings.Builder
	writeColumns(&text, append([][]string{fields}, laid...))
	_, err := io.WriteString(w, text.String())
	return err
}

// writeColumns aligns the rows and underlines the first.
func writeColumns(text *strings.Builder, laid [][]string) {
	widths := make([]int, len(laid[0]))
	for _, row := range laid {
		for i := range row {
			row[i] = terminal.Line(row[i])
			widths[i] = min(max(widths[i], displayWidth(row[i])), widestColumn)
		}
	}
	rule := make([]string, len(widths))
	for i, cells := range widths {
		rule[i] = strings.Repeat("-", cells)
	}
	for _, row := range slices.Insert(laid, 1, rule) {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString("  " + cell + strings.Repeat(" ", max(widths[i]-displayWidth(cell), 0)))
		}
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
}

// displayWidth counts terminal cells.
func displayWidth(s string) int {
	cells := 0
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			cells += 2
		default:
			cells++
		}
	}
	return cells
}
