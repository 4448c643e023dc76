// Package shape describes what values look like, so that a value can be told
// from others of a different sort.
package shape

import (
	"math"
	"strings"
	"unicode"
)

// Of returns a value's outline: "9" for each number, "a" for each run of words,
// and its other signs. "Apr 18, 2020" and "May 3, 1999" are both "a9,9".
func Of(value string) string {
	var outline []rune
	for _, r := range value {
		switch {
		case unicode.IsSpace(r) || unicode.IsMark(r) || unicode.Is(unicode.Cf, r):
			continue
		case unicode.IsDigit(r):
			r = '9'
		case unicode.IsLetter(r):
			r = 'a'
		}
		if len(outline) == 0 || outline[len(outline)-1] != r {
			outline = append(outline, r)
		}
	}
	return string(outline)
}

// Sort is the broad sort of a value.
type Sort string

// The sorts.
const (
	Link   Sort = "link"   // an address or a path
	Number Sort = "number" // digits and signs: a price, a phone number, 12/05/2031
	Figure Sort = "figure" // a short text built around digits: "31 m²", "5 May 2031"
	Text   Sort = "text"
)

// SortOf returns a value's sort.
func SortOf(value string) Sort {
	letters, digits := 0, 0
	for _, r := range value {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	switch {
	case isLink(value):
		return Link
	case digits > 0 && letters == 0:
		return Number
	case digits > 0 && letters <= 8+digits:
		return Figure
	}
	return Text
}

func isLink(value string) bool {
	if len(value) < 2 || strings.Contains(value, " ") {
		return false
	}
	return strings.Contains(value, "://") || value[0] == '/' || strings.HasPrefix(value, "../") || strings.HasPrefix(value, "www.")
}

// Looks is what some example values have in common.
type Looks struct {
	sorts             map[Sort]bool
	outlines          map[string]bool
	shortest, longest int
	// wording is what all of them say around their numbers, as in "From $9".
	wording string
}

// Unlike is the oddness from which a value is probably of another field.
const Unlike = 0.15

// Learn returns the looks of the values.
func Learn(values []string) Looks {
	l := Looks{sorts: map[Sort]bool{}, outlines: map[string]bool{}, shortest: math.MaxInt / 8}
	for i, value := range values {
		l.sorts[SortOf(value)], l.outlines[Of(value)] = true, true
		l.shortest, l.longest = min(l.shortest, len(value)), max(l.longest, len(value))
		if i == 0 && len(values) > 1 {
			l.wording = wording(value)
		} else if l.wording != wording(value) {
			l.wording = ""
		}
	}
	return l
}

// wording returns a value with "9" for each number, or "" if it has none.
func wording(value string) string {
	var words []rune
	number := false
	for _, r := range value {
		inNumber := len(words) > 0 && words[len(words)-1] == '9'
		switch {
		case unicode.IsSpace(r), inNumber && (unicode.IsDigit(r) || r == '.' || r == ','):
		case unicode.IsDigit(r):
			words, number = append(words, '9'), true
		default:
			words = append(words, r)
		}
	}
	if !number {
		return ""
	}
	return string(words)
}

// Oddness is 0 for a value that looks like the examples, and nears 0.5 for one that does not.
func (l Looks) Oddness(value string) float64 {
	switch sort := SortOf(value); {
	case l.wording != "" && l.wording == wording(value):
		return 0
	case l.wording != "" && !l.sorts[sort]:
		return 0.18
	case l.wording != "" && Of(l.wording) != Of(wording(value)):
		return Unlike
	case l.sorts[sort] && (5*len(value) < l.shortest || len(value) > 6*l.longest):
		return 0.1
	case l.sorts[sort]:
		return 0
	case sort == Text && !strings.ContainsFunc(value, unicode.IsDigit):
		return 0.18
	}
	return 0.1
}

// Echoes reports whether a value repeats the examples' wording, or if they have
// none in common the outline of one with digits, as one date does another's.
func (l Looks) Echoes(value string) bool {
	outline := Of(value)
	if l.wording != "" {
		return l.wording == wording(value)
	}
	return len(outline) > 1 && strings.Contains(outline, "9") && l.outlines[outline]
}
