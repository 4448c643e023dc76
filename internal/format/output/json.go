package output

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/terminal"
)

// JSON writes a value as indented JSON that is safe to print on a terminal.
func JSON(w io.Writer, value any) error {
	return writeJSON(w, value, "  ", "", "\n")
}

// JSONLine is like [JSON] but writes a single line.
func JSONLine(w io.Writer, value any) error {
	return writeJSON(w, value, "", "", "\n")
}

func writeJSON(w io.Writer, value any, indent, before, after string) error {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// JSON lets DEL, C1 controls and bidi overrides through. Block spells all but
	// DEL as \uXXXX, which decodes to the same text.
	text := strings.ReplaceAll(strings.TrimSuffix(encoded.String(), "\n"), "\x7f", `\u007f`)
	_, err := io.WriteString(w, before+terminal.Block(text)+after)
	return err
}

// A linesWriter writes JSON Lines.
type linesWriter struct{ w io.Writer }

func (l linesWriter) Write(result Page) error {
	return JSONLine(l.w, result.Whole)
}

func (linesWriter) Close() error { return nil }

// An arrayWriter writes one JSON array, with a page on each line.
type arrayWriter struct {
	w      io.Writer
	opened bool
}

func (a *arrayWriter) Write(result Page) error {
	before := ",\n  "
	if !a.opened {
		before, a.opened = "[\n  ", true
	}
	return writeJSON(a.w, result.Whole, "", before, "")
}

func (a *arrayWriter) Close() error {
	end := "\n]\n"
	if !a.opened {
		end = "[]\n"
	}
	_, err := io.WriteString(a.w, end)
	return err
}
