package input

import (
	"encoding/csv"
	"slices"
	"strings"
)

// Separators are in the order of how seldom they stand inside a value.
const Separators = "\t;,|"

// NewTableReader reads CSV as people write it.
func NewTableReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, true, separator != '\t' && separator != ' '
	return r
}

// DeclaredSeparator reads Excel's "sep=" line.
func DeclaredSeparator(line string) (separator string, found bool) {
	separator, found = strings.CutPrefix(strings.Trim(line, `"`), "sep=")
	return separator, found && len(separator) == 1 && separator != `"`
}

func trimmed(cells []string) []string {
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

// filled counts the cells that are not empty.
func filled(cells []string) int {
	return len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
}

// isURL is stricter than HasScheme, which would take "Note: see below".
func isURL(cell string) bool {
	scheme, _, found := strings.Cut(cell, "://")
	return found && !strings.Contains(scheme, ":") && HasScheme(cell)
}
