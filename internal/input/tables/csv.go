package tables

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/input"
)

// A line is a row of CSV that is not empty.
type line struct {
	number int
	cells  []string
}

func readCSV(text string) (*sheet, error) {
	separators := input.Separators
	first, rest, _ := strings.Cut(text, "\n")
	if separator, found := input.DeclaredSeparator(first); found {
		separators, text = separator, "\n"+rest
	}
	separator := bestSeparator(text, separators)
	lines, err := readLines(text, separator, -1)
	if err != nil || len(lines) == 0 {
		return &sheet{}, err
	}
	at := headerOf(lines)
	t := &sheet{names: lines[at].cells}
	if separator == ';' { // as spreadsheets write where the comma is the decimal mark
		t.likelyFormat = decimalComma
	}
	t.count("lines above the header that were left out", at)
	if lines = lines[at+1:]; !slices.ContainsFunc(t.names, func(name string) bool { return kindOf("", name) == amounts || kindOf("", name) == isoDates }) {
		lines = t.withoutTotal(lines)
	} else {
		t.notes = append(t.notes, "the first row was taken for the names of the columns, though it has numbers: if it is a record, add a header")
	}
	own := ownColumns(t.names, lines)
	var tally runTally
	repeated, short := 0, 0
	for _, l := range lines {
		switch {
		case len(t.names) > 1 && strings.TrimPrefix(l.cells[0], "\ufeff") == t.names[0] && slices.Equal(l.cells[1:], t.names[1:]):
			repeated++
			continue
		case len(l.cells) > len(t.names) && width(l.cells) > len(t.names):
			return nil, fmt.Errorf("line %d has %d values, and the header has %d: put quotes around a value that holds the separator", l.number, width(l.cells), len(t.names))
		case own > 0 && width(l.cells) <= own:
			tally.page(l.cells[1])
			continue
		case own > 0 && l.cells[1] != "ok":
			tally.doubtful++
		}
		if len(l.cells) < width(t.names) {
			short++
		}
		row := make([]any, min(len(l.cells), len(t.names)))
		for i := range row {
			row[i] = unguarded(l.cells[i])
		}
		t.rows = append(t.rows, row)
	}
	for i, name := range t.names {
		t.names[i] = unguarded(name)
	}
	tally.report(t)
	t.count("repeated headers that were left out", repeated)
	t.count("rows that have fewer values than the header, and were filled with NULL", short)
	return t, nil
}

// readLines reads up to limit rows, or with -1 all.
func readLines(text string, separator rune, limit int) (lines []line, err error) {
	reader := input.NewTableReader(text, separator)
	for len(lines) != limit {
		start := reader.InputOffset()
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		number, _ := reader.FieldPos(0)
		// The reader forgives a stray quote, even one that swallows the rows after it.
		if raw := strings.TrimSpace(text[start:reader.InputOffset()]); strings.Contains(raw, "\n") {
			strict := input.NewTableReader(raw, separator)
			strict.LazyQuotes = false
			if _, err := strict.Read(); err != nil {
				return nil, fmt.Errorf("line %d opens a quote that is not closed: close it, and double each quote inside a value", number)
			}
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if isFence := len(cells) == 1 && strings.HasPrefix(cells[0], "```"); width(cells) > 0 && !isFence {
			lines = append(lines, line{number, cells})
		}
	}
	return lines, nil
}

// width is the number of cells up to the last that is filled.
func width(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}

const sampleLines = 50

// bestSeparator is the one that gives most rows the length of the header.
func bestSeparator(text, separators string) rune {
	best, most := rune(separators[0]), 0
	if strings.Contains(separators, ",") {
		best = ','
	}
	for _, separator := range separators {
		lines, _ := readLines(text, separator, sampleLines) // With an error it gets no rows.
		if len(lines) == 0 {
			continue
		}
		at, even := headerOf(lines), 0
		for _, l := range lines[at:] {
			if len(l.cells) > 1 && len(l.cells) == len(lines[at].cells) {
				even++
			}
		}
		if even > most {
			best, most = separator, even
		}
	}
	return best
}

// headerOf skips titles and comments, which fill far fewer cells than the rows do.
func headerOf(lines []line) int {
	const mostTitles = 10
	lines = lines[:min(len(lines), sampleLines)]
	var widths []int
	for _, l := range lines {
		widths = append(widths, width(l.cells))
	}
	usual := slices.Sorted(slices.Values(widths))[len(widths)*2/3]
	for i, l := range lines[:min(len(lines), mostTitles)] {
		isComment := strings.HasPrefix(l.cells[0], "#") && len(l.cells) < usual
		if !isComment && (widths[i]*2 > usual || widths[i] > 1 && len(l.cells) >= usual && widths[i]*2 == usual) {
			// Below a single name, a row with a number is a record whose number was split.
			if i > 0 && slices.ContainsFunc(l.cells, func(cell string) bool { return kindOf("", cell) == amounts }) && len(lines[0].cells) == 1 && usual == 2 {
				return 0
			}
			return i
		}
	}
	return 0
}

// withoutTotal drops a last row that sums up the others, and would count twice.
func (t *sheet) withoutTotal(lines []line) []line {
	if len(lines) < 3 {
		return lines
	}
	last := lines[len(lines)-1]
	label := strings.ToLower(strings.TrimSuffix(last.cells[0], ":"))
	if !slices.Contains([]string{"total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal", "合計", "合计"}, label) {
		return lines
	}
	t.notes = append(t.notes, fmt.Sprintf("line %d, %q, was taken for a total and left out", last.number, last.cells[0]))
	return lines[:len(lines)-1]
}

// ownColumns returns how many columns extract put before the fields, or 0 if it did not write the file.
func ownColumns(names []string, lines []line) int {
	is := func(i int, name string) bool { return i < len(names)-1 && strings.TrimLeft(names[i], "_") == name }
	if !is(0, "source") || !is(1, "status") || slices.ContainsFunc(lines, func(l line) bool { return len(l.cells) < 2 || !isStatus(l.cells[1]) && l.cells[1] != names[1] }) {
		return 0
	}
	own := 2
	for _, name := range []string{"url", "parameters"} {
		if is(own, name) {
			own++
		}
	}
	return own
}

// unguarded takes off the apostrophe that keeps a spreadsheet from seeing a formula.
func unguarded(cell string) string {
	if rest, found := strings.CutPrefix(cell, "'"); found && strings.IndexAny(strings.TrimSpace(rest), "=+-@＝＋－＠") == 0 {
		return rest
	}
	return cell
}
