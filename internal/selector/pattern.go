package selector

import (
	"fmt"
	"regexp/syntax"
)

// Limits on regular expressions, which keep compiling them quick.
const (
	maxPatternBytes = 2_000 // over the whole selector
	maxPatternSize  = 5_000 // steps in one, with repeats written out
)

// pattern describes the regular expression of :matches or [a#=...].
type pattern struct {
	size     int
	literals []string
}

// pattern reads a regular expression, which in cascadia ends at the first
// bracket that it did not open.
func (p *parser) pattern(part *Simple) error {
	start := p.pos
	for open := 0; !p.done(); p.pos++ {
		switch p.peek(0) {
		case '(', '[':
			open++
		case ')', ']':
			open--
		}
		if open < 0 {
			break
		}
	}
	part.Value = p.source[start:p.pos]
	if p.patternBytes += len(part.Value); p.patternBytes > maxPatternBytes {
		return fmt.Errorf("%w: its regular expressions exceed %d bytes; shorten them", ErrTooCostly, maxPatternBytes)
	}
	tree, err := syntax.Parse(part.Value, syntax.Perl)
	if err != nil {
		return &SyntaxError{p.source, start, fmt.Sprintf("%q", err), "write a regular expression in RE2 syntax, without quotes"}
	}
	part.pattern = &pattern{}
	if part.pattern.size = part.pattern.survey(tree); part.pattern.size > maxPatternSize {
		return fmt.Errorf("%w: a regular expression expands to over %d steps; use smaller repeat counts", ErrTooCostly, maxPatternSize)
	}
	return nil
}

// survey collects the literals under tree and returns its size.
func (p *pattern) survey(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral {
		p.literals = append(p.literals, string(tree.Rune))
		size = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		size += p.survey(sub)
	}
	return size * max(1, tree.Min, tree.Max)
}
