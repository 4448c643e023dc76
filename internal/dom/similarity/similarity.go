// Package similarity says how alike elements are. Everything in it rests on one
// comparison, [Markup.Compare], of the tags and names of two elements. [Traits]
// applies it to elements of a page and to their ancestors, a [Path] to an element
// of a page that is gone, and a [Family] to an element and a set of examples.
package similarity

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
)

// Markup is what an element is compared by.
type Markup struct {
	Tag string
	// Names leave out those of a state or of one record, such as "odd" or "post-1841".
	Names []string
}

// A Difference is the outcome of comparing two elements.
type Difference struct {
	OtherTag bool
	// Shared counts the names of both, Missing those of the first alone, and
	// Extra those of the second alone.
	Shared, Missing, Extra int
}

// Compare returns how another element differs from this one.
func (m Markup) Compare(other Markup) Difference {
	shared := countShared(m.Names, other.Names)
	// Counted from each side, since a list may have a name twice.
	return Difference{m.Tag != other.Tag, shared, len(m.Names) - shared, len(other.Names) - countShared(other.Names, m.Names)}
}

func countShared(names, among []string) (count int) {
	for _, name := range names {
		if slices.Contains(among, name) {
			count++
		}
	}
	return count
}

// SameNames reports whether the two differ in their tag at most.
func (d Difference) SameNames() bool { return d.Missing == 0 && d.Extra == 0 }

// Same reports whether the two do not differ.
func (d Difference) Same() bool { return !d.OtherTag && d.SameNames() }

// Compatible reports whether the two could be items of one list: they have one
// tag, and a name in common unless either has none.
func (d Difference) Compatible() bool {
	return !d.OtherTag && (d.Shared > 0 || d.Missing == 0 || d.Extra == 0)
}

// Compare returns how b differs from a.
func (ts *Traits) Compare(a, b *html.Node) Difference { return ts.of(a).Compare(ts.of(b).Markup) }

// Parallel reports whether two elements are reached by compatible steps from an
// ancestor that they share.
func (ts *Traits) Parallel(a, b *html.Node) bool {
	for ; a != b; a, b = a.Parent, b.Parent {
		if a == nil || b == nil || !ts.Compare(a, b).Compatible() {
			return false
		}
	}
	return true
}

// Distance compares two elements and their ancestors level by level, the nearest
// counting most. Unlike a family's it has no upper limit, so it can order
// elements that are all far apart.
func (ts *Traits) Distance(a, b *html.Node) float64 {
	const (
		decay    = 0.75
		perLevel = 0.002 // of two equals, the nearer wins
	)
	distance := 0.0
	for weight := 1.0; a != b && isElement(a) && isElement(b); weight *= decay {
		switch d := ts.Compare(a, b); {
		case d.OtherTag:
			distance += otherTag * weight
		case !d.SameNames():
			distance += namedUnlike * weight
		case grid.IsDataCell(a) && ts.column(a) != ts.column(b):
			distance += otherColumn * weight
		default:
			distance += perLevel
		}
		a, b = a.Parent, b.Parent
	}
	return distance
}

func isElement(n *html.Node) bool { return n != nil && n.Type == html.ElementNode }
