// Package memory describes a field's element, so that repair can find it again.
package memory

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// KeptValues is how many values a memory holds.
const KeptValues = 3

// How much else it holds.
const (
	keptLevels     = 6
	keptNames      = 3
	keptNeighbours = 10
	// reach is how many elements on each side may be neighbours.
	reach = 60
)

// Remember describes a rule's matches on a page. Without matches it returns nil.
func Remember(p *page.Page, matches []recipe.Match) *recipe.Memory {
	if len(matches) == 0 {
		return nil
	}
	var s *Survey
	for scope := range Scopes(p) {
		if similarity.Contains(scope.Root(), matches[0].Node) {
			s = surveyAround(scope, matches[0].Node)
			break
		}
	}
	if s == nil {
		return nil
	}
	at := s.ByNode[matches[0].Node]
	m := s.Describe(s.Innermost(at))
	m.Title, m.Neighbours = shape.Excerpt(s.Title), s.neighbours(at, matches)
	m.Twin = s.hasTwin(s.Innermost(at), matches)
	for _, match := range matches[:min(len(matches), KeptValues)] {
		m.Values = append(m.Values, shape.Excerpt(match.Value))
	}
	return m
}

// Scopes yields a page, then its frames and shadow roots at any depth.
func Scopes(p *page.Page) iter.Seq[*page.Page] {
	return func(yield func(*page.Page) bool) {
		for queue := []*page.Page{p}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			for _, inner := range queue[0].Inner() {
				queue = append(queue, inner)
			}
		}
	}
}

// Describe returns what would be remembered of an element itself.
func (s *Survey) Describe(at *Spot) *recipe.Memory {
	var steps, words []string
	wrappers := len(s.Wrappers(at))
	for n := at.Node; n.Type == html.ElementNode && n.DataAtom != atom.Body && len(steps) < keptLevels; n = n.Parent {
		step, own := n.Data, similarity.Lasting(n).Names
		for _, name := range own[:min(len(own), keptNames)] {
			step += "." + name
		}
		if n.DataAtom == atom.Td {
			step += fmt.Sprintf(":%d", s.Column(n))
		}
		if len(steps) < wrappers {
			words = append(words, attributeWords(n)...)
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	slices.Sort(words)
	return &recipe.Memory{
		Path: strings.Join(steps, " > "), Attributes: strings.Join(slices.Compact(words), " "),
		Label: s.Label(at.Node), Position: at.First - s.heading,
	}
}

func attributeWords(n *html.Node) []string {
	var words []string
	for _, a := range n.Attr {
		switch {
		case names.Vocabulary(a.Key) && a.Key != "itemtype", a.Key == "title" && len(a.Val) < 20:
			words = append(words, names.Words(a.Val)...)
		case a.Key == "href":
			// The folders of a link are the site's; its last part is the record's.
			if _, path, absolute := strings.Cut(a.Val, "//"); absolute {
				_, a.Val, _ = strings.Cut(path, "/")
			}
			path, _, _ := strings.Cut(a.Val, "?")
			if folder, _, more := strings.Cut(strings.Trim(path, "/"), "/"); more && len(folder) < 20 {
				words = append(words, names.Words(folder)...)
			}
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return !unicode.IsLetter([]rune(word)[0]) })
}

// hasTwin reports whether an element that is no match could pass for the first, were their names to go.
func (s *Survey) hasTwin(at *Spot, matches []recipe.Match) bool {
	wrappers := s.Wrappers(at)
	own, sort := wrappers[len(wrappers)-1], shape.SortOf(matches[0].Value)
	for _, step := range []func(*html.Node) *html.Node{
		func(n *html.Node) *html.Node { return n.PrevSibling }, func(n *html.Node) *html.Node { return n.NextSibling },
	} {
		for n, passed := step(own), 0; n != nil && passed < 4; n, passed = step(n), passed+1 {
			if theirs := s.ByNode[n]; theirs == nil || n.Data != own.Data || theirs.Size == 0 || theirs.Size > 4*at.Size+20 {
				continue
			}
			matched := slices.ContainsFunc(matches[:min(len(matches), reach)], func(m recipe.Match) bool { return similarity.Contains(n, m.Node) })
			if !matched && shape.SortOf(page.Text(n)) == sort {
				return true
			}
		}
	}
	return false
}

// neighbours lists the names of the nearest elements that are no part of the field.
func (s *Survey) neighbours(at *Spot, matches []recipe.Match) string {
	own := map[string]bool{}
	for _, match := range matches[:min(len(matches), reach)] {
		for _, n := range slices.Concat([]*html.Node{match.Node}, slices.Collect(match.Node.Ancestors()), slices.Collect(match.Node.Descendants())) {
			for _, name := range similarity.Lasting(n).Names {
				own[name] = true
			}
		}
	}
	var found []string
	index := slices.Index(s.Spots, at)
	for step := 2; step < 2*reach && len(found) < keptNeighbours; step++ {
		if i := index + step/2*(1-step%2*2); i >= 0 && i < len(s.Spots) && s.Spots[i].Size > 0 {
			if theirs := slices.DeleteFunc(similarity.Lasting(s.Spots[i].Node).Names, func(name string) bool { return own[name] }); len(theirs) > 0 {
				own[theirs[0]], found = true, append(found, theirs[0])
			}
		}
	}
	return strings.Join(found, " ")
}
