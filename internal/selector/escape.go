package selector

import (
	"fmt"
	"strings"
	"unicode"
)

// Ident escapes a tag, class, id or attribute name as CSS.escape does, in a
// form that cascadia reads too. CSS has no way to write NUL or invalid UTF-8,
// which become U+FFFD.
func Ident(name string) string {
	// cascadia wants a letter or an escape after any number of leading hyphens.
	hyphens := len(name) - len(strings.TrimLeft(name, "-"))
	var b strings.Builder
	for i, r := range name {
		switch {
		case r == 0:
			b.WriteRune(unicode.ReplacementChar)
		case !unicode.IsPrint(r), i == hyphens && isDigit(name[i]):
			fmt.Fprintf(&b, `\%x `, r)
		case !isNameByte(name[i]), hyphens == len(name) && i == hyphens-1:
			b.WriteByte('\\')
			b.WriteRune(r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Quote returns value as a double-quoted CSS string, with unprintable
// characters escaped. NUL and invalid UTF-8 become U+FFFD.
func Quote(value string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range value {
		switch {
		case r == 0:
			b.WriteRune(unicode.ReplacementChar)
		case !unicode.IsPrint(r):
			fmt.Fprintf(&b, `\%x `, r)
		case r == '"', r == '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
