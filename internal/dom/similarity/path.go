package similarity

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// Lasting returns the markup of an element that may outlast a new build of its
// site: the id and classes that say what it is, without their hashes.
func Lasting(n *html.Node) Markup {
	m := Markup{Tag: n.Data}
	for text := range strings.FieldsSeq(node.Attr(n, "id") + " " + node.Attr(n, "class")) {
		switch name := names.Classify(text); {
		case strings.ContainsAny(text, ".:>"): // these separate the parts of a written path
		case name.Kind == names.Semantic:
			m.Names = append(m.Names, text)
		case name.Kind == names.Hashed:
			m.Names = append(m.Names, name.Stem)
		}
	}
	return m
}

// A Path is the markup of an element and of its nearest ancestors, innermost first.
type Path []Markup

// Agreement returns the share of a path's levels at which another is the same.
func (p Path) Agreement(other Path) float64 {
	same := 0
	for level := range min(len(p), len(other)) {
		if p[level].Compare(other[level]).Same() {
			same++
		}
	}
	return float64(same) / float64(max(len(p), 1))
}

// Same reports whether two paths have levels between from and to, and agree on all that both have.
func (p Path) Same(other Path, from, to int) bool {
	to = min(to, len(p), len(other))
	return from < to && slices.EqualFunc(p[from:to], other[from:to], func(a, b Markup) bool { return a.Compare(b).Same() })
}
