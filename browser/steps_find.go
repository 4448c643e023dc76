package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/dom/region"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A survey is the elements of a tab's frames and shadow roots at one moment.
type survey struct {
	frames   []*page.Page
	elements []*html.Node
	about    map[*html.Node]*surveyed
}

type surveyed struct {
	agent *agent
	index int
	names *aria.Index
	// composed is the element in a copy of its frame where hosts hold their shadow content.
	composed                *html.Node
	shown, matched, inModal bool
}

func (t *Tab) survey(ctx context.Context, css string) (*survey, error) {
	agents, err := t.agents(ctx)
	if err != nil {
		return nil, err
	}
	s := &survey{about: map[*html.Node]*surveyed{}}
	for _, a := range agents {
		var tree struct {
			flatTree
			Modals []int `json:"modals"`
		}
		if err := a.ask(ctx, &tree, "survey", css); err != nil {
			return nil, err
		}
		s.add(a, &tree.flatTree, tree.Modals)
	}
	return s, nil
}

func (s *survey) add(a *agent, tree *flatTree, modals []int) {
	composed := tree.link()
	frame, nodes := tree.build(redact(tree.URL), nil)
	s.frames = append(s.frames, frame)
	all := make([]surveyed, len(nodes))
	for i, flat := range tree.Nodes {
		parent := all[flat.Parent]
		all[i] = surveyed{agent: a, index: i, names: parent.names, composed: composed[i], shown: flat.Shown, inModal: parent.inModal || slices.Contains(modals, i)}
		switch flat.Type {
		case shadowRootNode:
			composed[i].Type, composed[i].Data = html.ElementNode, "div"
			composed[flat.Parent].AppendChild(composed[i])
			fallthrough
		case documentNode:
			all[i].names = new(aria.NewIndex(nodes[i]))
			all[i].names.Hides = s.hides
		case elementNode:
			s.elements = append(s.elements, nodes[i])
			s.about[nodes[i]], s.about[composed[i]] = &all[i], &all[i]
		}
	}
	for _, i := range tree.Matches {
		all[i].matched = true
	}
}

func (s *survey) hides(n *html.Node) bool { return s.about[n] != nil && !s.about[n].shown }

// locate finds a step's target, and returns the agent that has taken it, if any.
func (t *Tab) locate(ctx context.Context, step recipe.Step) (*agent, spot, error) {
	_, css := step.Target()
	s, err := t.survey(ctx, css)
	if err != nil {
		return nil, spot{}, err
	}
	action := actionOf(step)
	found, outside := s.find(step)
	switch {
	case len(found) == 0 && len(outside) > 0:
		return nil, spot{Absent: true, Problem: fmt.Sprintf("no row, card, dialog or section holds both it and %q; the page has %s", step.In, s.list(outside))}, nil
	case len(found) == 0:
		return nil, spot{Absent: true, unknown: true, Problem: "nothing on the page has this label or matches this selector"}, nil
	case len(found) > 1 && s.hides(found[0]):
		return nil, spot{Absent: true, Problem: tagOf(found[0]) + " is hidden"}, nil
	case len(found) > 1 && action != "":
		return nil, spot{ambiguous: true, Problem: fmt.Sprintf("%d elements fit: %s; say which row or section it is in, or give a selector", len(found), s.list(found))}, nil
	}
	return s.about[found[0]].take(ctx, action)
}

// guess looks for a target by its purpose, and otherwise leaves it as missing. A step that
// may be skipped, a selector and a parameter's value are taken at their word.
func (t *Tab) guess(ctx context.Context, step recipe.Step, missing spot) (*agent, spot, error) {
	words, css := step.Target()
	action := actionOf(step)
	if t.request.FindByPurpose == nil || action == "" || step.Optional || words != css || strings.ContainsAny(words, "#.[>:") {
		return nil, missing, nil
	}
	s, err := t.survey(ctx, "")
	if err != nil {
		return nil, missing, err
	}
	kind := kindFor(action)
	pool := s.inside(slices.DeleteFunc(slices.Clone(s.elements), func(n *html.Node) bool { return s.hides(n) || !kind(n) }), step.In)
	var possible, sure []*html.Node
	var why string
	for _, frame := range s.frames {
		found, evidence := t.request.FindByPurpose(frame, pool, words)
		if possible = append(possible, found...); evidence != "" {
			sure, why = append(sure, found...), evidence
		}
	}
	if len(sure) != 1 {
		if len(possible) > 0 {
			missing.Problem += ", and none of these clearly has that purpose: " + s.list(possible)
		}
		return nil, missing, nil
	}
	t.progress.foundByPurpose = append(t.progress.foundByPurpose, fmt.Sprintf("%v: no control has that label, so it was found by its purpose: %s", step, why))
	return s.about[sure[0]].take(ctx, action)
}

