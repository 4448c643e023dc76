package inert

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/page"
)

func (s *scope) startTag(n *html.Node, name string) {
	s.write("<", name)
	s.number(n)
	switch {
	case name == "iframe":
		// With the same origin, whoever shows the picture can mark the frame's elements too.
		s.attribute("sandbox", "allow-same-origin")
		if content := s.inner[n]; content != nil {
			s.attribute("srcdoc", s.document(content, s.live.Inner[s.keys[n]]))
		}
	case name == "img", name == "input" && strings.EqualFold(page.Attr(n, "type"), "image"):
		s.image(n)
	case name == "input" && node.HasAttr(n, node.LiveValue):
		s.attribute("value", page.Attr(n, node.LiveValue)) // The first of two counts.
	}
	for _, a := range n.Attr {
		s.copyAttribute(n, a)
	}
	s.write(">")
}

func (s *scope) number(n *html.Node) { s.attribute("data-cssleuth", strconv.Itoa(s.numbers[n])) }

func (s *scope) attribute(name, value string) {
	s.write(" ", name, `="`, html.EscapeString(value), `"`)
}

func (s *scope) copyAttribute(n *html.Node, a html.Attribute) {
	switch a.Key {
	case "href", "xlink:href":
		s.reference(n, a.Val)
	case "poster", "background":
		s.inline(a.Key, a.Val)
	case "style", "fill", "stroke", "filter", "mask", "clip-path", "cursor", "marker-start", "marker-mid", "marker-end":
		s.attribute(a.Key, s.css(a.Val, s.resolve, deepestImport))
	case "src", "srcset", "srcdoc", "imagesrcset", "lowsrc", "dynsrc", "data", "code", "codebase", "archive", "manifest",
		"action", "formaction", "method", "formmethod", "target", "formtarget", "ping", "download", "attributionsrc",
		"sandbox", "allow", "csp", "credentialless", "nonce", "loading", "is", "http-equiv",
		"autofocus", "autoplay", "accesskey", "contenteditable", "popovertarget", "commandfor", "interestfor":
	default:
		if a.Key != "" && isWord(a.Key) && !strings.HasPrefix(a.Key, "on") && !strings.HasPrefix(a.Key, "data-cssleuth") {
			s.attribute(a.Key, a.Val)
		}
	}
}

// reference writes what may stay of an href.
func (s *scope) reference(n *html.Node, link string) {
	switch svg := n.Namespace == "svg"; {
	case n.Data == "a", n.Data == "area":
		s.attribute("data-cssleuth-href", s.page.Resolve(link))
	case svg && n.Data == "image":
		s.inline("href", link)
	case svg && strings.HasPrefix(link, "#"):
		s.attribute("href", link)
	}
}

func (s *scope) image(n *html.Node) {
	written := page.Attr(n, "src")
	address := cmp.Or(node.Image(n, false), written) // That of a lazy image is not its src yet.
	if address != "" {
		s.attribute("data-cssleuth-src", s.page.Resolve(address))
	}
	shown := cmp.Or(s.live.Images[s.keys[n]], written)
	if shown == "" || isData(shown) { // It may wait for a script to put the real one in.
		first, _, _ := strings.Cut(strings.TrimSpace(page.Attr(n, "srcset")), " ")
		shown = cmp.Or(page.Attr(n, "data-src"), page.Attr(n, "data-lazy-src"), strings.TrimSuffix(first, ","), shown)
	}
	s.inline("src", shown)
}

// inline writes an attribute with an image in it, if that is to be had.
func (s *scope) inline(name, link string) {
	if data := s.files.dataURL(link, s.resolve, image); data != "" {
		s.attribute(name, data)
	}
}
