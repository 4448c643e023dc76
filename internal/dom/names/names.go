// Package names judges class names and ids by their spelling: whether one says
// what an element is, or only how it looks in this build on this page.
package names

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Kind is what a name says about its element.
type Kind uint8

// The kinds, from the most to the least lasting.
const (
	Semantic  Kind = iota // price, entry-title
	Layout                // wrapper, inner
	Utility               // mt-4, md:flex
	Hashed                // Card_name__Qw7-z: a readable stem and a build's hash
	Opaque                // css-1x2y3z
	State                 // active, odd
	PerRecord             // post-1841, category-soup
)

// A Name is a classified class name or id.
type Name struct {
	Kind Kind
	// Stem is the start of a Hashed or PerRecord name that stays the same, or "".
	Stem string
}

// Classify judges a class name or an id.
func Classify(name string) Name {
	if isUtility(name) {
		return Name{Kind: Utility}
	}
	if at := hashStart(name); at >= 0 {
		if stem := name[:at]; readable(stem) {
			return Name{Hashed, stem}
		}
		return Name{Kind: Opaque}
	}
	if at := serialStart(name); at >= 0 {
		if stem := name[:at]; readable(stem) {
			return Name{PerRecord, stem}
		}
		return Name{Kind: PerRecord}
	}
	words := Words(name)
	switch {
	case !slices.ContainsFunc(words, isLongWord):
		return Name{Kind: Opaque}
	case isState(words):
		return Name{Kind: State}
	case isTaxonomy(name, words):
		return Name{Kind: PerRecord}
	}
	for _, word := range words {
		if !isLayoutWord(word) && !unicode.IsDigit(rune(word[0])) {
			return Name{Kind: Semantic}
		}
	}
	return Name{Kind: Layout}
}

func isLongWord(word string) bool { return len(word) >= 3 && !unicode.IsDigit(rune(word[0])) }

// Words splits a name or a text into lower-case words and numbers.
func Words(name string) []string {
	var room [12]string
	words := room[:0]
	start, previous, afterDigit := -1, ' ', false
	for i, r := range name {
		letter := 'a' <= r && r <= 'z' || unicode.IsLetter(r)
		digit := !letter && unicode.IsDigit(r)
		breaks := !letter && !digit || digit != afterDigit || (r < 'a' || r > 'z') && unicode.IsUpper(r) && unicode.IsLower(previous)
		if breaks && start >= 0 {
			words, start = append(words, strings.ToLower(name[start:i])), -1
		}
		if start < 0 && (letter || digit) {
			start = i
		}
		previous, afterDigit = r, digit
	}
	if start >= 0 {
		words = append(words, strings.ToLower(name[start:]))
	}
	return append([]string(nil), words...) // one allocation
}

