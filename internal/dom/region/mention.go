package region

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// A mention is an innermost element that has the text.
type mention struct {
	node  *html.Node
	whole bool
	rank  int
}

// What a mention's rank is made of.
const (
	asWords = 1 << iota
	asTyped // with the same capitals and spaces
	asElement
	asCell
	isShown
)

// mentions finds a text under root, in document order. A dialog or section may have it as its label.
func mentions(root *html.Node, text string, hides func(*html.Node) bool) (found []mention) {
	want := fold.String(text)
	if want == "" {
		return nil
	}
	var visit func(n *html.Node, shown int)
	visit = func(n *html.Node, shown int) {
		// Every row's menu offers the same choices.
		if n.Type != html.ElementNode && n != root || node.Unread(n) || n.DataAtom == atom.Select || n.DataAtom == atom.Head {
			return
		}
		if hides != nil && hides(n) || n.DataAtom == atom.Dialog && !node.HasAttr(n, "open") {
			shown = 0
		}
		before := len(found)
		for child := range n.ChildNodes() {
			visit(child, shown)
		}
		if fold.String(node.Attr(n, "aria-label")) == want && isUnit(n) {
			found = append(found, mention{n, true, asWords | asElement | asCell | shown})
		} else if len(found) == before && n != root && isRunOfText(n) {
			if rank := rankIn(n, text, want); rank > 0 {
				found = append(found, mention{n, rank&asElement != 0, rank | shown})
			}
		}
	}
	visit(root, isShown)
	return found
}

// isRunOfText reports whether an element has words of its own, is a row, or has only words in pieces.
func isRunOfText(n *html.Node) bool {
	if node.OwnText(n) != "" {
		return true
	}
	for child := range n.ChildNodes() {
		if isUnit(child) {
			return false
		}
		for inner := range child.ChildNodes() {
			if inner.FirstChild != nil && !isRow(n) {
				return false
			}
		}
	}
	return true
}

func rankIn(n *html.Node, text, want string) int {
	var menus []*html.Node
	for inner := range n.Descendants() {
		if inner.DataAtom == atom.Select {
			menus = append(menus, inner)
		}
	}
	has := node.TextWithout(n, menus)
	folded := fold.String(has)
	// A search marks the "Order 7" of "Order 70".
	inSentence := strings.Contains(folded, want) && hasWords(node.OwnText(n.Parent))
	switch {
	case !strings.Contains(folded, want), inSentence && !hasAsWords(node.Text(n.Parent), text):
		return 0
	case folded == want:
		rank := asWords | asElement
		if !inSentence {
			rank |= asCell
		}
		if fold.Exact(has, text) {
			rank |= asTyped
		}
		return rank
	case hasAsWords(has, text):
		return asWords
	}
	return 0
}

// hasAsWords is stricter than fold.Find: "A-7" is not in "A-7b", nor "ann@x.org" in "jo.ann@x.org".
func hasAsWords(text, part string) bool {
	start, end, found := fold.Find(text, part)
	if !found {
		return false
	}
	const links = "-_./@"
	before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text[:start], links))
	after, _ := utf8.DecodeRuneInString(strings.TrimLeft(text[end:], links))
	return !isAlphanumeric(before) && !isAlphanumeric(after)
}

func isAlphanumeric(r rune) bool { return unicode.IsDigit(r) || unicode.Is(unicode.Latin, r) }

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
