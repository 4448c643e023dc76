package control

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/page"
)

// A Pager is a row of page numbers, of which one is the page's own.
type Pager struct {
	// Current is the page's number, and Last the highest that is shown.
	Current, Last int
	numbers       []pageNumber
}

type pageNumber struct {
	value   int
	text    *html.Node
	control *html.Node // nil if the number is only shown
}

// Following returns the control with the next page's number, or nil.
func (g *Pager) Following() *html.Node {
	if g == nil {
		return nil
	}
	for _, number := range g.numbers {
		if number.value == g.Current+1 {
			return number.control
		}
	}
	return nil
}

// Has reports whether a control is one of the numbers.
func (g *Pager) Has(n *html.Node) bool {
	return g != nil && n != nil && slices.ContainsFunc(g.numbers, func(number pageNumber) bool {
		return number.control == n || number.control != nil && (number.text.Parent == n || wrapperOf(number.control) == n)
	})
}

// numberAt returns the number that links to an address, or 0.
func (g *Pager) numberAt(p *page.Page, link string) int {
	for _, number := range g.numbers {
		if link != "" && withoutFragment(Link(p, number.control)) == withoutFragment(link) {
			return number.value
		}
	}
	return 0
}

// links reports whether the numbers lead to addresses, rather than take clicks.
func (g *Pager) links(p *page.Page) bool {
	return slices.ContainsFunc(g.numbers, func(number pageNumber) bool { return Link(p, number.control) != "" })
}

// adjoins reports whether a node stands among the numbers, or right beside them.
func (g *Pager) adjoins(n *html.Node) bool {
	return near(n, g.numbers[0].text) || near(n, g.numbers[len(g.numbers)-1].text)
}

// PagerOf returns the pager that is nearest to a control, or else the first, or nil.
func PagerOf(p *page.Page, control *html.Node) *Pager { return nearest(pagersOn(p), control) }

func nearest(pagers []*Pager, control *html.Node) *Pager {
	if len(pagers) == 0 {
		return nil
	}
	at := slices.IndexFunc(pagers, func(g *Pager) bool { return g.Has(control) })
	if at < 0 && control != nil {
		at = slices.IndexFunc(pagers, func(g *Pager) bool { return g.adjoins(control) })
	}
	return pagers[max(at, 0)]
}

// pagersOn finds the runs of rising numbers that are pagers.
func pagersOn(p *page.Page) (pagers []*Pager) {
	var run []pageNumber
	end := func() {
		if g := asPager(p, run); g != nil {
			pagers = append(pagers, g)
		}
		run = nil
	}
	eachText(p, p.Root(), func(text *html.Node) {
		value, isNumber := pageNumberIn(text.Data)
		if !isNumber {
			if len(run) > 0 && !onlySigns(text.Data) && !isWord(text.Data, "page") {
				end()
			}
			return
		}
		if last := len(run) - 1; last >= 0 && (value <= run[last].value || !near(text, run[last].text)) {
			end()
		}
		run = append(run, pageNumber{value: value, text: text})
	})
	end()
	return pagers
}

// eachText visits the texts that a page shows under a node.
func eachText(p *page.Page, under *html.Node, visit func(*html.Node)) {
	for n := range under.ChildNodes() {
		switch {
		case n.Type == html.TextNode && strings.TrimSpace(n.Data) != "":
			visit(n)
		case n.Type == html.ElementNode && n.DataAtom != atom.Head && n.DataAtom != atom.Select && !node.Unread(n) && !p.Hides(n):
			eachText(p, n, visit)
		}
	}
}

// pageNumberIn reads "2", "[2]" and "Page 2".
func pageNumberIn(text string) (int, bool) {
	text = strings.TrimSpace(text)
	if len(text) > label.MaxLength {
		return 0, false
	}
	numbers, around := numbersIn(text)
	if len(numbers) != 1 || slices.ContainsFunc(around, func(words string) bool {
		return strings.ContainsFunc(words, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) || !onlySigns(words) && !isWord(words, "page")
	}) {
		return 0, false
	}
	return numbers[0], numbers[0] > 0
}

// near reports whether two nodes are a few levels at most below one element.
func near(a, b *html.Node) bool {
	const levels = 5
	for i := 0; a != nil && i <= levels; a, i = a.Parent, i+1 {
		for j, above := 0, b; above != nil && j <= levels; above, j = above.Parent, j+1 {
			if above == a {
				return a.DataAtom != atom.Html && (a.DataAtom != atom.Body || max(i, j) <= 2)
			}
		}
	}
	return false
}

