package views

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/page"
)

// A Miss tells where to look next for a text that is not among a page's texts.
type Miss struct {
	// Nearest holds up to three similar texts, the most similar first.
	Nearest []Place `json:"nearest,omitempty"`
	// Elsewhere holds up to three kinds of place in which the text does occur.
	Elsewhere []Place `json:"elsewhere,omitempty"`
}

// A Place is a text and where on a page it stands.
type Place struct {
	// Text is the page's own text, shortened around the part that matters.
	Text string `json:"text"`
	// In is "text", "attribute", "script", "comment", "noscript", "frame" or "shadow root".
	In string `json:"in"`
	// Attribute is the attribute's name, if the text is in one.
	Attribute string `json:"attribute,omitempty"`
	// Element describes the element that holds the text, frame or shadow root.
	Element string `json:"element,omitempty"`

	node *html.Node
}

const (
	inText       = "text"
	inAttribute  = "attribute"
	inScript     = "script"
	inComment    = "comment"
	inNoscript   = "noscript"
	inFrame      = "frame"
	inShadowRoot = "shadow root"
)

// Locate looks for a text that is missing from a page: for texts like it, and
// for the text itself in places that a reader does not see.
func Locate(p *page.Page, text string) Miss { return locate(p, indexText(p), text) }

func locate(p *page.Page, x *textIndex, text string) Miss {
	s := sweep{text: strings.TrimSpace(text), want: fold.Append(nil, text)}
	if len(s.want) == 0 {
		return Miss{}
	}
	s.scope(p)
	slices.SortStableFunc(s.found, func(a, b sighting) int { return cmp.Compare(a.rank, b.rank) })
	var miss Miss
	for _, f := range s.found[:min(len(s.found), mostPlaces)] {
		miss.Elsewhere = append(miss.Elsewhere, f.Place)
	}
	for _, near := range x.nearest(s.want) {
		if !slices.ContainsFunc(miss.Elsewhere, func(e Place) bool { return near.In == inAttribute && e.Attribute == near.Attribute }) {
			miss.Nearest = append(miss.Nearest, near)
		}
	}
	return miss
}

// String returns one line to follow "is not on the page; " in an error, such as
//
//	nearest: "Steel kettle" (in a title attribute)
func (m Miss) String() string {
	places := slices.Concat(m.Elsewhere[:min(len(m.Elsewhere), 1)], m.Nearest[:min(len(m.Nearest), 1)])
	if len(places) == 0 {
		return "no text on it is similar"
	}
	described := make([]string, len(places))
	for i, place := range places {
		described[i] = `"` + terminal.Line(strings.ReplaceAll(place.Text, `"`, `\"`)) + `"`
		if place.In != inText {
			described[i] += " (" + place.where() + ")"
		}
	}
	return "nearest: " + strings.Join(described, ", ")
}

func (p Place) where() string {
	switch p.In {
	case inText:
		return "in the text"
	case inAttribute:
		name := escape(p.Attribute, longestTag)
		if name == "href" || strings.IndexAny(name, "aeio") == 0 {
			return "in an " + name + " attribute"
		}
		return "in a " + name + " attribute"
	case inNoscript:
		return "in a noscript element"
	}
	return "in a " + p.In
}

func newPlace(n *html.Node, attribute, text string) Place {
	place := Place{Text: text, In: inText, Attribute: attribute}
	if attribute != "" {
		place.In = inAttribute
	}
	if n.Type == html.ElementNode {
		place.node, place.Element = n, cmp.Or(idSelector(n), kindOf(n))
	}
	return place
}

// A sweep looks for a text everywhere but in a page's readable text.
type sweep struct {
	text    string
	want    []byte
	scratch []byte
	found   []sighting // the best of each kind of place
}

type sighting struct {
	Place
	rank int
}

// Places rank by how directly a rule can read them.
const (
	rankWholeValue = iota
	rankInnerScope
	rankPartOfValue
	rankSource
)

func (s *sweep) scope(p *page.Page) {
	for n := range p.Root().Descendants() {
		switch {
		case n.Type == html.ElementNode:
			s.attributes(p, n)
		case n.Type == html.CommentNode:
			s.source(n.Parent, inComment, n.Data)
		case n.Type == html.TextNode && n.Parent.DataAtom == atom.Script:
			s.source(n.Parent, inScript, n.Data)
		case n.Type == html.TextNode && n.Parent.DataAtom == atom.Noscript:
			s.source(n.Parent, inNoscript, n.Data)
		}
	}
	for host, inner := range p.Inner() {
		if text, found := s.within(inner); found {
			s.note(host, scopeKind(host), "", rankInnerScope, func() string { return text })
		}
	}
}

func scopeKind(host *html.Node) string {
	if host.DataAtom == atom.Iframe || host.DataAtom == atom.Frame {
		return inFrame
	}
	return inShadowRoot
}

// within looks in the whole of a frame or shadow root.
func (s *sweep) within(inner *page.Page) (string, bool) {
	if hits := indexText(inner).find(s.text); len(hits) > 0 {
		return hits[0].excerpt(s.text), true
	}
	deeper := sweep{text: s.text, want: s.want}
	if deeper.scope(inner); len(deeper.found) > 0 {
		return deeper.found[0].Text, true
	}
	return "", false
}

func (s *sweep) attributes(p *page.Page, n *html.Node) {
	for _, a := range n.Attr {
		if usefulness(a) == 0 || strings.HasPrefix(a.Val, "data:") {
			continue
		}
		if (a.Key == "href" || a.Key == "src") && strings.Contains(s.text, "://") && p.Resolve(a.Val) == s.text {
			s.note(n, inAttribute, a.Key, rankWholeValue, func() string { return excerpt(a.Val, 0, len(a.Val)) })
			continue
		}
		s.look(n, inAttribute, a.Key, a.Val)
		if strings.Contains(a.Val, `\`) {
			s.look(n, inAttribute, a.Key, unescapeJSON(a.Val))
		}
	}
}

func (s *sweep) source(n *html.Node, in, source string) {
	s.look(n, in, "", source)
	if strings.ContainsAny(source, `\&`) {
		s.look(n, in, "", html.UnescapeString(unescapeJSON(source)))
	}
}

func (s *sweep) look(n *html.Node, in, attribute, value string) {
	s.scratch = fold.Append(s.scratch[:0], value)
	at := bytes.Index(s.scratch, s.want)
	rank := rankSource
	switch {
	case at < 0:
		return
	case in == inAttribute && len(s.scratch) == len(s.want):
		rank = rankWholeValue
	case in == inAttribute:
		rank = rankPartOfValue
	}
	s.note(n, in, attribute, rank, func() string { return foldedExcerpt(value, at, at+len(s.want)) })
}

func (s *sweep) note(n *html.Node, in, attribute string, rank int, text func() string) {
	const mostKinds = 32
	i := slices.IndexFunc(s.found, func(f sighting) bool { return f.In == in && f.Attribute == attribute })
	if i >= 0 && s.found[i].rank <= rank || i < 0 && len(s.found) == mostKinds {
		return
	}
	if i < 0 {
		i, s.found = len(s.found), append(s.found, sighting{})
	}
	s.found[i] = sighting{newPlace(n, attribute, text()), rank}
	s.found[i].In = in
}
