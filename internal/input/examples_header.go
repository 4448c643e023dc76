package input

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const addHeader = "put a line with the fields' names, such as name,price, above the examples"

// withoutPreamble drops the titles and comments above a table's header.
func withoutPreamble(rows []row) []row {
	const longestPreamble = 100
	start := 0
	for i := 1; i < min(len(rows)-1, longestPreamble); i++ {
		if areNames(rows[i].cells) && !slices.ContainsFunc(rows[start:i], func(r row) bool { return !r.isRemarkOn(rows[i:]) }) {
			start = i
		}
	}
	return rows[start:]
}

// isRemarkOn reports whether a row cannot be the header or a record of the table below it.
func (r row) isRemarkOn(table []row) bool {
	header, first := table[0], table[1]
	valuesBegin := !areNames(first.cells)
	switch {
	case r.isComment():
		return !header.isComment()
	case filled(header.cells) == 1:
		return filled(r.cells) == 1 && header.isWord() && !first.isWord() && !r.isWord() && (header.afterGap || strings.Contains(r.text, " "))
	case len(r.cells) == 1:
		// "Kettle, steel" under "name" is one value of a single column.
		spaced := strings.Contains(header.text, ", ") || strings.Contains(header.text, "; ")
		return header.afterGap || (valuesBegin || !spaced) && (!r.isWord() || header.text == strings.ToLower(header.text))
	}
	if slices.ContainsFunc(r.cells, isValue) { // as in "Exported,2024-03-01"
		return header.afterGap && !first.afterGap || filled(r.cells) < filled(header.cells)
	}
	return filled(r.cells) == 1 || valuesBegin && (r.isProseAbove(header) || header.afterGap && !first.afterGap || len(r.cells) < filled(header.cells))
}

// isProseAbove is true of a title that only its punctuation splits: its commas have
// a space after them, and those below it have none. A header above a record of words
// looks the same, so the names must be in lower case, or the title have a number.
func (r row) isProseAbove(header row) bool {
	spaced := func(text string) bool { return strings.Contains(text, ", ") || strings.Contains(text, "; ") }
	return spaced(r.text) && !spaced(header.text) && !strings.Contains(r.text, `"`) &&
		filled(header.cells) == len(header.cells) && (header.text == strings.ToLower(header.text) && r.text != strings.ToLower(r.text) || strings.ContainsFunc(r.text, unicode.IsDigit))
}

// isWord is true of one word in lower case, which is more often a name than a title.
func (r row) isWord() bool {
	return !strings.ContainsFunc(r.text, func(c rune) bool { return !unicode.IsLower(c) && c != '_' })
}

// isComment is false for a header whose first column is named "#".
func (r row) isComment() bool {
	return strings.HasPrefix(r.text, "//") || strings.HasPrefix(r.cells[0], "#") && (r.cells[0] != "#" || filled(r.cells) == 1)
}

func areNames(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		return isValue(cell) || cell != "" && strings.Trim(cell, "0123456789") == "" && len(cell) != len("2024")
	})
}

// isValue is true of what nobody names a field: a URL, a price, a decimal number or a date.
// A whole number may be a name, as a year is.
func isValue(cell string) bool {
	isCurrency := func(r rune) bool { return unicode.Is(unicode.Sc, r) }
	letters := strings.IndexFunc(cell, unicode.IsLetter)
	switch {
	case isURL(cell):
		return true
	case letters >= 0 || !strings.ContainsFunc(cell, unicode.IsDigit):
		return false
	}
	return strings.ContainsFunc(cell, isCurrency) || strings.ContainsAny(cell, ".,") || strings.Count(cell, "-") > 1 || strings.Count(cell, "/") > 1
}

// CheckHeader refuses a table if each of its names is among the values found for
// that field. Where every cell is words, only the page can tell names from values.
func CheckHeader(names []string, values map[string][]string) error {
	if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(values[name], name) }) {
		return nil
	}
	return fmt.Errorf("the table has no header, since %.40q is a value on the page: %s", names[0], addHeader)
}
