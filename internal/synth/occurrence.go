package synth

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// maxPlaces bounds how often an example such as "4" is followed up, for each
// way of occurring.
const maxPlaces = 300

// maxAttribute is the longest attribute, in bytes, in which an example is sought.
const maxAttribute = 8 << 10

// An example is a wanted text and the places on its page where it may be read.
type example struct {
	typed, folded string
	tree          int
	// whole holds elements whose text, or a piece of it between tags, is the
	// example; partial those that have it among other words.
	whole, partial []element
	// attributes and data hold elements with the example in an attribute, or at a JSON path.
	attributes, data []namedPlace
	// seen holds, by rule, the elements that show the example without spelling it.
	seen     map[recipe.Rule][]element
	spelling names.Spelling
}

type namedPlace struct {
	element element
	name    string
}

func named(places []namedPlace, name string) []element {
	var elements []element
	for _, place := range places {
		if place.name == name {
			elements = append(elements, place.element)
		}
	}
	return elements
}

func (f *forest) locate(typed string, tree int) *example {
	x := &example{typed: page.Collapse(typed), folded: fold.String(typed), tree: tree, spelling: names.NewSpelling(typed)}
	if x.folded != "" && f.trees[tree].start < f.trees[tree].end {
		f.locateInText(x)
		f.locateInAttributes(x)
		f.locateInData(x)
		f.locateAsSeen(x)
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
		if len(x.whole) >= maxPlaces && len(x.partial) >= maxPlaces {
			break
		}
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
		} else if len(f.folded(holder)) > len(x.folded) {
			x.partial = append(x.partial, f.wrappers(holder)...)
		}
	}
	if len(x.whole)+len(x.partial) == 0 {
		// The value may be interrupted by an element that is no part of it.
		for _, r := range f.runs[f.runAt(first):f.runAt(last)] {
			if len(x.partial) >= maxPlaces || !strings.HasPrefix(x.folded, f.text[r.start:r.end]) {
				continue
			}
			e := r.owner
			for e != none && len(f.folded(e)) < len(x.folded) {
				e = f.parent(e)
			}
			if e != none && len(f.folded(e)) <= len(x.folded)+maxContext {
				x.partial = append(x.partial, f.wrappers(e)...)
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

func isRoot(tag string) bool {
	return tag == "body" || tag == "html" || tag == "head" || tag == "tbody"
}

func (f *forest) locateInAttributes(x *example) {
	t := &f.trees[x.tree]
	if t.attributes == nil {
		t.attributes = newPhrasebook(f.attributeValues(t))
	}
	x.attributes = t.attributes.find(x.folded, maxContext)
	if !strings.Contains(x.typed, "://") {
		return
	}
	for e := t.start; e < t.end; e++ {
		for _, a := range f.node(e).Attr {
			// Most of a relative link stands unchanged in the absolute one.
			if isLinkAttribute(a.Key) && sameEnding(a.Val, x.typed) && t.page.Resolve(a.Val) == x.typed {
				x.attributes = append(x.attributes, namedPlace{e, a.Key})
			}
		}
	}
}

func (f *forest) attributeValues(t *tree) iter.Seq2[namedPlace, string] {
	return func(yield func(namedPlace, string) bool) {
		for e := t.start; e < t.end; e++ {
			for _, a := range f.node(e).Attr {
				if mayHoldValue(a.Key) && len(a.Val) <= maxAttribute && !yield(namedPlace{e, a.Key}, a.Val) {
					return
				}
			}
		}
	}
}

func sameEnding(link, absolute string) bool {
	link = strings.TrimSpace(link)
	last := len(link) - 1
	return last >= 0 && (link[last] == absolute[len(absolute)-1] || link[last] == '.' || link[last] >= utf8.RuneSelf)
}

// A phrasebook holds many folded texts in one, to be searched at once.
type phrasebook struct {
	text   []byte
	ends   []int
	places []namedPlace
}

// newPhrasebook reads the texts twice, first to see how much room they need.
func newPhrasebook(texts iter.Seq2[namedPlace, string]) *phrasebook {
	count, size := 0, 0
	for _, text := range texts {
		count, size = count+1, size+len(text)
	}
	b := &phrasebook{make([]byte, 0, size), make([]int, 0, count), make([]namedPlace, 0, count)}
	for place, text := range texts {
		b.add(place, text)
	}
	return b
}

func (b *phrasebook) add(place namedPlace, text string) {
	b.text = fold.Append(b.text, text)
	b.ends, b.places = append(b.ends, len(b.text)), append(b.places, place)
}

// find returns the places whose text holds the folded one, and at most slack bytes more.
func (b *phrasebook) find(folded string, slack int) []namedPlace {
	var found []namedPlace
	want := []byte(folded)
	for from := 0; len(found) < maxPlaces; {
		at := bytes.Index(b.text[from:], want)
		if at < 0 {
			break
		}
		i, _ := slices.BinarySearch(b.ends, from+at+1)
		start := 0
		if i > 0 {
			start = b.ends[i-1]
		}
		if from+at+len(want) <= b.ends[i] && b.ends[i]-start <= len(want)+slack {
			found = append(found, b.places[i])
		}
		from = b.ends[i]
	}
	return found
}

func isLinkAttribute(name string) bool {
	return name == "action" || name == "poster" || strings.HasSuffix(name, "href") ||
		strings.HasSuffix(name, "src") || strings.HasSuffix(name, "url")
}

func mayHoldValue(attribute string) bool {
	switch attribute {
	case "style", "srcset", "d", "points", "viewbox", "transform", "sizes", "width", "height":
		return false
	}
	return !strings.HasPrefix(attribute, node.LivePrefix)
}

func sortedOnce(elements []element) []element {
	slices.Sort(elements)
	return slices.Compact(elements)
}

// narrow keeps the places of an example that were pointed at, if any was.
func (f *forest) narrow(x *example, pointed []*html.Node) {
	elsewhere := func(e element) bool {
		return !slices.ContainsFunc(pointed, func(n *html.Node) bool {
			return similarity.Contains(n, f.node(e)) || similarity.Contains(f.node(e), n) && len(f.folded(e)) <= len(x.folded)+maxLabel
		})
	}
	namedElsewhere := func(at namedPlace) bool { return elsewhere(at.element) }
	whole, partial := slices.DeleteFunc(slices.Clone(x.whole), elsewhere), slices.DeleteFunc(slices.Clone(x.partial), elsewhere)
	seen := map[recipe.Rule][]element{}
	for rule, places := range x.seen {
		// A control is pointed at by its label too.
		if places = slices.DeleteFunc(slices.Clone(places), func(e element) bool { return elsewhere(e) && !namesControl(pointed, f.node(e)) }); len(places) > 0 {
			seen[rule] = places
		}
	}
	if attributes := slices.DeleteFunc(slices.Clone(x.attributes), namedElsewhere); len(whole)+len(partial)+len(attributes)+len(seen) > 0 {
		x.whole, x.partial, x.attributes, x.seen = whole, partial, attributes, seen
	}
}
