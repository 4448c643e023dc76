package control

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/page"
)

//go:embed words.txt
var wordsFile string

// vocabulary has each kind of word, with each bare word of that kind.
var vocabulary = sync.OnceValue(func() map[[2]string]bool {
	words := map[[2]string]bool{}
	for line := range strings.Lines(wordsFile) {
		if kind, list, found := strings.Cut(line, ":"); found && line[0] != '#' {
			for word := range strings.SplitSeq(list, "|") {
				words[[2]string{kind, bare(word)}] = true
			}
		}
	}
	return words
})

// isWord reports whether a text is, as a whole, a word of one of the kinds.
func isWord(text string, kinds ...string) bool {
	if len(text) > 2*label.MaxLength {
		return false
	}
	text = bare(text)
	return slices.ContainsFunc(kinds, func(kind string) bool { return vocabulary()[[2]string{kind, text}] })
}

// bare drops the arrows around a label that has words.
func bare(text string) string {
	text = fold.String(text)
	return cmp.Or(strings.TrimFunc(text, isSign), text)
}

func isSign(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }

func onlySigns(text string) bool { return strings.TrimFunc(text, isSign) == "" }

// labelsOf returns a control's own names. One that shows no words also has those of its
// picture, and of a wrapper that holds nothing else.
func labelsOf(n *html.Node) []string {
	labels := label.Own(n)
	if !onlySigns(labels[0]) {
		return labels
	}
	for inner := range n.Descendants() {
		if inner.Type == html.ElementNode {
			labels = append(labels, page.Attr(inner, "alt"), page.Attr(inner, "title"), page.Attr(inner, "aria-label"))
		}
	}
	if around := wrapperOf(n); around != nil {
		labels = append(labels, page.Attr(around, "title"), page.Attr(around, "aria-label"))
	}
	return append(labels, page.Attr(n, "alt"))
}

func says(n *html.Node, kind string) bool {
	return slices.ContainsFunc(labelsOf(n), func(text string) bool { return isWord(text, kind) })
}

// wrapperOf returns a node's parent, if that holds nothing else.
func wrapperOf(n *html.Node) *html.Node {
	if n.Parent == nil || n.Parent.Type != html.ElementNode || n.Parent.DataAtom == atom.Body {
		return nil
	}
	for other := range n.Parent.ChildNodes() {
		if other != n && (other.Type == html.ElementNode || other.Type == html.TextNode && strings.TrimSpace(other.Data) != "") {
			return nil
		}
	}
	return n.Parent
}

// within reports whether an element, or one of the nearest around it, mentions one of the words.
func within(n *html.Node, words ...string) bool {
	for level := 0; n != nil && n.DataAtom != atom.Body && level < 4; n, level = n.Parent, level+1 {
		if label.Mentions(n, words...) {
			return true
		}
	}
	return false
}

func inPager(n *html.Node) bool {
	return within(n, "pagination", "pager", "paging", "paginate", "paginator", "pages", "pagenav", "pagenavi")
}

// inWidget reports whether an element turns something other than a list's pages.
func inWidget(n *html.Node) bool {
	return within(n, "carousel", "slider", "slick", "swiper", "slideshow", "slide", "slides", "lightbox", "calendar", "datepicker",
		"picker", "month", "wizard", "stepper", "rating", "stars")
}
