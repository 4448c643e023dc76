package dialect

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/selector"
)

// A step is one part of a Playwright selector. It leads from the elements so far to the next.
type step func(v *view, from []*html.Node) ([]*html.Node, error)

// splitSteps cuts a selector at each >> outside quotes. After text=, only a first quote is one.
func splitSteps(source string) (steps []string) {
	start, quote := 0, byte(0)
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			if engine, body := engineOf(strings.TrimSpace(source[start:i])); engine != "text" || body == "" {
				quote = c
			}
		case strings.HasPrefix(source[i:], ">>"):
			steps, start = append(steps, strings.TrimSpace(source[start:i])), i+len(">>")
			i++
		}
	}
	return append(steps, strings.TrimSpace(source[start:]))
}

// engineOf splits "text=Save". A step that names no engine has the one that its look implies.
func engineOf(source string) (engine, body string) {
	name, body, found := strings.Cut(source, "=")
	name = strings.TrimSpace(name)
	switch {
	case found && name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+:*") == "":
		return name, body
	case isQuoted(source):
		return "text", source
	case strings.HasPrefix(strings.TrimLeft(source, "("), "//"), strings.HasPrefix(source, ".."):
		return "xpath", source
	}
	return "css", source
}

func namesEngine(source string) bool {
	_, body := engineOf(source)
	return body != source || isQuoted(source)
}

func parsePlaywright(sources []string) (*Locator, error) {
	l := &Locator{Dialect: Playwright}
	var steps []step
	for i, source := range sources {
		next, err := l.parseStep(source, i == 0)
		if err != nil {
			return nil, fmt.Errorf("in Playwright's selector %#.120q: %w", strings.Join(sources, " >> "), err)
		}
		steps = append(steps, next)
	}
	l.find = func(d Document) (_ []Hit, err error) {
		v, found := newView(d), []*html.Node{d.Root}
		for _, next := range steps {
			if found, err = next(v, found); err != nil {
				return nil, err
			}
		}
		return hitsOf(slices.DeleteFunc(found, func(n *html.Node) bool { return n.Type != html.ElementNode })), nil
	}
	return l, nil
}

func (l *Locator) parseStep(source string, first bool) (step, error) {
	engine, body := engineOf(source)
	if body = strings.TrimSpace(body); body == "" {
		return nil, errors.New("a step is empty")
	}
	switch engine {
	case "css":
		return l.cssStep(body, first)
	case "id", "data-testid", "data-test-id", "data-test":
		return l.cssStep("["+engine+"="+selector.Quote(body)+"]", first)
	case "xpath":
		return l.xpathStep(body)
	case "text":
		test, err := parseText(body)
		return func(v *view, from []*html.Node) ([]*html.Node, error) {
			return v.search(from, true, func(n *html.Node) bool { return test(v, n) }), nil
		}, err
	case "role":
		test, err := parseRole(body)
		return func(v *view, from []*html.Node) ([]*html.Node, error) {
			return v.search(from, false, func(n *html.Node) bool { return test(v, n) }), nil
		}, err
	case "visible":
		return func(v *view, from []*html.Node) ([]*html.Node, error) {
			return slices.DeleteFunc(from, func(n *html.Node) bool { return v.visible(n) != (body == "true") }), nil
		}, nil
	case "nth":
		l.Counts = true
		return nthStep(body)
	}
	return nil, fmt.Errorf("%s= is not read: use css=, xpath=, text=, role=, id=, data-testid=, visible= or nth=", engine)
}

func nthStep(body string) (step, error) {
	nth, err := strconv.Atoi(body)
	if err != nil {
		return nil, errors.New("nth= takes a number, from 0, or -1 for the last")
	}
	return func(_ *view, from []*html.Node) ([]*html.Node, error) {
		at := nth
		if at < 0 {
			at += len(from)
		}
		if at < 0 || at >= len(from) {
			return nil, nil
		}
		return from[at : at+1], nil
	}, nil
}

func (l *Locator) xpathStep(path string) (step, error) {
	parsed, err := parseXPath(path)
	if err != nil {
		return nil, err
	}
	l.Counts = l.Counts || parsed.Counts
	if strings.HasPrefix(path, "/") {
		path = "." + path
	}
	return func(_ *view, from []*html.Node) (found []*html.Node, err error) {
		for _, context := range from {
			hits, err := evaluate(path, context)
			if err != nil {
				return nil, err
			}
			for _, hit := range hits {
				if !hit.IsText {
					found = append(found, hit.Element)
				}
			}
		}
		return distinct(found), nil
	}, nil
}

