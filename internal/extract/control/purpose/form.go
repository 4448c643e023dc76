package purpose

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/page"
)

// A Form is controls that are sent together, with or without a form element.
type Form struct {
	Controls []*Control
	// box holds the controls, and element is the form element, which may be nil or lie elsewhere.
	box, element *html.Node
	heading      string
	// cues are by where they were found, and facts are what else is known.
	cues  map[string][]string
	facts []string
}

// A Control is a field or button of a form.
type Control struct {
	control.Control
	shape        string
	autocomplete []string
	cues         map[string][]string
	facts        []string
}

// Forms returns the forms of a page, described for the model.
func Forms(p *page.Page) (forms []*Form) {
	var controls []*Control
	for found := range control.All(p) {
		if shape := shapeOf(found.Node); shape != "" {
			controls = append(controls, &Control{Control: found, shape: shape, autocomplete: strings.Fields(strings.ToLower(node.Attr(found.Node, "autocomplete")))})
		}
	}
	var title []string
	if titles, _ := p.Select("title, h1"); len(titles) > 0 { // fixed and cheap
		title = cuesIn(node.OwnText(titles[0]), node.Text(titles[len(titles)-1]))
	}
	forms = group(controls)
	for _, f := range forms {
		f.describe(title)
	}
	return forms
}

// shapeOf says how a control is used, or returns "" for one that has no part in a form.
func shapeOf(n *html.Node) string {
	kind := strings.ToLower(strings.TrimSpace(node.Attr(n, "type")))
	switch role := node.Attr(n, "role"); {
	case role == "searchbox":
		return "search"
	case role == "checkbox" || role == "switch":
		return "checkbox"
	case role == "radio":
		return "radio"
	case n.DataAtom == atom.Input:
		if slices.Contains(strings.Fields("password email search tel url number date checkbox radio submit image reset button file range color"), kind) {
			return kind
		}
		return "text"
	case n.DataAtom == atom.Select || role == "combobox" && n.DataAtom != atom.Textarea:
		return "select"
	case n.DataAtom == atom.Textarea || node.HasAttr(n, "contenteditable"):
		return "textarea"
	case role == "textbox":
		return "text"
	case n.DataAtom == atom.Button && (kind == "button" || kind == "reset"):
		return kind
	case n.DataAtom == atom.Button:
		return "submit"
	case role == "button":
		return "button"
	case n.DataAtom == atom.A && label.Mentions(n, "btn", "button", "submit"):
		return "link"
	}
	return ""
}

func (c *Control) pressed() bool {
	return slices.Contains([]string{"submit", "image", "reset", "button", "link"}, c.shape)
}

func (c *Control) typed() bool {
	return slices.Contains([]string{"text", "email", "search", "tel", "url", "number"}, c.shape)
}

// ends reports whether a button may end a form, as one that shows a password does not.
func (c *Control) ends() bool {
	if !c.pressed() {
		return false
	}
	cues := cuesIn(c.Names...)
	return c.shape == "image" || node.Attr(c.Node, "type") == "submit" ||
		!slices.Contains(cues, "aside") && !slices.Contains(cues, "reset") && (node.Text(c.Node)+node.Attr(c.Node, "value") != "" || slices.Contains(cues, "search"))
}

// group puts each control with those of its form element. Where there is none, or one
// wraps the whole page, a form is the nearest box around a field that holds a button too.
func group(controls []*Control) (forms []*Form) {
	owners := ownersOf(controls)
	holdsButton, holdsForm := map[*html.Node]bool{}, map[*html.Node]bool{}
	for _, c := range controls {
		marks := holdsForm
		if owners[c] == nil {
			if marks = holdsButton; !c.ends() {
				continue
			}
		}
		for up := c.Node.Parent; up != nil && !marks[up]; up = up.Parent {
			marks[up] = true
		}
	}
	boxes := map[*html.Node]bool{}
	for _, c := range controls {
		if owners[c] == nil && !c.pressed() {
			box := c.Node
			for box.Parent != nil && !holdsButton[box] && !isLandmark(box) && !holdsForm[box.Parent] {
				box = box.Parent
			}
			boxes[box] = true
		}
	}
	byBox := map[*html.Node]*Form{}
	for _, c := range controls {
		box := owners[c]
		for up := c.Node; box == nil && up != nil; up = up.Parent {
			if boxes[up] {
				box = up
			}
		}
		if box == nil {
			continue // a button with nothing to send
		}
		if byBox[box] == nil {
			byBox[box] = &Form{box: box, element: cmp.Or(owners[c], emptyFormAt(box))}
			forms = append(forms, byBox[box])
		}
		byBox[box].Controls = append(byBox[box].Controls, c)
	}
	return forms
}

// ownersOf returns the form element of each control that has one of its own.
func ownersOf(controls []*Control) map[*Control]*html.Node {
	owners, wrapsPage, byID := map[*Control]*html.Node{}, map[*html.Node]bool{}, map[string]*html.Node{}
	for _, c := range controls {
		for up := range c.Node.Ancestors() {
			if up.DataAtom != atom.Form {
				continue
			}
			if _, seen := wrapsPage[up]; !seen {
				wrapsPage[up], byID[node.Attr(up, "id")] = isWholePage(up), up
			}
			if !wrapsPage[up] {
				owners[c] = up
			}
			break
		}
	}
	for _, c := range controls {
		if id := node.Attr(c.Node, "form"); id != "" && byID[id] != nil && !wrapsPage[byID[id]] {
			owners[c] = byID[id]
		}
	}
	return owners
}

func isWholePage(form *html.Node) bool {
	const manyLinks = 25
	links := 0
	for n := range form.Descendants() {
		if n.DataAtom == atom.A {
			links++
		}
	}
	return links >= manyLinks && slices.ContainsFunc(nearAncestors(form, 3), func(n *html.Node) bool { return n.DataAtom == atom.Body })
}

func isLandmark(n *html.Node) bool {
	return slices.Contains([]string{"body", "main", "nav", "footer", "header", "aside", "dialog", "search", "form"}, n.Data) ||
		slices.Contains([]string{"form", "search", "dialog"}, node.Attr(n, "role"))
}

// emptyFormAt returns the form element that a parser has emptied, as it does in a table, of a box's controls.
func emptyFormAt(box *html.Node) *html.Node {
	const reach = 20
	for _, around := range append([]*html.Node{box}, nearAncestors(box, 3)...) {
		for n, passed := around.FirstChild, 0; n != nil && passed < reach; n, passed = n.NextSibling, passed+1 {
			if n.DataAtom == atom.Form && n.FirstChild == nil {
				return n
			}
		}
	}
	return nil
}

func nearAncestors(n *html.Node, most int) (near []*html.Node) {
	for up := n.Parent; up != nil && len(near) < most; up = up.Parent {
		near = append(near, up)
	}
	return near
}
