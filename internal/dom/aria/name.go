package aria

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

const (
	namedByContent = " button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio row rowheader switch tab tooltip treeitem "
	// lendContent are the other roles whose content counts in the name of an element around them.
	lendContent = " caption code contentinfo definition deletion emphasis insertion list listitem mark paragraph region rowgroup strong subscript superscript table term time "
	neverNamed  = " caption code definition deletion emphasis generic insertion mark paragraph strong subscript superscript term time "
	inlineTags  = " a abbr b bdi bdo cite code data del dfn em font i img ins kbd label mark q s samp small span strong sub sup svg time u var "
)

// An Index holds what a document's elements may refer to for their names.
type Index struct {
	// Hides, if set, reports whether an element is not displayed. By default only attributes tell.
	Hides func(*html.Node) bool

	byID      map[string]*html.Node
	labelsFor map[string][]*html.Node
}

// NewIndex indexes a document or a shadow root.
func NewIndex(root *html.Node) Index {
	x := Index{byID: map[string]*html.Node{}, labelsFor: map[string][]*html.Node{}}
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

// IndexAround indexes the document or shadow root that has an element.
func IndexAround(n *html.Node) Index {
	for n.Parent != nil {
		n = n.Parent
	}
	return NewIndex(n)
}

// Name returns an element's accessible name. For many elements, use an Index.
func Name(n *html.Node) string { return IndexAround(n).Name(n) }

// Is reports whether an element has a role and, unless that is "", a name, whatever its case and spacing.
func (x Index) Is(n *html.Node, role, name string) bool {
	return Role(n) == role && (name == "" || strings.EqualFold(node.Collapse(x.Name(n)), node.Collapse(name)))
}

// Name returns an element's accessible name. A hidden one has the name that it would have if shown.
func (x Index) Name(n *html.Node) string {
	if among(neverNamed, Role(n)) {
		return ""
	}
	w := naming{Index: x, target: n, seen: map[*html.Node]bool{}}
	return strings.Join(strings.Fields(strings.NewReplacer("\u200b", "", "\u00ad", "").Replace(w.text(n, false))), " ")
}

// Names returns every name that a person may know a control by, the accessible one among them.
func (x Index) Names(n *html.Node) []string {
	found := []string{node.Attr(n, "aria-label"), node.Attr(n, "title"), node.Attr(n, "placeholder"), node.Attr(n, "alt")}
	var referred []string
	for _, other := range x.labelledBy(n) {
		referred = append(referred, node.Text(other))
	}
	found = append(found, strings.Join(referred, " "))
	for _, l := range x.Labels(n) {
		found = append(found, node.TextWithout(l, []*html.Node{n}), node.OwnText(l))
	}
	if !label.IsField(n) {
		found = append(found, node.Text(n), node.OwnText(n))
		if n.DataAtom == atom.Input {
			found = append(found, caption(n))
		}
		// An icon's name, or the words beside an icon or a counter.
		for inner := range n.Descendants() {
			found = append(found, node.Attr(inner, "alt"), node.Attr(inner, "aria-label"), node.Attr(inner, "title"))
			if inner.Type == html.TextNode && !node.Unread(inner.Parent) {
				found = append(found, inner.Data)
			}
		}
	}
	return slices.DeleteFunc(append(found, x.Name(n)), isBlank)
}

// Labels returns the <label> elements of a control.
func (x Index) Labels(n *html.Node) []*html.Node {
	labels := slices.Clone(x.labelsFor[node.Attr(n, "id")])
	for up := range n.Ancestors() {
		if up.DataAtom == atom.Label && node.Attr(up, "for") == "" {
			labels = append(labels, up)
		}
	}
	return labels
}

func (x Index) labelledBy(n *html.Node) (others []*html.Node) {
	for id := range strings.FieldsSeq(node.Attr(n, "aria-labelledby")) {
		if x.byID[id] != nil {
			others = append(others, x.byID[id])
		}
	}
	return others
}

// Ignores reports whether an element keeps itself and its content from assistive technology.
func (x Index) Ignores(n *html.Node) bool {
	if node.Unread(n) || strings.EqualFold(node.Attr(n, "aria-hidden"), "true") || n.DataAtom == atom.Input && inputType(n) == "hidden" {
		return true
	}
	if x.Hides != nil {
		return x.Hides(n)
	}
	return node.HasAttr(n, "hidden") || strings.Contains(strings.ReplaceAll(node.Attr(n, "style"), " ", ""), "display:none")
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// caption is what an input button shows: without a value, the browser's English default.
func caption(input *html.Node) string {
	if value := node.Attr(input, "value"); !isBlank(value) {
		return value
	}
	return map[string]string{"submit": "Submit", "reset": "Reset"}[inputType(input)]
}

// A naming is one run of the W3C's accessible name computation.
type naming struct {
	Index
	target *html.Node
	seen   map[*html.Node]bool
	// referred is set inside an element that aria-labelledby names.
	referred bool
}

// text returns what an element adds to the name. In a label, all content counts.
func (w naming) text(n *html.Node, inLabel bool) string {
	if w.seen[n] {
		return ""
	}
	if !w.referred {
		inner := w
		inner.referred = true
		if name := inner.join(w.labelledBy(n)); !isBlank(name) {
			return name
		}
	}
	w.seen[n] = true
	role := Role(n)
	if n != w.target && among(" textbox searchbox combobox listbox slider spinbutton menu ", role) {
		return valueOf(n)
	}
	if name := node.Attr(n, "aria-label"); !isBlank(name) {
		return name
	}
	if name, decided := w.native(n); decided {
		return name
	}
	if inLabel || among(namedByContent, role) || n.DataAtom == atom.Summary || n != w.target && (role == "" || among(lendContent, role)) {
		if name := w.content(n, inLabel); !isBlank(name) || name != "" && n != w.target {
			return name
		}
	}
	return node.Attr(n, "title")
}

func (w naming) join(labels []*html.Node) string {
	parts := make([]string, len(labels))
	for i, l := range labels {
		parts[i] = w.text(l, true)
	}
	return strings.Join(parts, " ")
}

// native returns the name that HTML or SVG gives an element, if that is the last word.
func (w naming) native(n *html.Node) (name string, decided bool) {
	title, kind := node.Attr(n, "title"), inputType(n)
	switch isInput := n.DataAtom == atom.Input; {
	case isInput && among(" button submit reset ", kind):
		return cmp.Or(caption(n), title), true
	case among(" input select textarea button output meter progress ", n.Data) && len(w.Labels(n)) > 0:
		return w.join(w.Labels(n)), true
	case isInput && kind == "file":
		return "Choose File", true
	case isInput && kind == "image":
		return cmp.Or(node.Attr(n, "alt"), title, "Submit"), true
	case label.IsField(n):
		return cmp.Or(title, node.Attr(n, "placeholder")), true
	case n.DataAtom == atom.Img || n.DataAtom == atom.Area:
		return cmp.Or(node.Attr(n, "alt"), title), true
	}
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && among(" fieldset>legend figure>figcaption table>caption svg>title ", n.Data+">"+child.Data) {
			return w.text(child, true), true
		}
	}
	return "", false
}

func (w naming) content(n *html.Node, inLabel bool) string {
	var text strings.Builder
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case child.Type != html.ElementNode || w.Ignores(child):
		case among(inlineTags, child.Data) || strings.Contains(child.Data, "-"):
			text.WriteString(w.text(child, inLabel))
		default:
			text.WriteString(" " + w.text(child, inLabel) + " ")
		}
	}
	return text.String()
}

// valueOf returns what a field shows inside the name of something else.
func valueOf(n *html.Node) string {
	if n.DataAtom == atom.Textarea {
		return node.Text(n)
	}
	var chosen *html.Node
	for option := range n.Descendants() {
		if option.DataAtom == atom.Option && (chosen == nil || node.HasAttr(option, "selected")) {
			chosen = option
		}
	}
	if chosen != nil {
		return node.Text(chosen)
	}
	return cmp.Or(node.Attr(n, "aria-valuetext"), node.Attr(n, "aria-valuenow"), node.Attr(n, "value"))
}
