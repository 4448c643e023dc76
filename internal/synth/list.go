package synth

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/score"
)

// The distances from the examples that part a list's members from the rest.
const (
	twin          = 0.06
	surelySimilar = 0.2
	likelySimilar = 0.45
)

// populate works out which elements the target set allows, which is its costly part.
func (s *search) populate(a *targetSet) {
	a.allowed = s.newSet()
	for _, need := range a.needs {
		among(need, func(e element) bool { return s.goal.Many() || isOneValue(a.reading.values(e)) })(a.allowed)
	}
	if a.size = len(a.needs); !s.goal.Many() {
		return
	}
	a.sure, a.likely, a.doubtful = slices.Clone(a.allowed), s.newSet(), s.newSet()
	members := s.members(a)
	odd, furniture := 0, s.furniture(a, members)
	for _, m := range members {
		if len(furniture) > 0 && furniture[a.reading.values(m.element)[0]] || m.distance < likelySimilar && s.headsColumn(m.element, a.target) {
			m.distance = likelySimilar
		}
		if a.named && m.distance >= likelySimilar {
			continue
		}
		a.allowed.add(m.element)
		if m.oddness >= shape.Unlike && m.distance < likelySimilar {
			odd++
		}
		switch {
		case m.distance < surelySimilar:
			a.sure.add(m.element)
		case m.distance < likelySimilar:
			a.likely.add(m.element)
		default:
			a.doubtful.add(m.element)
		}
	}
	a.size = a.sure.count() + a.likely.count()
	a.features[score.OddValues] = min(3*float64(odd)/float64(max(a.size, 1)), 1.5)
	// Examples that also stand in a short teaser list are meant for the long one.
	a.features[score.ShortList] = 4 / math.Sqrt(float64(max(a.size, len(a.needs)))/float64(len(s.goal.Samples)))
	if a.reading.several() {
		a.features[score.DoubtfulMatches] = s.strayValues(a)
	}
	a.features[score.MixedContent] = max(a.features[score.MixedContent], s.mixedContent(a))
	a.cost = costOf(&a.features)
}

// furniture returns the values that most pages have, though the examples differ
// from page to page and none of them was typed.
func (s *search) furniture(a *targetSet, members []member) map[string]bool {
	if len(s.goal.Samples) < 2 || len(members) > maxInspected {
		return nil
	}
	pages := map[string][]int{}
	for _, m := range members {
		value := a.reading.values(m.element)[0]
		pages[value] = slices.Compact(append(pages[value], s.treeOf(m.element)))
	}
	fixed := map[string]bool{}
	for value, on := range pages {
		if len(on) > 1 && 3*len(on) >= 2*len(s.goal.Samples) && shape.SortOf(value) == shape.Text && !slices.ContainsFunc(s.examples, func(x *example) bool { return x.is(value) }) {
			fixed[value] = true
		}
	}
	// Pages that share most of their values list the same things.
	if 2*len(fixed) > len(pages)+len(a.needs) {
		return nil
	}
	return fixed
}

func isOneValue(values []string) bool { return len(slices.Compact(slices.Clone(values))) == 1 }

// A member is an element that may belong to the examples' list.
type member struct {
	element  element
	distance float64
	// oddness is the part of the distance that comes from its value.
	oddness float64
	// barred is set if the examples or the exclusions show that it does not belong.
	barred bool
}

