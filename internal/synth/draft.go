package synth

import (
	"iter"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/score"
)

// A draft is a selector under construction: moves along one path, from the
// highest level down to the target.
type draft struct {
	moves []*move
	// identity is the same for the same moves in any order.
	identity uint64
	// fragility is the cost of what the selector depends on, and vagueness how
	// little it says about the target, from 0 to 1.
	fragility, vagueness float64
	// count is how many values it gives, and rank orders drafts for the next round.
	count    int
	rank     float64
	unwanted element
	valid    bool
}

// A step is the moves of one level, which make one compound selector.
type step struct {
	level  int
	tests  []*move
	before *move
	parent bool
	tagged bool
}

// steps yields the draft's compounds from left to right. A step is valid until the next.
func steps(moves []*move) iter.Seq[step] {
	return func(yield func(step) bool) {
		var tests [maxMoves]*move
		for len(moves) > 0 {
			st := step{level: moves[0].level, tests: tests[:0]}
			for ; len(moves) > 0 && moves[0].level == st.level; moves = moves[1:] {
				switch m := moves[0]; {
				case m.relation >= nextSibling:
					st.before = m
				case m.isTag():
					st.tagged = true
				default:
					st.tests = append(st.tests, m)
					st.tagged = st.tagged || m.needsTag
				}
				st.parent = st.parent || moves[0].relation == asParent
			}
			st.tagged = st.tagged || !slices.ContainsFunc(st.tests, func(m *move) bool { return m.Feature != score.ByExclusion })
			if !yield(st) {
				return
			}
		}
	}
}

// accepts reports whether the move makes sense after the draft's.
func (d *draft) accepts(m *move) bool {
	below := false
	for _, have := range d.moves {
		below = below || have.level == m.level-1
		if have.level != m.level {
			continue
		}
		sibling := m.relation >= nextSibling
		if have.Feature == score.ByAttributePresence && strings.HasPrefix(m.css, strings.TrimSuffix(have.css, "]")) {
			return false // a test of the value makes one of presence idle
		}
		if sibling && have.relation >= nextSibling || !sibling && have.css == m.css && (m.relation == itself || have.relation == asParent) {
			return false
		}
	}
	if len(d.moves) == 0 || d.moves[len(d.moves)-1].level > 0 {
		return m.level == 0
	}
	return below || m.relation != asParent
}

// extend appends to buffer the draft's moves with one more, in order.
func (d *draft) extend(buffer []*move, m *move) []*move {
	at := 0
	for at < len(d.moves) && d.moves[at].level >= m.level {
		at++
	}
	buffer = append(append(append(buffer, d.moves[:at]...), m), d.moves[at:]...)
	// A test that now comes as the parent replaces its plain form.
	return slices.DeleteFunc(buffer, func(have *move) bool {
		return have != m && have.level == m.level && have.css == m.css && have.relation == itself && m.relation == asParent
	})
}

// A route is one path's moves, and the space to try selectors made of them.
type route struct {
	*search
	path          []element
	tags          []predicate
	matches, next set
}

// weigh calls charge for the things that the selector depends on, and returns its
// vagueness. It is the search's quick estimate of what [score.Setting.Selector] finds.
func (r *route) weigh(moves []*move, charge func(score.Feature, float64)) float64 {
	vagueness := 1.0
	for st := range steps(moves) {
		// What an ancestor is says less about the target the further up it stands.
		reach := score.Reach(st.level)
		strongest := 0.0
		use := func(h *predicate) {
			charge(h.Feature, 1)
			charge(score.LongName, h.Words)
			strongest = score.Together(strongest, h.Strength)
		}
		if st.tagged {
			use(&r.tags[st.level])
		}
		for _, m := range st.tests {
			use(&m.predicate)
		}
		if st.before != nil {
			use(&st.before.predicate)
			if !st.before.isLabel() {
				charge(score.BySibling, 1)
			} else if st.before.relation == laterSibling {
				charge(score.BySibling, 0.5)
			} else if tag := r.tag(r.path[st.level]); tag == "a" || tag == "ul" {
				charge(score.FirstOnly, 1)
			}
		}
		if st.parent {
			charge(score.ByParent, 1)
		}
		if st.level > 0 {
			charge(score.ExtraStep, 1)
			if len(st.tests) == 0 && st.before == nil && r.tags[st.level].Strength < 0.15 {
				charge(score.BareAnchor, 1)
			}
			charge(score.FarAnchor, float64(st.level))
		}
		vagueness *= 1 - strongest*reach
	}
	return vagueness
}

// match returns what the selector matches. The set is valid until the next call.
func (r *route) match(moves []*move) set {
	first, underParent := true, false
	for st := range steps(moves) {
		// The combinator from the previous step leads to the sibling, if there is one.
		var sets [maxMoves + 1]set
		own := sets[:0]
		if st.tagged {
			own = append(own, r.tags[st.level].passing)
		}
		for _, m := range st.tests {
			own = append(own, m.passing)
		}
		if st.before == nil {
			r.descend(own, first, underParent)
		} else {
			r.descend([]set{st.before.passing}, first, underParent)
			r.advance(st.before.relation)
			for _, passing := range own {
				r.matches.keep(passing)
			}
		}
		first, underParent = false, st.parent
	}
	return r.matches
}

// descend moves to the children or descendants of the matches that pass every test.
func (r *route) descend(tests []set, first, children bool) {
	if first || children {
		copy(r.next, tests[0])
	} else {
		clear(r.next)
		r.addDescendants(r.next, r.matches)
	}
	for _, passing := range tests {
		r.next.keep(passing)
	}
	if children {
		for e := range r.next.all() {
			if !r.matches.has(r.parent(e)) {
				r.next.remove(e)
			}
		}
	}
	r.matches, r.next = r.next, r.matches
}

// advance moves to the matches' next, or all later, siblings.
func (r *route) advance(how relation) {
	clear(r.next)
	for e := range r.matches.all() {
		for e = r.entries[e].next; e != none && !r.next.has(e); e = r.entries[e].next {
			if r.next.add(e); how == nextSibling {
				break
			}
		}
	}
	r.matches, r.next = r.next, r.matches
}

func (r *route) css(moves []*move) string {
	var css strings.Builder
	for st := range steps(moves) {
		if st.before != nil {
			css.WriteString(st.before.css + map[relation]string{nextSibling: " + ", laterSibling: " ~ "}[st.before.relation])
		}
		if st.tagged {
			css.WriteString(r.tags[st.level].css)
		}
		slices.SortStableFunc(st.tests, func(a, b *move) int {
			return strings.IndexByte("#.[:", a.css[0]) - strings.IndexByte("#.[:", b.css[0])
		})
		for _, m := range st.tests {
			css.WriteString(m.css)
		}
		if st.parent {
			css.WriteString(" >")
		}
		css.WriteByte(' ')
	}
	return strings.TrimSuffix(css.String(), " ")
}
