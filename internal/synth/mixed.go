package synth

import (
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
)

// maxInspected bounds the members of a list whose insides are looked at.
const maxInspected = 200

// mixedContent is 1 if the target set's elements only wrap the examples, and elsewhere
// in the list wrap more than that: an old price, a badge.
func (s *search) mixedContent(a *targetSet) float64 {
	if !isPlain(a.reading.rule) {
		return 0
	}
	for inner := a.target + 1; inner < s.entries[a.target].end; inner++ {
		named := s.tag(inner) == "a" || s.attr(inner, "class") != "" || s.attr(inner, "itemprop") != ""
		if named && s.folded(inner) == s.folded(a.target) && s.standsAmongMore(a, inner) {
			return 1
		}
	}
	return 0
}

// standsAmongMore reports whether the members hold one element like inner each,
// which in the examples has all their text and in others has not.
func (s *search) standsAmongMore(a *targetSet, inner element) bool {
	for _, need := range a.needs {
		if like := s.counterparts(need[0], inner); len(like) != 1 || s.folded(like[0]) != s.folded(need[0]) {
			return false
		}
	}
	inspected, more, without := 0, 0, 0
	for e := range a.allowed.all() {
		if a.doubtful.has(e) {
			continue
		}
		switch like := s.counterparts(e, inner); {
		case len(like) > 1:
			return false
		case len(like) == 0:
			without++
		case s.folded(like[0]) != s.folded(e):
			more++
		}
		if inspected++; inspected == maxInspected {
			break
		}
	}
	return more > without
}

// counterparts returns the elements with text inside e that are of the model's kind.
func (f *forest) counterparts(e, model element) []element {
	var like []element
	kind := similarity.KindOf(f.node(model))
	for inner := e + 1; inner < f.entries[e].end; inner++ {
		if f.tag(inner) == kind.Tag && f.folded(inner) != "" && similarity.KindOf(f.node(inner)) == kind {
			like = append(like, inner)
		}
	}
	return like
}
