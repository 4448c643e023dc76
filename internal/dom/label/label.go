// Package label finds the words by which a page names an element: the header of
// its column, the text before it, or a control's accessible name.
package label

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

const (
	// MaxLength is the size of the longest label, in bytes.
	MaxLength = 48
	maxWords  = 5
	// reach is how many nodes may lie between a value and its label.
	reach = 200
)

// Of returns the header of an element's column, or else the short text without
// digits that stands right before it, or "".
func Of(n *html.Node) string { return In(new(grid.Tables), n) }

// In is [Of] for many elements of a page, whose tables are then read once.
func In(tables *grid.Tables, n *html.Node) string {
	const longest = 40 // as in the labels that saved recipes remember
	if header := headerIn(tables, n); header != "" {
		return header
	}
	for before := range textsFrom(previous(n)) {
		if text := node.Collapse(before.Data); len(text) <= longest && !strings.ContainsAny(text, "0123456789") {
			return text
		}
		break
	}
	return ""
}

// Before returns the few words that precede a node, past a sign or a number, and
// the text node that they start. They end at a line break or a tab, so that they
// occur in the source as they are. If the words there are prose, it returns nil.
func Before(n *html.Node) (words string, text *html.Node) {
	const mostSkipped = 2
	skipped := 0
	for before := range textsFrom(previous(n)) {
		if !strings.ContainsFunc(before.Data, unicode.IsLetter) {
			if skipped++; skipped > mostSkipped {
				break
			}
			continue
		}
		words = strings.TrimSpace(before.Data)
		if cut := strings.IndexFunc(words, func(c rune) bool { return c != ' ' && unicode.IsSpace(c) }); cut >= 0 {
			words = strings.TrimSpace(words[:cut])
		}
		if len(words) < 2 || len(words) > MaxLength || strings.Count(words, " ") >= maxWords {
			break
		}
		return words, before
	}
	return "", nil
}

// Containing returns the nearest text, in or before an element, that holds the
// words in any case, or "".
func Containing(n *html.Node, words string) string {
	words = strings.ToLower(words)
	for text := range textsFrom(last(n)) {
		if strings.Contains(strings.ToLower(text.Data), words) {
			return node.Collapse(text.Data)
		}
	}
	return ""
}

// Same reports whether two labels differ at most in case, signs and a plural.
func Same(a, b string) bool {
	return slices.EqualFunc(names.Words(a), names.Words(b), func(a, b string) bool {
		return strings.TrimSuffix(a, "s") == strings.TrimSuffix(b, "s")
	})
}

// HasColon reports whether a text ends in a colon, as many labels do.
func HasColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// IsMarked reports whether an element's tag or class says that it is a label.
func IsMarked(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Th, atom.Dt, atom.Label, atom.Legend, atom.Caption:
		return true
	}
	return slices.Contains(names.Words(node.Attr(n, "class")), "label")
}

// IsItem reports whether a text is all of a link or a list item, and so may be a value itself.
func IsItem(text *html.Node) bool {
	return Wraps(text, func(n *html.Node) bool { return n.DataAtom == atom.Li || n.DataAtom == atom.A })
}

// Wraps reports whether a text's element, or an ancestor that adds no text to that, is of some kind.
func Wraps(text *html.Node, is func(*html.Node) bool) bool {
	group, _ := groupOf(text)
	for n := text.Parent; n != nil; n = n.Parent {
		if (n != group || n == text.Parent) && is(n) {
			return true
		}
		if n == group {
			break
		}
	}
	return false
}

// Holding returns the first text, in or at a node, that has the words in any case, or nil.
func Holding(n *html.Node, words string) *html.Node {
	if n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" && (words == "" || strings.Contains(strings.ToLower(n.Data), strings.ToLower(words))) {
		return n
	}
	for child := n.FirstChild; child != nil && !node.Unread(n); child = child.NextSibling {
		if text := Holding(child, words); text != nil {
			return text
		}
	}
	return nil
}

// textsFrom yields the texts that a reader sees, from a node backwards.
func textsFrom(start *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for n, passed := start, 0; n != nil && passed < reach; n, passed = previous(n), passed+1 {
			if n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" && !yield(n) {
				return
			}
		}
	}
}

// previous returns the node before n in document order, or nil.
func previous(n *html.Node) *html.Node {
	if n.PrevSibling == nil {
		return n.Parent
	}
	return last(n.PrevSibling)
}

// last returns the last node of a subtree, without entering scripts and the like.
func last(n *html.Node) *html.Node {
	for n.LastChild != nil && !node.Unread(n) {
		n = n.LastChild
	}
	return n
}
