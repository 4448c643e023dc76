package label

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
)

const (
	maxLinkWords = 4
	// maxMargin is how much plain text, in bytes, a masthead or a footer has beyond a link.
	maxMargin = 160
)

// IsFixed reports whether the text of an element, on the page with the given
// root, comes from the site's template rather than from a record: it is a
// button's, or that of a link in the site's own navigation.
func IsFixed(root, n *html.Node) bool {
	for _, e := range []*html.Node{n, n.Parent} {
		if e != nil && (e.DataAtom == atom.Button || e.DataAtom != atom.A && node.Attr(e, "role") == "button" || node.Attr(e, "type") == "submit") {
			return true
		}
	}
	if n.DataAtom != atom.A {
		n = n.Parent
	}
	if n == nil || n.DataAtom != atom.A {
		return false
	}
	label := node.Text(n)
	if strings.Count(label, " ") >= maxLinkWords || strings.ContainsFunc(label, unicode.IsDigit) || isSubject(root, label) {
		return false
	}
	inRecord := slices.ContainsFunc(slices.Collect(n.Ancestors()), func(up *html.Node) bool { return up.DataAtom == atom.Article })
	return !inRecord && node.Attr(n, "rel") != "author" && (Mentions(n, "btn", "button") || node.Attr(n, "role") == "button" || isNavigation(n))
}

// isSubject reports whether the page says of itself that it is about the text.
func isSubject(root *html.Node, text string) bool {
	text = fold.String(text)
	for n := range root.Descendants() {
		describes := n.DataAtom == atom.Title || n.DataAtom == atom.H1 || n.DataAtom == atom.Meta ||
			n.DataAtom == atom.Script && strings.Contains(node.Attr(n, "type"), "ld+json")
		if describes && strings.Contains(fold.String(node.Attr(n, "content")+node.Text(n)), text) {
			return true
		}
	}
	return false
}

func isNavigation(link *html.Node) bool {
	marked, body := false, link
	for n := range link.Ancestors() {
		switch {
		case n.DataAtom == atom.Body:
			body = n
		case n.DataAtom == atom.Article, n.DataAtom == atom.Main, Mentions(n, "breadcrumb", "breadcrumbs", "crumbs"):
			return false
		case n.DataAtom == atom.Nav, node.Attr(n, "role") == "navigation":
			marked = true
		}
	}
	return marked || inMargin(body, link)
}

// inMargin reports whether the link stands before or after the page's content,
// on a page whose links are many and each of them short. In a list of records
// the links are long, or have text between them.
func inMargin(body, link *html.Node) bool {
	const fewestLinks = 8
	var text [2]int
	links, side := 0, 0
	for n := range outsideLinks(body) {
		switch {
		case n == link:
			side = 1
		case n.DataAtom == atom.A && strings.Count(node.Text(n), " ") < maxLinkWords:
			links++
		case n.DataAtom == atom.A:
			text[side] += len(node.Text(n))
		default:
			text[side] += len(strings.TrimSpace(n.Data))
		}
	}
	return links >= fewestLinks && min(text[0], text[1]) <= maxMargin && !repeats(link)
}

// repeats reports whether a link stands in one of many like rows.
func repeats(link *html.Node) bool {
	const manyRows = 12
	var traits similarity.Traits
	for level, n := 0, link; level < 4 && n.Parent != nil; level, n = level+1, n.Parent {
		rows := 0
		for sibling := range n.Parent.ChildNodes() {
			if sibling.Type == html.ElementNode && traits.Compare(n, sibling).Same() {
				rows++
			}
		}
		if rows >= manyRows || n.DataAtom == atom.Tr || rows > 1 && node.Text(n) != node.Text(link) && n.DataAtom == atom.Li {
			return true
		}
	}
	return false
}

// outsideLinks yields the links and the other text under an element.
func outsideLinks(root *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		var walk func(*html.Node) bool
		walk = func(parent *html.Node) bool {
			for n := range parent.ChildNodes() {
				leaf := n.Type == html.TextNode || n.DataAtom == atom.A
				if leaf && !yield(n) || !leaf && !node.Unread(n) && !walk(n) {
					return false
				}
			}
			return true
		}
		walk(root)
	}
}
