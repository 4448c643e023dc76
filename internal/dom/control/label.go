// Package control knows the elements that people act on: buttons, links and
// form fields.
package control

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/page"
)

const (
	maxLabelWords = 4
	// maxMargin is how much plain text, in bytes, a masthead or a footer has beyond a link.
	maxMargin = 160
)

// HasFixedLabel reports whether an element's text comes from the site's
// template rather than from a record: it is a button's, or that of a link in
// the site's own navigation.
func HasFixedLabel(p *page.Page, n *html.Node) bool {
	for _, e := range []*html.Node{n, n.Parent} {
		if e != nil && (e.DataAtom == atom.Button || e.DataAtom != atom.A && page.Attr(e, "role") == "button" || page.Attr(e, "type") == "submit") {
			return true
		}
	}
	if n.DataAtom != atom.A {
		n = n.Parent
	}
	if n == nil || n.DataAtom != atom.A {
		return false
	}
	label := page.Text(n)
	if strings.Count(label, " ") >= maxLabelWords || strings.ContainsFunc(label, unicode.IsDigit) || isSubject(p, label) {
		return false
	}
	inRecord := slices.ContainsFunc(slices.Collect(n.Ancestors()), func(up *html.Node) bool { return up.DataAtom == atom.Article })
	return !inRecord && page.Attr(n, "rel") != "author" && (mentions(n, "btn", "button") || page.Attr(n, "role") == "button" || isNavigation(n))
}

// isSubject reports whether the page says of itself that it is about the text.
func isSubject(p *page.Page, text string) bool {
	found, _ := p.Select(`title, h1, meta[content], script[type*="ld+json"]`) // fixed and cheap
	return slices.ContainsFunc(found, func(n *html.Node) bool {
		return strings.Contains(fold.String(page.Attr(n, "content")+page.Text(n)), fold.String(text))
	})
}

func isNavigation(link *html.Node) bool {
	marked, body := false, link
	for n := range link.Ancestors() {
		switch {
		case n.DataAtom == atom.Body:
			body = n
		case n.DataAtom == atom.Article, n.DataAtom == atom.Main, mentions(n, "breadcrumb", "breadcrumbs", "crumbs"):
			return false
		case n.DataAtom == atom.Nav, page.Attr(n, "role") == "navigation":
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
		case n.DataAtom == atom.A && strings.Count(page.Text(n), " ") < maxLabelWords:
			links++
		case n.DataAtom == atom.A:
			text[side] += len(page.Text(n))
		default:
			text[side] += len(strings.TrimSpace(n.Data))
		}
	}
	return links >= fewestLinks && min(text[0], text[1]) <= maxMargin && !repeats(link)
}

// repeats reports whether a link stands in one of many like rows.
func repeats(link *html.Node) bool {
	const manyRows = 12
	for level, n := 0, link; level < 4 && n.Parent != nil; level, n = level+1, n.Parent {
		rows := 0
		for sibling := range n.Parent.ChildNodes() {
			if sibling.Type == html.ElementNode && sibling.Data == n.Data && page.Attr(sibling, "class") == page.Attr(n, "class") {
				rows++
			}
		}
		if rows >= manyRows || n.DataAtom == atom.Tr || rows > 1 && page.Text(n) != page.Text(link) && n.DataAtom == atom.Li {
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
				if leaf && !yield(n) || !leaf && !page.Unread(n) && !walk(n) {
					return false
				}
			}
			return true
		}
		walk(root)
	}
}

func mentions(n *html.Node, words ...string) bool {
	have := names.Words(page.Attr(n, "class") + " " + page.Attr(n, "id") + " " + page.Attr(n, "aria-label"))
	return slices.ContainsFunc(have, func(word string) bool { return slices.Contains(words, word) })
}
