package synth

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

const (
	// longestPeriod bounds the n in "every nth element".
	longestPeriod = 4
	// rowMark stands for the row in a selector that is relative to one.
	rowMark = ":scope"
	// hasCell tells a table's data rows from its headings.
	hasCell = ":has(td)"
)

// An Index finds standard selectors for sets of elements that its caller has
// chosen, such as rows or a column's cells. It keeps what it learns about its
// pages from call to call, and is for one goroutine.
type Index struct {
	search *search
}

// A Choice says which elements a selector is for. It must match no others.
type Choice struct {
	// Required must all match, and Optional may.
	Required, Optional []*html.Node
	// Rows, if there are any, hold those elements. Selectors then follow the rows'
	// own after a space, and may start with ">".
	Rows []*html.Node
}

// NewIndex indexes some pages, without their frames and shadow roots.
func NewIndex(pages ...*page.Page) *Index {
	goal := recipe.Goal{All: true, StandardCSS: true}
	for _, p := range pages {
		goal.Samples = append(goal.Samples, recipe.Sample{Page: p})
	}
	s := newSearch(goal)
	s.forRecords = true
	s.margin = narrowMargin
	s.reading = &reading{forest: s.forest, textless: true, probed: s.newSet(), yielding: s.newSet()}
	s.reading.probed.addRange(0, element(len(s.entries)))
	s.reading.yielding.join(s.reading.probed)
	return &Index{s}
}

// Pin returns selectors for a choice of elements, best first. None is a union,
// so each can be part of a longer one.
func (x *Index) Pin(choice Choice) []Candidate {
	candidates := x.pin(choice, nil)
	if len(choice.Rows) > 0 || len(candidates) == 0 {
		return candidates
	}
	return x.anchored(choice, x.withoutSiblingTag(choice, candidates))
}

// pin leaves out the moves that are refused. If none can be, it has a last resort.
func (x *Index) pin(choice Choice, refused func(move) bool) []Candidate {
	s := x.search
	a := &targetSet{reading: s.reading, goal: &s.goal, sure: s.setOf(choice.Required), allowed: s.setOf(choice.Optional), likely: s.newSet(), doubtful: s.newSet()}
	for e := range a.sure.all() {
		a.needs = append(a.needs, []element{e})
	}
	if len(a.needs) == 0 {
		return nil
	}
	a.allowed.join(a.sure)
	a.target, a.size = a.needs[0][0], a.allowed.count()

	s.ranking = ranking{lowest: math.Inf(1)}
	b, start := s.newBeam(a), &draft{unwanted: none, vagueness: 1}
	var row *move
	if b.mustAnchor = len(choice.Rows) == 0; !b.mustAnchor {
		rows := s.setOf(choice.Rows)
		if b.levels = 1 + slices.IndexFunc(b.path[1:], rows.has); b.levels == 0 {
			return nil
		}
		row = &move{predicate: predicate{css: rowMark, passing: rows, Predicate: score.Plain(score.ByClass)}, level: b.levels}
		start.moves = []*move{row}
		b.offered = append(b.offered, asChildOf(row))
	}
	b.offer(slices.DeleteFunc(s.setMoves(b.path[:b.levels]), func(m move) bool { return refused != nil && refused(m) }))
	if b.grow(start); !b.found && refused == nil {
		b.spellOutShared(start, row)
	}
	candidates := s.ranked()
	for i := range candidates {
		rule := &candidates[i].Rule
		rule.Selector = strings.TrimPrefix(rule.Selector, rowMark+" ")
	}
	return candidates
}

// isLoose reports whether a selector neither names its elements nor says what
// holds them, so that it is right only for a page with no others of their tag.
func (b *beam) isLoose(moves []*move) bool {
	return !slices.ContainsFunc(moves, func(m *move) bool {
		if m.level == 0 {
			return m.relation == itself && !m.isTag() && m.Strength > 0 && m.css[0] != ':'
		}
		// Any wrapper is a div or a span, so only their parent says which are meant.
		return m.relation == asParent || b.tags[0].Strength > 0 && !isRoot(b.tag(b.path[m.level]))
	})
}

// asChildOf returns the move that makes the level below a child of the given one's.
func asChildOf(m *move) *move {
	return &move{predicate: m.predicate, level: m.level, relation: asParent}
}

