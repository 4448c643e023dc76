package export

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// A language is one that code is written in.
type language int

const (
	javascript language = iota
	python
)

// quote writes a string literal on one line. It is safe on a terminal, and in
// JavaScript also inside a <script> element or Python's triple quotes.
func (l language) quote(text string) string {
	mark := '"'
	if strings.Contains(text, `"`) && !strings.Contains(text, `'`) && !strings.Contains(text, `""`) {
		mark = '\''
	}
	var b strings.Builder
	b.WriteRune(mark)
	for _, r := range text {
		switch {
		case r == mark, r == '\\':
			b.WriteString(`\` + string(r))
		case !unicode.IsPrint(r), r == '<' && l == javascript:
			b.WriteString(l.escape(r))
		default:
			b.WriteRune(r)
		}
	}
	b.WriteRune(mark)
	return b.String()
}

// escape writes a character by number, as both strings and patterns take it.
func (l language) escape(r rune) string {
	switch {
	case r == '\n':
		return `\n`
	case r == '\t':
		return `\t`
	case r <= 0xff:
		return fmt.Sprintf(`\x%02x`, r)
	case l == javascript && (r > 0xffff || utf16.IsSurrogate(r)):
		return fmt.Sprintf(`\u{%x}`, r)
	case r > 0xffff:
		return fmt.Sprintf(`\U%08x`, r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

// xpathString writes a literal in XPath 1.0, which has no escapes.
func xpathString(text string) string {
	switch {
	case !strings.Contains(text, `'`):
		return `'` + text + `'`
	case !strings.Contains(text, `"`):
		return `"` + text + `"`
	}
	return `concat('` + strings.ReplaceAll(text, `'`, `', "'", '`) + `')`
}
