// Package terminal makes untrusted text safe to print on a terminal.
//
// Characters that a terminal would obey are replaced by Go escapes such as
// \x1b, so the reader still sees that they were there. Backslashes are left
// alone: the result is for reading, not for decoding.
package terminal

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s as one harmless line. Control characters (including newlines
// and tabs), line separators, bidirectional overrides and invalid UTF-8 become
// visible escapes. Other text is unchanged.
func Line(s string) string {
	return escape(s, isUnsafe)
}

// Block is like [Line] but keeps newlines and tabs. CRLF becomes a newline; a
// lone carriage return, which would overwrite the line, is escaped.
func Block(s string) string {
	return escape(strings.ReplaceAll(s, "\r\n", "\n"), func(r rune) bool {
		return r != '\n' && r != '\t' && isUnsafe(r)
	})
}

// isUnsafe lets joiners and direction marks through, because emoji and
// right-to-left scripts need them and they cannot reverse a run of letters.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) ||
		'\u2028' <= r && r <= '\u202e' || // separators, embeddings and overrides
		'\u2066' <= r && r <= '\u2069' // isolates
}

func escape(s string, needsEscape func(rune) bool) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, needsEscape) {
		return s
	}
	var out strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case needsEscape(r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}
