package label

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// Own returns the names that a button or link carries itself, the most visible
// first. Some may be empty.
func Own(n *html.Node) []string {
	return []string{node.Text(n), node.Attr(n, "aria-label"), node.Attr(n, "title"), node.Attr(n, "value")}
}

// IsField reports whether an element is filled in or ticked, rather than pressed.
func IsField(n *html.Node) bool {
	pressed := slices.Contains([]string{"submit", "button", "reset", "image"}, strings.ToLower(node.Attr(n, "type")))
	return n.DataAtom == atom.Input && !pressed || n.DataAtom == atom.Select || n.DataAtom == atom.Textarea
}

// Beside returns the text just before a field, or for a box to tick just after it.
func Beside(field *html.Node) string {
	step := func(n *html.Node) *html.Node { return n.PrevSibling }
	if kind := strings.ToLower(node.Attr(field, "type")); kind == "checkbox" || kind == "radio" {
		step = func(n *html.Node) *html.Node { return n.NextSibling }
	}
	for level, from := 0, field; level < 3 && from != nil; level, from = level+1, from.Parent {
		for n := step(from); n != nil; n = step(n) {
			switch {
			case IsField(n) || slices.ContainsFunc(slices.Collect(n.Descendants()), IsField):
				return ""
			case n.Type == html.TextNode && strings.TrimSpace(n.Data) != "":
				return n.Data
			case n.Type == html.ElementNode && !node.Unread(n) && node.Text(n) != "":
				return node.Text(n)
			}
		}
	}
	return ""
}

// Mentions reports whether an element's class, id or ARIA label has one of the words.
func Mentions(n *html.Node, words ...string) bool {
	have := names.Words(node.Attr(n, "class") + " " + node.Attr(n, "id") + " " + node.Attr(n, "aria-label"))
	return slices.ContainsFunc(have, func(word string) bool { return slices.Contains(words, word) })
}
