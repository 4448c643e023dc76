package synth

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cssleuth/cssleuth/internal/fold"
	"github.com/cssleuth/cssleuth/internal/shape"
	"github.com/cssleuth/cssleuth/recipe"
)

const (
	// maxLabel is the longest text, in bytes, that is taken for a label.
	maxLabel = 48
	// maxContext is how much other text, in bytes, a value may be cut out of.
	maxContext = 400
)

const numberPattern = `\d+(?:[.,]\d+)*`

// proposeCuts proposes ways to cut the example out of a longer text. They are
// guesses: each is kept only if it then gives every example.
func proposeCuts(rule recipe.Rule, text, typed string, propose func(recipe.Rule, tally)) {
	start, end, found := fold.Find(text, typed)
	if !found {
		return
	}
	prefix, value, suffix := strings.TrimSpace(text[:start]), text[start:end], strings.TrimSpace(text[end:])
	// The more text is cut away, the less the element is about the value.
	noise := min(float64(utf8.RuneCountInString(prefix)+utf8.RuneCountInString(suffix))/60, 2)
	offer := func(after, before, pattern string, doubt float64) {
		rule.After, rule.Before, rule.Pattern = after, before, pattern
		propose(rule, tally{readCut: 1 + doubt, readLongCut: noise})
	}

	pattern := patternOf(value)
	if pattern != "" {
		offer("", "", pattern, 0)
	}
	before := firstToken(suffix)
	for i, after := range markers(prefix) {
		doubt := 0.1 * float64(i)
		if pattern != "" && after != "" && suffix != "" {
			offer(after, "", pattern, doubt+0.1)
		}
		if strings.ContainsFunc(before, unicode.IsDigit) {
			continue
		}
		if after != "" && before != "" {
			doubt += 0.3
		}
		offer(after, before, "", doubt+0.05)
		if before != "" && len(suffix) <= maxLabel {
			offer(after, suffix, "", doubt+0.3)
		}
	}
}

// markers returns ends of the prefix that may stand before every value, likeliest first.
func markers(prefix string) []string {
	if prefix == "" {
		return []string{""}
	}
	var found []string
	words := strings.Split(prefix, " ")
	for _, count := range []int{3, 2, 1} {
		tail := strings.Join(words[max(len(words)-count, 0):], " ")
		if len(tail) <= maxLabel && !strings.ContainsFunc(tail, unicode.IsDigit) && (count == 1 || len(words) <= 3) {
			found = append(found, tail)
		}
	}
	if last, _ := utf8.DecodeLastRuneInString(prefix); !unicode.IsLetter(last) && !unicode.IsDigit(last) {
		found = append(found, string(last))
	}
	return found
}

// firstToken returns the word or the sign that a text starts with.
func firstToken(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	switch end {
	case -1:
		return text
	case 0:
		_, end = utf8.DecodeRuneInString(text)
	}
	return text[:end]
}

// patternOf returns a regular expression for values of the same outline, or ""
// if the value is words, which have no telling outline.
func patternOf(value string) string {
	if sort := shape.SortOf(value); sort != shape.Number && sort != shape.Figure {
		return ""
	}
	if strings.Trim(value, "0123456789.,") == "" {
		return numberPattern
	}
	var parts []string
	for _, r := range value {
		part := regexp.QuoteMeta(string(r))
		switch {
		case unicode.IsDigit(r):
			part = numberPattern
		case unicode.IsLetter(r):
			part = `\pL+`
		case unicode.IsSpace(r):
			part = `\pZ*`
		case (r == '.' || r == ',') && len(parts) > 0 && parts[len(parts)-1] == numberPattern:
			part = `[.,]?`
		}
		if last := len(parts) - 1; part == numberPattern && last > 0 && parts[last] == `[.,]?` {
			parts = parts[:last]
		} else if last < 0 || parts[last] != part {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "")
}
