package label

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// Caption returns the words that name a value: those that follow it as the other half
// of a pair, as in "3 bedrooms", or else what [Before] returns.
func Caption(n *html.Node) (words string, text *html.Node) {
	if own := Holding(n, ""); own != nil && strings.ContainsFunc(own.Data, unicode.IsDigit) {
		if _, texts := groupOf(own); len(texts) == 2 && texts[0] == own && Holding(n, strings.TrimSpace(texts[1].Data)) == nil && IsPaired(texts[1]) {
			return strings.TrimSpace(texts[1].Data), texts[1]
		}
	}
	return Before(n)
}

// IsPaired reports whether a text is a few words that open or close a small group of
// texts, beside another group of its kind: a list of facts without colons or headers.
func IsPaired(text *html.Node) bool {
	const mostWords = 3
	words := strings.TrimSpace(text.Data)
	isTitle := func(n *html.Node) bool {
		return slices.Contains([]atom.Atom{atom.A, atom.H1, atom.H2, atom.H3}, n.DataAtom)
	}
	if words != node.Collapse(words) || len(words) > MaxLength || strings.Count(words, " ") >= mostWords ||
		strings.ContainsFunc(words, unicode.IsDigit) || !strings.ContainsFunc(words, unicode.IsLetter) || Wraps(text, isTitle) {
		return false
	}
	group, texts := groupOf(text)
	if group == nil || len(texts) > mostInGroup || text != texts[0] && (len(texts) > 2 || !strings.ContainsFunc(texts[0].Data, unicode.IsDigit)) {
		return false
	}
	for _, step := range steps {
		sibling := step(group)
		for sibling != nil && sibling.Type != html.ElementNode {
			sibling = step(sibling)
		}
		if sibling != nil && sibling.Data == group.Data && len(firstTexts(sibling, nil)) > 1 {
			return true
		}
	}
	return false
}

const mostInGroup = 4

var steps = []func(*html.Node) *html.Node{
	func(n *html.Node) *html.Node { return n.PrevSibling },
	func(n *html.Node) *html.Node { return n.NextSibling },
}

// groupOf returns the nearest element that holds another text too, and its first texts.
func groupOf(text *html.Node) (group *html.Node, texts []*html.Node) {
	for group = text.Parent; group != nil; group = group.Parent {
		if texts = firstTexts(group, nil); len(texts) > 1 {
			break
		}
	}
	return group, texts
}

// firstTexts appends an element's texts, up to one more than a group may have.
func firstTexts(n *html.Node, texts []*html.Node) []*html.Node {
	if n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" {
		return append(texts, n)
	}
	for child := n.FirstChild; child != nil && len(texts) <= mostInGroup && !node.Unread(n); child = child.NextSibling {
		texts = firstTexts(child, texts)
	}
	return texts
}
