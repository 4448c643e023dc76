package page

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/selector"
)

// edits record what was done to a parser's tree to make it a browser's.
type edits struct {
	flattened bool
	spellings map[string]string         // of SVG and MathML names, by their lower case
	contents  map[*html.Node]*html.Node // of templates
	shadows   map[gap][]scope           // the templates that declared shadow roots
}

// A gap is the place in parent that follows previous, or its start.
type gap struct{ parent, previous *html.Node }

func (e *edits) lower(name string) string {
	lowered := strings.ToLower(name)
	if lowered != name {
		put(&e.spellings, lowered, name)
	}
	return lowered
}

func (e *edits) emptied(template, content *html.Node) {
	if content.FirstChild != nil {
		put(&e.contents, template, content)
	}
}

// removed is called while the template is still in its place.
func (e *edits) removed(shadow scope) {
	at := gap{shadow.host.Parent, shadow.host.PrevSibling}
	put(&e.shadows, at, append(e.shadows[at], shadow))
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// mayAffect reports whether the selector could match otherwise without the edits.
func (e *edits) mayAffect(s *selector.Selector) bool {
	for compound := range s.Tree().Compounds() {
		if slices.ContainsFunc(compound.Parts, func(part selector.Simple) bool { return e.spellings[part.Name] != "" }) {
			return true
		}
	}
	return len(e.contents)+len(e.shadows) > 0
}

// A plainTree is a page as html.Parse gives it.
type plainTree struct {
	root *html.Node
	// originals maps its elements to the page's, unless it is the page's own tree.
	originals map[*html.Node]*html.Node
}

func (t plainTree) standsFor(n, original *html.Node) bool {
	return n == original || t.originals[n] == original
}

// restore undoes the edits on a copy, which is much faster than parsing again.
// Only a rendered document has to be: scripts build trees that no parser gives.
func (p *Page) restore() (plainTree, error) {
	tree := plainTree{&html.Node{Type: html.DocumentNode}, map[*html.Node]*html.Node{}}
	tree.copyChildren(tree.root, p.root, &p.edits)
	for n := range tree.root.ChildNodes() {
		if p.rendered && n.Type == html.ElementNode && n.Data == "html" {
			return tree.reparse()
		}
	}
	return tree, nil
}

func (t plainTree) copyChildren(to, from *html.Node, e *edits) {
	fill := func(previous *html.Node) {
		for _, s := range e.shadows[gap{from, previous}] {
			t.copyChildren(t.add(to, s.host, e), s.page().root, &s.page().edits)
		}
	}
	fill(nil)
	for n := from.FirstChild; n != nil; n = n.NextSibling {
		holder := n
		if content := e.contents[n]; content != nil {
			holder = content
		}
		t.copyChildren(t.add(to, n, e), holder, e)
		fill(n)
	}
}

// add appends a copy of n, without its children, to parent.
func (t plainTree) add(parent, n *html.Node, e *edits) *html.Node {
	c := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: slices.Clip(n.Attr)}
	parent.AppendChild(c)
	if n.Type == html.ElementNode {
		t.originals[c] = n
	}
	if n.Namespace != "" {
		respell := func(name *string) {
			if spelling, changed := e.spellings[*name]; changed {
				*name = spelling
			}
		}
		respell(&c.Data)
		c.Attr = slices.Clone(c.Attr)
		for i := range c.Attr {
			respell(&c.Attr[i].Key)
		}
	}
	return c
}

// reparse writes the tree as HTML and parses that. An attribute carries each
// element's number across.
func (t plainTree) reparse() (plainTree, error) {
	const marker = "data-cssleuth-element"
	var originals []*html.Node
	for n := range t.root.Descendants() {
		if n.Type == html.ElementNode {
			n.Attr = slices.Insert(n.Attr, 0, html.Attribute{Key: marker, Val: strconv.Itoa(len(originals))})
			originals = append(originals, t.originals[n])
		}
	}
	var text bytes.Buffer
	if err := html.Render(&text, t.root); err != nil {
		return plainTree{}, fmt.Errorf("the rendered page cannot be written as HTML (%.80q)", err.Error())
	}
	root, err := html.Parse(&text)
	if err != nil {
		return plainTree{}, fmt.Errorf("html.Parse refuses the page (%w)", err)
	}
	clear(t.originals)
	for n := range root.Descendants() {
		if len(n.Attr) == 0 {
			continue
		}
		if i, err := strconv.Atoi(Attr(n, marker)); err == nil && 0 <= i && i < len(originals) {
			t.originals[n] = originals[i]
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == marker })
		}
	}
	return plainTree{root, t.originals}, nil
}