func (target *surveyed) take(ctx context.Context, action string) (_ *agent, at spot, err error) {
	err = target.agent.ask(ctx, &at, "take", target.index, action)
	if err == nil && at.Problem == "" && action == "click" {
		at, err = target.agent.inTab(ctx, at)
	}
	return target.agent, at, err
}

// actionOf says what a step does to its target. It is "" if it only has to show.
func actionOf(step recipe.Step) string {
	switch {
	case step.Click+step.LoadMore != "":
		return "click"
	case step.Fill != "":
		return "fill"
	case step.Select != "":
		return "select"
	}
	return ""
}

// find returns what the first way to read a target gives: shown elements, or else hidden
// ones. outside has those that would do but for the step's In.
func (s *survey) find(step recipe.Step) (found, outside []*html.Node) {
	var hidden []*html.Node
	for _, fits := range s.ways(step) {
		var shown, unseen []*html.Node
		for _, n := range s.elements {
			switch {
			case !fits(n):
			case s.hides(n):
				unseen = append(unseen, n)
			default:
				shown = append(shown, n)
			}
		}
		if found = s.distinct(s.inside(shown, step.In)); len(found) > 0 {
			return found, nil
		}
		if len(outside) == 0 {
			outside = s.distinct(shown)
		}
		if len(hidden) == 0 {
			hidden = s.inside(unseen, step.In)
		}
	}
	return hidden, outside
}

// ways lists the readings of a target, likeliest first. The exact label of a control
// comes before CSS, since "Search" is both.
func (s *survey) ways(step recipe.Step) []func(*html.Node) bool {
	target, _ := step.Target()
	named := func(kind func(*html.Node) bool, form func(string) string, names func(*html.Node) []string) func(*html.Node) bool {
		want := form(target)
		return func(n *html.Node) bool {
			return want != "" && kind(n) && slices.ContainsFunc(names(n), func(name string) bool { return form(name) == want })
		}
	}
	every := func(n *html.Node) []string { return s.about[n].names.Names(n) }
	whole := func(n *html.Node) []string {
		if label.IsField(n) || !aria.IsControl(n) && isChooser(n) {
			return every(n)
		}
		return append(label.Own(n), s.about[n].names.Name(n))
	}
	beside := func(n *html.Node) []string { return []string{label.Beside(n)} }
	text := func(n *html.Node) []string { return label.Own(n)[:3] }
	matched := func(n *html.Node) bool { return s.about[n].matched }
	readable := func(n *html.Node) bool { return !node.Unread(n) && n.DataAtom != atom.Title }
	kind := kindFor(actionOf(step))
	if step.Fill+step.Select != "" {
		ways := []func(*html.Node) bool{
			named(kind, page.Collapse, whole),
			func(n *html.Node) bool { return matched(n) && kind(n) },
			named(kind, bare, whole),
			named(kind, bare, beside),
			matched,
			named(label.IsField, bare, whole),
		}
		if step.Select != "" { // Widgets draw their placeholder beside the combobox.
			ways = append(ways, named(readable, bare, text))
		}
		return ways
	}
	usable := func(n *html.Node) bool {
		return aria.IsControl(n) || n.DataAtom == atom.Label || node.HasAttr(n, "role")
	}
	ways := []func(*html.Node) bool{
		named(kind, page.Collapse, whole), named(usable, page.Collapse, whole), matched,
		named(kind, bare, whole), named(usable, bare, whole), named(aria.IsControl, bare, every), named(readable, bare, text),
	}
	if step.In != "" {
		ways = append(ways, func(n *html.Node) bool { return aria.IsControl(n) && aria.Role(n) == target })
	}
	if actionOf(step) == "" {
		ways = append(ways, func(n *html.Node) bool {
			return readable(n) && n.Parent.Parent != nil && strings.Contains(page.Collapse(node.Text(n)), page.Collapse(target))
		})
	}
	return ways
}

