package recipe

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/page"
)

// headingAmong returns a short value that stands out from most of its fellows
// in the way that a heading does.
func headingAmong(matches []Match) string {
	const longest = 60
	for _, marked := range []func(Match) bool{endsInColon, inCapitals, emphasised} {
		first, count := "", 0
		for i, match := range matches {
			if !marked(match) {
				continue
			}
			if count++; first == "" && i < len(matches)-1 && utf8.RuneCountInString(match.Value) <= longest {
				first = match.Value
			}
		}
		if first != "" && 3*count <= len(matches) && phrases(matches) {
			return first
		}
	}
	return ""
}

func endsInColon(m Match) bool { return label.HasColon(m.Value) }

// phrases reports whether values average three words or more. Names and tags
// come in capitals or bold without heading anything.
func phrases(matches []Match) bool {
	spaces := 0
	for _, match := range matches {
		spaces += strings.Count(match.Value, " ")
	}
	return spaces >= 2*len(matches)
}

func inCapitals(m Match) bool {
	return !strings.ContainsFunc(m.Value, func(r rune) bool { return unicode.IsLower(r) || unicode.IsDigit(r) }) &&
		len(m.Value) > 3 && strings.ContainsFunc(m.Value, unicode.IsUpper)
}

// emphasised reports whether a heading or bold element holds all of a match.
func emphasised(m Match) bool {
	for n := m.Node; n != nil; n = onlyChild(n) {
		switch n.Data {
		case "b", "strong", "h1", "h2", "h3", "h4", "h5", "h6", "th":
			return true
		}
	}
	return false
}

// onlyChild returns the element that is all of a node's content, or nil.
func onlyChild(n *html.Node) (only *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.ElementNode && only == nil:
			only = child
		case child.Type == html.ElementNode, child.Type == html.TextNode && strings.TrimSpace(child.Data) != "":
			return nil
		}
	}
	return only
}

// stranger returns a value that does not make a list with the first, as a second
// author would: it stands in another kind of place, or is far longer.
func (p *Profile) stranger(matches []Match) string {
	first := matches[0]
	longest := 2 * max(p.Length[1], utf8.RuneCountInString(first.Value), 12)
	for _, match := range matches[1:] {
		if match.Value != first.Value && (!fellows(first.Node, match.Node) || utf8.RuneCountInString(match.Value) > longest) {
			return match.Value
		}
	}
	return ""
}

// fellows reports whether two elements are reached by like steps from an
// ancestor that they share. Items of a list may differ in classes such as "first".
func fellows(a, b *html.Node) bool {
	for ; a != b; a, b = a.Parent, b.Parent {
		if a == nil || b == nil || a.Data != b.Data || !shareClass(a, b) {
			return false
		}
	}
	return true
}

func shareClass(a, b *html.Node) bool {
	ours, theirs := strings.Fields(page.Attr(a, "class")), strings.Fields(page.Attr(b, "class"))
	return len(ours) == 0 || len(theirs) == 0 || slices.ContainsFunc(ours, func(class string) bool { return slices.Contains(theirs, class) })
}
