package control

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

const (
	clickable = `a, button, link[rel], input[type=submit], input[type=button], input[type=image], [role=button], [role=link], [onclick]`
	// convincing is the least score of a control that nobody pointed out.
	convincing = 3
)

// Next returns the control that leads to a list's next page, or nil on the last
// page. Any part of what is known of it may be empty.
func Next(p *page.Page, known recipe.Next) *html.Node {
	pagers := pagersOn(p)
	if known == (recipe.Next{}) {
		return evident(p, pagers, func(*html.Node) bool { return true })
	}
	var named *html.Node
	if known.Selector != "" {
		named = best(usable(p, known.Selector, known.Text), 0)
	}
	if named == nil && known.Text != "" {
		named = best(usable(p, clickable, known.Text), 0)
	}
	// One number stands for them all.
	_, byNumber := pageNumberIn(known.Text)
	if g := nearest(pagers, named); g.Has(named) || g != nil && (known.Numbered || byNumber) {
		if g.Following() != nil {
			return g.Following()
		}
		return evident(p, pagers, g.adjoins) // an arrow may lead to the next block of numbers
	}
	if known.Numbered {
		return nil
	}
	return named
}

// Certain is [Next] where nothing is known and nothing can be tried. It leaves out what
// may as well turn a slide or lead to another article.
func Certain(p *page.Page) *html.Node {
	pagers := pagersOn(p)
	return evident(p, pagers, func(n *html.Node) bool {
		link := withoutFragment(Link(p, n))
		switch {
		case slices.ContainsFunc(pagers, func(g *Pager) bool { return g.numberAt(p, link) > 0 || g.adjoins(n) }):
			return true
		case link == "":
			return n.DataAtom != atom.A && (inPager(n) || slices.ContainsFunc(labelsOf(n), namesPage))
		case slices.ContainsFunc(label.Own(n), isTitle) && !says(n, "next"):
			return false
		}
		path, query, _ := strings.Cut(link, "?")
		path = strings.TrimRight(path, "/")
		last := path[strings.LastIndex(path, "/")+1:]
		isSlug := strings.Count(last, "-")+strings.Count(last, "_") > 1
		return query != "" || len(integersIn(last)) > 0 && (!isSlug || namesPage(last) || inPager(n))
	})
}

func isTitle(text string) bool { return !onlySigns(text) && !namesPage(text) }

// evident returns the admitted control that is most like "next". Page numbers, where
// there are any, say where it has to lead.
func evident(p *page.Page, pagers []*Pager, admit func(*html.Node) bool) *html.Node {
	var found *html.Node
	most := convincing - 1
	for _, n := range usable(p, clickable, "") {
		points := score(n)
		if points <= 0 || !admit(n) {
			continue
		}
		if g := nearest(pagers, n); g != nil {
			link := Link(p, n)
			switch number := g.numberAt(p, link); {
			case g.Has(n):
				continue
			case number == g.Current+1:
				points += 10
			case number > 0, link != "" && Link(p, g.Following()) != "", link == "" && g.links(p):
				continue
			case g.Following() == nil && !hasRel(n, "next") && (!g.adjoins(n) || !says(n, "next") && !onlySigns(page.Text(n))):
				continue // past the last number, a class is too little
			case g.adjoins(n):
				points++
			case g.Following() != nil:
				continue
			}
		}
		if n.DataAtom == atom.Link {
			points = convincing // what a person sees is the better control
		}
		if points > most || points == most && found != nil && found.DataAtom == atom.Link {
			found, most = n, points
		}
	}
	for _, g := range pagers {
		if found == nil && g.Following() != nil && admit(g.Following()) {
			found = g.Following()
		}
	}
	return cmp.Or(found, countingOn(p, pagers))
}