// bare is a label without its case and the signs around it, as steps.js has it for options. Unlike
// the form in which targets are learned, it keeps spaces, so a saved "Log in" is not also "Login".
func bare(text string) string {
	return strings.TrimFunc(strings.ToLower(page.Collapse(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// kindFor returns the test for the controls that an action is meant for.
func kindFor(action string) func(*html.Node) bool {
	switch action {
	case "fill":
		return takesText
	case "select":
		return isChooser
	}
	return func(n *html.Node) bool { return aria.IsControl(n) && !takesText(n) }
}

func takesText(n *html.Node) bool {
	if n.DataAtom == atom.Input {
		return label.IsField(n) && !slices.Contains([]string{"checkbox", "radio", "file", "hidden", "range", "color"}, strings.ToLower(node.Attr(n, "type")))
	}
	return n.DataAtom == atom.Textarea || node.HasAttr(n, "contenteditable") && node.Attr(n, "contenteditable") != "false"
}

func isChooser(n *html.Node) bool {
	return slices.Contains([]string{"combobox", "listbox"}, aria.Role(n)) || node.Attr(n, "aria-haspopup") == "listbox"
}

// inside keeps the elements of the regions that hold a text.
func (s *survey) inside(elements []*html.Node, text string) []*html.Node {
	if text == "" || len(elements) == 0 {
		return elements
	}
	composed := make([]*html.Node, len(elements))
	for i, n := range elements {
		composed[i] = s.about[n].composed
	}
	kept := region.Elements(region.Holding(composed, text, s.hides))
	return slices.DeleteFunc(slices.Clone(elements), func(n *html.Node) bool { return !slices.Contains(kept, s.about[n].composed) })
}

// distinct leaves out what is no rival: a wrapper, a field's label, an open list beside its
// combobox, the page behind a dialog, and a second link to the same address.
func (s *survey) distinct(elements []*html.Node) []*html.Node {
	wrappers := map[*html.Node]bool{}
	for _, n := range elements {
		for up := range s.about[n].composed.Ancestors() {
			wrappers[up] = true
		}
		for _, own := range s.about[n].names.Labels(n) {
			wrappers[s.about[own].composed] = true
		}
	}
	hasCombobox := slices.ContainsFunc(elements, func(n *html.Node) bool { return aria.Role(n) == "combobox" })
	for _, drop := range []func(*html.Node) bool{
		func(n *html.Node) bool { return wrappers[s.about[n].composed] },
		func(n *html.Node) bool { return hasCombobox && node.Attr(n, "role") == "listbox" },
		func(n *html.Node) bool { return !s.about[n].inModal },
		func(n *html.Node) bool { return node.Attr(n, "aria-hidden") == "true" },
	} {
		if rest := slices.DeleteFunc(slices.Clone(elements), drop); len(rest) > 0 {
			elements = rest
		}
	}
	if len(elements) > 1 && !slices.ContainsFunc(elements, func(n *html.Node) bool {
		return !leadsAway(n) || node.Attr(n, "href") != node.Attr(elements[0], "href") || s.about[n].agent != s.about[elements[0]].agent
	}) {
		return elements[:1]
	}
	return elements
}

// leadsAway reports whether an element is a link whose address says all that it does.
func leadsAway(n *html.Node) bool {
	address := strings.ToLower(strings.TrimSpace(node.Attr(n, "href")))
	scripted := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "onclick" || strings.HasPrefix(a.Key, "data-") })
	return n.DataAtom == atom.A && address != "" && address[0] != '#' && !strings.HasPrefix(address, "javascript:") && !scripted
}

// list names a few elements, each with the words around it.
func (s *survey) list(elements []*html.Node) string {
	const most, longest = 5, 50
	var named []string
	for _, n := range elements[:min(len(elements), most)] {
		description, own := tagOf(n), s.about[n].composed
		for up := range own.Ancestors() {
			isRow := slices.Contains([]string{"row", "listitem"}, aria.Role(up))
			if around := page.Collapse(node.TextWithout(up, []*html.Node{own})); bare(around) != "" && (isRow || description == tagOf(n)) {
				description = fmt.Sprintf("%s in %.*q", tagOf(n), longest, around)
			}
			if isRow {
				break
			}
		}
		named = append(named, description)
	}
	if len(elements) > most {
		named = append(named, fmt.Sprintf("and %d more", len(elements)-most))
	}
	return strings.Join(named, ", ")
}

func tagOf(n *html.Node) string {
	if id := node.Attr(n, "id"); id != "" {
		return "<" + n.Data + "#" + id + ">"
	}
	classes := strings.Fields(node.Attr(n, "class"))
	return "<" + strings.Join(append([]string{n.Data}, classes[:min(len(classes), 2)]...), ".") + ">"
}
