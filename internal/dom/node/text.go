package node

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Text returns an element's text as a reader sees it: without scripts and
// styles, with one space between blocks and none added inside a word. Runs of
// HTML white space collapse; all other characters are the page's own. The text
// of a script or style element itself is its source.
func Text(n *html.Node) string {
	var w textWriter
	w.children(n)
	return w.String()
}

// TextWithout returns an element's text, leaving out the given descendants.
func TextWithout(n *html.Node, omitted []*html.Node) string { return TextOptions{}.Text(n, omitted) }

// TextOptions say how a text differs from its markup.
type TextOptions struct {
	// Unstruck leaves out the parts that are struck through.
	Unstruck bool
	// Cents is put between a whole number and an element of two digits after it.
	Cents string
}

// Text returns an element's text, leaving out the given descendants.
func (o TextOptions) Text(n *html.Node, omitted []*html.Node) string {
	w := textWriter{TextOptions: o}
	if len(omitted) > 0 {
		w.omitted = make(map[*html.Node]bool, len(omitted))
	}
	for _, descendant := range omitted {
		w.omitted[descendant] = true
	}
	w.children(n)
	return w.String()
}

// OwnText returns the text that stands directly in an element, outside its
// child elements.
func OwnText(n *html.Node) string {
	var w textWriter
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			w.write(child.Data)
		} else if separates(child) {
			w.gap = true
		}
	}
	return w.String()
}

// FollowingText returns the text between an element and its next sibling element.
func FollowingText(n *html.Node) string {
	var w textWriter
	for next := n.NextSibling; next != nil && next.Type != html.ElementNode; next = next.NextSibling {
		w.node(next)
	}
	return w.String()
}

// Lines returns an element's text, split at each <br> and block, and at the line
// breaks inside a <pre> or <textarea>. No line is empty.
func Lines(n *html.Node) []string {
	w := textWriter{splitting: true}
	for outer := n; outer != nil && !w.preformatted; outer = outer.Parent {
		w.preformatted = keepsLineBreaks(outer)
	}
	w.children(n)
	w.boundary()
	return w.lines
}

// Collapse trims a string and collapses its white space as Text does.
func Collapse(s string) string {
	var w textWriter
	w.write(s)
	return w.String()
}

// Unread reports whether a node's content is code or fallback, which Text leaves out.
func Unread(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Iframe, atom.Noembed, atom.Noframes:
		return true
	}
	return false
}

type textWriter struct {
	TextOptions
	text         strings.Builder
	gap          bool
	splitting    bool
	preformatted bool
	lines        []string
	omitted      map[*html.Node]bool
}

func (w *textWriter) String() string { return strings.TrimFunc(w.text.String(), isBlank) }

func (w *textWriter) children(n *html.Node) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		w.node(child)
	}
}

func (w *textWriter) node(n *html.Node) {
	switch {
	case n.Type == html.TextNode && w.splitting && w.preformatted:
		for line := range strings.Lines(n.Data) {
			if w.write(line); strings.HasSuffix(line, "\n") {
				w.boundary()
			}
		}
	case n.Type == html.TextNode:
		w.write(n.Data)
	case n.Type != html.ElementNode || Unread(n):
	case w.omitted[n], w.Unstruck && Strikes(n):
		w.gap = w.gap || separates(n)
	case w.Cents != "" && endsInWholeNumber(w.text.String()) && MayBeCents(n):
		w.text.WriteString(w.Cents + Text(n))
		w.gap = separates(n)
	case separates(n):
		outside := w.preformatted
		w.preformatted = outside || keepsLineBreaks(n)
		w.boundary()
		w.children(n)
		w.boundary()
		w.preformatted = outside
	default:
		w.children(n)
	}
}

func (w *textWriter) boundary() {
	w.gap = true
	if !w.splitting {
		return
	}
	if line := w.String(); line != "" {
		w.lines = append(w.lines, line)
	}
	w.text.Reset()
}

func (w *textWriter) write(s string) {
	for start, end := 0, 0; start < len(s); start = end + 1 {
		if end = start + collapsedLength(s[start:]); end > start {
			w.text.Grow(1 + end - start) // doubles, where writing alone adds a quarter
			if w.gap && w.text.Len() > 0 {
				w.text.WriteByte(' ')
			}
			w.text.WriteString(s[start:end])
			w.gap = false
		}
		w.gap = w.gap || end < len(s)
	}
}

// collapsedLength measures the start of s that is words with single spaces between.
func collapsedLength(s string) int {
	for i := range len(s) {
		if c := s[i]; c <= ' ' && IsSpace(c) && (c != ' ' || i == 0 || i+1 == len(s) || IsSpace(s[i+1])) {
			return i
		}
	}
	return len(s)
}

// IsSpace reports whether a byte is white space in HTML.
func IsSpace(c byte) bool {
	return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f'
}

func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r >= utf8.RuneSelf && (r == '\u200b' || r == '\ufeff')
}

func keepsLineBreaks(n *html.Node) bool {
	return n.DataAtom == atom.Pre || n.DataAtom == atom.Textarea
}

// separates reports whether an element starts a new line or cell by default.
func separates(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Br, atom.Button,
		atom.Caption, atom.Center, atom.Dd, atom.Details, atom.Dialog, atom.Div, atom.Dl, atom.Dt,
		atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2,
		atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Li,
		atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.Option, atom.P, atom.Pre, atom.Section,
		atom.Select, atom.Summary, atom.Table, atom.Td, atom.Textarea, atom.Th, atom.Title, atom.Tr,
		atom.Ul:
		return n.Type == html.ElementNode
	}
	return false
}
