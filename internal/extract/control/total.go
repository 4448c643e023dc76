package control

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/page"
)

// A Position is what a page says of its place in a list. What it does not say is 0.
type Position struct {
	// Page is the page's number, of at least Pages.
	Page, Pages int
	// First is the number of the page's first item, of Total.
	First, Total int
	// Statement has the words that give the total, and Element holds them.
	Statement string
	Element   *html.Node
}

// A statement is a short text with numbers, outside the list.
type statement struct {
	element *html.Node
	text    string
	numbers []int
	// around has the text before, between and after the numbers.
	around []string
}

// Locate reads a page's position. Items has an element of each of the list's items, and next
// is the control for the next page, if any. A number counts as the total only if the items
// and the pager bear it out, or if it is all that the page counts beside the list.
func Locate(p *page.Page, items []*html.Node, next *html.Node) Position {
	var at Position
	g := PagerOf(p, next)
	if g != nil {
		at.Page, at.Pages = g.Current, g.Last
	}
	list, size := listOf(items)
	statements := statementsOn(p, items)
	for _, s := range statements {
		if s.countsPages() && (g == nil || g.Current == s.numbers[0]) && s.isBeside(list, g, next) {
			at.Page, at.Pages = s.numbers[0], max(at.Pages, s.numbers[1])
		}
	}
	if len(items) < 2 {
		return at
	}
	take := func(s statement, first, total int) Position {
		at.First, at.Total, at.Statement, at.Element = first, total, s.text, s.element
		return at
	}
	first := 1
	if at.Page > 1 || at.Page == 0 && slices.ContainsFunc(usable(p, clickable, ""), func(n *html.Node) bool { return leadsBack(n) && !inWidget(n) }) {
		first = 0
	}
	var counts []statement
	for _, s := range statements {
		if from, total := s.span(len(items)); from > 0 {
			return take(s, from, total)
		}
		if s.isShareOf(len(items)) && s.isBeside(list, g, next) {
			return take(s, first, s.numbers[1])
		}
		if len(s.numbers) == 1 && !onlySigns(s.around[0]+s.around[1]) && s.isBeside(list, g, next) {
			counts = append(counts, s)
		}
	}
	// The last page's number bounds the total, if this page is a full one.
	fits := func(total int) bool { return (at.Pages-1)*len(items) < total && total <= at.Pages*len(items) }
	for _, s := range slices.Backward(counts) {
		byPager := inPager(s.element) || g != nil && g.adjoins(s.element) && s.isBare()
		switch total := s.numbers[0]; {
		case !byPager && !s.isCount():
		case at.Page < at.Pages && fits(total):
			return take(s, (at.Page-1)*len(items)+1, total)
		case next == nil && at.Pages <= 1 && total == len(items) && s.isBare():
			return take(s, 1, total)
		}
	}
	counts = slices.DeleteFunc(counts, func(s statement) bool { return !s.isCount() })
	if at.Pages == 0 && size == len(items) && len(counts) > 0 && counts[0].numbers[0] > size &&
		!slices.ContainsFunc(counts, func(s statement) bool { return s.numbers[0] != counts[0].numbers[0] }) {
		return take(counts[0], first, counts[0].numbers[0])
	}
	return at
}

// Restated returns the total that a later page gives in the same words, or else the known one.
func (at Position) Restated(p *page.Page) int {
	known, _ := numbersIn(at.Statement)
	for _, s := range statementsOn(p, nil) {
		if len(s.numbers) == len(known) && shapeOf(s.text) == shapeOf(at.Statement) {
			return slices.Max(s.numbers)
		}
	}
	return at.Total
}

// AtZero returns the statement of the total as it would be for a list without items.
func (at Position) AtZero() string {
	_, around := numbersIn(at.Statement)
	return strings.Join(around, "0")
}

// listOf returns the element that holds all items, and how many parts like theirs it has,
// which is more if a recipe takes only some.
func listOf(items []*html.Node) (list *html.Node, size int) {
	if len(items) == 0 {
		return nil, 0
	}
	for list = items[0].Parent; list.Parent != nil && !holds(list, items[len(items)-1]); {
		list = list.Parent
	}
	row := items[0]
	for len(items) > 1 && row.Parent != list && !holds(row.Parent, items[1]) {
		row = row.Parent
	}
	for other := range row.Parent.ChildNodes() {
		if other.Type == html.ElementNode && other.Data == row.Data && (page.Attr(other, "class") == "") == (page.Attr(row, "class") == "") {
			size++
		}
	}
	return list, max(size, len(items))
}

func holds(outer, n *html.Node) bool {
	for n != nil && n != outer {
		n = n.Parent
	}
	return n != nil
}

// statementsOn returns the statements that stand in no item's row, link or widget.
func statementsOn(p *page.Page, items []*html.Node) (found []statement) {
	// An element with one item under it is, or is in, that item's row.
	under := map[*html.Node]int{}
	for _, item := range items {
		for n := item; n != nil; n = n.Parent {
			under[n]++
		}
	}
	eachText(p, p.Root(), func(n *html.Node) {
		if len(n.Data) > 8*label.MaxLength || !strings.ContainsFunc(n.Data, unicode.IsDigit) {
			return
		}
		above := n.Parent
		for above != nil && under[above] == 0 {
			above = above.Parent
		}
		if len(items) > 1 && under[above] == 1 || controlAround(n) != nil || inWidget(n.Parent) || within(n.Parent, "cart", "basket", "bag", "minicart") {
			return
		}
		element, text := sentenceOf(n)
		if last := len(found) - 1; len(text) > 2*label.MaxLength || last >= 0 && found[last].element == element && found[last].text == text {
			return
		}
		if numbers, around := numbersIn(text); len(numbers) > 0 {
			found = append(found, statement{element, text, numbers, around})
		}
	})
	return found
}

