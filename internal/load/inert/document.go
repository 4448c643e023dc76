package inert

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

const (
	policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline' data:; ` +
		`img-src data:; font-src data:; base-uri 'none'; form-action 'none'">`
	// linkLooks gives back what a link loses with its href. The first layer yields to any rule of the page.
	linkLooks = `<style>@layer cssleuth{a[data-cssleuth-href]{color:LinkText;text-decoration:underline;cursor:pointer}}</style>`
)

// A scope writes a document or a shadow root. It escapes all text itself, because a tree
// that a script built may be parsed into another, in which raw text would be markup.
type scope struct {
	*drawing
	out     *strings.Builder
	page    *page.Page
	live    *Live
	inner   map[*html.Node]*page.Page
	keys    map[*html.Node]string // into live
	resolve resolver
	// opened are the elements whose start tags are written already.
	opened []*html.Node
}

func (d *drawing) scope(out *strings.Builder, p *page.Page, live *Live) *scope {
	s := &scope{drawing: d, out: out, page: p, live: cmp.Or(live, new(Live)), inner: maps.Collect(p.Inner()), resolve: p.Resolve}
	if d.Base != nil {
		s.resolve = against(d.Base.String())
	}
	if live != nil {
		s.keys = keysOf(p)
	}
	return s
}

func keysOf(p *page.Page) map[*html.Node]string {
	keys, counts := map[*html.Node]string{}, map[string]int{}
	for n := range p.Root().Descendants() {
		if n.Type == html.ElementNode {
			keys[n] = n.Data + " " + strconv.Itoa(counts[n.Data])
			counts[n.Data]++
		}
	}
	return keys
}

func (d *drawing) document(p *page.Page, live *Live) string {
	s := d.scope(new(strings.Builder), p, live)
	s.write("<!doctype html>")
	// The policy counts only in the head, and must come before all else there.
	parent := p.Root()
	for _, name := range []string{"html", "head"} {
		if parent = child(parent, name); parent == nil {
			break
		}
		s.startTag(parent, name)
		s.opened = append(s.opened, parent)
	}
	s.write(policy, linkLooks)
	s.content()
	return s.out.String()
}

func child(parent *html.Node, name string) *html.Node {
	for n := range parent.ChildNodes() {
		if n.Type == html.ElementNode && n.Data == name {
			return n
		}
	}
	return nil
}

func (s *scope) write(parts ...string) {
	for _, part := range parts {
		s.out.WriteString(part)
	}
}

func (s *scope) content() {
	s.children(s.page.Root())
	for _, sheet := range s.live.Adopted {
		s.write("<style>", s.css(sheet, s.resolve, 0), "</style>")
	}
}

func (s *scope) children(parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			s.write(html.EscapeString(n.Data))
		case slices.Contains(s.opened, n):
			s.children(n)
		case n.Type == html.ElementNode:
			s.element(n)
		}
	}
}

func (s *scope) element(n *html.Node) {
	name := standIn(n)
	switch name {
	case "template", "metadata":
		s.write("<", name)
		s.number(n)
		s.write(">")
	case "style":
		s.startTag(n, name)
		s.sheet(n)
	case "iframe":
		s.startTag(n, name)
	case "area", "br", "col", "hr", "img", "input", "source", "track", "wbr":
		if s.startTag(n, name); n.Namespace == "" {
			return
		}
	default:
		s.startTag(n, name)
		if shadow := s.inner[n]; shadow != nil && n.Data != "object" && n.Data != "embed" {
			s.write(`<template shadowrootmode="open">`)
			s.scope(s.out, shadow, s.live.Inner[s.keys[n]]).shadow()
			s.write("</template>")
		}
		if name == "pre" || name == "textarea" {
			s.write("\n") // The parser drops a first one.
		}
		s.children(n)
	}
	s.write("</", name, ">")
}

func (s *scope) shadow() {
	if links, _ := s.page.Select("a[href]"); len(links) > 0 {
		defer s.write(linkLooks) // last, so that :first-child holds
	}
	s.content()
}

// standIn returns the name under which an element is written. One that acts becomes
// one that shows nothing and may stand anywhere, so that its siblings keep their places.
func standIn(n *html.Node) string {
	switch n.Data {
	case "link":
		if isSheet(n) {
			return "style"
		}
		fallthrough
	case "script", "noscript", "noembed", "noframes", "template", "meta", "base", "basefont", "bgsound", "param", "keygen",
		"animate", "animatemotion", "animatetransform", "set", "discard", "handler":
		if n.Namespace == "svg" {
			return "metadata"
		}
		return "template"
	case "frame":
		return "iframe"
	case "xmp", "plaintext", "listing":
		return "pre"
	case "frameset":
		return "div"
	case "object", "embed", "applet", "portal", "fencedframe":
		return "span"
	}
	if !isName(n.Data) {
		return "span"
	}
	return n.Data
}

func isSheet(link *html.Node) bool {
	kinds := strings.Fields(strings.ToLower(page.Attr(link, "rel")))
	disabled := slices.ContainsFunc(link.Attr, func(a html.Attribute) bool { return a.Key == "disabled" })
	return slices.Contains(kinds, "stylesheet") && !slices.Contains(kinds, "alternate") && !disabled
}

// isName reports whether a tag's or attribute's name is read back as it is written.
func isName(name string) bool {
	return name != "" && 'a' <= name[0] && name[0] <= 'z' && isWord(name)
}

func isWord(name string) bool {
	return strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_:.") == ""
}

// sheet writes the rules of a style or link element.
func (s *scope) sheet(n *html.Node) {
	var rules string
	if changed, ok := s.live.Rules[s.keys[n]]; ok {
		rules = s.css(changed, s.resolve, 0)
	} else if n.Data == "link" {
		rules = s.outsideSheet(s.resolve(page.Attr(n, "href")), 0)
	} else if n.FirstChild != nil && n.FirstChild.Type == html.TextNode {
		rules = s.css(n.FirstChild.Data, s.resolve, 0)
	}
	if n.Namespace != "" {
		rules = html.EscapeString(rules)
	}
	s.write(rules)
}
