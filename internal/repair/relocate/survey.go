package relocate

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/page"
)

// A survey numbers a page's texts, and places each element among them.
type survey struct {
	page   *page.Page
	texts  int
	spots  []*spot
	byNode map[*html.Node]*spot
	// heading is the number of the main heading's first text.
	heading int
	title   string
}

// A spot is an element with the texts from first up to end, of size bytes.
type spot struct {
	node             *html.Node
	first, end, size int
	aside, hidden    bool
}

func newSurvey(p *page.Page) *survey {
	s := &survey{page: p, byNode: map[*html.Node]*spot{}}
	s.walk(p.Root(), new(spot), new(similarity.Traits))
	var main *spot
	for _, at := range s.spots {
		switch {
		case at.node.DataAtom == atom.Title && s.title == "":
			s.title = page.Text(at.node)
		// A site's name may be an h1 too, but is seldom the longest.
		case at.node.DataAtom == atom.H1 && (main == nil || at.size > 2*main.size):
			main = at
		}
	}
	if main != nil {
		s.heading = main.first
	}
	return s
}

func (s *survey) walk(parent *html.Node, outer *spot, traits *similarity.Traits) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode && !page.Unread(parent):
			if text := strings.TrimSpace(n.Data); text != "" {
				s.texts, outer.size = s.texts+1, outer.size+len(text)
			}
		case n.Type == html.ElementNode:
			at := &spot{node: n, first: s.texts, aside: outer.aside || traits.Aside(n), hidden: outer.hidden || n.DataAtom == atom.Head || s.page.Hides(n)}
			s.spots, s.byNode[n] = append(s.spots, at), at
			s.walk(n, at, traits)
			at.end, outer.size = s.texts, outer.size+at.size
		}
	}
}

// wrappers returns an element and the ancestors that add no text to it.
func (s *survey) wrappers(at *spot) []*html.Node {
	nodes := []*html.Node{at.node}
	for up := s.byNode[at.node.Parent]; up != nil && up.size == at.size && up.node.DataAtom != atom.Body; up = s.byNode[up.node.Parent] {
		nodes = append(nodes, up.node)
	}
	return nodes
}

// innermost returns the deepest element that has all of an element's text.
func (s *survey) innermost(at *spot) *spot {
	for child := range at.node.ChildNodes() {
		if inner := s.byNode[child]; inner != nil && inner.size == at.size && at.size > 0 {
			return s.innermost(inner)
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

// column returns the place of the cell that holds an element, from 1, or 0.
func column(n *html.Node) (place int) {
	for cell := cellOf(n); cell != nil; cell = cell.PrevSibling {
		if cell.Type == html.ElementNode {
			place++
		}
	}
	return place
}
