package selector

import "strings"

// CSS and HTML define white space and letter case over ASCII alone, so the
// Unicode-aware functions of package strings would match too much.

func isNewline(c byte) bool { return c == '\n' || c == '\r' || c == '\f' }
func isSpace(c byte) bool   { return c <= ' ' && (c == ' ' || c == '\t' || isNewline(c)) }
func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isHex(c byte) bool     { return isDigit(c) || 'a' <= lower(c) && lower(c) <= 'f' }

func isNameByte(c byte) bool {
	return 'a' <= lower(c) && lower(c) <= 'z' || isDigit(c) || c == '-' || c == '_' || c >= 0x80
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func lowerASCII(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return 'A' <= r && r <= 'Z' }) {
		return s
	}
	b := []byte(s)
	for i, c := range b {
		b[i] = lower(c)
	}
	return string(b)
}

func equal(a, b string, fold bool) bool {
	if !fold || len(a) != len(b) {
		return a == b
	}
	for i := range len(a) {
		if lower(a[i]) != lower(b[i]) {
			return false
		}
	}
	return true
}

func hasPrefix(s, prefix string, fold bool) bool {
	return len(s) >= len(prefix) && equal(s[:len(prefix)], prefix, fold)
}

// hasWord reports whether word is one of the space-separated words.
func hasWord(words, word string, fold bool) bool {
	for start := 0; start+len(word) <= len(words); {
		end := start
		for end < len(words) && !isSpace(words[end]) {
			end++
		}
		if end > start && equal(words[start:end], word, fold) {
			return true
		}
		start = end + 1
	}
	return false
}
