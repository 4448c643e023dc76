package views

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
)

// A detail says how much of a node is shown.
type detail int

const (
	absent  detail = iota
	crossed        // on the way to a shown node, and counted as a level
	bare           // its name, an id or class, and a few words
	brief          // with the attributes that selectors are best made of
	full           // with all attributes but code
)

// limits are in bytes, which bound tokens in any script.
type limits struct {
	tag, text, value, names int
	attributes, usefulness  int // how many at most, and how useful at least
}

func (d detail) limits() limits {
	switch d {
	case full:
		return limits{tag: longestName, text: 160, value: 100, names: 200, attributes: 12, usefulness: 1}
	case brief:
		return limits{tag: longestTag, text: 50, value: 36, names: 70, attributes: 4, usefulness: 2}
	}
	return limits{tag: 16, text: 24, names: 18, attributes: 1, usefulness: 5}
}

const (
	ellipsis    = "…"
	longestName = 80 // of an id, class or attribute that is shown
	longestTag  = 40
)

// escape makes page text inert and at most limit bytes long, plus an ellipsis.
func escape(s string, limit int) string {
	var b strings.Builder
	for i := 0; i < len(s); {
		_, size := utf8.DecodeRuneInString(s[i:])
		piece := s[i : i+size]
		switch piece {
		case "<":
			piece = "&lt;"
		case ">":
			piece = "&gt;"
		case `"`:
			piece = "&quot;"
		case "&":
			if startsEntity(s[i+1:]) {
				piece = "&amp;"
			}
		default:
			piece = terminal.Line(piece)
		}
		if b.Len()+len(piece) > limit {
			return b.String() + ellipsis
		}
		b.WriteString(piece)
		i += size
	}
	return b.String()
}

// startsEntity spares the ampersands of "R&D" and of links, which readers copy.
func startsEntity(s string) bool {
	name, _, closed := strings.Cut(s[:min(len(s), 10)], ";")
	return closed && name != "" && !strings.ContainsAny(name, " =&")
}

func quote(s string, limit int) string { return `"` + escape(s, limit) + `"` }

// startTag draws an element's start tag.
func startTag(n *html.Node, d detail) string {
	var b strings.Builder
	limit := d.limits()
	b.WriteString("<" + escape(n.Data, limit.tag))
	attributes := slices.DeleteFunc(slices.Clone(n.Attr), func(a html.Attribute) bool {
		return usefulness(a) < limit.usefulness || (a.Key == "class" || a.Key == "id") && strings.TrimSpace(a.Val) == ""
	})
	slices.SortStableFunc(attributes, func(a, b html.Attribute) int { return cmp.Compare(usefulness(b), usefulness(a)) })
	for _, a := range attributes[:min(len(attributes), limit.attributes)] {
		b.WriteString(" " + escape(a.Key, longestName))
		if a.Val != "" {
			b.WriteString(`="` + attributeValue(a, limit) + `"`)
		}
	}
	if len(attributes) > limit.attributes {
		b.WriteString(" " + ellipsis)
	}
	return b.String() + ">"
}

// usefulness ranks an attribute for selectors: 0 is never shown, 1 only in full.
func usefulness(a html.Attribute) int {
	switch a.Key {
	case "id":
		return 6
	case "class":
		return 5
	case "itemprop", "data-testid", "data-test", "data-qa", "data-cy", "name", "property":
		return 4
	case "role", "rel", "for", "slot", "itemtype", "type":
		return 3
	case "href", "src", "alt", "content", "datetime", "value", "aria-label":
		return 2
	case "style", "d", "points", "srcdoc":
		return 0
	}
	if strings.HasPrefix(a.Key, "on") || len(a.Key) > longestName {
		return 0
	}
	return 1
}

func attributeValue(a html.Attribute, limit limits) string {
	switch a.Key {
	case "id":
		return wholeName(a.Val, min(limit.names, longestName))
	case "class":
		return classList(a.Val, limit.names)
	}
	return escape(withoutDataURI(a.Val[:min(len(a.Val), 2*limit.value)]), limit.value)
}

// wholeName never shortens a name, since the rest would look like another one.
func wholeName(name string, limit int) string {
	if escaped := escape(name, limit); !strings.HasSuffix(escaped, ellipsis) {
		return escaped
	}
	return ellipsis
}