// setMoves returns the moves for a set of elements. Unlike a search from examples,
// it knows every member, so it can count them off in more ways.
func (s *search) setMoves(path []element) []move {
	var moves []move
	switch s.tag(path[0]) {
	case "tbody":
		// A parser supplies one to a table, so those that serve as rows are in the source.
		moves = append(moves, move{predicate: s.tagPredicate(path[0])})
	case "tr":
		// Every data row holds a cell, so this test depends on no content.
		cells := s.holders(predicate{css: "td", passing: s.passing("td", among(s.byTag["td"], nil))})
		moves = append(moves, move{predicate: predicate{css: hasCell, passing: cells, Predicate: score.Plain(score.ExtraStep), needsTag: true}})
	}
	for _, m := range s.moves(path) {
		// "li + li" would lose the first row of a page that has no odd one before it.
		if e := path[m.level]; m.relation < nextSibling || !m.isTag() || s.tag(s.entries[e].previous) != s.tag(e) {
			moves = append(moves, m)
		}
	}
	for _, h := range s.countingPredicates(path[0]) {
		moves = append(moves, move{predicate: h})
	}
	return moves
}

// countingPredicates returns tests for every second, third or fourth sibling of a
// tag, and for those that stand some way from an end.
func (f *forest) countingPredicates(e element) []predicate {
	tag, parent := f.tag(e), f.parent(e)
	if parent == none || f.tagPredicate(e).css == "*" {
		return nil
	}
	ofType := func(parent element) []element {
		return slices.DeleteFunc(slices.Collect(f.children(parent)), func(sibling element) bool { return f.tag(sibling) != tag })
	}
	var predicates []predicate
	add := func(css string, why score.Feature, passes func(place, count int) bool) {
		passing := f.passing(tag+css, func(passing set) {
			counted := f.newSet()
			for _, member := range f.byTag[tag] {
				siblings := []element{member}
				if parent := f.parent(member); counted.has(parent) {
					continue
				} else if parent != none {
					counted.add(parent)
					siblings = ofType(parent)
				}
				for i, sibling := range siblings {
					if passes(i+1, len(siblings)) {
						passing.add(sibling)
					}
				}
			}
		})
		predicates = append(predicates, predicate{css: css, passing: passing, Predicate: score.Plain(why), needsTag: true})
	}
	siblings := ofType(parent)
	own := slices.Index(siblings, e) + 1
	if own > 1 {
		add(":not(:first-of-type)", score.ByPosition, func(place, _ int) bool { return place > 1 })
	}
	if after := len(siblings) - own; after > 0 {
		add(":not(:last-of-type)", score.ByPosition, func(place, count int) bool { return place < count })
		if after < longestPeriod {
			add(fmt.Sprintf(":nth-last-of-type(%d)", after+1), score.ByPosition, func(place, count int) bool { return count-place == after })
		}
	}
	for period := 2; period <= longestPeriod && own+period <= len(siblings) && tag != "td"; period++ {
		add(fmt.Sprintf(":nth-of-type(%dn+%d)", period, own), score.ByPosition, func(place, _ int) bool { return place >= own && (place-own)%period == 0 })
	}
	return predicates
}

// spellOutShared is the last resort for a set: a chain of children, with each test
// that all its members pass and that rules out something.
func (b *beam) spellOutShared(d *draft, row *move) {
	links := slices.DeleteFunc(slices.Clone(b.offered), func(m *move) bool { return m.relation != itself })
	slices.SortStableFunc(links, func(a, b *move) int { return a.level - b.level })
	if row != nil {
		links = append(links, row)
	}
	count := math.MaxInt
	for _, m := range links {
		if m.level > 0 && slices.ContainsFunc(d.moves, func(have *move) bool { return have.level == m.level-1 }) {
			m = asChildOf(m)
		}
		moves := d.extend(nil, m)
		fit, ok := b.targetSet.judge(b.match(moves))
		if moves[len(moves)-1].level > 0 || !ok || fit.count == count && !m.isTag() {
			continue
		}
		if d, count = (&draft{moves: moves}), fit.count; fit.wrong == 0 {
			b.record(moves, fit, 0)
			return
		}
	}
}
