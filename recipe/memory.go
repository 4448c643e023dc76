package recipe

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/page"
)

// A Memory describes a field's first element as it was learned, so that repair
// can find it again on a page that has changed. Extraction uses it only to know the
// page that a guess was learned on.
type Memory struct {
	// Values are the first few, cut short if long.
	Values []string `json:"values,omitempty" yaml:"values,omitempty"`
	// Title is that of the page. It tells whether the old values are to be expected.
	Title string `json:"title,omitempty" yaml:"title,omitempty"`
	// Path names the element and its nearest ancestors, outermost first: "ul.menu > li".
	Path string `json:"path,omitempty" yaml:"path,omitempty"`
	// Attributes holds the words of the other attributes that say what it is.
	Attributes string `json:"attributes,omitempty" yaml:"attributes,omitempty"`
	// Label is its column's header, or the words just before it if they may be a label.
	Label string `json:"label,omitempty" yaml:"label,omitempty"`
	// Neighbours holds the classes and ids of nearby elements, which are other things.
	Neighbours string `json:"neighbours,omitempty" yaml:"neighbours,omitempty"`
	// Twin is true if an element beside it has its tag and a value of its sort.
	Twin bool `json:"twin,omitempty" yaml:"twin,omitempty"`
	// Position counts the texts from the main heading to it.
	Position int `json:"position,omitempty" yaml:"position,omitempty"`
}

// describes reports whether matches are the remembered values, under the remembered title.
func (m *Memory) describes(matches []Match) bool {
	if m == nil || len(m.Values) == 0 || len(matches) < len(m.Values) {
		return false
	}
	for i, value := range m.Values {
		if value != shape.Excerpt(matches[i].Value) {
			return false
		}
	}
	return m.Title == shape.Excerpt(titleAbove(matches[0].Node))
}

// titleAbove returns the title of the document that holds an element.
func titleAbove(n *html.Node) string {
	for n.Parent != nil {
		n = n.Parent
	}
	for d := range n.Descendants() {
		if d.DataAtom == atom.Title && page.Text(d) != "" {
			return page.Text(d)
		}
	}
	return ""
}
