package control

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// ShowsEmpty reports whether a page shows the words of a list without items.
func ShowsEmpty(p *page.Page, empty recipe.Empty) bool {
	found, _ := p.Select(empty.Selector) // A recipe's selector has been checked.
	return slices.ContainsFunc(found, func(n *html.Node) bool { return shows(p, n, empty.Text) })
}

// shows reports whether a visible sentence in an element starts with some words.
func shows(p *page.Page, element *html.Node, words string) (found bool) {
	for n := element; n != nil; n = n.Parent {
		if p.Hides(n) {
			return false
		}
	}
	words = fold.String(words)
	eachText(p, element, func(n *html.Node) {
		_, sentence := sentenceOf(n)
		found = found || strings.HasPrefix(fold.String(sentence), words) || strings.HasPrefix(fold.String(n.Data), words)
	})
	return found
}

// EmptyMessage returns the words by which a page says that its list has no items, and their
// element, or nil. No full page shows them, and they end before any of the terms searched for.
func EmptyMessage(p *page.Page, full []*page.Page, terms []string) (element *html.Node, words string) {
	most := 0
	eachText(p, p.Root(), func(n *html.Node) {
		text := page.Collapse(n.Data)
		for _, term := range append([]string{`"`, "“", "„", "«", "‘", " '", ":", "("}, terms...) {
			if at := strings.Index(text, term); at > 0 {
				text = strings.TrimSpace(text[:at])
			}
		}
		points := 0
		if numbers, _ := numbersIn(text); len(numbers) > 0 && slices.Max(numbers) == 0 && strings.Trim(text, "0 ") != "" || hasWord(text, "none") {
			points += 2
		}
		if within(n.Parent, "empty", "placeholder", "nothing", "none") || inPager(n.Parent) {
			points++
		}
		if points > most && len(text) <= 4*label.MaxLength && !onlySigns(text) && !slices.ContainsFunc(full, func(f *page.Page) bool { return shows(f, f.Root(), text) }) {
			element, words, most = n.Parent, text, points
		}
	})
	return element, words
}
