package input

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/textfile"
	"github.com/cssleuth/cssleuth/internal/learn"
)

// Selectors reads lines of a name, a tab and a selector. Empty lines, comments that start
// with # and a header are passed over. A line of another form comes with its problem.
func Selectors(data []byte) ([]learn.Line, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%w: save the selectors as text, with a name, a tab and a selector on each line", err)
	}
	var lines []learn.Line
	for i, written := range strings.Split(text, "\n") {
		written = strings.TrimRight(written, " \t\u00a0")
		line := learn.Line{Number: i + 1}
		name, rest, found := strings.Cut(written, "\t")
		if !found { // an editor may have put spaces for the tab
			name, rest, found = strings.Cut(strings.TrimSpace(written), "  ")
		}
		cell, _, _ := strings.Cut(strings.TrimLeft(rest, " \t"), "\t") // further columns are notes
		line.Name, line.Selector = unquoted(strings.TrimSpace(name), true), unquoted(strings.TrimSpace(cell), false)
		declares := strings.Trim(written, "\"\t") == "sep="
		switch {
		case written == "", declares, strings.HasPrefix(line.Name, "#") && (found || !startsWithID(line.Name)):
			continue
		case len(lines) == 0 && slices.Contains([]string{"selector", "selectors", "locator", "css", "xpath"}, strings.ToLower(line.Selector)):
			continue
		case line.Name == "" || line.Selector == "":
			line.Name, line.Selector, line.Problem = "", strings.TrimSpace(written), "write a name, a tab and a selector"
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// startsWithID tells a selector that lacks its name from a comment.
func startsWithID(text string) bool { return len(text) > 1 && text[1] != ' ' && text[1] != '#' }

// unquoted takes off the quotes that a spreadsheet puts around a cell. Around a text
// with no sign of a selector in it they are Playwright's, and stay.
func unquoted(cell string, always bool) string {
	if !strings.HasPrefix(cell, `"`) {
		return cell
	}
	r := csv.NewReader(strings.NewReader(cell))
	r.Comma = '\t'
	cells, err := r.Read()
	if err != nil || !always && !strings.ContainsAny(cells[0], `"#[=>/:`) && !hasClassOrList(cells[0]) {
		return cell
	}
	return strings.TrimSpace(cells[0])
}

func hasClassOrList(text string) bool {
	return strings.Contains(strings.TrimRight(text, "."), ".") && !strings.Contains(text, ". ") || strings.Contains(text, ",")
}
