// Package selector parses, escapes and matches CSS selectors.
//
// [Parse] reads a selector and [Selector.Select] matches it. Standard CSS gives
// the answer of Chromium's querySelectorAll, and cascadia's extensions give
// cascadia's. Matching takes time about linear in the size of the page times
// the size of the selector, and what would still be slow is refused beforehand.
//
// [Selector.Query] gives the same answers through goquery and cascadia, wherever
// those are right and affordable.
package selector

import (
	"slices"

	"golang.org/x/net/html"
)

// Selector is a parsed selector list. It is safe for concurrent use.
type Selector struct {
	source   string
	list     List
	extended bool
	// splitCompound is set by a comment inside a compound, which cascadia takes for a space.
	splitCompound bool
	cost          cost
}

// Parse reads a selector list. Its error is a [*SyntaxError], an
// [*UnsupportedError], or wraps [ErrTooCostly] for a selector of absurd size.
func Parse(css string) (*Selector, error) { return ParseWith(css, nil) }

// String returns the source text.
func (s *Selector) String() string { return s.source }

// Tree returns the syntax tree, which the caller must not change.
func (s *Selector) Tree() List { return s.list }

// Standard reports whether Chromium accepts the selector too.
func (s *Selector) Standard() bool { return !s.extended }

// Literals returns the texts that the selector tests for, at any nesting: ids,
// attribute values, :contains arguments and the fixed stretches of regular
// expressions. They are unescaped and never empty.
func (s *Selector) Literals() []string {
	var texts []string
	for compound := range s.list.Compounds() {
		for _, part := range compound.Parts {
			switch {
			case part.pattern != nil:
				texts = append(texts, part.pattern.literals...)
			case part.Kind == ID:
				texts = append(texts, part.Name)
			case part.Kind != Lang:
				texts = append(texts, part.Value)
			}
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// Select returns the descendants of root that match, in document order. As in
// querySelectorAll, the rest of the selector may match outside root, and :scope
// is root. In quirks mode, classes and ids ignore ASCII case.
//
// The tree must have lower-case tag and attribute names, and no children under
// <template>. The only error wraps [ErrTooCostly].
func (s *Selector) Select(root *html.Node, quirks bool) ([]*html.Node, error) {
	if root == nil {
		return nil, nil
	}
	m := matcher{root: root, quirks: quirks, credit: startingCredit}
	if err := s.cost.check(&m); err != nil {
		return nil, err
	}
	return m.collect(s.list, root, nil), nil
}