// sentenceOf returns a text together with the words that only emphasis parts it from.
func sentenceOf(text *html.Node) (*html.Node, string) {
	isPhrase := func(n *html.Node) bool {
		for inner := range n.Descendants() {
			if inner.Type == html.ElementNode && !isEmphasis(inner) {
				return false
			}
		}
		return true
	}
	n := text.Parent
	if !isPhrase(n) {
		return n, page.Collapse(text.Data)
	}
	if _, around := numbersIn(text.Data); isEmphasis(n) && onlySigns(strings.Join(around, "")) && isPhrase(n.Parent) {
		n = n.Parent
	}
	return n, page.Text(n)
}

func isEmphasis(n *html.Node) bool {
	return slices.Contains([]atom.Atom{atom.B, atom.Strong, atom.Em, atom.I, atom.Span, atom.Font}, n.DataAtom)
}

// isBeside reports whether a statement stands by the list or its pager, and not in the site's frame.
func (s statement) isBeside(list *html.Node, g *Pager, next *html.Node) bool {
	if inPager(s.element) || g != nil && g.adjoins(s.element) || next != nil && holds(s.element.Parent, next) {
		return true
	}
	for level, n := 0, s.element; n != nil && level < 5; level, n = level+1, n.Parent {
		if holds(n, list) {
			return true
		}
		if slices.Contains([]atom.Atom{atom.Aside, atom.Nav, atom.Li, atom.Label}, n.DataAtom) || label.Mentions(n, "sidebar", "facet", "facets") ||
			(n.DataAtom == atom.Header || n.DataAtom == atom.Footer) && n.Parent.DataAtom == atom.Body {
			return false
		}
	}
	return false
}

// countsPages reports whether a statement is like "Page 2 of 9".
func (s statement) countsPages() bool {
	return len(s.numbers) == 2 && isWord(s.around[0], "page") && isWord(s.around[1], "of") && 0 < s.numbers[0] && s.numbers[0] <= s.numbers[1]
}

// span reads "11–20 of 200", in either order, if that is as many items as there are.
func (s statement) span(items int) (from, total int) {
	if len(s.numbers) != 3 {
		return 0, 0
	}
	a, b, c := s.numbers[0], s.numbers[1], s.numbers[2]
	switch {
	case b-a+1 == items && b <= c && hasWord(s.around[2], "of") && s.around[1] != s.around[2]: // unlike 1/10/2020
		return a, c
	case c-b+1 == items && c <= a && isWord(s.around[1], "of") && !onlySigns(s.around[1]):
		return b, a
	}
	return 0, 0
}

// isShareOf reports whether a statement is like "10 of 200", with as many items as there are.
func (s statement) isShareOf(items int) bool {
	if len(s.numbers) != 2 || s.numbers[0] != items || s.numbers[1] < items || !isWord(s.around[1], "of") {
		return false
	}
	const highestRating = 10
	return isWord(s.around[0], "stating") || isWord(s.around[2], "counted") || onlySigns(s.around[0]+s.around[2]) && s.numbers[1] > highestRating
}

// isBare reports whether a statement of one number has only words such as "found" before it.
func (s statement) isBare() bool {
	return onlySigns(s.around[0]) || isWord(s.around[0], "stating", "counted")
}

// isCount reports whether a statement of one number is like "230 products".
func (s statement) isCount() bool {
	after := strings.Fields(s.around[1])
	if len(after) == 0 {
		return isWord(s.around[0], "counted")
	}
	rest := strings.Join(after[1:], " ")
	return s.isBare() && !strings.HasPrefix(after[0], "+") && isWord(after[0], "counted") &&
		(onlySigns(rest) || isWord(rest, "stating") || strings.ContainsAny(rest, `"“„«`))
}

func hasWord(text, kind string) bool {
	return isWord(text, kind) || slices.ContainsFunc(strings.Fields(text), func(word string) bool { return isWord(word, kind) })
}

// numbersIn returns a text's whole numbers, whose thousands may be set apart, and the texts around them.
func numbersIn(text string) (numbers []int, around []string) {
	const tooLarge = 1e8
	digits := func(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
	for {
		at := strings.IndexAny(text, "0123456789")
		if at < 0 {
			return numbers, append(around, text)
		}
		around, text = append(around, text[:at]), text[at:]
		value := 0
		for more := true; more; {
			length := digits(text)
			for _, digit := range text[:length] {
				value = min(value, tooLarge)*10 + int(digit-'0')
			}
			text = text[length:]
			mark, size := utf8.DecodeRuneInString(text)
			if more = length <= 3 && strings.ContainsRune(",.'’ \u00a0\u202f", mark) && digits(text[size:]) == 3; more {
				text = text[size:]
			}
		}
		numbers = append(numbers, value)
	}
}

// shapeOf returns what stays of a text when its numbers change.
func shapeOf(text string) string {
	_, around := numbersIn(text)
	return fold.String(strings.Join(around, "0"))
}