// countingOn returns a link whose address names the following page, on a page without
// numbers. It stands in a pager, whatever its words, or it offers more.
func countingOn(p *page.Page, pagers []*Pager) *html.Node {
	if len(pagers) > 0 {
		return nil
	}
	for _, n := range usable(p, "a[href]", "") {
		if !namesPage(page.Attr(n, "href")) {
			continue
		}
		link, more := Link(p, n), hasWord(page.Text(n), "more")
		if (more && namesSecondPage(link) && !namesPage(p.URL()) || (more || inPager(n)) && CountsOn(p.URL(), link)) && !inWidget(n) && score(n) >= 0 {
			return n
		}
	}
	return nil
}

// namesSecondPage allows for sites that count from 0.
func namesSecondPage(link string) bool {
	link = strings.TrimSuffix(withoutFragment(link), "/") + "&"
	return slices.ContainsFunc([]string{"page=1&", "page=2&", "/page/2&"}, func(part string) bool { return strings.Contains(link, part) })
}

// CountsOn reports whether a link names the page after that of an address.
func CountsOn(address, link string) bool {
	address, link = withoutFragment(address), withoutFragment(link)
	before, after := integersIn(address), integersIn(link)
	if len(after) == len(before)+1 && strings.HasPrefix(link, address) {
		return after[len(before)] == 2 && namesPage(link[len(address):])
	}
	if len(after) != len(before) || !namesPage(link) || shapeOf(address) != shapeOf(link) {
		return false
	}
	raised := 0
	for i := range after {
		if step := after[i] - before[i]; step != 0 && step != 1 {
			return false
		}
		raised += after[i] - before[i]
	}
	return raised == 1
}

func usable(p *page.Page, css, text string) []*html.Node {
	found, _ := p.Select(css) // A recipe's selector has been checked.
	return slices.DeleteFunc(slices.Clone(found), func(n *html.Node) bool {
		return isDisabled(n) || n.DataAtom != atom.Link && p.Hides(n) || text != "" && !hasLabel(n, text)
	})
}

func best(found []*html.Node, least int) *html.Node {
	if len(found) == 0 {
		return nil
	}
	if n := slices.MaxFunc(found, func(a, b *html.Node) int { return score(a) - score(b) }); score(n) >= least {
		return n
	}
	return nil
}

// Label returns the words that a control goes by, unless they change from page to page.
func Label(n *html.Node) string {
	labels := labelsOf(n)
	at := slices.IndexFunc(labels, func(text string) bool { return isWord(text, "next") })
	if at < 0 {
		at = slices.IndexFunc(labels, func(text string) bool { return text != "" && !strings.ContainsFunc(text, unicode.IsDigit) })
	}
	if at < 0 {
		return ""
	}
	return labels[at]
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
	return slices.ContainsFunc(labelsOf(n), func(has string) bool { return bare(has) == bare(text) })
}

func hasRel(n *html.Node, rel string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(page.Attr(n, "rel"))), rel)
}

func leadsBack(n *html.Node) bool { return hasRel(n, "prev") || says(n, "previous") }

// score weighs the signs that a control leads to the next page. Below 0, it does not.
func score(n *html.Node) int {
	worded := says(n, "next")
	if !worded && leadsBack(n) {
		return -1
	}
	named := func(words ...string) bool {
		return label.Mentions(n, words...) || n.Parent != nil && label.Mentions(n.Parent, words...)
	}
	text, total := page.Text(n), 0
	for _, sign := range []struct {
		holds  bool
		weight int
	}{
		{hasRel(n, "next"), 4},
		{worded, 3},
		{named("next"), 2},
		{slices.Contains([]string{">", "›", "→", "❯", "▶", "►", "＞", "⟩", "〉"}, text), 2},
		{text == "»" || text == ">>" || text == "" && pointsRight(n), 1},
	} {
		if sign.holds {
			total += sign.weight
		}
	}
	switch {
	case total == 0, inWidget(n), !worded && !hasRel(n, "next") && (named("jump") || label.Mentions(n, "last") || says(n, "last")):
		return 0
	case inPager(n):
		return total + 2
	}
	return total
}

// pointsRight reports whether a control's icon is named as one arrow to the right.
func pointsRight(n *html.Node) bool {
	for icon := range n.Descendants() {
		if label.Mentions(icon, "right", "next", "forward") {
			return !label.Mentions(icon, "double", "angles", "chevrons")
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
