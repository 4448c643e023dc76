package workbench

import (
	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/page"
)

// showing returns, for each text, the innermost elements that have it as all their text.
// Failing those, it is the elements that have it in an attribute, or as a part of their text.
func showing(p *page.Page, texts []string) map[string][]*html.Node {
	found := make(map[string][]*html.Node, len(texts))
	if len(texts) == 0 {
		return found
	}
	s := textSearch{whole: map[string][]*html.Node{}}
	for _, text := range texts {
		s.whole[fold.String(text)] = nil
	}
	s.scope(p)
	for _, text := range texts {
		folded := fold.String(text)
		if found[text] = s.whole[folded]; found[text] == nil && folded != "" {
			found[text] = s.holding(text)
		}
	}
	return found
}

type textSearch struct {
	whole   map[string][]*html.Node // by folded text
	folded  []byte                  // all the text so far
	longest int
	read    []scoped
}

type scoped struct {
	page    *page.Page
	element *html.Node
}

func (s *textSearch) scope(p *page.Page) {
	for text := range s.whole {
		s.longest = max(s.longest, len(text))
	}
	s.walk(p, p.Root())
	for _, inner := range p.Inner() {
		s.scope(inner)
	}
}

// walk returns the length of a node's folded text.
func (s *textSearch) walk(p *page.Page, n *html.Node) int {
	start, longestChild := len(s.folded), 0
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			s.folded = fold.Append(s.folded, child.Data)
		case child.Type == html.ElementNode && !page.Unread(child):
			s.read = append(s.read, scoped{p, child})
			longestChild = max(longestChild, s.walk(p, child))
		}
	}
	text := s.folded[start:]
	if n.Type == html.ElementNode && longestChild < len(text) && len(text) <= s.longest {
		if earlier, wanted := s.whole[string(text)]; wanted {
			s.whole[string(text)] = append(earlier, n)
		}
	}
	return len(text)
}

func (s *textSearch) holding(text string) (nodes []*html.Node) {
	for _, at := range s.read {
		if at.inAttribute(text) || at.inOwnText(text) {
			nodes = append(nodes, at.element)
		}
	}
	return nodes
}

func (s scoped) inAttribute(text string) bool {
	for _, a := range s.element.Attr {
		switch a.Key {
		case "class", "id", "style":
		case "href", "src":
			if a.Val == text || s.page.Resolve(a.Val) == text {
				return true
			}
		default:
			if a.Val == text {
				return true
			}
		}
	}
	return false
}

func (s scoped) inOwnText(text string) bool {
	_, _, found := fold.Find(page.OwnText(s.element), text)
	return found
}
