package selector

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scanner reads the tokens of CSS Syntax Level 3.
type scanner struct {
	source string
	pos    int
}

func (s *scanner) done() bool   { return s.pos >= len(s.source) }
func (s *scanner) rest() string { return s.source[s.pos:] }

// peek returns the byte that lies ahead by the given distance, or 0 past the end.
func (s *scanner) peek(ahead int) byte {
	if s.pos+ahead >= len(s.source) {
		return 0
	}
	return s.source[s.pos+ahead]
}

// accept consumes token if it comes next, in either case.
func (s *scanner) accept(token string) bool {
	if !hasPrefix(s.rest(), token, true) {
		return false
	}
	s.pos += len(token)
	return true
}

func (s *scanner) skipComments() {
	for strings.HasPrefix(s.rest(), "/*") {
		length := strings.Index(s.rest()[2:], "*/")
		if length < 0 {
			return
		}
		s.pos += length + len("/**/")
	}
}

// skipSpace skips white space and comments, and reports whether it met the former.
func (s *scanner) skipSpace() (spaced bool) {
	for s.skipComments(); isSpace(s.peek(0)); s.skipComments() {
		s.pos++
		spaced = true
	}
	return spaced
}

func (s *scanner) atEscape(ahead int) bool {
	return s.peek(ahead) == '\\' && s.peek(ahead+1) != 0 && !isNewline(s.peek(ahead+1))
}

func (s *scanner) atIdent() bool {
	first := 0
	if s.peek(0) == '-' {
		first = 1
	}
	return isNameByte(s.peek(first)) && !isDigit(s.peek(first)) || s.atEscape(first)
}

func (s *scanner) atString() bool { return s.peek(0) == '"' || s.peek(0) == '\'' }

// name reads name characters and escapes, of which there may be none.
func (s *scanner) name() string {
	var b strings.Builder
	for {
		switch {
		case s.atEscape(0):
			b.WriteRune(s.escape())
		case isNameByte(s.peek(0)):
			b.WriteByte(s.peek(0))
			s.pos++
		default:
			return b.String()
		}
	}
}

func (s *scanner) escape() rune {
	s.pos++
	start := s.pos
	for s.pos < start+6 && isHex(s.peek(0)) {
		s.pos++
	}
	code, err := strconv.ParseInt(s.source[start:s.pos], 16, 32)
	if err != nil { // no digits: the next character stands for itself
		r, size := utf8.DecodeRuneInString(s.rest())
		s.pos += size
		return r
	}
	if !s.accept("\r\n") && isSpace(s.peek(0)) {
		s.pos++
	}
	if code == 0 {
		return unicode.ReplacementChar
	}
	return rune(code)
}

// text reads a string or an identifier.
func (s *scanner) text() (string, error) {
	if s.atIdent() {
		return s.name(), nil
	}
	if !s.atString() {
		return "", s.expected("a value", "put the value in quotes")
	}
	start, quote := s.pos, s.peek(0)
	var b strings.Builder
	for s.pos++; !s.done() && !isNewline(s.peek(0)); {
		switch {
		case s.peek(0) == quote:
			s.pos++
			return b.String(), nil
		case s.atEscape(0):
			b.WriteRune(s.escape())
		case s.accept("\\\r\n"), s.accept("\\\n"), s.accept("\\\r"), s.accept("\\\f"):
			// The string goes on in the next line.
		default:
			b.WriteByte(s.peek(0))
			s.pos++
		}
	}
	return "", &SyntaxError{s.source, start, "the string is never closed", "add the closing " + string(quote)}
}

// formula reads An+B.
func (s *scanner) formula() (a, b int, ok bool) {
	switch {
	case s.accept("odd"):
		return 2, 1, true
	case s.accept("even"):
		return 2, 0, true
	}
	sign, _ := s.sign()
	a, ok = s.integer()
	if !s.accept("n") {
		return 0, sign * a, ok
	}
	if !ok {
		a = 1
	}
	a *= sign
	end := s.pos
	s.skipSpace()
	if sign, ok = s.sign(); !ok {
		s.pos = end
		return a, 0, true
	}
	s.skipSpace()
	b, ok = s.integer()
	return a, sign * b, ok
}

func (s *scanner) sign() (sign int, written bool) {
	if s.accept("-") {
		return -1, true
	}
	return 1, s.accept("+")
}

func (s *scanner) integer() (value int, ok bool) {
	for ; isDigit(s.peek(0)); s.pos++ {
		value, ok = int(min(int64(value)*10+int64(s.peek(0)-'0'), math.MaxInt32/2)), true
	}
	return value, ok
}
