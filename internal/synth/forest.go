package synth

import (
	"iter"
	"sort"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/page"
)

// A forest numbers the elements of all training pages in document order, so
// that a selector's matches on every page are one set.
type forest struct {
	entries []entry
	trees   []tree
	// text is all the pages' folded text, and runs are its text nodes.
	text string
	runs []run

	byTag, byClass, byAttribute map[string][]element
	// tests caches the elements that pass each test, by its CSS.
	tests  map[string]set
	traits similarity.Traits
	// forList is true if the examples are some of many.
	forList bool
	// abridged is set if the pages are shortened copies.
	abridged *abridgement
	// byNode is filled on first use.
	byNode map[*html.Node]element
}

type entry struct {
	node                   *html.Node
	parent, previous, next element
	end                    element // one past its last descendant
	textStart, textEnd     int32
}

// A tree is one page's share of the forest.
type tree struct {
	page       *page.Page
	rendered   bool
	start, end element
	// These are filled on first use: attribute values, JSON-LD, and other embedded JSON.
	attributes, linkedData, otherData *phrasebook
	// So are these: what a person sees beyond the markup, and the habits of the page that it shows.
	sightings            []sighting
	form                 *node.Form
	raisesCents, hasRuby bool
	loadsLazily          func() bool
}

type run struct {
	node       *html.Node
	start, end int32
	owner      element
	previous   element // the sibling element before it
}

func newForest(pages []*page.Page) *forest {
	f := &forest{
		byTag: map[string][]element{}, byClass: map[string][]element{}, byAttribute: map[string][]element{},
		tests: map[string]set{},
	}
	var size extent
	for _, p := range pages {
		size.add(p.Root())
	}
	f.entries, f.runs = make([]entry, 0, size.elements), make([]run, 0, size.texts)
	text := make([]byte, 0, size.bytes)
	for _, p := range pages {
		start := element(len(f.entries))
		text = f.addChildren(p.Root(), none, text)
		f.trees = append(f.trees, tree{page: p, rendered: p.Rendered(), start: start, end: element(len(f.entries))})
	}
	f.text = string(text)
	return f
}

// An extent is the room that a forest needs. Counting first is cheaper than growing.
type extent struct{ elements, texts, bytes int }

func (x *extent) add(n *html.Node) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == html.ElementNode {
			x.elements++
			x.add(child)
		} else if size := len(strings.TrimSpace(child.Data)); child.Type == html.TextNode && size > 0 && !page.Unread(n) {
			x.texts++
			x.bytes += size
		}
	}
}

func (f *forest) addChildren(n *html.Node, parent element, text []byte) []byte {
	previous := none
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		start := int32(len(text))
		switch {
		case child.Type == html.TextNode && parent != none && !page.Unread(n):
			if text = fold.Append(text, child.Data); int32(len(text)) > start {
				f.runs = append(f.runs, run{child, start, int32(len(text)), parent, previous})
			}
		case child.Type == html.ElementNode:
			e := element(len(f.entries))
			f.entries = append(f.entries, entry{node: child, parent: parent, previous: previous, next: none, textStart: start})
			if previous != none {
				f.entries[previous].next = e
			}
			f.file(e, child)
			text = f.addChildren(child, e, text)
			f.entries[e].end, f.entries[e].textEnd = element(len(f.entries)), int32(len(text))
			previous = e
		}
	}
	return text
}

func (f *forest) file(e element, n *html.Node) {
	f.byTag[n.Data] = append(f.byTag[n.Data], e)
	for _, a := range n.Attr {
		f.byAttribute[a.Key] = append(f.byAttribute[a.Key], e)
		if a.Key == "class" {
			for class := range strings.FieldsSeq(a.Val) {
				f.byClass[class] = append(f.byClass[class], e)
			}
		}
	}
}

func (f *forest) newSet() set { return make(set, (len(f.entries)+63)/64) }

// setOf returns those of some nodes that are elements of the forest.
func (f *forest) setOf(nodes []*html.Node) set {
	if f.byNode == nil {
		f.byNode = make(map[*html.Node]element, len(f.entries))
		for e, entry := range f.entries {
			f.byNode[entry.node] = element(e)
		}
	}
	chosen := f.newSet()
	for _, n := range nodes {
		if e, found := f.byNode[n]; found {
			chosen.add(e)
		}
	}
	return chosen
}

func (f *forest) node(e element) *html.Node { return f.entries[e].node }
func (f *forest) tag(e element) string      { return f.entries[e].node.Data }
func (f *forest) parent(e element) element  { return f.entries[e].parent }

func (f *forest) attr(e element, name string) string { return page.Attr(f.node(e), name) }

func (f *forest) distance(a, b element) float64 { return f.traits.Distance(f.node(a), f.node(b)) }

func (f *forest) compare(a, b element) similarity.Difference {
	return f.traits.Compare(f.node(a), f.node(b))
}

func (f *forest) folded(e element) string {
	return f.text[f.entries[e].textStart:f.entries[e].textEnd]
}

func (f *forest) contains(ancestor, e element) bool {
	return ancestor <= e && e < f.entries[ancestor].end
}

func (f *forest) treeOf(e element) int {
	return sort.Search(len(f.trees), func(i int) bool { return e < f.trees[i].end })
}

// path returns an element and its ancestors, upwards.
func (f *forest) path(e element) []element {
	var path []element
	for ; e != none; e = f.parent(e) {
		path = append(path, e)
	}
	return path
}

func (f *forest) children(e element) iter.Seq[element] {
	return func(yield func(element) bool) {
		if f.entries[e].end == e+1 {
			return
		}
		for child := e + 1; child != none && yield(child); {
			child = f.entries[child].next
		}
	}
}

// runAt returns the index of the run that holds a position of the text.
func (f *forest) runAt(position int32) int {
	return sort.Search(len(f.runs), func(i int) bool { return position < f.runs[i].end })
}

// positions yields each place where folded text starts, between two positions.
func (f *forest) positions(folded string, start, end int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for ; start < end; start++ {
			at := strings.Index(f.text[start:end], folded)
			if start += int32(at); at < 0 || !yield(start) {
				return
			}
		}
	}
}

// holder returns the deepest element that holds a stretch of the text, or none.
func (f *forest) holder(start, end int32) element {
	e := f.runs[f.runAt(start)].owner
	for e != none && f.entries[e].textEnd < end {
		e = f.parent(e)
	}
	return e
}

// passing returns the cached set of a test, which fill computes the first time.
func (f *forest) passing(css string, fill func(set)) set {
	s, known := f.tests[css]
	if !known {
		s = f.newSet()
		fill(s)
		f.tests[css] = s
	}
	return s
}

// among returns a fill that adds those of the elements that pass, or all for nil.
func among(elements []element, pass func(element) bool) func(set) {
	return func(s set) {
		for _, e := range elements {
			if pass == nil || pass(e) {
				s.add(e)
			}
		}
	}
}
