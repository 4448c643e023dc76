package synth

import (
	"cmp"
	"math"
	"slices"

	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/recipe"
)

// A targetSet is a set of elements to find a selector for: one choice among the
// places where the examples occur, and the list that those belong to.
type targetSet struct {
	reading *reading
	goal    *recipe.Goal
	// needs holds, for each example, the elements of which one must match.
	needs [][]element
	// allowed may match. For a list, sure and likely should, and doubtful should not.
	allowed, sure, likely, doubtful set
	size                            int
	features                        score.Features
	cost                            float64
	// excludes is set if some of the list was ruled out, and named if a name in each row says what belongs.
	excludes, named bool
	// ownMoves are tests that only the list as a whole suggests.
	ownMoves []move
	// lists holds the parents of a list's rows.
	lists map[element]bool
	// target is the element along whose path selectors are built.
	target element
}

// A fit is how well a selector's matches meet a target set.
type fit struct {
	count, wrong                            int
	repeats, missed, missedLikely, doubtful int
	// unwanted is a match that had better not be one.
	unwanted element
}

func (f fit) charge(charge func(score.Feature, float64)) {
	some := func(n int) float64 {
		if n == 0 {
			return 0
		}
		return 1 + 0.15*math.Log2(float64(n))
	}
	charge(score.Repeated, some(f.repeats))
	charge(score.MissedSimilar, some(f.missed))
	charge(score.MissedLikely, some(f.missedLikely))
	charge(score.DoubtfulMatches, some(f.doubtful))
}

func (f fit) cost() (total float64) {
	f.charge(func(f score.Feature, amount float64) { total += weight(f) * amount })
	return total
}

func (a *targetSet) covered(matches func(element) bool) bool {
	for _, need := range a.needs {
		if !slices.ContainsFunc(need, matches) {
			return false
		}
	}
	return true
}

// judge drops the matches that give no value and measures the rest. It reports
// false if an example is lost, which no further test can mend.
func (a *targetSet) judge(matches set) (fit, bool) {
	if !a.covered(matches.has) {
		return fit{}, false
	}
	f := fit{unwanted: none}
	a.reading.dropEmpty(matches)
	f.count = matches.count()
	f.wrong = f.count - matches.common(a.allowed)
	if a.sure == nil {
		f.repeats = max(f.count-f.wrong-len(a.needs), 0)
	} else {
		f.missed, f.missedLikely = a.sure.count()-matches.common(a.sure), a.likely.count()-matches.common(a.likely)
		f.doubtful = matches.common(a.doubtful)
		if a.excludes && f.missed > 0 && a.goal.Count == 0 {
			return fit{}, false // an exclusion is not met by giving up other rows
		}
	}
	if wanted := a.goal.Count * len(a.goal.Samples); wanted > 0 && !a.reading.several() {
		if f.count-f.wrong < wanted {
			return fit{}, false
		}
		f = fit{count: f.count, wrong: f.count - wanted, doubtful: f.doubtful, unwanted: none}
	}
	if f.wrong+f.doubtful > 0 {
		for e := range matches.all() {
			if !a.allowed.has(e) || f.doubtful > 0 && a.doubtful.has(e) {
				f.unwanted = e
				break
			}
		}
	}
	return f, true
}

// targetSets returns the choices that a reading offers, cheapest first.
func (s *search) targetSets(r *reading) []*targetSet {
	// The example with the fewest places leads, and the others follow it.
	lead := 0
	for i, sources := range r.sources {
		if len(sources) < len(r.sources[lead]) {
			lead = i
		}
	}
	var targetSets []*targetSet
	for _, e := range r.sources[lead] {
		a := &targetSet{reading: r, goal: &s.goal, target: e, features: r.features, needs: r.sources}
		a.features[score.UnlikeData] = s.unlikeData(e)
		s.describePlace(&a.features, e, s.examples[lead])
		a.cost = costOf(&a.features)
		targetSets = append(targetSets, a)
	}
	targetSets = cheapest(targetSets, 3*maxTargetSets)
	if s.goal.Many() {
		for _, a := range targetSets {
			s.follow(a, lead)
		}
	}
	return cheapest(targetSets, maxTargetSets)
}

func cheapest(targetSets []*targetSet, limit int) []*targetSet {
	slices.SortStableFunc(targetSets, func(a, b *targetSet) int { return cmp.Compare(a.cost, b.cost) })
	return targetSets[:min(len(targetSets), limit)]
}

// otherKind is the distance from which two elements need a selector each.
const otherKind = 0.7

// follow chooses, for every example, the place most like the leading one's.
func (s *search) follow(a *targetSet, lead int) {
	leader := a.target
	chosen := make([][]element, len(a.needs))
	chosen[lead] = []element{leader}
	taken := map[element]bool{leader: true}
	worst := 0.0
	var unlike []int
	for i, sources := range a.needs {
		if i == lead {
			continue
		}
		unlikeness := func(e element) float64 {
			if taken[e] && !a.reading.several() {
				return 0.5
			}
			return s.distance(leader, e)
		}
		e := slices.MinFunc(sources, func(a, b element) int { return cmp.Compare(unlikeness(a), unlikeness(b)) })
		if worst = max(worst, unlikeness(e)); unlikeness(e) >= otherKind {
			unlike = append(unlike, i)
		}
		chosen[i], taken[e] = []element{e}, true
	}
	if len(unlike) > 1 {
		s.regroup(a.needs, chosen, unlike, leader)
	}
	a.needs = chosen
	a.target = slices.MinFunc(chosen, func(a, b []element) int { return cmp.Compare(a[0], b[0]) })[0]
	a.features[score.UnlikeTuple] = min(worst, 2)
	a.cost = costOf(&a.features)
}

// regroup chooses again for the examples of another kind than the leader, such
// as the items under a heading: the places that are most like one another.
func (s *search) regroup(sources, chosen [][]element, unlike []int, leader element) {
	const sampled = 8
	second, least := none, math.Inf(1)
	for _, i := range unlike[:min(len(unlike), 3)] {
		for _, e := range sources[i][:min(len(sources[i]), sampled)] {
			// Of two copies, the one beside the leader wins; of two wrappers, the one with a name.
			total := 0.02*float64(s.stepsToShare(leader, e)) + 0.001*s.distance(leader, e)
			if s.attr(e, "class") == "" {
				total += 0.01
			}
			for _, other := range unlike[:min(len(unlike), sampled)] {
				total += min(s.nearest(e, sources[other]), otherKind)
			}
			if total < least {
				second, least = e, total
			}
		}
	}
	for _, i := range unlike {
		e := slices.MinFunc(sources[i], func(a, b element) int {
			return cmp.Compare(s.distance(second, a), s.distance(second, b))
		})
		if s.distance(second, e) < otherKind {
			chosen[i] = []element{e}
		}
	}
}

// stepsToShare counts the steps up from an element to an ancestor that holds the other too.
func (f *forest) stepsToShare(e, other element) int {
	steps := 0
	for ; e != none && !f.contains(e, other); e = f.parent(e) {
		steps++
	}
	return steps
}