// cssStep keeps all of a later step inside the element before it, as querySelectorAll does not.
func (l *Locator) cssStep(css string, first bool) (step, error) {
	scoped, inShadow := splitList(css), css
	for i, part := range scoped {
		if !first && !strings.Contains(part, ":scope") {
			scoped[i] = ":scope " + part
		}
	}
	css = strings.Join(scoped, ", ")
	parsed, err := selector.ParseWith(css, new(view).pseudos())
	if err != nil {
		return nil, err
	}
	l.CSS = append(l.CSS, parsed)
	return func(v *view, from []*html.Node) (found []*html.Node, err error) {
		// Parsed again, since its tests are of this document.
		light, _ := selector.ParseWith(css, v.pseudos())
		shadow, _ := selector.ParseWith(inShadow, v.pseudos())
		for _, context := range from {
			for i, root := range v.roots(context) {
				var matches []*html.Node
				if i == 0 {
					matches, err = light.Select(root, false)
				} else if shadow != nil { // one that starts with a combinator stays outside
					matches, err = shadow.Select(root, false)
				}
				if found = append(found, matches...); err != nil {
					return nil, err
				}
			}
		}
		return distinct(found), nil
	}, nil
}

// A view is a document as Playwright sees it: through its shadow roots.
type view struct {
	Document
	shadows []Shadow
	hostOf  map[*html.Node]Shadow // by root
	texts   map[*html.Node]string
	names   map[*html.Node]aria.Index // by root
}

func newView(d Document) *view {
	v := &view{Document: d, hostOf: map[*html.Node]Shadow{}, texts: map[*html.Node]string{}, names: map[*html.Node]aria.Index{}}
	v.enter(d)
	return v
}

func (v *view) enter(d Document) {
	if d.Shadows == nil {
		return
	}
	for _, shadow := range d.Shadows() {
		v.shadows, v.hostOf[shadow.Root] = append(v.shadows, shadow), shadow
		v.enter(shadow.Document)
	}
}

func (v *view) parent(n *html.Node) *html.Node {
	if n.Parent != nil {
		return n.Parent
	}
	return v.hostOf[n].Host
}

// roots returns a node, then the shadow roots in it.
func (v *view) roots(context *html.Node) []*html.Node {
	roots := []*html.Node{context}
	for _, shadow := range v.shadows {
		for n := shadow.Host; n != nil; n = v.parent(n) {
			if n == context {
				roots = append(roots, shadow.Root)
			}
		}
	}
	return roots
}

// search returns the elements under some others that pass a test, and if self is true, those too.
func (v *view) search(from []*html.Node, self bool, test selector.Test) (found []*html.Node) {
	for _, context := range from {
		if self && context.Type == html.ElementNode && test(context) {
			found = append(found, context)
		}
		for _, root := range v.roots(context) {
			for n := range root.Descendants() {
				if n.Type == html.ElementNode && test(n) {
					found = append(found, n)
				}
			}
		}
	}
	return distinct(found)
}

// displayed is false for what a browser is known not to draw.
func (v *view) displayed(n *html.Node) bool {
	hides := v.Hides
	if top := topOf(n); top != v.Root {
		if shadow := v.hostOf[top]; v.displayed(shadow.Host) {
			hides = shadow.Hides
		} else {
			return false
		}
	}
	for ; n != nil && n.Type == html.ElementNode; n = n.Parent {
		switch {
		case hides != nil && hides(n), isCode(n), n.Data == "template", n.Data == "datalist",
			n.Data == "input" && strings.EqualFold(node.Attr(n, "type"), "hidden"),
			n.Data == "dialog" && !hasAttribute(n, "open"),
			n.Data != "summary" && n.Parent.Data == "details" && !hasAttribute(n.Parent, "open"):
			return false
		}
	}
	return true
}

// visible also leaves out the options of a closed list, which have no box.
func (v *view) visible(n *html.Node) bool {
	for outer := range n.Ancestors() {
		if outer.Data == "select" && !hasAttribute(outer, "multiple") && !hasAttribute(outer, "size") {
			return false
		}
	}
	return v.displayed(n)
}

func topOf(n *html.Node) *html.Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

func hasAttribute(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}
