package purpose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// A Choice is the options of one decision, each with the features that speak of it.
type Choice []Option

// An Option is a kind of form or a role of a control.
type Option struct {
	Name     string
	Features []string
}

func attributes(n *html.Node, names ...string) (values []string) {
	for _, name := range names {
		values = append(values, node.Attr(n, name))
	}
	return values
}

func (f *Form) describe(title []string) {
	f.describeControls()
	f.heading = headingOf(f.box)
	own := attributes(f.box, "id", "class", "name", "role", "aria-label", "data-testid")
	var around, action, words []string
	if f.element != nil {
		own = append(own, attributes(f.element, "id", "class", "name")...)
		address := node.Attr(f.element, "action")
		if _, rest, absolute := strings.Cut(address, "//"); absolute {
			_, address, _ = strings.Cut(rest, "/")
		}
		action = cuesIn(address)
		f.facts = append(f.facts, fmt.Sprint("posts=", strings.EqualFold(node.Attr(f.element, "method"), "post")))
	}
	for _, up := range nearAncestors(f.box, 3) {
		around = append(around, attributes(up, "id", "class", "role", "aria-label")...)
	}
	const mostTexts = 30
	var hidden []string
	for n := range f.box.Descendants() {
		switch {
		case n.Type == html.TextNode && len(words) < mostTexts && strings.TrimSpace(n.Data) != "" && !node.Unread(n.Parent) && n.Parent.DataAtom != atom.Option:
			words = append(words, n.Data)
		case n.DataAtom == atom.Input && len(hidden) < mostTexts && node.Attr(n, "type") == "hidden":
			hidden = append(hidden, node.Attr(n, "name"))
			if value := node.Attr(n, "value"); len(value) < 24 {
				hidden = append(hidden, value)
			}
		}
	}
	f.cues = map[string][]string{"form": cuesIn(append(own, f.box.Data)...), "action": action, "around": cuesIn(around...), "heading": cuesIn(f.heading), "text": cuesIn(words...), "hidden": cuesIn(hidden...)}
	counts := map[string]int{}
	for _, c := range f.Controls {
		source := "fields"
		if c.pressed() {
			source = "buttons"
		} else if c.shape == "checkbox" {
			source = "boxes"
		}
		if c.shape != "link" {
			f.cues[source] = set(f.cues[source], c.cues["label"], c.cues["attribute"], c.cues["shared"])
		}
		if counts[c.shape]++; c.typed() {
			counts["typed"]++
		}
		for _, token := range c.autocomplete {
			if strings.HasSuffix(token, "-password") {
				f.facts = append(f.facts, "autocomplete="+map[bool]string{true: "new", false: "current"}[token == "new-password"])
			}
		}
	}
	// The title speaks of the page's main form, which is seldom the search box.
	if !slices.Contains(f.cues["fields"], "search") && !slices.Contains(f.cues["form"], "search") {
		f.cues["title"] = title
	}
	f.cues["named"] = set(f.cues["form"], f.cues["action"], f.cues["buttons"], f.cues["heading"])
	for shape, most := range map[string]int{"typed": 4, "password": 2, "textarea": 1, "select": 2, "checkbox": 1, "search": 1, "email": 1} {
		f.facts = append(f.facts, fmt.Sprint(shape, "=", min(counts[shape], most)))
	}
	f.facts = set(f.facts, []string{"bias", fmt.Sprint("outline=", min(counts["typed"], 3), min(counts["password"], 2), min(counts["textarea"], 1))})
}

// headingOf returns the first heading in a box, or else the one shortly before it.
func headingOf(box *html.Node) string {
	if heading := headingIn(box); heading != "" {
		return heading
	}
	const reach = 4
	passed := 0
	for _, from := range append([]*html.Node{box}, nearAncestors(box, 2)...) {
		for n := from.PrevSibling; n != nil && passed < reach; n = n.PrevSibling {
			if n.Type != html.ElementNode || node.Unread(n) {
				continue
			}
			if n.DataAtom == atom.Form || slices.ContainsFunc(slices.Collect(n.Descendants()), func(d *html.Node) bool { return d.DataAtom == atom.Input }) {
				return "" // what lies before is another form's
			}
			if heading := headingIn(n); heading != "" {
				return heading
			}
			passed++
		}
	}
	return ""
}

func headingIn(n *html.Node) string {
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Legend:
		return clip(node.Text(n))
	}
	for child := range n.ChildNodes() {
		if heading := headingIn(child); heading != "" {
			return heading
		}
	}
	return ""
}

// heading returns the legend of a control's fieldset, or else its form's heading.
func (c *Control) heading(f *Form) string {
	for up := c.Node; up != nil && up != f.box; up = up.Parent {
		if up.DataAtom == atom.Fieldset {
			return headingIn(up)
		}
	}
	return f.heading
}

