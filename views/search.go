package views

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/page"
)

// A textIndex is all of a page's readable text, folded into one string, so
// that one search finds a text however it is split over tags.
type textIndex struct {
	folded   []byte
	elements []span // in document order, after the document itself
	runs     []span // the text nodes
}

// A span is the part of the folded text that a node holds.
type span struct {
	node       *html.Node
	start, end int
	parent     int // in elements
	unseen     bool
}

func indexText(p *page.Page) *textIndex {
	x := new(textIndex)
	x.add(p, p.Root(), 0, false)
	return x
}

func (x *textIndex) add(p *page.Page, n *html.Node, parent int, unseen bool) {
	self := len(x.elements)
	unseen = unseen || n.DataAtom == atom.Head || p.Hides(n)
	x.elements = append(x.elements, span{node: n, start: len(x.folded), parent: parent, unseen: unseen})
	for child := n.FirstChild; child != nil && !page.Unread(n); child = child.NextSibling {
		switch start := len(x.folded); child.Type {
		case html.ElementNode:
			x.add(p, child, self, unseen)
		case html.TextNode:
			if x.folded = fold.Append(x.folded, child.Data); len(x.folded) > start {
				x.runs = append(x.runs, span{child, start, len(x.folded), self, unseen})
			}
		}
	}
	x.elements[self].end = len(x.folded)
}

func (x *textIndex) runAt(offset int) int {
	return sort.Search(len(x.runs), func(i int) bool { return x.runs[i].end > offset })
}

// A closeness says how an element's text compares with the text looked for.
type closeness int

const (
	sameText closeness = iota
	typedAlike
	partOfText
)

// A hit is the smallest element around an occurrence of a text.
type hit struct {
	span
	closeness closeness
	run       *html.Node // the text node in which the occurrence starts
}

// find returns the elements that hold text as whole words: exact matches
// first, then visible ones, then in document order.
func (x *textIndex) find(text string) []hit {
	want := fold.Append(nil, text)
	var hits []hit
	taken := map[int]bool{}
	for from := 0; len(want) > 0; {
		at := bytes.Index(x.folded[from:], want)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(want)
		first, last := x.runAt(start), x.runAt(end-1)
		// One look at a run settles every occurrence that ends inside it.
		from = x.runs[first].end
		if first == last {
			from = max(start+1, from-len(want)+1)
		}
		holder := x.runs[first].parent
		for x.elements[holder].end < end {
			holder = x.elements[holder].parent
		}
		h := hit{x.elements[holder], partOfText, x.runs[first].node}
		switch {
		case taken[holder] || h.node.Type != html.ElementNode:
			continue
		case h.end-h.start > len(want):
			if !holdsWords(x.runs[first:last+1], text) {
				continue
			}
		case fold.Exact(page.Text(h.node), text):
			h.closeness = sameText
		default:
			h.closeness = typedAlike
		}
		taken[holder] = true
		hits = append(hits, h)
	}
	rank := func(h hit) int {
		if h.unseen {
			return 2*int(h.closeness) + 1
		}
		return 2 * int(h.closeness)
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(rank(a), rank(b)) })
	return hits
}

// holdsWords reports whether text stands as whole words from the first run to the last.
func holdsWords(runs []span, text string) bool {
	texts := make([]string, len(runs))
	for i, run := range runs {
		texts[i] = run.node.Data
	}
	joined := strings.Join(texts, " ")
	start, end, found := fold.Find(joined, text)
	return found && start < len(texts[0]) && end > len(joined)-len(texts[len(texts)-1])
}

// excerpt returns s if it is short, and otherwise its part around s[start:end].
func excerpt(s string, start, end int) string {
	const lead, tail, longest = 20, 30, 120
	if whole := page.Collapse(s[:min(len(s), 4*longest)]); len(s) <= 4*longest && len(whole) <= 70 {
		return whole
	}
	from, to := max(start-lead, 0), min(end+tail, start+longest, len(s))
	for from < start && !utf8.RuneStart(s[from]) {
		from++
	}
	for to > start && to < len(s) && !utf8.RuneStart(s[to]) {
		to--
	}
	part := page.Collapse(s[from:to])
	if strings.TrimSpace(s[:from]) != "" {
		part = ellipsis + part
	}
	if strings.TrimSpace(s[to:]) != "" {
		part += ellipsis
	}
	return part
}

// foldedExcerpt is excerpt for a range of the folded form of s.
func foldedExcerpt(s string, start, end int) string {
	var scratch []byte
	from, to := 0, 0
	for passed := 0; to < len(s) && passed < end; {
		if passed <= start {
			from = to
		}
		_, size := utf8.DecodeRuneInString(s[to:])
		scratch = fold.Append(scratch[:0], s[to:to+size])
		passed, to = passed+len(scratch), to+size
	}
	return excerpt(s, from, to)
}

// excerpt returns the words around the text that was found.
func (h hit) excerpt(text string) string {
	if h.closeness != partOfText {
		return opening(h.node)
	}
	whole := page.Text(h.node)
	start, end, _ := fold.Find(whole, text)
	return excerpt(whole, start, end)
}
