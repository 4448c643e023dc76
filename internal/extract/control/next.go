package control

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/page"
)

const (
	clickable = `a, button, link[rel], input[type=submit], input[type=button], [role=button], [role=link], [onclick]`
	// nextLabels are whole labels, between bars.
	nextLabels = "|next|next page|go to next page|go to the next page|next results|older|older posts|older entries|" +
		"weiter|nächste|nächste seite|suivant|suivante|page suivante|siguiente|página siguiente|próxima|próximo|seguinte|" +
		"successiva|successivo|avanti|volgende|nästa|neste|næste|następna|další|sonraki|далее|следующая|次へ|次のページ|下一页|下一頁|다음|" //nolint:misspell // Italian
	// convincing is the least score of a control that nobody pointed out.
	convincing = 3
)

var foldedNextLabels = sync.OnceValue(func() string { return fold.String(nextLabels) })

// Next returns the control that leads to a list's next page, or nil on the last
// page. The selector and the text are what is known of it; either may be empty.
func Next(p *page.Page, css, text string) *html.Node {
	usable := func(css string) []*html.Node {
		found, _ := p.Select(css) // A recipe's selector has been checked.
		return slices.DeleteFunc(slices.Clone(found), func(n *html.Node) bool {
			return isDisabled(n) || n.DataAtom != atom.Link && p.Hides(n) || text != "" && !hasLabel(n, text)
		})
	}
	best := func(found []*html.Node, least int) *html.Node {
		if len(found) == 0 {
			return nil
		}
		if n := slices.MaxFunc(found, func(a, b *html.Node) int { return score(a) - score(b) }); score(n) >= least {
			return n
		}
		return nil
	}
	if css != "" {
		if n := best(usable(css), 0); n != nil || text == "" {
			return n
		}
	}
	if text != "" {
		return best(usable(clickable), 0)
	}
	return best(usable(clickable), convincing)
}

// Label returns the words that a control goes by, unless they change from page to page.
func Label(n *html.Node) string {
	for _, text := range label.Own(n) {
		if text != "" && !strings.ContainsFunc(text, unicode.IsDigit) {
			return text
		}
	}
	return ""
}

// Link returns the address of another document that a control leads to, or "" if
// it has to be clicked.
func Link(p *page.Page, n *html.Node) string {
	for ; n != nil; n = n.Parent {
		href := strings.TrimSpace(page.Attr(n, "href"))
		if href != "" && href[0] != '#' && !strings.HasPrefix(strings.ToLower(href), "javascript:") {
			return p.Resolve(href)
		}
	}
	return ""
}

func hasLabel(n *html.Node, text string) bool {
	return slices.ContainsFunc(label.Own(n), func(has string) bool { return bare(has) == bare(text) })
}

// bare drops the arrows around a label that has words.
func bare(text string) string {
	text = fold.String(text)
	return cmp.Or(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), text)
}

// score weighs the signs that a control leads to the next page. Below 0, it does not.
func score(n *html.Node) int {
	rel := strings.Fields(strings.ToLower(page.Attr(n, "rel")))
	says := func(list string) bool { // which is folded
		return slices.ContainsFunc(label.Own(n), func(text string) bool { return strings.Contains(list, "|"+bare(text)+"|") })
	}
	if slices.Contains(rel, "prev") || says(fold.String("|prev|previous|previous page|")) {
		return -1
	}
	total := 0
	for _, sign := range []struct {
		holds  bool
		weight int
	}{
		{slices.Contains(rel, "next"), 4},
		{says(foldedNextLabels()), 3},
		{label.Mentions(n, "next") || n.Parent != nil && label.Mentions(n.Parent, "next"), 2},
		{slices.Contains([]string{">", "›", "→", "❯"}, page.Text(n)), 2},
		{page.Text(n) == "»", 1},
	} {
		if sign.holds {
			total += sign.weight
		}
	}
	switch {
	case total == 0:
		return 0
	case within(n, "carousel", "slider", "slick", "swiper", "slideshow", "lightbox", "calendar", "datepicker", "wizard"):
		return 0
	case within(n, "pagination", "pager", "paging", "paginate", "paginator", "pages"):
		return total + 2
	}
	return total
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

func isDisabled(n *html.Node) bool {
	return slices.ContainsFunc([]*html.Node{n, n.Parent}, func(e *html.Node) bool {
		return e != nil && (page.Attr(e, "aria-disabled") == "true" ||
			node.HasAttr(e, "disabled") ||
			slices.ContainsFunc(strings.Fields(page.Attr(e, "class")), func(class string) bool { return strings.HasSuffix(class, "disabled") }))
	})
}
