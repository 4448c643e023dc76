package views

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// unescapeJSON undoes string escapes wherever they stand in a script.
func unescapeJSON(s string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, `\`)
		b.WriteString(before)
		if !found || after == "" {
			return b.String()
		}
		s = strings.TrimLeft(after, `\`) // JSON inside a string has its escapes doubled
		r, rest, escaped := cutCodeUnit(s)
		switch {
		case escaped && utf16.IsSurrogate(r):
			low, afterPair, _ := cutCodeUnit(strings.TrimLeft(rest, `\`))
			b.WriteRune(utf16.DecodeRune(r, low))
			s = afterPair
		case escaped:
			b.WriteRune(r)
			s = rest
		case s != "" && strings.ContainsAny(s[:1], "nrt"):
			b.WriteByte(' ')
			s = s[1:]
		}
	}
}

// cutCodeUnit reads "u00e9" or "xe9" from the start of s.
func cutCodeUnit(s string) (unit rune, rest string, found bool) {
	end := len("u0000")
	if strings.HasPrefix(s, "x") {
		end = len("x00")
	} else if !strings.HasPrefix(s, "u") {
		return 0, s, false
	}
	if len(s) < end {
		return 0, s, false
	}
	value, err := strconv.ParseUint(s[1:end], 16, 16)
	if err != nil {
		return 0, s, false
	}
	return rune(value), s[end:], true
}
