package selector

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// ErrTooCostly is wrapped by the error for a selector that would take too long.
var ErrTooCostly = errors.New("selector is too costly")

// SyntaxError reports text that is not a selector.
type SyntaxError struct {
	Source string
	Offset int // in bytes
	Reason string
	Hint   string // what to write instead; may be empty
}

func (e *SyntaxError) Error() string {
	return describe("invalid", e.Source, e.Offset, e.Reason, e.Hint)
}

// UnsupportedError reports valid CSS that cannot be evaluated on a parsed page.
type UnsupportedError struct {
	Source string
	Offset int // in bytes
	Reason string
	Hint   string
}

func (e *UnsupportedError) Error() string {
	return describe("unsupported", e.Source, e.Offset, e.Reason, e.Hint)
}

func describe(verdict, source string, offset int, reason, hint string) string {
	const around = 60
	before := []rune(source[:min(max(offset, 0), len(source))])
	excerpt := []rune(source)
	if end := len(before) + around; end < len(excerpt) {
		excerpt = append(excerpt[:end], '…')
	}
	if start := len(before) - around; start > 0 {
		excerpt = append([]rune{'…'}, excerpt[start:]...)
	}
	message := fmt.Sprintf("%s selector %#q at character %d: %s", verdict, string(excerpt), len(before)+1, reason)
	if hint != "" {
		message += "; " + hint
	}
	return message
}

// expected reports that something else stands where the wanted thing should.
func (s *scanner) expected(wanted, hint string) error {
	found := "the end"
	if !s.done() {
		r, _ := utf8.DecodeRuneInString(s.rest())
		found = fmt.Sprintf("%q", r)
	}
	return &SyntaxError{s.source, s.pos, "expected " + wanted + ", found " + found, hint}
}

// looksLikeXPath is only asked about text that did not parse as CSS.
func looksLikeXPath(source string) bool {
	source = strings.TrimLeft(source, "( \t\n")
	for _, prefix := range []string{"/", "./", "../", "xpath"} {
		if strings.HasPrefix(source, prefix) {
			return true
		}
	}
	return strings.Contains(source, "[@") || strings.Contains(source, "text()")
}

// foreignHint translates the pseudo-classes of jQuery, Scrapy and Playwright.
func foreignHint(name string) string {
	switch name {
	case "first", "last":
		return fmt.Sprintf("that is jQuery, so try :%[1]s-child or :%[1]s-of-type", name)
	case "eq", "nth", "gt", "lt", "even", "odd":
		return "that is jQuery, so try :nth-child() or :nth-of-type(), which count siblings from 1"
	case "visible", "hidden":
		return "that is jQuery and CSS cannot test visibility, so test a class or an attribute, as in :not([hidden])"
	case "selected":
		return "that is jQuery, so try :checked"
	case "parent":
		return "that is jQuery, so try :not(:empty)"
	case "header":
		return "that is jQuery, so try :is(h1, h2, h3, h4, h5, h6)"
	case "checkbox", "radio", "submit", "password", "file", "image", "reset", "button":
		return "that is jQuery, so try [type=" + name + "]"
	case "text", "has-text", "text-is":
		return `to test an element's text, use :contains("text")`
	}
	return ""
}

// needsBrowser reports whether a standard pseudo-class depends on more than the tree.
func needsBrowser(name string) bool {
	const names = `active active-view-transition active-view-transition-type autofill blank buffering
		current default defined dir focus focus-visible focus-within fullscreen future has-slotted host
		host-context hover in-range indeterminate invalid local-link modal muted open out-of-range past
		paused picture-in-picture placeholder-shown playing popover-open read-only read-write seeking
		stalled state target target-current target-within user-invalid user-valid valid visited
		volume-locked`
	return hasWord(names, name, false) || strings.HasPrefix(name, "-webkit-") || strings.HasPrefix(name, "-moz-")
}
