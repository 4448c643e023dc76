package similarity

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
)

// Unrelated is the distance from a family at which an element is of another kind or place.
const Unrelated = 1.0

// What each difference between two paths adds to the distance.
const (
	otherTag       = 1.0
	otherNamedTag  = 0.3  // the tag differs but a name is shared
	namesMissing   = 1.0  // none of the names that all examples have
	oneMissing     = 0.22 // each of those names, when another is there
	namedUnlike    = 0.3  // a name where the examples have none
	extraName      = 0.05 // a name that no example has
	wrapper        = 0.6  // one path has an element that the other lacks
	otherColumn    = 1.0
	otherSlot      = 0.55 // another place among like siblings than all examples have
	otherGroup     = 0.1  // outside the smallest part of the page that holds the examples
	vouched        = 0.5  // scales the path's differences when the element's own name matches
	agreed         = 0.6  // scales the differences above each ancestor whose name matches
	outsideStretch = 2.5  // scales the differences outside that smallest part
)

// maxModels bounds the work for each element; more examples add little.
const maxModels = 12

// A Family is a set of example elements, on one page or several.
type Family struct {
	traits *Traits
	models []model
	// anySlot ignores an element's place among its siblings.
	anySlot bool
	// nested is set if the examples stand at several depths of a tree of rows.
	nested bool
}

// A model is the path from an example up to its document.
type model struct {
	steps []step
	// span is the level of the ancestor that holds all examples of the page.
	span int
}

type step struct {
	node     *html.Node
	traits   *trait
	required []string // names that every example's path has
	allowed  []string // names that any example's path has
	// slot is the place among like siblings that all examples share, or 0.
	slot     int
	slotCost float64
}

// New returns the family of the examples. Families that are used together may
// share their traits.
func New(examples []*html.Node, traits *Traits) *Family {
	paths := make([][]*html.Node, len(examples))
	for i, example := range examples {
		paths[i] = pathOf(example)
	}
	f, rowLevel := &Family{traits: traits}, 0
	uneven := slices.ContainsFunc(paths, func(path []*html.Node) bool { return len(path) != len(paths[0]) })
	for i, example := range examples {
		if in := traits.unnest(example); in.outermost != example && (in.named || uneven) {
			paths[i], f.nested, rowLevel = pathOf(in.outermost), true, in.level
		}
	}
	perPage := map[*html.Node]int{}
	for _, path := range paths {
		root := path[len(path)-1]
		// Examples that an earlier one already stands for need no model of their own.
		if perPage[root] < maxModels && (perPage[root] < 2 || f.Distance(path[0]) > 0) {
			perPage[root]++
			f.models = append(f.models, f.newModel(path, paths, rowLevel))
		}
	}
	return f
}

func pathOf(n *html.Node) []*html.Node { return slices.AppendSeq([]*html.Node{n}, n.Ancestors()) }

func (f *Family) newModel(path []*html.Node, all [][]*html.Node, rowLevel int) model {
	m := model{span: spanOf(path, all)}
	if m.span == 0 {
		m.span = min(max(f.likeliestSpan(path), rowLevel+1), len(path)-1)
	}
	for level, node := range path {
		s := step{node: node, traits: f.traits.of(node)}
		s.required = slices.Clone(s.traits.Names)
		for _, other := range all {
			// An example of another kind, such as a heading among steps, says nothing of this one.
			if d := f.traits.Compare(path[0], other[0]); d.OtherTag && d.Shared == 0 {
				continue
			}
			var near []string
			for _, n := range around(other, level, len(other) != len(path)) {
				near = append(near, f.traits.of(n).Names...)
			}
			s.required = slices.DeleteFunc(s.required, func(name string) bool { return !slices.Contains(near, name) })
			s.allowed = append(s.allowed, near...)
		}
		slices.Sort(s.allowed)
		s.allowed = slices.Compact(s.allowed)
		if level < m.span-1 && !f.isRecord(s) || grid.IsDataCell(node) {
			s.slot, s.slotCost = f.sharedSlot(s, level, all)
		}
		m.steps = append(m.steps, s)
	}
	return m
}

// isRecord reports whether a step is one of several like elements that each hold
// many texts. That examples share a place among those is chance.
func (f *Family) isRecord(s step) bool {
	if _, count := f.traits.place(s.node, s.required); count < 3 || len(s.required) == 0 {
		return false
	}
	texts := 0
	for n := range s.node.Descendants() {
		if n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" {
			if texts++; texts > 3 {
				return true
			}
		}
	}
	return false
}

// around returns the elements of a path that may correspond to a level of another.
func around(path []*html.Node, level int, shifted bool) []*html.Node {
	if shifted && level > 0 {
		return path[1:]
	}
	return path[min(level, len(path)):min(level+1, len(path))]
}

