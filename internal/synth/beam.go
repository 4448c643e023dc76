package synth

import (
	"cmp"
	"math"
	"slices"

	"github.com/cssleuth/cssleuth/internal/score"
)

const (
	maxMoves  = 9
	beamWidth = 7
	// margin is how much worse than the best a candidate may be and still be kept, as
	// a rival or a witness. On huge pages, where each costs much time, it is narrowMargin.
	margin, narrowMargin = 4.0, 1.5
	hugePages            = 50_000 // elements
	// mostRounds bounds the searches for one target set, each on other evidence.
	mostRounds = 3
	// ownMargin is the same among the selectors for one target set, which are only alternatives.
	ownMargin = 0.6
	// farLevel is that from which a test is tried on one ancestor only, however many pass it.
	farLevel = 32
	// pull steers the search towards drafts with few unwanted matches.
	pull = 0.6
)

// explore searches for the cheapest selectors for a target set, along one of its
// elements' paths. Each round adds one move to each of the best few drafts, so
// the work is bounded however many classes and ancestors there are.
//
// If the target set is among the best, it searches again without the evidence that
// the winner used, so that the candidates do not all fail together.
func (s *search) explore(a *targetSet) {
	moves, spent := append(s.moves(s.path(a.target)), a.ownMoves...), map[basis]bool{}
	for round := range s.rounds {
		b := s.newBeam(a)
		b.spent, b.isEncore = spent, round > 0
		b.offer(moves)
		if b.grow(&draft{unwanted: none, vagueness: 1}); !b.found && round == 0 {
			b.spellOut()
		}
		if b.winner == nil || round == 0 && b.cheapest > s.lowest+narrowMargin {
			return
		}
		for _, m := range b.winner {
			if basis, has := m.basis(); has {
				spent[basis] = true
			}
		}
	}
}

func (s *search) newBeam(a *targetSet) *beam {
	r := &route{search: s, path: s.path(a.target), matches: s.newSet(), next: s.newSet()}
	for _, e := range r.path {
		r.tags = append(r.tags, s.tagPredicate(e))
	}
	return &beam{route: r, targetSet: a, levels: len(r.path), cheapest: math.Inf(1), contrasted: map[element]bool{}}
}

// grow records the selectors that begin as the given draft.
func (b *beam) grow(start *draft) {
	drafts := []*draft{start}
	for range maxMoves {
		var next []*draft
		clear(b.tried)
		for _, d := range drafts {
			b.contrast(d)
			for i, m := range b.offered {
				if grown := b.try(d, m, i); grown != nil {
					next = append(next, grown)
				}
			}
		}
		drafts = best(next)
	}
}

type beam struct {
	*route
	targetSet *targetSet
	// levels is how much of the path the moves may test.
	levels int
	// mustAnchor refuses a tag with nothing to say which of them, or where.
	mustAnchor bool
	// isEncore is set after the first round, when tags alone have had their turn.
	isEncore bool
	// spent is the evidence of earlier rounds, and winner the cheapest selector of this one.
	spent      map[basis]bool
	winner     []*move
	offered    []*move
	contrasted map[element]bool
	found      bool
	cheapest   float64
}

func (b *beam) ceiling() float64 { return min(b.search.ceiling(), b.cheapest+ownMargin) }

// offer adds the moves that keep every example within reach.
func (b *beam) offer(moves []move) {
	for i := range moves {
		m := &moves[i]
		known := slices.ContainsFunc(b.offered, func(have *move) bool {
			return min(have.level, farLevel) == min(m.level, farLevel) && have.relation == m.relation && have.css == m.css
		})
		if basis, has := m.basis(); !known && m.level < b.levels && (!has || !b.spent[basis]) && b.reaches(m) {
			b.offered = append(b.offered, m)
		}
	}
}

// reaches reports whether each example has an element at or under one that passes the move.
func (b *beam) reaches(m *move) bool {
	if m.relation >= nextSibling {
		return !b.followsRow(m)
	}
	return b.targetSet.covered(func(e element) bool {
		for e != none && !m.passing.has(e) && m.level > 0 {
			e = b.parent(e)
		}
		return m.passing.has(e)
	})
}

// followsRow reports whether a move asks for another row of the list before the
// target's, which would lose the first row of every page.
func (b *beam) followsRow(m *move) bool {
	row := b.path[m.level]
	previous := b.entries[row].previous
	return !m.isLabel() && m.level > 0 && previous != none && m.passing.has(row) && b.compare(previous, row).Shared > 0 &&
		b.traits.Counterpart(b.node(previous), b.nodes(b.path[:m.level])) != nil && b.targetSet.lists[b.parent(row)]
}

