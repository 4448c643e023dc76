package shape

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Words returns a text's words and numbers in lower case, without the markup,
// signs and spacing in which a page and its structured data tend to differ.
func Words(text string) []string {
	text = strings.ToLower(norm.NFKC.String(withoutTags(text)))
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) })
}

// Gist returns a text's Words as one string.
func Gist(text string) string { return strings.Join(Words(text), "") }

// Overlap returns the share of two lists' distinct words that both have.
func Overlap(a, b []string) float64 {
	a, b = slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b)))
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}

func withoutTags(text string) string {
	var kept strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "<")
		if !opened {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = rest
		if rest != "" && (rest[0] == '/' || 'a' <= rest[0] && rest[0] <= 'z') {
			_, after, closed := strings.Cut(rest, ">")
			if !closed {
				return kept.String() + rest
			}
			text = after
		}
		kept.WriteByte(' ')
	}
}

// SameAmount reports whether two short texts each hold one number, and that is
// the same: "£1,024.50", "1 024,5 EUR" and "1024.50" all do.
func SameAmount(a, b string) bool {
	others := amounts(b)
	return slices.ContainsFunc(amounts(a), func(amount float64) bool { return slices.Contains(others, amount) })
}

// amounts returns what a text's only number may mean, since "1.299" has two readings.
func amounts(text string) []float64 {
	if sort := SortOf(text); sort != Number && sort != Figure {
		return nil
	}
	number := strings.TrimFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	plain := func(digits string) string {
		return strings.Join(strings.FieldsFunc(digits, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(".,'", r) }), "")
	}
	var readings []string
	last := strings.LastIndexAny(number, ".,")
	if last >= 0 {
		readings = append(readings, plain(number[:last])+"."+number[last+1:])
	}
	if last < 0 || len(number)-last == len(",000") {
		readings = append(readings, plain(number))
	}
	var found []float64
	for _, reading := range readings {
		if amount, err := strconv.ParseFloat(reading, 64); err == nil {
			found = append(found, amount)
		}
	}
	return found
}
