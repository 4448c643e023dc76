package node

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/internal/selector"
)

// A browser's capture keeps what the markup does not say in these attributes, so
// that it lasts wherever a tree is copied or saved.
const (
	LivePrefix  = "cssleuth:"
	LiveValue   = LivePrefix + "value"
	LiveStruck  = LivePrefix + "struck"
	LiveChecked = selector.LiveChecked
)

// secretField matches the autocomplete hints of a password that is being shown, and its like.
var secretField = lazy.Regexp(`(?i)password|one-time-code|cc-number|cc-csc`)

var chosenClass = lazy.Regexp(`(^|\s|\bis-|--)(selected|checked|chosen|active)(\s|$)`)

// HasChosenClass reports whether a class marks an element as the chosen one of its kind.
func HasChosenClass(n *html.Node) bool {
	class := Attr(n, "class")
	likely := strings.Contains(class, "selected") || strings.Contains(class, "checked") || strings.Contains(class, "chosen") || strings.Contains(class, "active")
	return likely && chosenClass().MatchString(class)
}

// A Form knows what is chosen among the controls of one document, and their labels.
type Form struct {
	chosen map[*html.Node]bool
	labels map[string]*html.Node // by the id that each is for
}

// NewForm indexes a document or a shadow root.
func NewForm(root *html.Node) *Form {
	f := &Form{map[*html.Node]bool{}, map[string]*html.Node{}}
	checked, _ := selector.Parse(":checked")
	chosen, _ := checked.Select(root, false) // one simple test is never too costly
	for _, n := range chosen {
		f.chosen[n] = true
	}
	for n := range root.Descendants() {
		if n.DataAtom != atom.Label {
			continue
		}
		if id := Attr(n, "for"); id != "" && f.labels[id] == nil {
			f.labels[id] = n
		}
	}
	return f
}

// Values returns what a control shows: a field's text, a menu's chosen options, or
// the label of a choice if it is chosen. A password has none.
func (f *Form) Values(n *html.Node) (values []string) {
	switch {
	case n.DataAtom == atom.Select:
		for option := range n.Descendants() {
			if f.chosen[option] {
				values = append(values, cmp.Or(Collapse(Attr(option, "label")), Text(option)))
			}
		}
		return values
	case isBox(n):
		if f.chosen[n] {
			return []string{f.caption(n)}
		}
	case n.DataAtom == atom.Input, n.DataAtom == atom.Textarea:
		switch {
		case strings.EqualFold(Attr(n, "type"), "password"), secretField().MatchString(Attr(n, "autocomplete")):
		case HasAttr(n, LiveValue):
			return []string{Collapse(Attr(n, LiveValue))}
		case n.DataAtom == atom.Textarea:
			return []string{Text(n)}
		default:
			return []string{Collapse(Attr(n, "value"))}
		}
	case ariaState(n) == "true", HasChosenClass(n):
		return []string{cmp.Or(Text(n), Collapse(Attr(n, "aria-label")), Collapse(Attr(n, "title")))}
	}
	return nil
}

// Checked returns "true" or "false" for what can be ticked, and "" for anything else.
func (f *Form) Checked(n *html.Node) string {
	switch {
	case !isBox(n):
		return ariaState(n)
	case f.chosen[n]:
		return "true"
	}
	return "false"
}

// Label returns the label element of a control, or nil.
func (f *Form) Label(n *html.Node) *html.Node {
	if label := f.labels[Attr(n, "id")]; label != nil {
		return label
	}
	for up := range n.Ancestors() {
		if up.DataAtom == atom.Label {
			return up
		}
	}
	return nil
}

func (f *Form) caption(box *html.Node) string {
	var labelled string
	if label := f.Label(box); label != nil {
		labelled = Text(label)
	}
	return cmp.Or(labelled, Collapse(Attr(box, "aria-label")), FollowingText(box), Collapse(Attr(box, "value")))
}

func isBox(n *html.Node) bool {
	kind := Attr(n, "type")
	return n.DataAtom == atom.Input && (strings.EqualFold(kind, "checkbox") || strings.EqualFold(kind, "radio"))
}

func ariaState(n *html.Node) string {
	return cmp.Or(Attr(n, "aria-checked"), Attr(n, "aria-selected"), Attr(n, "aria-pressed"))
}
