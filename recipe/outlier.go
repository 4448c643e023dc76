package recipe

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
)

// headingAmong returns a short value that stands out from most of the others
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

// outlier returns a value that does not make a list with the first, as a second
// author would: it stands in another kind of place, or is far longer.
func (p *Profile) outlier(matches []Match) string {
	var traits similarity.Traits
	first := matches[0]
	longest := 2 * max(p.Length[1], utf8.RuneCountInString(first.Value), 12)
	for _, match := range matches[1:] {
		if match.Value != first.Value && (!traits.Parallel(first.Node, match.Node) || utf8.RuneCountInString(match.Value) > longest) {
			return match.Value
		}
	}
	return ""
}