// members returns the elements, other than the examples', that are related to them.
func (s *search) members(a *targetSet) []member {
	var nodes []*html.Node
	var values []string
	pool := s.newSet()
	for e := range a.sure.all() {
		nodes, values = append(nodes, s.node(e)), append(values, a.reading.values(e)...)
		pool.join(s.tagPredicate(e).passing)
		for _, h := range s.predicates(e) {
			if h.Feature == score.ByClass || h.Feature == score.ByRoleName {
				pool.join(h.passing)
			}
		}
	}
	pool.drop(a.sure)
	pool.keep(s.labelled)
	family := similarity.New(nodes, &s.traits)
	var members []member
	var apart []element
	ruledOut := s.ruledOut(a, pool)
	for _, e := range ruledOut {
		pool.remove(e)
	}
	ruledOut = slices.DeleteFunc(ruledOut, func(e element) bool { return family.Distance(s.node(e)) >= similarity.Unrelated })
	a.excludes = len(ruledOut) > 0
	a.features[score.MixedContent] = score.If(slices.ContainsFunc(ruledOut, func(e element) bool { return s.isWider(a, e) }))
	for e := range pool.all() {
		distance := family.Distance(s.node(e))
		if distance >= likelySimilar && s.compare(e, a.target).Compatible() && a.reading.yields(e) {
			apart = append(apart, e)
		}
		if distance < similarity.Unrelated && a.reading.yields(e) {
			members = append(members, member{element: e, distance: distance})
		}
	}

	limit, looks, likeRuledOut := s.limit(a, family, members), shape.Learn(values), s.likeRuledOut(a, ruledOut)
	// The same classes and a value in the same words show that the list goes on in another part of the page.
	continues := func(m *member) bool {
		return s.compare(m.element, a.target).SameNames() && looks.Echoes(a.reading.values(m.element)[0]) &&
			family.MarkupDistance(s.node(m.element)) == m.distance
	}
	inOtherCell := s.otherCells(a)
	for i := range members {
		m := &members[i]
		if m.distance >= surelySimilar && m.distance < limit && len(ruledOut) == 0 && continues(m) {
			m.distance /= 2
		}
		if m.distance >= limit || inOtherCell(m.element) || likeRuledOut(m.element) {
			m.distance, m.barred = max(m.distance, likelySimilar), true
		} else if m.distance > 0 || i < 100 {
			m.oddness = looks.Oddness(a.reading.values(m.element)[0])
			m.distance += m.oddness
		}
	}
	if limit == twin {
		return members
	}
	s.settleByRows(a, members, family)
	s.settleByName(a, members)
	if e := s.opener(family, apart); e != none && len(s.not) == 0 && looks.Oddness(a.reading.values(e)[0]) == 0 {
		members = append(slices.DeleteFunc(members, func(m member) bool { return m.element == e }), member{element: e, distance: twin})
	}
	s.settleCopies(a, members)
	return members
}

// otherCells returns a test for the elements that stand under another caption, if on
// each page all the examples stand under one: the genres, and not the countries.
func (s *search) otherCells(a *targetSet) func(element) bool {
	const deepest = 4
	never := func(element) bool { return false }
	if len(a.needs) <= s.setting.Pages || !s.isCaptioned(a.target) {
		return never
	}
	words, text, owner := s.captionOf(a.target)
	depth, captioned := s.stepsToShare(a.target, owner), s.containsPredicate(strings.TrimRight(words, "s:： "), score.Predicate{}).passing
	cellOf := func(e element) element { return s.path(e)[min(depth, len(s.path(e))-1)] }
	cells := map[int]element{}
	for _, need := range a.needs {
		tree, cell := s.treeOf(need[0]), cellOf(need[0])
		if first, seen := cells[tree]; seen && first != cell || !captioned.has(cell) {
			return never
		}
		cells[tree] = cell
	}
	if depth > deepest || score.Label(words, text, 1).Feature == score.ByWeakLabel {
		return never
	}
	return func(e element) bool { return !captioned.has(cellOf(e)) }
}

// limit returns the distance at which the examples themselves show that their list ends.
func (s *search) limit(a *targetSet, family *similarity.Family, members []member) float64 {
	// Someone who types most of a list has left out the rest on purpose, if it differs at all.
	if twins := len(slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.distance >= twin })); len(a.needs) > 3*len(s.goal.Samples) && twins == 0 {
		return twin
	}
	// What else stands in an example's own record is another field.
	limit, records := similarity.Unrelated, family.Records()
	for _, m := range members {
		n := s.node(m.element)
		if !slices.ContainsFunc(records, func(record *html.Node) bool { return similarity.Contains(record, n) }) {
			continue
		}
		switch {
		case m.distance < twin:
			return similarity.Unrelated // so these are groups of values, not records
		case family.MarkupDistance(n) >= twin:
			limit = min(limit, m.distance)
		}
	}
	return limit
}

// strayValues measures the values that are not examples in the examples' own
// elements, when so many were typed that they are probably all.
func (s *search) strayValues(a *targetSet) float64 {
	count := 0
	for e := range a.sure.all() {
		count += len(a.reading.values(e))
	}
	if stray := count - len(a.needs); stray > 0 && len(a.needs) > 2*len(s.goal.Samples) {
		return 1
	}
	return 0
}

func (f *forest) nearest(e element, others []element) float64 {
	least := math.Inf(1)
	for _, other := range others {
		least = min(least, f.distance(e, other))
	}
	return least
}
