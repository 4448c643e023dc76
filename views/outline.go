package views

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/page"
)

// An outline is a list of things worth showing of a tree, best first. Any
// start of the list can be drawn, so a view takes the longest one that fits.
type outline struct {
	survey
	root     *html.Node
	steps    []step
	maxSteps int
	planned  map[*html.Node]detail
	// marks, excerpts and numbered say more about the nodes that the view is for.
	marks    map[*html.Node]string
	excerpts map[*html.Node]string
	numbered map[*html.Node]bool
	tags     map[step]string
	texts    map[*html.Node]string
}

type step struct {
	node   *html.Node
	detail detail
}

// A survey is what the outlines of one page share.
type survey struct {
	page     *page.Page
	families families
	hosts    map[*html.Node]bool // of frames and shadow roots
}

func newSurvey(p *page.Page) survey {
	s := survey{p, families{}, map[*html.Node]bool{}}
	for host := range p.Inner() {
		s.hosts[host] = true
	}
	return s
}

func newOutline(s survey, root *html.Node, budget int) *outline {
	return &outline{
		survey: s, root: root,
		maxSteps: budget/2 + 1, // a step costs more than two tokens
		planned:  map[*html.Node]detail{},
		marks:    map[*html.Node]string{},
		excerpts: map[*html.Node]string{},
		numbered: map[*html.Node]bool{},
		tags:     map[step]string{},
		texts:    map[*html.Node]string{},
	}
}

// show adds nodes to the list, unless they are already on it in as much detail.
func (o *outline) show(d detail, nodes ...*html.Node) {
	for _, n := range nodes {
		if o.planned[n] < d && !o.spent() {
			o.planned[n] = d
			o.steps = append(o.steps, step{n, d})
		}
	}
}

func (o *outline) spent() bool { return len(o.steps) >= o.maxSteps }

// unfold shows what the nodes hold, level by level, with like siblings folded.
func (o *outline) unfold(levels int, nodes ...*html.Node) {
	for ; levels > 0 && len(nodes) > 0; levels-- {
		var next []*html.Node
		for _, n := range nodes {
			if o.spent() {
				return
			}
			if n.Namespace == "svg" || n.DataAtom == atom.Head && n != o.root || o.isLeaf(n) {
				continue
			}
			f := o.families.of(n)
			children := f.sample(2, 16)
			if n.DataAtom == atom.Tr || f.content <= 3 { // cells are alike only in name
				children = f.sample(12, 12)
			}
			o.show(brief, children...)
			next = append(next, children...)
		}
		nodes = next
	}
}

// isLeaf reports whether n holds nothing to draw but one text.
func (o *outline) isLeaf(n *html.Node) bool {
	if n.FirstChild == nil {
		return true
	}
	f := o.families.of(n)
	return f.content == 0 || f.content == 1 && f.sample(1, 1)[0].Type == html.TextNode
}

// draw renders the first count steps.
func (o *outline) draw(count int) string {
	d := drawing{outline: o, details: map[*html.Node]detail{}, children: map[*html.Node][]*html.Node{}}
	for _, s := range o.steps[:count] {
		for n := s.node; n != o.root && d.details[n] == absent; n = n.Parent {
			d.details[n] = crossed
			d.children[n.Parent] = append(d.children[n.Parent], n)
		}
		d.details[s.node] = s.detail
	}
	switch {
	case count == 0:
	case o.root.Type == html.DocumentNode:
		d.inside(o.root, 0)
	default:
		d.node(o.root, 0)
	}
	return d.out.String()
}

// A drawing is one rendering of an outline.
type drawing struct {
	*outline
	details  map[*html.Node]detail
	children map[*html.Node][]*html.Node
	out      strings.Builder
}

// node writes n on the current line, and what it holds after or under it.
func (d *drawing) node(n *html.Node, depth int) {
	levels := 0
	for ; d.details[n] == crossed && len(d.children[n]) == 1; levels++ {
		n = d.children[n][0]
	}
	if levels > 0 {
		d.out.WriteString(ellipsis + " " + amount(levels, "level", "levels") + " down: ")
	}
	level := max(d.details[n], bare)
	if n.Type == html.TextNode {
		d.out.WriteString(d.text(n, level) + "\n")
		return
	}
	d.out.WriteString(d.tag(n, level))
	shown := d.children[n]
	if len(shown) == 0 {
		d.closed(n, level)
		return
	}
	if len(shown) == 1 && d.marks[n] == "" && d.details[shown[0]] > crossed && shown[0].Type == html.ElementNode &&
		d.families.of(n).content == 1 && !isNoise(shown[0]) {
		d.node(shown[0], depth)
		return
	}
	d.out.WriteString(d.marks[n] + "\n")
	d.inside(n, depth+1)
}

// closed finishes the line of an element whose children are not drawn.
func (d *drawing) closed(n *html.Node, level detail) {
	if !d.isLeaf(n) {
		fmt.Fprintf(&d.out, " (%d inside)", d.families.of(n).content)
	}
	if text := d.text(n, level); text != `""` {
		d.out.WriteString(" " + text)
	}
	d.out.WriteString(d.marks[n] + "\n")
}

// inside writes the shown children of parent, and folds those between them.
func (d *drawing) inside(parent *html.Node, depth int) {
	f := d.families.of(parent)
	indent := strings.Repeat(" ", depth)
	next := 0
	foldUpTo := func(end int) {
		if summary := f.folded(next, end); summary != "" {
			d.out.WriteString(indent + summary + "\n")
		}
		next = end + 1
	}
	shown := d.children[parent]
	slices.SortFunc(shown, func(a, b *html.Node) int { return f.index[a] - f.index[b] })
	for _, n := range shown {
		foldUpTo(f.index[n])
		d.out.WriteString(indent)
		d.node(n, depth)
	}
	foldUpTo(len(f.members))
}

func (o *outline) tag(n *html.Node, level detail) string {
	tag, drawn := o.tags[step{n, level}]
	if drawn {
		return tag
	}
	tag = startTag(n, level)
	if level > bare && o.numbered[n] {
		if f := o.families.of(n.Parent); f.alike(n) > 1 {
			tag += fmt.Sprintf(" (child %d of %d)", f.members[f.index[n]].nth, f.elements)
		}
	}
	if level > bare && o.page.Hides(n) && n.DataAtom != atom.Head {
		tag += " (hidden)"
	}
	if level > bare && o.hosts[n] {
		tag += " (holds a " + scopeKind(n) + ")"
	}
	o.tags[step{n, level}] = tag
	return tag
}

func (o *outline) text(n *html.Node, level detail) string {
	if excerpt, found := o.excerpts[n]; found {
		if level > bare {
			level = full
		}
		return quote(excerpt, level.limits().text)
	}
	text, read := o.texts[n]
	if !read {
		text = opening(n)
		o.texts[n] = text
	}
	return quote(text, level.limits().text)
}
