package dialect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/selector"
)

// A Branch is one selector of a list in Scrapy's CSS.
type Branch struct {
	// CSS is the selector without its ::text or ::attr().
	CSS       string
	Text      bool
	Attribute string
	// Deep is true for "p ::text", which reads a match and all that is in it.
	Deep bool
}

func parseScrapy(source string) (*Locator, error) {
	// Unlike cascadia's, Scrapy's :contains minds case.
	pseudos := selector.Pseudos{"contains": func(args []string) (selector.Test, error) {
		if len(args) != 1 {
			return nil, errors.New("takes one text")
		}
		return func(n *html.Node) bool { return strings.Contains(rawText(n), args[0]) }, nil
	}}
	l := &Locator{Dialect: Scrapy}
	for _, part := range splitList(source) {
		branch, err := parseBranch(part)
		if err != nil {
			return nil, err
		}
		css, err := selector.ParseWith(branch.CSS, pseudos)
		if err != nil {
			return nil, err
		}
		l.Branches, l.CSS = append(l.Branches, branch), append(l.CSS, css)
	}
	l.find = func(d Document) (hits []Hit, err error) {
		for i, css := range l.CSS {
			elements, err := css.Select(d.Root, false)
			if err != nil {
				return nil, err
			}
			for _, n := range elements {
				hits = l.Branches[i].read(hits, n)
			}
		}
		return inOrder(d.Root, hits), nil
	}
	return l, nil
}

func parseBranch(source string) (Branch, error) {
	at := strings.LastIndex(topLevel(source), "::")
	if at < 0 {
		return Branch{CSS: source}, nil
	}
	b, pseudo := Branch{CSS: source[:at]}, source[at+len("::"):]
	if name, ok := strings.CutPrefix(pseudo, "attr("); ok && strings.HasSuffix(name, ")") {
		b.Attribute = strings.ToLower(strings.Trim(strings.TrimSuffix(name, ")"), ` "'`))
	}
	if b.Text = pseudo == "text"; !b.Text && (b.Attribute == "" || strings.ContainsAny(b.Attribute, " ()")) {
		return b, fmt.Errorf("invalid selector %#q: Scrapy's selectors end in ::text or ::attr(NAME)", source)
	}
	bare := strings.TrimSuffix(b.CSS, "*")
	switch before := strings.TrimSpace(bare); {
	case before == "" || strings.ContainsAny(before[len(before)-1:], ">+~"):
		b.CSS = bare + "*"
	case before != bare:
		b.CSS, b.Deep = before, true
	}
	return b, nil
}

// read appends what the branch reads of an element.
func (b Branch) read(hits []Hit, n *html.Node) []Hit {
	if !b.Text && b.Attribute == "" {
		return append(hits, Hit{Element: n, at: n})
	}
	if at := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == b.Attribute }); at >= 0 {
		hits = append(hits, Hit{Element: n, IsText: true, Text: n.Attr[at].Val, Attribute: b.Attribute, at: n})
	}
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode && b.Text {
			hits = append(hits, Hit{Element: n, IsText: true, Text: child.Data, at: child})
		} else if child.Type == html.ElementNode && b.Deep {
			hits = b.read(hits, child)
		}
	}
	return hits
}
