package label

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// An Index holds what a document's controls may refer to for their names.
type Index struct {
	byID      map[string]*html.Node
	labelsFor map[string][]*html.Node
}

// NewIndex indexes a document or a shadow root.
func NewIndex(root *html.Node) Index {
	x := Index{map[string]*html.Node{}, map[string][]*html.Node{}}
	for n := range root.Descendants() {
		if id := node.Attr(n, "id"); id != "" && x.byID[id] == nil {
			x.byID[id] = n
		}
		if id := node.Attr(n, "for"); id != "" && n.DataAtom == atom.Label {
			x.labelsFor[id] = append(x.labelsFor[id], n)
		}
	}
	return x
}

// Names returns every name that a control is given.
func (x Index) Names(n *html.Node) []string {
	labels := slices.Clone(x.labelsFor[node.Attr(n, "id")])
	found := []string{node.Attr(n, "aria-label"), node.Attr(n, "title"), node.Attr(n, "placeholder"), node.Attr(n, "alt")}
	var referred []string
	for id := range strings.FieldsSeq(node.Attr(n, "aria-labelledby")) {
		if x.byID[id] != nil {
			referred = append(referred, node.Text(x.byID[id]))
		}
	}
	found = append(found, strings.Join(referred, " "))
	for up := range n.Ancestors() {
		if up.DataAtom == atom.Label && node.Attr(up, "for") == "" {
			labels = append(labels, up)
		}
	}
	for _, label := range labels {
		found = append(found, node.TextWithout(label, []*html.Node{n}), node.OwnText(label))
	}
	if !IsField(n) {
		found = append(found, node.Text(n), node.OwnText(n))
		if n.DataAtom == atom.Input {
			found = append(found, caption(n))
		}
		// An icon's name, or the words beside an icon or a counter.
		for inner := range n.Descendants() {
			if found = append(found, node.Attr(inner, "alt"), node.Attr(inner, "aria-label")); inner.Type == html.TextNode && !node.Unread(inner.Parent) {
				found = append(found, inner.Data)
			}
		}
	}
	return slices.DeleteFunc(found, func(name string) bool { return strings.TrimSpace(name) == "" })
}

// Own returns the names that a button or link carries itself, the most visible
// first. Some may be empty.
func Own(n *html.Node) []string {
	return []string{node.Text(n), node.Attr(n, "aria-label"), node.Attr(n, "title"), node.Attr(n, "value")}
}

// caption is what an input button shows: without a value, the browser's English default.
func caption(input *html.Node) string {
	if node.HasAttr(input, "value") {
		return node.Attr(input, "value")
	}
	return map[string]string{"submit": "Submit", "reset": "Reset"}[strings.ToLower(node.Attr(input, "type"))]
}

// IsField reports whether an element is filled in or ticked, rather than pressed.
func IsField(n *html.Node) bool {
	pressed := slices.Contains([]string{"submit", "button", "reset", "image"}, strings.ToLower(node.Attr(n, "type")))
	return n.DataAtom == atom.Input && !pressed || n.DataAtom == atom.Select || n.DataAtom == atom.Textarea
}

// Beside returns the text just before a field, or for a box to tick just after it.
func Beside(field *html.Node) string {
	step := func(n *html.Node) *html.Node { return n.PrevSibling }
	if kind := strings.ToLower(node.Attr(field, "type")); kind == "checkbox" || kind == "radio" {
		step = func(n *html.Node) *html.Node { return n.NextSibling }
	}
	for level, from := 0, field; level < 3 && from != nil; level, from = level+1, from.Parent {
		for n := step(from); n != nil; n = step(n) {
			switch {
			case IsField(n) || slices.ContainsFunc(slices.Collect(n.Descendants()), IsField):
				return ""
			case n.Type == html.TextNode && strings.TrimSpace(n.Data) != "":
				return n.Data
			case n.Type == html.ElementNode && !node.Unread(n) && node.Text(n) != "":
				return node.Text(n)
			}
		}
	}
	return ""
}

// Mentions reports whether an element's class, id or ARIA label has one of the words.
func Mentions(n *html.Node, words ...string) bool {
	have := names.Words(node.Attr(n, "class") + " " + node.Attr(n, "id") + " " + node.Attr(n, "aria-label"))
	return slices.ContainsFunc(have, func(word string) bool { return slices.Contains(words, word) })
}
