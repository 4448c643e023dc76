// Package fold compares text the way people type it, ignoring what a keyboard
// does not show: spacing, letter case, typographic punctuation, invisible
// characters and how accents are composed.
package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// String returns the form in which two texts are equal if a person would type
// them alike. It holds no white space.
func String(s string) string { return string(Append(make([]byte, 0, len(s)), s)) }

// Append appends the folded form of s to folded.
func Append(folded []byte, s string) []byte {
	for i := 0; i < len(s); {
		c := s[i]
		if c >= utf8.RuneSelf {
			r, size := utf8.DecodeRuneInString(s[i:])
			folded = appendWide(folded, r, s[i:i+size])
			i += size
			continue
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if c > ' ' {
			folded = append(folded, c)
		}
		i++
	}
	return folded
}

// appendWide folds rune by rune, so that a folded position maps back to the text.
func appendWide(folded []byte, r rune, encoded string) []byte {
	if r == '´' || r == '″' { // these would decompose into something else
		return appendPlain(folded, r)
	}
	if r >= '가' && r <= '힣' { // Hangul decomposes by rule, not by table
		return norm.NFKD.AppendString(folded, encoded)
	}
	parts := norm.NFKD.PropertiesString(encoded).Decomposition()
	if parts == nil {
		return appendPlain(folded, r)
	}
	for _, part := range string(parts) {
		folded = appendPlain(folded, part)
	}
	return folded
}

func appendPlain(folded []byte, r rune) []byte {
	switch r {
	case '‘', '’', '‚', '‛', '′', '´', 'ʼ':
		r = '\''
	case '“', '”', '„', '‟', '″', '«', '»':
		r = '"'
	case '‐', '‒', '–', '—', '―', '−':
		r = '-'
	case '⁄':
		r = '/'
	case '\u0307': // the dot that İ leaves behind
		return folded
	case 'ς':
		r = 'σ'
	case 'ß', 'ẞ':
		return append(folded, "ss"...)
	}
	if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == '\ufe0f' {
		return folded
	}
	return utf8.AppendRune(folded, unicode.ToLower(r))
}

// Exact reports whether two texts are the same but for the kind and amount of
// white space between words.
func Exact(a, b string) bool {
	return a == b || strings.Join(strings.Fields(a), " ") == strings.Join(strings.Fields(b), " ")
}

// Find returns the byte range of the first place in text where part stands as
// whole words, not inside a longer word or number, nor cut from its minus sign.
func Find(text, part string) (start, end int, found bool) {
	want := String(part)
	if want == "" {
		return 0, 0, false
	}
	// source[i] is where the rune that gave folded byte i starts in text.
	folded, source := make([]byte, 0, len(text)), make([]int, 0, len(text))
	for i := 0; i < len(text); {
		_, size := utf8.DecodeRuneInString(text[i:])
		for folded = Append(folded, text[i:i+size]); len(source) < len(folded); {
			source = append(source, i)
		}
		i += size
	}
	haystack := string(folded)
	for from := 0; ; from++ {
		at := strings.Index(haystack[from:], want)
		if at < 0 {
			return 0, 0, false
		}
		from += at
		start, end = source[from], source[from+len(want)-1]
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
		whole := String(text[start:end]) == want // "1" is not in "½", nor "cafe" in "café"
		if whole && !joined(text[:start], text[start:]) && !joined(text[:end], text[end:]) {
			return start, end, true
		}
	}
}

// joined reports whether one word or number runs from left into right.
func joined(left, right string) bool {
	left, right = strings.TrimRight(left, "\u00ad"), strings.TrimLeft(right, "\u00ad")
	before, beforeSize := utf8.DecodeLastRuneInString(left)
	after, afterSize := utf8.DecodeRuneInString(right)
	earlier, _ := utf8.DecodeLastRuneInString(left[:len(left)-beforeSize])
	later, _ := utf8.DecodeRuneInString(right[afterSize:])
	switch {
	case unicode.IsDigit(before):
		return unicode.IsDigit(after) || inNumber(after) && unicode.IsDigit(later)
	case unicode.IsDigit(after):
		// A hyphen after a word or number, as in "3-5", is not a sign.
		sign := (before == '-' || before == '−') && (len(left) == beforeSize || unicode.IsSpace(earlier) || earlier == '(')
		return sign || inNumber(before) && unicode.IsDigit(earlier)
	}
	return spaced(before) && spaced(after)
}

// inNumber reports whether r parts a number's digits.
func inNumber(r rune) bool { return r == '.' || r == ',' || r == '\u00a0' || r == '\u202f' }

// spaced reports whether r is a letter of a script that puts spaces between words.
func spaced(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsMark(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Hangul)
}
