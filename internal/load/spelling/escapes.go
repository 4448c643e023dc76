package spelling

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// mostLayers allows for an entity in a URL in a script in a saved tree.
const mostLayers = 4

// A reading is one way to take the text at some place: as a code point, a
// surrogate or a byte, whose spelling stops before end.
type reading struct {
	unit rune
	end  int
}

func isEscape(unit rune) bool { return unit == '%' || unit == '&' || unit == '\\' || unit == '+' }

// readings returns all that the text at a place may stand for, under so many layers
// of encoding. None is preferred, since a secret may itself look like an escape.
func readings(text string, at, layers int) []reading {
	if at >= len(text) {
		return nil
	}
	all := []reading{{rune(text[at]), at + 1}}
	if character, size := utf8.DecodeRuneInString(text[at:]); size > 1 {
		return append(all, reading{character, at + size})
	}
	for layer := range layers {
		for _, lead := range all {
			for _, r := range unescape(text, lead, layer) {
				if !slices.Contains(all, r) {
					all = append(all, r)
				}
			}
		}
	}
	return all
}

// unescape reads the escapes that start with a lead. Their further punctuation may be
// under as many layers as the lead is; encoders leave letters and digits alone.
func unescape(text string, lead reading, layers int) []reading {
	switch lead.unit {
	case '+':
		return []reading{{' ', lead.end}}
	case '%':
		if strings.HasPrefix(text[lead.end:], "u") { // JavaScript's escape()
			return hex(text, lead.end+1, 4)
		}
		return hex(text, lead.end, 2)
	case '&':
		return reference(text, lead.end, layers)
	case '\\':
		return backslashed(text, lead.end, layers)
	}
	return nil
}

func hex(text string, at, digits int) []reading {
	if digits == 0 || at+digits > len(text) {
		return nil
	}
	unit, err := strconv.ParseUint(text[at:at+digits], 16, 21)
	if err != nil {
		return nil
	}
	return []reading{{rune(unit), at + digits}} //nolint:gosec // It has 21 bits.
}

// reference reads what follows the "&" of a character reference in HTML.
func reference(text string, at, layers int) (all []reading) {
	read := func(lead string, at int) {
		name := word(text, at)
		decoded := html.UnescapeString(lead + name + ";")
		if unit, size := utf8.DecodeRuneInString(decoded); size == len(decoded) {
			all = append(all, reading{unit, at + len(name)}) // Browsers forgive a missing ";".
			for _, end := range past(';', text, at+len(name), layers) {
				all = append(all, reading{unit, end})
			}
		}
	}
	read("&", at)
	for _, end := range past('#', text, at, layers) {
		read("&#", end)
	}
	return all
}

// backslashed reads what follows a backslash in JSON, JavaScript or a saved tree.
func backslashed(text string, at, layers int) (all []reading) {
	const letters, meanings = "bfnrstv", "\b\f\n\r \t\v"
	for _, r := range readings(text, at, layers) {
		switch letter := strings.IndexRune(letters, r.unit); {
		case letter >= 0:
			all = append(all, reading{rune(meanings[letter]), r.end})
		case r.unit == 'x':
			all = append(all, hex(text, r.end, 2)...)
		case r.unit == 'u':
			all = append(all, hex(text, r.end, 4)...)
			all = append(all, braced(text, r.end, layers)...)
		case !isAlphanumeric(r.unit):
			all = append(all, r)
		}
	}
	return all
}

// braced reads the "{1F511}" of "\u{1F511}".
func braced(text string, at, layers int) (all []reading) {
	for _, start := range past('{', text, at, layers) {
		for _, r := range hex(text, start, len(word(text, start))) {
			for _, end := range past('}', text, r.end, layers) {
				all = append(all, reading{r.unit, end})
			}
		}
	}
	return all
}

// past returns where each spelling of a mark at a place ends.
func past(mark rune, text string, at, layers int) []int {
	return form{mark}.ends(text, readings(text, at, layers))
}

// word returns the letters and digits at a place, or as many as an entity's name can have.
func word(text string, at int) string {
	const longest = 32
	end := at
	for end < min(len(text), at+longest) && isAlphanumeric(rune(text[end])) {
		end++
	}
	return text[at:end]
}

func isAlphanumeric(r rune) bool {
	return '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}