// hashStart returns where a build tool's hash begins in the name, or -1.
func hashStart(name string) int {
	for _, tool := range [...]string{"css-", "sc-", "jsx-", "svelte-", "astro-", "emotion-", "jss", "ng-tns-", "data-v-"} {
		if strings.HasPrefix(name, tool) {
			return 0
		}
	}
	// A name cannot start with a digit, so tools put _ or e before a hash.
	if last := len(name) - 1; last > 3 && (name[0] == '_' && unicode.IsDigit(rune(name[1])) ||
		name[0] == 'e' && 7 <= last && last <= 9 && unicode.IsDigit(rune(name[last])) && strings.Trim(name, lowerCase+"0123456789") == "") {
		return 0
	}
	if at := strings.Index(name, "-sc-"); at >= 0 {
		return at + 1
	}
	// CSS modules end in five characters of base64, which may hold - and _.
	if at := len(name) - 5; at > 3 && (name[at-2:at] == "__" || name[at-2:at] == "--") && !isPlainWord(name[at:]) &&
		(looksRandom(name[at:]) || strings.ContainsAny(name[:at-2], "_ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
		return at
	}
	start := 0
	for i := 0; i <= len(name); i++ {
		if i < len(name) && name[i] != '-' && name[i] != '_' && name[i] != ':' && name[i] != '.' {
			continue
		}
		if looksRandom(name[start:i]) {
			return start
		}
		start = i + 1
	}
	return -1
}

const lowerCase = "abcdefghijklmnopqrstuvwxyz"

// isPlainWord reports whether s is lower-case letters with a vowel, perhaps capitalised.
func isPlainWord(s string) bool {
	return strings.Trim(strings.ToLower(s[:1])+s[1:], lowerCase) == "" &&
		strings.ContainsAny(s, "aeiouyAEIOU")
}

// looksRandom reports whether letters and digits are mixed as no person writes them.
func looksRandom(token string) bool {
	if len(token) < 4 || strings.ContainsFunc(token, func(r rune) bool { return r > unicode.MaxASCII }) {
		return false
	}
	if !strings.ContainsFunc(token, func(r rune) bool { return r < 'a' || r > 'z' }) { // one word, as most are
		return len(token) >= 6 && !strings.ContainsAny(token, "aeiouy")
	}
	words := Words(token)
	letters, numbers, fragments := 0, 0, 0
	for _, word := range words {
		if unicode.IsDigit(rune(word[0])) {
			numbers++
			continue
		}
		letters++
		if len(word) < 3 || !strings.ContainsAny(word, "aeiouy") {
			fragments++
		}
	}
	switch {
	case letters == 0:
		return false
	case len(token) <= 7 && hasInnerCapitals(token):
		return true
	case numbers > 0 && len(words) >= 3:
		return len(token) < 4*len(words)
	case numbers > 0:
		return len(token) >= 5 && (unicode.IsDigit(rune(token[0])) || len(token) >= 6 && isHex(token))
	case len(words) == 1:
		return len(token) >= 6 && !strings.ContainsAny(words[0], "aeiouy")
	}
	return len(token) <= 8 && (fragments >= 2 || fragments == 1 && len(token) <= 3*len(words))
}

// hasInnerCapitals reports whether two capitals stand between small letters, as in "camSYk".
func hasInnerCapitals(token string) bool {
	inner := strings.Trim(token, lowerCase)
	return len(inner) >= 2 && inner == strings.ToUpper(inner) && inner != strings.ToLower(inner) &&
		!strings.HasPrefix(token, inner) && !strings.HasSuffix(token, inner)
}

func isHex(token string) bool { return strings.Trim(token, "0123456789abcdef") == "" }

// serialStart returns where a number of three digits or more begins, or -1.
func serialStart(name string) int {
	run := 0
	for i := range len(name) {
		if name[i] < '0' || name[i] > '9' {
			run = 0
		} else if run++; run == 3 {
			return i - 2
		}
	}
	return -1
}

func readable(stem string) bool {
	for _, word := range Words(stem) {
		if isLongWord(word) && word != "styles" && word != "style" {
			return true
		}
	}
	return false
}

// Spells reports whether a name or literal holds a value's words in order, as
// the slug "creme-brulee" holds "Crème brûlée". A value too short to be told
// from chance has to be the whole literal.
func Spells(literal, value string) bool { return NewSpelling(value).In(literal) }

// A Spelling is a value prepared for comparing with many literals.
type Spelling struct {
	value string
	words []string
}

// NewSpelling prepares a value.
func NewSpelling(value string) Spelling {
	// Slugs are cut short, so the first few words are as telling as all.
	words := plainWords(value)
	return Spelling{value, words[:min(len(words), 4)]}
}

// In reports whether the literal spells the value.
func (s Spelling) In(literal string) bool {
	if len(s.words) == 0 || len(s.value) < 3 {
		return strings.EqualFold(literal, s.value)
	}
	have := plainWords(literal)
	for i := 0; i+len(s.words) <= len(have); i++ {
		if slices.Equal(have[i:i+len(s.words)], s.words) {
			return true
		}
	}
	return false
}

// plainWords returns a text's words as a slug has them: without accents or apostrophes.
func plainWords(text string) []string {
	return Words(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Mn, r) || r == '\'' || r == '’' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text)))
}