func (f *Form) describeControls() {
	// A word in the name of every field, as in user[email], speaks of the form.
	fields, uses, counts := 0, map[string]int{}, map[string]int{}
	identifiers := func(c *Control) []string {
		return attributes(c.Node, "name", "id", "data-testid", "formcontrolname")
	}
	for _, c := range f.Controls {
		if counts[c.family()]++; !c.pressed() {
			fields++
			for _, word := range set(wordsOf(clip(strings.Join(identifiers(c), " ")))) {
				uses[word]++
			}
		}
	}
	var previous *Control
	seen, shown := map[string]int{}, slices.ContainsFunc(f.Controls, func(c *Control) bool { return !c.Hidden })
	for _, c := range f.Controls {
		c.cues = map[string][]string{"label": cuesIn(c.labels()...), "class": cuesIn(attributes(c.Node, "class", "src", "inputmode")...)}
		if len(c.cues["label"]) == 0 {
			c.cues["beside"] = cuesIn(c.Nearby)
		}
		for _, identifier := range identifiers(c) {
			words := wordsOf(clip(identifier))
			c.cues["shared"] = set(c.cues["shared"], cuesOf(words))
			for fields > 1 && len(words) > 1 && uses[words[0]] == fields {
				words = words[1:]
			}
			if cues := cuesOf(words); len(cues) > 0 {
				c.cues["attribute"], c.cues["ending"] = set(c.cues["attribute"], cues), set(c.cues["ending"], cues[len(cues)-1:])
			}
		}
		family := c.family()
		c.facts = []string{"bias", "shape=" + c.shape, fmt.Sprint(family, " place=", min(seen[family], 2)), fmt.Sprint(family, " count=", min(counts[family], 3))}
		if seen[family]++; seen[family] == counts[family] {
			c.facts = append(c.facts, family+" last")
		}
		if node.HasAttr(c.Node, "readonly") || node.Attr(c.Node, "tabindex") == "-1" || c.Hidden && shown {
			c.facts = append(c.facts, "unused")
		}
		if previous != nil {
			for _, cue := range []string{"email", "password", "address", "name"} {
				if previous.suggests(cue) && c.suggests(cue) {
					c.facts = append(c.facts, "second "+cue)
				}
			}
			// The last of several passwords repeats the one before, unless that is the old one.
			if c.shape == "password" && previous.shape == c.shape && seen[family] == counts[family] && !slices.Contains(previous.autocomplete, "current-password") {
				c.cues["order"] = []string{"confirm"}
			}
			if c.shape == "password" && previous.typed() {
				previous.facts = append(previous.facts, "before password")
			}
		}
		if !c.pressed() {
			previous = c
		}
	}
	// A bare "name" is the part that the form does not ask for elsewhere.
	for _, part := range []string{"first", "last"} {
		if slices.ContainsFunc(f.Controls, func(c *Control) bool { return c.suggests(part) }) {
			for _, c := range f.Controls {
				if c.suggests("name") && !c.suggests(part) {
					c.facts = append(c.facts, "name beside "+part)
				}
			}
		}
	}
}

func (c *Control) family() string {
	switch {
	case c.typed():
		return "typed"
	case c.shape == "image":
		return "submit"
	}
	return c.shape
}

func (c *Control) suggests(cue string) bool {
	return c.shape == cue || slices.Contains(c.cues["label"], cue) || slices.Contains(c.cues["attribute"], cue) || slices.Contains(c.cues["beside"], cue)
}

// labels are a control's names, and the prompt that older pages put in its value.
func (c *Control) labels() []string {
	labels := slices.Clone(c.Names)
	if c.typed() {
		labels = append(labels, node.Attr(c.Node, "value"))
	}
	if c.shape == "select" {
		for n := range c.Node.Descendants() {
			if n.DataAtom == atom.Option {
				return append(labels, node.OwnText(n))
			}
		}
	}
	return labels
}

// Nameless returns a control as a page without name, id and class attributes would have it,
// and whether any words are left to know it by.
func (c *Control) Nameless() (*Control, bool) {
	bare := *c
	bare.cues = map[string][]string{"label": c.cues["label"], "beside": c.cues["beside"], "order": c.cues["order"]}
	return &bare, len(c.cues["label"])+len(c.cues["beside"]) > 0
}

// Kinds returns the kinds that a form may be of. Features that start with "own" are
// shared by all kinds or roles, so that rare ones learn from common ones.
func (f *Form) Kinds() (choice Choice) {
	sources := slices.Sorted(maps.Keys(f.cues))
	for _, kind := range known().kinds {
		var features []string
		for _, fact := range f.facts {
			features = append(features, kind.name+" form: "+fact)
		}
		for _, source := range sources {
			for _, cue := range f.cues[source] {
				if slices.Contains(kind.cues, cue) {
					features = append(features, "own form cue in "+source)
				}
				if source == "fields" || source == "named" || source == "boxes" || source == "text" {
					features = append(features, kind.name+" form: "+cue+" in "+source)
				}
			}
		}
		choice = append(choice, Option{kind.name, features})
	}
	return choice
}

// Roles returns the roles that a control may have in a kind of form.
func (c *Control) Roles(kind string) (choice Choice) {
	all := set(c.cues["label"], c.cues["attribute"], c.cues["beside"], c.cues["order"])
	facts := append(slices.Clone(c.facts), "in "+kind, c.family()+" in "+kind)
	for _, cue := range all {
		facts = append(facts, "cue="+cue)
	}
	if len(all) == 0 {
		facts = append(facts, "no cue")
	}
	withShape := append(slices.Clone(all), c.shape)
	for _, role := range known().roles {
		var features []string
		if slices.Contains(role.shapes, c.shape+"*") {
			features = append(features, "own type")
		} else if role.name != Other && !slices.Contains(role.shapes, c.shape) {
			continue
		}
		if slices.ContainsFunc(role.autocomplete, func(token string) bool { return slices.Contains(c.autocomplete, token) }) {
			features = append(features, "own autocomplete")
		}
		among := func(cues []string) bool {
			return len(role.cues) > 0 && !slices.ContainsFunc(role.cues, func(cue string) bool { return !slices.Contains(cues, cue) })
		}
		for _, source := range []string{"label", "beside", "attribute", "ending", "class"} {
			if among(c.cues[source]) {
				features = append(features, "own cue in "+source)
			}
		}
		switch has := among(withShape); {
		case has && len(role.cues) > 1:
			features = append(features, "own cue", "own pair of cues")
		case has:
			features = append(features, "own cue")
		}
		for _, fact := range facts {
			features = append(features, role.name+": "+fact)
		}
		choice = append(choice, Option{role.name, features})
	}
	return choice
}
