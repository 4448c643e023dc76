package node

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

var (
	// lazyAttributes are where lazy loaders keep an address until it is needed.
	lazyAttributes = []string{"data-src", "data-lazy-src", "data-lazy", "data-original", "data-bg", "data-background-image"}

	placeholderWords = []string{"blank", "gray", "grey", "spacer", "pixel", "1x1", "transparent", "loading", "loader", "spinner", "lazy", "placeholder"}
	placeholderFile  = lazy.Regexp(`(?i)(^|/)(` + strings.Join(placeholderWords, "|") + `|lazy[\w-]+|[\w-]*placeholder[\w-]*)\.\w+(\?|$)`)
	imageFile        = lazy.Regexp(`(?i)^[^\s{]+\.(jpe?g|png|webp|avif|gif|svg)(\?\S*)?$`)
	styleURL         = lazy.Regexp(`(?i)url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))`)
	// An address in a srcset may hold commas, though not at its end.
	srcsetCandidate = lazy.Regexp(`([^\s,]\S*[^\s,]|[^\s,])(?:\s+([\d.]+)[wx])?\s*(?:,|$)`)
)

// Image returns the address of the picture that an element shows, or will once it
// has loaded. With widest, the largest in a srcset comes first.
func Image(n *html.Node, widest bool) string {
	if n.DataAtom == atom.Noscript || n.DataAtom == atom.Picture {
		if n = innerImage(n); n == nil {
			return ""
		}
	}
	if widest {
		if address := widestSource(n); address != "" {
			return address
		}
	}
	for _, name := range lazyAttributes {
		if value := Attr(n, name); value != "" {
			if address := cmp.Or(urlIn(value), usable(value)); address != "" {
				return address
			}
		}
	}
	if n.DataAtom != atom.Img && n.DataAtom != atom.Source {
		return urlIn(Attr(n, "style"))
	}
	src := usable(Attr(n, "src"))
	if src != "" && !isPlaceholder(src) {
		return src
	}
	return cmp.Or(inDataAttribute(n), widestSource(n), inNoscript(n, widest), urlIn(Attr(n, "style")), src)
}

// isPlaceholder spares most addresses the slow pattern.
func isPlaceholder(address string) bool {
	lower := strings.ToLower(address)
	return slices.ContainsFunc(placeholderWords, func(word string) bool { return strings.Contains(lower, word) }) &&
		placeholderFile().MatchString(address)
}

// usable returns an address, unless it is inline data or a template.
func usable(address string) string {
	if address = Collapse(address); strings.HasPrefix(address, "data:") || strings.Contains(address, "{") || address == "about:blank" {
		return ""
	}
	return address
}

func urlIn(style string) string {
	if !strings.Contains(style, "(") {
		return ""
	}
	for _, groups := range styleURL().FindAllStringSubmatch(style, -1) {
		if address := usable(cmp.Or(groups[1:]...)); address != "" {
			return address
		}
	}
	return ""
}

func inDataAttribute(n *html.Node) string {
	for _, a := range n.Attr {
		if strings.HasPrefix(a.Key, "data-") && imageFile().MatchString(a.Val) {
			return a.Val
		}
	}
	return ""
}

// widestSource looks at the sources of a picture only if its image has no srcset.
func widestSource(n *html.Node) string {
	address := widestOf(n)
	if address == "" && n.DataAtom == atom.Img && n.Parent != nil && n.Parent.DataAtom == atom.Picture {
		return widestOf(childElements(n.Parent)...)
	}
	return address
}

func widestOf(elements ...*html.Node) (widest string) {
	most := 0.0
	for _, n := range elements {
		srcset := cmp.Or(Attr(n, "data-srcset"), Attr(n, "data-lazy-srcset"), Attr(n, "srcset"))
		for _, groups := range srcsetCandidate().FindAllStringSubmatch(srcset, -1) {
			size, _ := strconv.ParseFloat(cmp.Or(groups[2], "1"), 64) // a bad size is none
			if address := usable(groups[1]); address != "" && size > most {
				widest, most = address, size
			}
		}
	}
	return widest
}

func childElements(n *html.Node) (elements []*html.Node) {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			elements = append(elements, child)
		}
	}
	return elements
}

// inNoscript returns the address in the fallback that follows an image.
func inNoscript(n *html.Node, widest bool) string {
	next := n.NextSibling
	for next != nil && next.Type != html.ElementNode {
		next = next.NextSibling
	}
	if next == nil || next.DataAtom != atom.Noscript {
		return ""
	}
	return Image(next, widest)
}

// innerImage returns the first img in an element, or nil. Where scripts run, the
// content of a noscript is one text.
func innerImage(n *html.Node) *html.Node {
	for inner := range n.Descendants() {
		if inner.DataAtom == atom.Img {
			return inner
		}
	}
	if n.DataAtom != atom.Noscript || n.FirstChild == nil {
		return nil
	}
	for tokens := html.NewTokenizer(strings.NewReader(n.FirstChild.Data)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.DataAtom == atom.Img {
			return &html.Node{Type: html.ElementNode, DataAtom: atom.Img, Data: "img", Attr: token.Attr}
		}
	}
	return nil
}
