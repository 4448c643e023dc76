package memory

import (
	"iter"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/label"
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
	// only, unless it is nil, holds the elements that need a spot besides titles and main headings.
	only    map[*html.Node]bool
	tables  grid.Tables
	columns map[*html.Node]int
}

// A Spot is an element with the texts from First up to End, of Size bytes.
type Spot struct {
	Node             *html.Node
	First, End, Size int
	Aside, Hidden    bool
}

// NewSurvey surveys a page, without its frames and shadow roots.
func NewSurvey(p *page.Page) *Survey { return survey(p, nil) }

// surveyAround has spots only for what is remembered of one element: its ancestors, what it
// holds, and the elements within reach on each side. None says whether it is aside or hidden.
func surveyAround(p *page.Page, centre *html.Node) *Survey {
	only := map[*html.Node]bool{centre: true}
	for _, relatives := range []iter.Seq[*html.Node]{centre.Ancestors(), centre.Descendants()} {
		for n := range relatives {
			only[n] = true
		}
	}
	for _, step := range []func(*html.Node) *html.Node{before, after} {
		for n, passed := step(centre), 0; n != nil && passed < reach; n = step(n) {
			if only[n] = true; n.Type == html.ElementNode {
				passed++
			}
		}
	}
	return survey(p, only)
}

// before returns the previous node in document order, or nil.
func before(n *html.Node) *html.Node {
	if n.PrevSibling == nil {
		return n.Parent
	}
	for n = n.PrevSibling; n.LastChild != nil; {
		n = n.LastChild
	}
	return n
}

// after returns the next node in document order, or nil.
func after(n *html.Node) *html.Node {
	if n.FirstChild != nil {
		return n.FirstChild
	}
	for ; n != nil; n = n.Parent {
		if n.NextSibling != nil {
			return n.NextSibling
		}
	}
	return nil
}

func survey(p *page.Page, only map[*html.Node]bool) *Survey {
	s := &Survey{Page: p, ByNode: map[*html.Node]*Spot{}, only: only, columns: map[*html.Node]int{}}
	s.walk(p.Root(), Spot{}, new(similarity.Traits))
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

// walk surveys what an element holds, and returns the size of its texts.
func (s *Survey) walk(parent *html.Node, outer Spot, traits *similarity.Traits) (size int) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case n.Type == html.TextNode && !page.Unread(parent):
			if text := strings.TrimSpace(n.Data); text != "" {
				s.texts, size = s.texts+1, size+len(text)
			}
		case n.Type != html.ElementNode:
		case s.only != nil && !s.only[n] && n.DataAtom != atom.Title && n.DataAtom != atom.H1:
			size += s.walk(n, outer, traits)
		default:
			at := &Spot{Node: n, First: s.texts}
			if s.only == nil {
				at.Aside, at.Hidden = outer.Aside || traits.Aside(n), outer.Hidden || n.DataAtom == atom.Head || s.Page.Hides(n)
			}
			s.Spots, s.ByNode[n] = append(s.Spots, at), at
			at.Size = s.walk(n, *at, traits)
			at.End, size = s.texts, size+at.Size
		}
	}
	return size
}

// Label returns the words by which the page names an element.
func (s *Survey) Label(n *html.Node) string { return label.In(&s.tables, n) }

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
func (s *Survey) Column(n *html.Node) (place int) {
	own := cellOf(n)
	for cell := own; cell != nil; cell = cell.PrevSibling {
		if known := s.columns[cell]; known > 0 {
			place += known
			break
		}
		if cell.Type == html.ElementNode {
			place++
		}
	}
	const wide = 32
	if place > wide {
		s.columns[own] = place
	}
	return place
}
