package synth

import (
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/fold"
	"github.com/cssleuth/cssleuth/page"
)

// maxPlaces bounds how often an example such as "4" is followed up, for each
// way of occurring.
const maxPlaces = 300

// An example is a wanted text and the places on its page where it may be read.
type example struct {
	typed, folded string
	tree          int
	// whole holds elements whose text, or a piece of it between tags, is the
	// example; partial those that have it among other words.
	whole, partial []element
	attributes     []attributeAt
}

type attributeAt struct {
	element element
	name    string
}

func (f *forest) locate(typed string, tree int) *example {
	x := &example{typed: page.Collapse(typed), folded: fold.String(typed), tree: tree}
	if x.folded != "" && f.trees[tree].start < f.trees[tree].end {
		f.locateInText(x)
		f.locateInAttributes(x)
	}
	return x
}

func (f *forest) locateInText(x *example) {
	t := f.trees[x.tree]
	first, last := f.entries[t.start].textStart, f.entries[t.start].textEnd
	for e := t.start; e != none; e = f.entries[e].next {
		last = f.entries[e].textEnd
	}
	for start := range f.positions(x.folded, first, last) {
		end := start + int32(len(x.folded))
		holder, opening := f.holder(start, end), f.runs[f.runAt(start)]
		list := &x.partial
		if opening.start == start && f.runs[f.runAt(end-1)].end == end {
			list = &x.whole
		}
		if holder == none || len(*list) >= maxPlaces {
			continue
		}
		*list = append(*list, f.wrappers(holder)...)
		if opening.previous != none {
			*list = append(*list, opening.previous)
		}
		// A label or a sign beside the example may be all that the next element up adds.
		if up := f.parent(slices.Min(f.wrappers(holder))); up != none && len(f.folded(up)) <= len(f.folded(holder))+maxLabel {
			x.partial = append(x.partial, f.wrappers(up)...)
		}
	}
	if len(x.whole) == 0 {
		// An element's own text may be interrupted by its children.
		for _, r := range f.runs[f.runAt(first):f.runAt(last)] {
			if len(x.whole) < maxPlaces && strings.HasPrefix(x.folded, f.text[r.start:r.end]) {
				x.whole = append(x.whole, r.owner)
			}
		}
	}
	x.whole, x.partial = sortedOnce(x.whole), sortedOnce(x.partial)
}

// wrappers returns an element and the ancestors that add no text to it.
func (f *forest) wrappers(e element) []element {
	found := []element{e}
	for up := f.parent(e); up != none && len(f.folded(up)) == len(f.folded(e)) && !isRoot(f.tag(up)); up = f.parent(up) {
		found = append(found, up)
	}
	return found
}

func isRoot(tag string) bool { return tag == "body" || tag == "html" || tag == "head" || tag == "tbody" }

func (f *forest) locateInAttributes(x *example) {
	t := f.trees[x.tree]
	absolute := strings.Contains(x.typed, "://")
	var folded []byte
	for e := t.start; e < t.end && len(x.attributes) < maxPlaces; e++ {
		for _, a := range f.node(e).Attr {
			found := absolute && isLinkAttribute(a.Key) && t.page.Resolve(a.Val) == x.typed
			if !found && mayHoldValue(a.Key) && 3*len(a.Val) >= len(x.folded) && len(a.Val) <= 3*len(x.folded)+maxContext {
				folded = fold.Append(folded[:0], a.Val)
				found = len(folded) >= len(x.folded) && strings.Contains(string(folded), x.folded)
			}
			if found {
				x.attributes = append(x.attributes, attributeAt{e, a.Key})
			}
		}
	}
}

func isLinkAttribute(name string) bool {
	return name == "action" || name == "poster" || strings.HasSuffix(name, "href") ||
		strings.HasSuffix(name, "src") || strings.HasSuffix(name, "url")
}

func mayHoldValue(attribute string) bool {
	switch attribute {
	case "style", "d", "points", "viewbox", "transform", "sizes", "width", "height":
		return false
	}
	return true
}

func sortedOnce(elements []element) []element {
	slices.Sort(elements)
	return slices.Compact(elements)
}