func classList(list string, room int) string {
	var names []string
	omitted := false
	for name := range strings.FieldsFuncSeq(list, isHTMLSpace) {
		if name = wholeName(name, min(room, longestName)); name == ellipsis {
			omitted = true
			continue
		}
		names = append(names, name)
		room -= len(name) + 1
	}
	if omitted {
		names = append(names, ellipsis)
	}
	return strings.Join(names, " ")
}

func isHTMLSpace(r rune) bool { return r == ' ' || r == '\n' || r == '\t' || r == '\r' || r == '\f' }

func withoutDataURI(value string) string {
	for i := 0; i+len("data:") <= len(value); i++ {
		end := i + len("data:")
		if strings.EqualFold(value[i:end], "data:") && (i == 0 || strings.ContainsAny(value[i-1:i], ` ,("'`)) &&
			!strings.HasPrefix(value[end:], " ") {
			return value[:end] + ellipsis
		}
	}
	return value
}

// kindOf writes what like siblings share as a selector. A generated class would
// tell a reader nothing, and is left out.
func kindOf(n *html.Node) string {
	if n.Type != html.ElementNode {
		return "text"
	}
	kind := similarity.KindOf(n)
	if n.DataAtom == 0 {
		kind.Tag = cssName(kind.Tag)
	}
	if kind.Name != "" && !strings.ContainsAny(kind.Name, "0123456789") {
		if name := cssName(kind.Name); name != ellipsis {
			return kind.Tag + "." + name
		}
	}
	return kind.Tag
}

// cssName writes a name as a selector needs it, unless it could pose as markup.
func cssName(name string) string {
	if len(name) > longestTag || strings.ContainsAny(name, `<>"←`) {
		return ellipsis
	}
	return terminal.Line(selector.Ident(name))
}

// idSelector returns "tag#id", or "" if the element has no id that can be shown.
func idSelector(n *html.Node) string {
	if id := cssName(page.Attr(n, "id")); id != "" && id != ellipsis {
		return cssName(n.Data) + "#" + id
	}
	return ""
}

// trail names an element's nearest ancestors, starting at one with an id if it can.
func trail(n *html.Node, levels int) string {
	var steps []string
	for above := n.Parent; above != nil && above.Type == html.ElementNode; above = above.Parent {
		if anchor := idSelector(above); anchor != "" {
			joint := " > "
			if levels == 0 {
				joint = " "
			}
			return strings.TrimSuffix(anchor+joint+strings.Join(steps, " > "), " > ")
		}
		if len(steps) < levels {
			steps = slices.Insert(steps, 0, kindOf(above))
		} else {
			levels = 0
		}
	}
	return strings.Join(steps, " > ")
}

// opening returns the start of a node's text, without reading all of a large one.
func opening(n *html.Node) string {
	const enough = 400 // bytes of text, and nodes
	nodes, size := 0, 0
	var start func(*html.Node) *html.Node
	start = func(n *html.Node) *html.Node {
		nodes++
		copied := &html.Node{Type: n.Type, DataAtom: n.DataAtom}
		if n.Type == html.TextNode {
			copied.Data = squeezed(n.Data, enough)
			size += len(strings.TrimSpace(copied.Data))
		}
		for child := n.FirstChild; child != nil && !page.Unread(n); child = child.NextSibling {
			if nodes > enough || size > enough {
				copied.AppendChild(&html.Node{Type: html.TextNode, Data: ellipsis})
				break
			}
			copied.AppendChild(start(child))
		}
		return copied
	}
	holder := &html.Node{Type: html.DocumentNode}
	holder.AppendChild(start(n))
	text := page.Text(holder)
	if trimmed := strings.TrimRight(text, ellipsis+" "); nodes > enough || size > enough {
		return trimmed + ellipsis
	}
	return text
}

// squeezed returns the start of s, up to limit bytes, with no runs of white space.
func squeezed(s string, limit int) string {
	var b strings.Builder
	for i := 0; i < len(s) && b.Len() < limit+utf8.UTFMax; i++ {
		if i == 0 || !isHTMLSpace(rune(s[i])) || !isHTMLSpace(rune(s[i-1])) {
			b.WriteByte(s[i])
		}
	}
	return b.String()
}
