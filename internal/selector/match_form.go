package selector

import (
	"strconv"

	"golang.org/x/net/html"
)

// testControl evaluates a form pseudo-class as on a freshly loaded page.
func (m *matcher) testControl(part *Simple, n *html.Node) bool {
	switch part.Name {
	case "checked":
		return m.checked(n)
	case "required", "optional":
		return isControl(n) && isRequired(n) == (part.Name == "required")
	}
	var disabled bool
	switch {
	case n.Data == "option", n.Data == "optgroup":
		disabled = isDisabledChoice(n) || m.inDisabledMenu(part, n)
	case n.Data == "fieldset", isControl(n):
		disabled = hasAttribute(n, "disabled") || m.inherited(part, n, disabledByParent)
	default:
		return false
	}
	return disabled == (part.Name == "disabled")
}

func (m *matcher) inDisabledMenu(part *Simple, choice *html.Node) bool {
	menu := parentElement(choice)
	if menu != nil && menu.Data == "optgroup" {
		menu = parentElement(menu)
	}
	return menu != nil && menu.Data == "select" && (hasAttribute(menu, "disabled") || m.inherited(part, menu, disabledByParent))
}

func isControl(n *html.Node) bool {
	return n.Data == "input" || n.Data == "select" || n.Data == "textarea" || n.Data == "button"
}

func isInput(n *html.Node, types string) bool {
	return n.Data == "input" && hasWord(types, attribute(n, "type"), true)
}

func isRequired(n *html.Node) bool {
	return hasAttribute(n, "required") && n.Data != "button" && !isInput(n, "hidden range color submit image reset button")
}

func isDisabledChoice(n *html.Node) bool {
	group := parentElement(n)
	return hasAttribute(n, "disabled") || group != nil && group.Data == "optgroup" && hasAttribute(group, "disabled")
}

// disabledByParent decides for the children of a disabled fieldset, except its first legend.
func disabledByParent(_ *Simple, n *html.Node) (answer, decided bool) {
	parent := parentElement(n)
	if parent == nil || parent.Data != "fieldset" || !hasAttribute(parent, "disabled") {
		return false, false
	}
	if n.Data != "legend" {
		return true, true
	}
	for sibling := previousElement(n); sibling != nil; sibling = previousElement(sibling) {
		if sibling.Data == "legend" {
			return true, true
		}
	}
	return false, false
}

func (m *matcher) checked(n *html.Node) bool {
	switch {
	case isInput(n, "checkbox"):
		return isMarked(n, "checked")
	case n.Data == "option", isInput(n, "radio") && isMarked(n, "checked"):
		if m.forms.chosen == nil {
			m.forms = formState{chosen: map[*html.Node]bool{}, latest: map[choiceGroup]*html.Node{}}
			m.forms.read(top(n), nil, nil)
		}
		return m.forms.chosen[n]
	}
	return false
}

// LiveChecked is the attribute in which a browser's capture says, as "true" or "false",
// whether a box or an option is chosen, where its markup may say otherwise.
const LiveChecked = "cssleuth:checked"

func isMarked(n *html.Node, name string) bool {
	if live := attribute(n, LiveChecked); live != "" {
		return live == "true"
	}
	return hasAttribute(n, name)
}

// formState knows which options and radio buttons are chosen, which depends on
// the others in their group.
type formState struct {
	chosen map[*html.Node]bool
	latest map[choiceGroup]*html.Node
}

// choiceGroup is a <select>, or the radio buttons of one name in one form.
type choiceGroup struct {
	owner *html.Node
	name  string
}

func (f *formState) read(n, form, menu *html.Node) {
	switch {
	case n.Type != html.ElementNode:
	case n.Data == "form":
		form = n
	case n.Data == "select" && !hasAttribute(n, "multiple"):
		menu = n
	case n.Data == "option":
		f.readOption(n, menu)
	case isInput(n, "radio") && isMarked(n, "checked"):
		f.chosen[n] = true
		if name := attribute(n, "name"); name != "" {
			f.choose(n, choiceGroup{form, name})
		}
	}
	for child := range n.ChildNodes() {
		f.read(child, form, menu)
	}
}

// readOption applies the rule that a drop-down shows the last option marked
// selected, or else the first that is enabled.
func (f *formState) readOption(n, menu *html.Node) {
	selected := isMarked(n, "selected")
	if menu == nil {
		f.chosen[n] = selected
		return
	}
	group := choiceGroup{owner: menu}
	if selected || f.latest[group] == nil && !hasAttribute(n, LiveChecked) && !isDisabledChoice(n) && isDropDown(menu) {
		f.choose(n, group)
	}
}

func isDropDown(menu *html.Node) bool {
	rows, err := strconv.Atoi(attribute(menu, "size"))
	return err != nil || rows <= 1
}

func (f *formState) choose(n *html.Node, group choiceGroup) {
	delete(f.chosen, f.latest[group])
	f.chosen[n], f.latest[group] = true, n
}
