package memory

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/page"
)

// A Survey numbers a page's texts, and places each element among them.
type Survey struct {
	Page   *page.Page
	texts  int
	Spots  []*Spot
	ByNode map[*html.Node]*Spot
	// heading is the number of the main heading's first text.
	heading int
	Title   string
}

// A Spot is an element with the texts from First up to End, of Size bytes.
type Spot struct {
	Node             *html.Node
	First, End, Size int
	Aside, Hidden    bool
}

// NewSurvey surveys a page, without its frames and shadow roots.
func NewSurvey(p *page.Page) *Survey {
	s := surveyTexts(p)
	var traits similarity.Traits
	for _, at := range s.Spots {
		outer := s.ByNode[at.Node.Parent]
		at.Aside = outer != nil && outer.Aside || traits.Aside(at.Node)
	}
	return s
}

// surveyTexts marks no spot as aside, which takes most of a survey's time.
func surveyTexts(p *page.Page) *Survey {
	s := &Survey{Page: p, ByNode: map[*html.Node]*Spot{}}
	s.walk(p.Root(), new(Spot))
	var main *Spot
	for _, at := range s.Spots {
		switch {
		case at.Node.DataAtom == atom.Title && s.Title == "":
			s.Title = page.Text(at.Node)
		// A site's name may be an h1 too, but is seldom the longest.
		case at.Node.DataAtom == atom.H1 && (main == nil || at.Size > 2*main.Size):
			main = at
		}
	}
	if main != nil {
		s.heading = main.First
	}
	return s
}

func (s *Survey) walk(parent *html.Node, outer *Spot) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode && !page.Unread(parent):
			if text := strings.TrimSpace(n.Data); text != "" {
				s.texts, outer.Size = s.texts+1, outer.Size+len(text)
			}
		case n.Type == html.ElementNode:
			at := &Spot{Node: n, First: s.texts, Hidden: outer.Hidden || n.DataAtom == atom.Head || s.Page.Hides(n)}
			s.Spots, s.ByNode[n] = append(s.Spots, at), at
			s.walk(n, at)
			at.End, outer.Size = s.texts, outer.Size+at.Size
		}
	}
}

// Wrappers returns an element and the ancestors that add no text to it.
func (s *Survey) Wrappers(at *Spot) []*html.Node {
	nodes := []*html.Node{at.Node}
	for up := s.ByNode[at.Node.Parent]; up != nil && up.Size == at.Size && up.Node.DataAtom != atom.Body; up = s.ByNode[up.Node.Parent] {
		nodes = append(nodes, up.Node)
	}
	return nodes
}

// Innermost returns the deepest element that has all of an element's text.
func (s *Survey) Innermost(at *Spot) *Spot {
	for child := range at.Node.ChildNodes() {
		if inner := s.ByNode[child]; inner != nil && inner.Size == at.Size && at.Size > 0 {
			return s.Innermost(inner)
		}
	}
	return at
}

func cellOf(n *html.Node) *html.Node {
	for range 4 {
		if n == nil || n.DataAtom == atom.Td {
			return n
		}
		n = n.Parent
	}
	return nil
}

// Column returns the place of the cell that holds an element, from 1, or 0.
func Column(n *html.Node) (place int) {
	for cell := cellOf(n); cell != nil; cell = cell.PrevSibling {
		if cell.Type == html.ElementNode {
			place++
		}
	}
	return place
}