func asPager(p *page.Page, run []pageNumber) *Pager {
	if len(run) < 2 || inWidget(run[0].text.Parent) || inRows(run) {
		return nil
	}
	named := inPager(run[0].text.Parent) || inPager(run[len(run)-1].text.Parent)
	for i := range run {
		run[i].control = controlAround(run[i].text)
	}
	at := currentIn(p, run)
	if at < 0 {
		return nil
	}
	g := &Pager{Current: run[at].value, Last: run[len(run)-1].value, numbers: run}
	adjacent := at > 0 && run[at-1].value == g.Current-1 || at+1 < len(run) && run[at+1].value == g.Current+1
	others := slices.Delete(slices.Clone(run), at, at+1)
	if !adjacent || !slices.ContainsFunc(others, func(n pageNumber) bool { return n.control != nil }) || !named && !linksToPages(p, run[0].value, others) {
		return nil
	}
	return g
}

// inRows reports whether numbers stand in several rows of a table, as days and ranks do.
func inRows(run []pageNumber) bool {
	row := func(n *html.Node) *html.Node {
		for n != nil && n.DataAtom != atom.Tr {
			n = n.Parent
		}
		return n
	}
	return row(run[0].text) != row(run[len(run)-1].text)
}

func controlAround(text *html.Node) *html.Node {
	for level, n := 0, text.Parent; n != nil && level < 3; level, n = level+1, n.Parent {
		role := page.Attr(n, "role")
		if n.DataAtom == atom.A || n.DataAtom == atom.Button || role == "button" || role == "link" || node.HasAttr(n, "onclick") ||
			n.DataAtom == atom.Li && node.HasAttr(n, "tabindex") {
			return n
		}
	}
	return nil
}

// currentIn returns the place of the page's own number: the only one that is marked,
// or that is no control, or that leads nowhere else. It is -1 if there is none.
func currentIn(p *page.Page, run []pageNumber) int {
	for _, isCurrent := range []func(pageNumber) bool{
		func(n pageNumber) bool { return markOf(n) != nil },
		func(n pageNumber) bool { return n.control == nil },
		func(n pageNumber) bool { return n.control != nil && isDisabled(n.control) },
		func(n pageNumber) bool { return slices.Contains([]string{"", p.URL()}, Link(p, n.control)) },
		func(n pageNumber) bool {
			return n.text.Parent.DataAtom == atom.B || n.text.Parent.DataAtom == atom.Strong
		},
	} {
		if at := slices.IndexFunc(run, isCurrent); at >= 0 && !slices.ContainsFunc(run[at+1:], isCurrent) {
			return at
		}
	}
	return -1
}

// markOf returns the element that calls a number the current one, or nil.
func markOf(number pageNumber) *html.Node {
	for level, n := 0, number.text.Parent; n != nil && level < 3; level, n = level+1, n.Parent {
		if state := page.Attr(n, "aria-current"); state != "" && state != "false" || label.Mentions(n, "active", "current", "selected", "this", "cur", "on") {
			return n
		}
	}
	return nil
}

// linksToPages reports whether the addresses of numbers count pages: each has its number,
// or the one before, or an offset. Sizes and years do so too, but do not start at 1.
func linksToPages(p *page.Page, first int, numbers []pageNumber) bool {
	counting := false
	for _, number := range numbers {
		link := withoutFragment(Link(p, number.control))
		if link == "" {
			return false
		}
		if number.value == 1 {
			continue // its address is often the list's own
		}
		if !slices.ContainsFunc(integersIn(link), func(n int) bool {
			return n == number.value || n == number.value-1 || n > 0 && n%(number.value-1) == 0 && n/(number.value-1) <= 200
		}) {
			return false
		}
		counting = counting || first == 1 || namesPage(link)
	}
	return counting || first == 1 && len(numbers) == 1
}

func namesPage(link string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(link), func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool {
		return isWord(word, "page") || strings.HasPrefix(word, "page") || slices.Contains([]string{"p", "pg", "start", "offset", "skip"}, word)
	})
}

func integersIn(link string) (integers []int) {
	for digits := range strings.FieldsFuncSeq(link, func(r rune) bool { return r < '0' || r > '9' }) {
		if n, err := strconv.Atoi(digits); err == nil {
			integers = append(integers, n)
		}
	}
	return integers
}

func withoutFragment(link string) string {
	link, _, _ = strings.Cut(link, "#")
	return link
}
