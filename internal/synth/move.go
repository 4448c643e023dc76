package synth

import (
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/score"
)

// maxLevels bounds how far above the target an anchor is sought.
const maxLevels = 24

// maxContents bounds the elements of a row that are looked at for a mark.
const maxContents = 60

// A move adds one test to a selector, at a level of the path from the target
// (level 0) up to the root.
type move struct {
	predicate
	level    int
	relation relation
}

func (m *move) isTag() bool { return m.Feature == score.ByTag || m.Feature == score.ByMainHeading }

func (m *move) isLabel() bool { return m.Feature.IsLabel() }

// A basis is what a move relies on. Moves with the same basis fail together.
type basis struct {
	label, sibling bool
	level          int
	attribute      string
}

// basis reports false for a plain tag, which every selector may use.
func (m *move) basis() (basis, bool) {
	if m.isLabel() {
		return basis{label: true}, true
	}
	sibling := m.relation >= nextSibling
	return basis{sibling: sibling, level: m.level, attribute: m.attribute}, sibling || !m.isTag()
}

// A relation says which element a move tests.
type relation uint8

const (
	itself       relation = iota
	asParent              // itself, which must also be the parent of the level below
	nextSibling           // the element just before it
	laterSibling          // some element before it
)

// moves returns the tests that the path's elements and their neighbours offer.
func (s *search) moves(path []element) []move {
	const usual = 6 // for each level
	moves := slices.Grow(append(s.labelMoves(path), s.ownLabelMoves(path)...), usual*min(len(path), maxLevels))
	for level, e := range path[:min(len(path), maxLevels)] {
		tag := s.tag(e)
		// Only a browser's parser supplies a tbody that the source lacks.
		if tag == "tbody" || tag == "html" {
			continue
		}
		predicates := []predicate{s.tagPredicate(e)}
		// The names on body describe the page at hand, not the site.
		if tag != "body" {
			predicates = slices.Concat(predicates, s.predicates(e), s.placePredicates(e))
		}
		for _, h := range predicates {
			if h.Feature == score.ByRoleWord && level > 1 {
				continue
			}
			moves = append(moves, move{predicate: h, level: level})
			if level > 0 && level <= 8 {
				moves = append(moves, move{predicate: h, level: level, relation: asParent})
			}
		}
		if previous := s.entries[e].previous; previous != none && level <= 4 && s.columnOf(e) == "" {
			neighbours := s.exactPredicates(previous)
			for _, h := range slices.Concat(neighbours[:min(len(neighbours), 2)], []predicate{s.tagPredicate(previous)}) {
				if h.needsTag {
					h = s.combine(s.tagPredicate(previous), h)
				}
				h.Strength *= score.SiblingStrength
				moves = append(moves, move{predicate: h, level: level, relation: nextSibling})
			}
		}
	}
	return moves
}

// exclusions returns moves that tell the path's elements from those of an
// unwanted match, by what only one of the two has.
func (s *search) exclusions(path []element, unwanted element) []move {
	var moves []move
	add := func(level int, css string, why score.Feature, fill func(set)) {
		if passing := s.passing(css, fill); passing.has(path[level]) {
			moves = append(moves, move{predicate: predicate{css: css, passing: passing, Predicate: score.Plain(why), needsTag: why == score.ByContent}, level: level})
		}
	}
	without := func(other set) func(set) {
		return func(passing set) {
			passing.addRange(0, element(len(s.entries)))
			passing.drop(other)
		}
	}
	for level, other := range s.path(unwanted) {
		if s.contains(other, path[0]) {
			break
		}
		predicates := s.exactPredicates(other)
		twin := level < len(path) && s.tag(other) == s.tag(path[level]) && s.tag(other) != "tbody"
		for _, h := range predicates[:min(len(predicates), 3)] {
			ownWords := h.attribute != "class" && h.value != "" && fold.String(h.value) == s.folded(unwanted)
			if ownWords || h.Strength < 0.6 && h.Feature != score.ByStateClass {
				continue
			}
			if twin {
				add(level, ":not("+h.css+")", score.ByExclusion, without(h.passing))
			} else if level > 0 {
				add(0, ":not("+h.css+" *)", score.ByContent, without(s.inside(h)))
			}
		}
		if !twin || level > 4 {
			continue
		}
		if s.attr(other, "class") != "" && !names.Listed(s.goal.Avoid, "class", "") {
			add(level, ":not([class])", score.ByContent, without(s.attributePredicate("class", "", "", "").passing))
		}
		marks := s.contentPredicates(other, path[level])
		for _, h := range marks {
			add(level, ":not(:has("+h.css+"))", score.ByContent, without(s.holders(h)))
		}
		// What a row that was ruled out lacks, such as a rating, a wanted one may lack too.
		if len(marks) > 0 && len(s.not) > 0 {
			continue
		}
		for _, h := range s.contentPredicates(path[level], other) {
			add(level, ":has("+h.css+")", score.ByContent, func(passing set) { copy(passing, s.holders(h)) })
		}
	}
	return moves
}

// exactPredicates leaves out the loose tests that suit only the target.
func (s *search) exactPredicates(e element) []predicate {
	return slices.DeleteFunc(slices.Clone(s.predicates(e)), func(h predicate) bool { return h.Feature == score.ByRoleWord })
}

// contentPredicates returns tests for a few of the things that an element holds and another does not.
func (s *search) contentPredicates(e, other element) []predicate {
	var predicates []predicate
	for inner := e + 1; inner < min(s.entries[e].end, e+maxContents) && len(predicates) < 4; inner++ {
		if m := s.markOf(inner); m != nil && !m.holders.has(other) {
			predicates = append(predicates, m.predicate)
		}
	}
	return predicates
}

// A mark is a test for something that a row may hold, and the elements that hold it.
type mark struct {
	predicate
	holders set
}

type markKey struct{ tag, namespace, class string }

// markOf returns nil for an element that has neither a telling class nor a telling tag.
func (s *search) markOf(e element) *mark {
	class, _, _ := strings.Cut(strings.TrimSpace(s.attr(e, "class")), " ")
	key := markKey{s.tag(e), s.node(e).Namespace, class}
	m, known := s.marks[key]
	if known {
		return m
	}
	switch {
	case class != "" && names.Classify(class).Kind == names.Semantic && !s.spellsExample(class) && !names.Listed(s.goal.Avoid, "class", class):
		m = &mark{predicate: s.classPredicate(class)}
	case key.tag != "div" && key.tag != "span" && key.tag != "tbody":
		m = &mark{predicate: s.tagPredicate(e)}
	}
	if m != nil {
		m.holders = s.holders(m.predicate)
	}
	s.marks[key] = m
	return m
}

// inside returns the descendants of the elements that pass a predicate.
func (f *forest) inside(h predicate) set {
	return f.passing(h.css+" *", func(s set) { f.addDescendants(s, h.passing) })
}

// holders returns the ancestors of the elements that pass a predicate.
func (f *forest) holders(h predicate) set {
	return f.passing(":has("+h.css+")", func(s set) {
		for e := range h.passing.all() {
			for e = f.parent(e); e != none && !s.has(e); e = f.parent(e) {
				s.add(e)
			}
		}
	})
}

func (f *forest) addDescendants(to, of set) {
	for e := of.next(0); e != none; e = of.next(f.entries[e].end) {
		to.addRange(e+1, f.entries[e].end)
	}
}