// spanOf returns the level of the lowest ancestor that holds all examples of the path's page.
func spanOf(path []*html.Node, all [][]*html.Node) int {
	span := 0
	for _, other := range all {
		if other[len(other)-1] != path[len(path)-1] {
			continue
		}
		for !slices.Contains(other, path[span]) {
			span++
		}
	}
	return span
}

// likeliestSpan guesses the list of a lone example: where its path has the most like siblings.
func (f *Family) likeliestSpan(path []*html.Node) int {
	span, most := 1, 1
	for level, node := range path[:min(len(path)-1, 8)] {
		if _, count := f.traits.place(node, f.traits.of(node).Names); count > most && !grid.IsDataCell(node) {
			span, most = level+1, count
		}
	}
	return span
}

// sharedSlot returns the place among like siblings on which the examples agree,
// negative if they agree only counting from the end, and the cost of another.
func (f *Family) sharedSlot(s step, level int, all [][]*html.Node) (slot int, cost float64) {
	place, count := f.traits.place(s.node, s.required)
	fromStart, fromEnd, sameCount := true, true, true
	for _, other := range all {
		if level >= len(other) || other[level].Data != s.node.Data {
			continue
		}
		otherPlace, otherCount := f.traits.place(other[level], s.required)
		fromStart = fromStart && otherPlace == place
		fromEnd = fromEnd && otherCount-otherPlace == count-place
		sameCount = sameCount && otherCount == count
	}
	switch {
	case grid.IsCell(s.node):
		cost = otherColumn
	case sameCount && count > 1:
		cost = otherSlot
	default:
		cost = otherSlot / 2
	}
	switch {
	case fromStart:
		return place, cost
	case fromEnd && place == count && sameCount:
		return -1, cost
	}
	return 0, 0
}

// Distance returns how unlike the nearest example an element is: 0 for its
// twin, and at most Unrelated. A row within a like row counts as that one does.
func (f *Family) Distance(n *html.Node) float64 {
	distance := f.distance(n)
	if distance == 0 {
		return 0
	}
	if in := f.traits.unnest(n); in.outermost != n && (in.named || f.nested) {
		return min(distance, f.distance(in.outermost))
	}
	return distance
}

func (f *Family) distance(n *html.Node) float64 {
	nearest := Unrelated
	for i := range f.models {
		m := &f.models[i]
		own := f.difference(n, &m.steps[0], 1)
		if own >= nearest {
			continue
		}
		// Paths meet at one depth, so each level by which they differ takes a gap.
		if gaps := f.traits.depth(n) + 1 - len(m.steps); float64(max(gaps, -gaps))*wrapper*vouched > nearest {
			continue
		}
		scale := 1.0
		if t := f.traits.of(n); t.shared(m.steps[0].required) > 0 {
			scale = vouched
			if !t.semantic {
				scale = (1 + vouched) / 2
			}
		}
		inside := Contains(m.steps[m.span].node, n)
		if !inside {
			own, scale = own*outsideStretch+otherGroup, scale*outsideStretch
		}
		if cost := f.align(n, m, scale, nearest-own); cost < nearest-own {
			nearest = own + cost
		}
		if nearest == 0 {
			break
		}
	}
	return nearest
}

// MarkupDistance is Distance without regard to places among like siblings.
func (f *Family) MarkupDistance(n *html.Node) float64 {
	loose := *f
	loose.anySlot = true
	return loose.Distance(n)
}

// Records returns the parts of the list that the examples stand in, one each.
func (f *Family) Records() []*html.Node {
	var records []*html.Node
	for _, m := range f.models {
		records = append(records, m.steps[m.span-1].node)
	}
	return records
}

// Contains reports whether n is the ancestor or inside it.
func Contains(ancestor, n *html.Node) bool {
	for n != nil && n != ancestor {
		n = n.Parent
	}
	return n != nil
}

// difference compares one element with one step of a model.
func (f *Family) difference(n *html.Node, s *step, scale float64) float64 {
	if n.Type != s.node.Type {
		return Unrelated
	}
	t := f.traits.of(n)
	d := Markup{s.node.Data, s.required}.Compare(t.Markup)
	if t.aside && !s.traits.aside && d.Shared == 0 || t.advert && !s.traits.advert {
		return Unrelated
	}
	cost := 0.0
	switch {
	case !d.OtherTag:
	case d.Shared > 0:
		cost += otherNamedTag
	default:
		cost += otherTag
	}
	switch extra := len(t.Names) > t.shared(s.allowed); {
	case d.Missing > 0 && d.Shared == 0:
		cost += namesMissing
	case d.Missing > 0:
		cost += min(oneMissing*float64(d.Missing), 3*oneMissing)
	case extra && len(s.allowed) == 0:
		cost += namedUnlike
	case extra:
		cost += extraName
	}
	if cost *= scale; s.slot != 0 && cost < Unrelated && !f.anySlot {
		if place, count := f.traits.place(n, s.required); place != s.slot && place-count-1 != s.slot {
			cost += s.slotCost
		}
	}
	return cost
}
