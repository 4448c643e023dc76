package page

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Each line of a saved tree is one of these marks, then up to three parts with
// tabs between them. Empty parts at the end are left off.
const (
	markScope     = '{' // address, "quirks", "parsed"; its host is the open node
	markScopeEnd  = '}'
	markCharset   = '=' // of the open scope, if its links need it
	markElement   = '<' // name, namespace
	markEnd       = '>'
	markAttribute = '@' // name, value, namespace; of the node before it
	markHidden    = '-' // the open element was not displayed
	markText      = '"'
	markComment   = '#'
	markDoctype   = '!'
)

// deepestSaved keeps a made-up file from exhausting the stack of whoever walks it.
const deepestSaved = 10_000

// An escape stands for each byte that lines, parts or text tools would trip over.
const (
	escapedBytes  = "\\\n\r\t\x00 "
	escapeLetters = `\nrt0s`
)

type treeWriter struct {
	out    []byte
	redact func(string) string
}

func (w *treeWriter) scope(p *Page) {
	var quirks, parsed string
	if p.quirks {
		quirks = "quirks"
	}
	if !p.rendered {
		parsed = "parsed"
	}
	hosted := map[*html.Node][]*Page{}
	for host, inner := range p.Inner() {
		hosted[host] = append(hosted[host], inner)
	}
	w.line(markScope, w.redact(p.url), quirks, parsed)
	if charset := p.linkCharset(); charset != "" {
		w.line(markCharset, charset)
	}
	w.content(p, p.root, hosted)
	w.line(markScopeEnd)
}

func (w *treeWriter) content(p *Page, parent *html.Node, hosted map[*html.Node][]*Page) {
	for _, inner := range hosted[parent] {
		w.scope(inner)
	}
	for n := range parent.ChildNodes() {
		switch n.Type {
		case html.ElementNode:
			w.line(markElement, n.Data, n.Namespace)
		case html.TextNode:
			w.line(markText, n.Data)
		case html.DoctypeNode:
			w.line(markDoctype, n.Data)
		default:
			w.line(markComment, n.Data)
		}
		for _, a := range n.Attr {
			w.line(markAttribute, a.Key, a.Val, a.Namespace)
		}
		if n.Type == html.ElementNode {
			if p.hidden[n] {
				w.line(markHidden)
			}
			w.content(p, n, hosted)
			w.line(markEnd)
		}
	}
}

func (w *treeWriter) line(mark byte, parts ...string) {
	for len(parts) > 0 && parts[len(parts)-1] == "" {
		parts = parts[:len(parts)-1]
	}
	w.out = append(w.out, mark)
	for i, part := range parts {
		if i > 0 {
			w.out = append(w.out, '\t')
		}
		for j := range len(part) {
			// Only a last space needs an escape: editors trim those.
			if at := strings.IndexByte(escapedBytes, part[j]); at >= 0 && (part[j] != ' ' || j == len(part)-1) {
				w.out = append(w.out, '\\', escapeLetters[at])
			} else {
				w.out = append(w.out, part[j])
			}
		}
	}
	w.out = append(w.out, '\n')
}

func unescape(part string) string {
	if strings.IndexByte(part, '\\') < 0 {
		return part
	}
	var out strings.Builder
	out.Grow(len(part))
	for {
		before, after, found := strings.Cut(part, `\`)
		out.WriteString(before)
		if !found || after == "" {
			return out.String()
		}
		part = after
		if at := strings.IndexByte(escapeLetters, after[0]); at >= 0 {
			out.WriteByte(escapedBytes[at])
			part = after[1:]
		}
	}
}

// A treeReader builds pages as they were saved: already normalised.
type treeReader struct {
	top  *Page
	open []openNode
	// last is the node that an attribute would belong to.
	last *html.Node
}

type openNode struct {
	node *html.Node
	page *Page
}

// readTree reads the lines after the header. An address replaces the recorded one.
func readTree(text, address string) (*Page, error) {
	var r treeReader
	number := 1
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"); line == "" {
			continue
		}
		first, rest, _ := strings.Cut(line[1:], "\t")
		second, third, _ := strings.Cut(rest, "\t")
		if !r.read(line[0], unescape(first), unescape(second), unescape(third)) {
			return nil, damaged(number, fmt.Sprintf("%.20q is out of place", line))
		}
		if len(r.open) > deepestSaved {
			return nil, fmt.Errorf("the saved page nests elements more than %d deep, which is the limit", deepestSaved)
		}
	}
	if r.top == nil || len(r.open) > 0 {
		return nil, damaged(number, "the file is cut short")
	}
	r.top.url = cmp.Or(address, r.top.url)
	return r.top, nil
}

// read takes in one line, and reports whether it can stand there.
func (r *treeReader) read(mark byte, first, second, third string) bool {
	if len(r.open) == 0 {
		if mark != markScope || r.top != nil {
			return false
		}
		r.top = r.openScope(first, second, third)
		return true
	}
	in, previous := r.open[len(r.open)-1], r.last
	r.last = nil
	add := func(n *html.Node) {
		in.node.AppendChild(n)
		r.last = n
	}
	switch mark {
	case markElement:
		add(&html.Node{Type: html.ElementNode, Data: first, DataAtom: atom.Lookup([]byte(first)), Namespace: second})
		r.open = append(r.open, openNode{r.last, in.page})
		return first != ""
	case markText:
		add(&html.Node{Type: html.TextNode, Data: first})
	case markComment:
		add(&html.Node{Type: html.CommentNode, Data: first})
	case markDoctype:
		add(&html.Node{Type: html.DoctypeNode, Data: first})
	case markAttribute:
		if r.last = previous; previous == nil {
			return false
		}
		previous.Attr = append(previous.Attr, html.Attribute{Key: first, Val: second, Namespace: third})
	case markCharset:
		in.page.charset = first
	case markHidden:
		in.page.hidden[in.node] = true
	case markScope:
		inner := r.openScope(first, second, third)
		in.page.inner = append(in.page.inner, scope{in.node, func() *Page { return inner }})
	case markEnd, markScopeEnd:
		r.open = r.open[:len(r.open)-1]
		return (mark == markScopeEnd) == (in.node == in.page.root)
	default:
		return false
	}
	return true
}

func (r *treeReader) openScope(address, quirks, parsed string) *Page {
	p := &Page{
		root: &html.Node{Type: html.DocumentNode}, url: address,
		quirks: quirks != "", rendered: parsed == "", hidden: map[*html.Node]bool{},
	}
	p.base = sync.OnceValue(p.findBase)
	p.plain = sync.OnceValues(p.restore)
	r.open = append(r.open, openNode{p.root, p})
	return p
}
