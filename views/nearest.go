package views

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/page"
)

const (
	mostPlaces   = 3
	patternBytes = 64 // of a text that are compared: one bit each in a word
)

// nearest returns the texts and attribute values most like want, which is folded.
func (x *textIndex) nearest(want []byte) []Place {
	r := newRanking(want)
	for _, run := range x.runs {
		r.offer(x.folded[run.start:run.end], x.elements[run.parent].node, "", func() string { return run.node.Data })
	}
	var scratch []byte
	for i, e := range x.elements {
		// A text split over tags is compared whole, in the innermost element that holds it.
		wrapper := i+1 < len(x.elements) && x.elements[i+1].start == e.start && x.elements[i+1].end == e.end
		if !wrapper && e.node.FirstChild != e.node.LastChild && e.end-e.start <= 2*min(len(want), 4*patternBytes) {
			r.offer(x.folded[e.start:e.end], e.node, "", func() string { return page.Text(e.node) })
		}
		for _, a := range e.node.Attr {
			if holdsValue(a) {
				scratch = fold.Append(scratch[:0], a.Val)
				r.offer(scratch, e.node, a.Key, func() string { return a.Val })
			}
		}
	}
	var places []Place
	for i, c := range r.best {
		if slices.ContainsFunc(r.best[:i], c.wraps) {
			continue
		}
		places = append(places, newPlace(c.node, c.attribute, foldedExcerpt(c.source(), c.end-r.size, c.end)))
	}
	return places
}

func holdsValue(a html.Attribute) bool {
	switch a.Key {
	case "title", "alt", "content", "value", "aria-label", "placeholder", "datetime", "href", "src":
		return len(a.Val) <= 2000 && withoutDataURI(a.Val) == a.Val
	}
	return false
}

// A ranking keeps the best few of the texts offered to it.
type ranking struct {
	positions [256]uint64 // where each byte stands in the pattern
	size      int         // of the pattern
	wanted    int         // length of the whole text
	best      []candidate
}

type candidate struct {
	folded    string
	cost      float64
	end       int
	node      *html.Node
	attribute string
	source    func() string
}

// wraps reports whether c is only the other text again, with its surroundings.
func (c candidate) wraps(other candidate) bool {
	return c.attribute == "" && other.attribute == "" && strings.Contains(c.folded, other.folded) &&
		slices.Contains(pathUp(other.node), c.node)
}

func newRanking(want []byte) *ranking {
	r := &ranking{size: min(len(want), patternBytes), wanted: len(want)}
	for i, c := range want[:r.size] {
		r.positions[c] |= 1 << i
	}
	return r
}

func (r *ranking) offer(folded []byte, n *html.Node, attribute string, source func() string) {
	if 2*len(folded) < r.size {
		return
	}
	edits, end := r.distance(folded)
	surplus := 1 - float64(min(len(folded), r.wanted))/float64(max(len(folded), r.wanted))
	cost := float64(edits)/float64(r.size) + surplus/4
	if attribute != "" {
		cost += 0.01 // of equals, the visible one is meant
	}
	if cost > 0.55 || len(r.best) == mostPlaces && cost >= r.best[mostPlaces-1].cost {
		return
	}
	if i := slices.IndexFunc(r.best, func(c candidate) bool { return c.folded == string(folded) }); i >= 0 {
		if r.best[i].cost <= cost {
			return
		}
		r.best = slices.Delete(r.best, i, i+1)
	}
	r.best = append(r.best, candidate{string(folded), cost, end, n, attribute, source})
	slices.SortStableFunc(r.best, func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) })
	r.best = r.best[:min(len(r.best), mostPlaces)]
}

// distance returns the fewest edits that turn the pattern into a part of text,
// and where that part ends. It is Myers's bit-vector algorithm: one pass.
func (r *ranking) distance(text []byte) (edits, end int) {
	last := uint64(1) << (r.size - 1)
	plus, minus := ^uint64(0), uint64(0)
	edits = r.size
	score := r.size
	for i, c := range text {
		equal := r.positions[c]
		vertical, horizontal := equal|minus, (((equal&plus)+plus)^plus)|equal
		up, down := minus|^(horizontal|plus), plus&horizontal
		if up&last != 0 {
			score++
		} else if down&last != 0 {
			score--
		}
		plus, minus = down<<1|^(vertical|up<<1), up<<1&vertical
		if score < edits {
			edits, end = score, i+1
		}
	}
	return edits, end
}