// contrast offers moves against a draft's unwanted match, a few times in a search.
func (b *beam) contrast(d *draft) {
	if d.unwanted != none && !b.contrasted[d.unwanted] && len(b.contrasted) < 6 && d.count <= 4*b.targetSet.size+4 {
		b.contrasted[d.unwanted] = true
		b.offer(b.exclusions(b.path, d.unwanted))
	}
}

// try returns the draft with one more move, or nil if that leads nowhere.
func (b *beam) try(d *draft, m *move, number int) *draft {
	if b.targetSet.cost+d.fragility+m.cost() > b.ceiling() || !d.accepts(m) {
		return nil
	}
	grown := draft{identity: d.identity + scramble(uint64(number))}
	if b.tried[grown.identity] {
		return nil
	}
	b.tried[grown.identity] = true

	var buffer [maxMoves + 1]*move
	moves := d.extend(buffer[:0], m)
	grown.vagueness = b.weigh(moves, func(f score.Feature, amount float64) { grown.fragility += weight(f) * amount })
	ownCost := grown.fragility + weight(score.Vague)*grown.vagueness
	// A selector that is already right grows only to become more telling.
	if b.targetSet.cost+grown.fragility > b.ceiling() || d.valid && ownCost >= d.fragility+weight(score.Vague)*d.vagueness {
		return nil
	}
	fit, ok := b.targetSet.judge(b.match(moves))
	if !ok || fit.count == d.count && ownCost >= d.fragility+weight(score.Vague)*d.vagueness && m.level > 3 {
		return nil
	}
	if b.mustAnchor && b.isLoose(moves) || b.isEncore && !slices.ContainsFunc(moves, func(m *move) bool { return !m.isTag() || m.relation >= nextSibling }) {
		fit.wrong++
	}
	grown.moves, grown.count, grown.unwanted = slices.Clone(moves), fit.count, fit.unwanted
	grown.valid = fit.wrong == 0 && fit.unwanted == none
	grown.rank = ownCost + fit.cost() + pull*math.Log2(1+float64(fit.wrong))
	if fit.wrong == 0 {
		b.record(grown.moves, fit, b.targetSet.cost+ownCost+fit.cost())
	}
	return new(grown) // a copy, so that the many drafts dropped above stay off the heap
}

func (b *beam) record(moves []*move, fit fit, cost float64) {
	if b.found = true; cost > b.ceiling() {
		return
	}
	if cost < b.cheapest {
		b.cheapest, b.winner = cost, moves
	}
	t := b.targetSet.features
	t[score.Vague] += b.weigh(moves, func(f score.Feature, amount float64) { t[f] += amount })
	fit.charge(func(f score.Feature, amount float64) { t[f] += amount })
	b.keep(b.css(moves), &t, b.matches)
}

// spellOut is the last resort: the target's position at every level, up to where that is enough.
func (b *beam) spellOut() {
	// The steps are too many for a draft, so they are matched one at a time.
	css, t := "", b.targetSet.features
	t[score.Vague] = 1
	matches := b.newSet()
	// reached has each match's ancestor at the level.
	reached := make([]element, len(b.entries))
	for level, e := range b.path {
		for match := range matches.all() {
			if reached[match] != none {
				reached[match] = b.parent(reached[match])
			}
		}
		h := b.tags[level]
		if places := b.positionPredicates(e); len(places) > 0 {
			h = b.combine(h, places[0])
		}
		switch {
		case level == 0:
			css = h.css
			copy(matches, h.passing)
			for match := range matches.all() {
				reached[match] = match
			}
		case b.tag(e) == "tbody":
			continue
		case b.tag(b.path[level-1]) == "tbody":
			css = h.css + " " + css
		default:
			css = h.css + " > " + css
		}
		t[h.Feature]++
		for match := range matches.all() {
			if reached[match] == none || !h.passing.has(reached[match]) {
				matches.remove(match)
			}
		}
		fit, ok := b.targetSet.judge(matches)
		if !ok {
			return
		}
		if fit.wrong == 0 {
			fit.charge(func(f score.Feature, amount float64) { t[f] += amount })
			b.keep(css, &t, matches)
			return
		}
	}
}

// best returns the drafts to grow next. Of those that match alike only three go
// on, so that one idea in many spellings does not crowd out the others.
func best(drafts []*draft) []*draft {
	slices.SortStableFunc(drafts, func(a, b *draft) int { return cmp.Compare(a.rank, b.rank) })
	var chosen []*draft
	alike := map[int]int{}
	for _, d := range drafts {
		if alike[d.count]++; alike[d.count] <= 3 && len(chosen) < beamWidth {
			chosen = append(chosen, d)
		}
	}
	return chosen
}

func scramble(n uint64) uint64 { return set{n}.fingerprint() }
