package synth

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/fold"
	"github.com/cssleuth/cssleuth/internal/kin"
	"github.com/cssleuth/cssleuth/internal/shape"
	"github.com/cssleuth/cssleuth/recipe"
)

// The distances from the examples that part a list's members from the rest.
const (
	surelyKin = 0.2
	likelyKin = 0.45
)

// An aim is a set of elements to find a selector for: one choice among the
// places where the examples occur, and the list that those belong to.
type aim struct {
	reading *reading
	goal    *recipe.Goal
	// needs holds, for each example, the elements of which one must match.
	needs [][]element
	// allowed may match. For a list, sure and likely should, and doubtful should not.
	allowed, sure, likely, doubtful set
	size                            int
	tally                           tally
	cost                            float64
	// target is the element along whose path selectors are built.
	target element
}

// A fit is how well a selector's matches meet an aim.
type fit struct {
	count, wrong                                   int
	repeats, empty, missed, missedLikely, doubtful int
	// unwanted is a match that had better not be one.
	unwanted element
}

func (f fit) charge(charge func(factor, float64)) {
	some := func(n int) float64 {
		if n == 0 {
			return 0
		}
		return 1 + 0.15*math.Log2(float64(n))
	}
	charge(repeated, some(f.repeats))
	charge(emptyMatches, some(f.empty))
	charge(missedKin, some(f.missed))
	charge(missedLikelyKin, some(f.missedLikely))
	charge(doubtfulKin, some(f.doubtful))
}

func (f fit) cost() (total float64) {
	f.charge(func(f factor, amount float64) { total += weights[f] * amount })
	return total
}

func (a *aim) covered(matches func(element) bool) bool {
	for _, need := range a.needs {
		if !slices.ContainsFunc(need, matches) {
			return false
		}
	}
	return true
}

// judge drops the matches that give no value and measures the rest. It reports
// false if an example is lost, which no further test can mend.
func (a *aim) judge(matches set) (fit, bool) {
	if !a.covered(matches.has) {
		return fit{}, false
	}
	f := fit{empty: matches.count(), unwanted: none}
	a.reading.dropEmpty(matches)
	f.count = matches.count()
	f.empty -= f.count
	f.wrong = f.count - matches.common(a.allowed)
	if a.sure == nil {
		f.repeats = max(f.count-f.wrong-len(a.needs), 0)
	} else {
		f.missed, f.missedLikely = a.sure.count()-matches.common(a.sure), a.likely.count()-matches.common(a.likely)
		f.doubtful = matches.common(a.doubtful)
	}
	if wanted := a.goal.Count * len(a.reading.trees); wanted > 0 && a.reading.rule.Read != recipe.Lines {
		if f.count-f.wrong < wanted {
			return fit{}, false
		}
		f = fit{count: f.count, wrong: f.count - wanted, empty: f.empty, doubtful: f.doubtful, unwanted: none}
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

// aims returns the choices that a reading offers, cheapest first.
func (s *search) aims(r *reading) []*aim {
	// The example with the fewest places leads, and the others follow it.
	lead := 0
	for i, sources := range r.sources {
		if len(sources) < len(r.sources[lead]) {
			lead = i
		}
	}
	var aims []*aim
	for _, e := range r.sources[lead] {
		a := &aim{reading: r, goal: &s.goal, target: e, tally: r.prior(e, s.examples[lead]), needs: r.sources}
		a.cost = a.tally.cost()
		aims = append(aims, a)
	}
	aims = cheapest(aims, 3*maxAims)
	if s.goal.Many() {
		for _, a := range aims {
			s.follow(a, lead)
		}
	}
	return cheapest(aims, maxAims)
}

func cheapest(aims []*aim, limit int) []*aim {
	slices.SortStableFunc(aims, func(a, b *aim) int { return cmp.Compare(a.cost, b.cost) })
	return aims[:min(len(aims), limit)]
}

// follow chooses, for every example, the place most like the leading one's.
func (s *search) follow(a *aim, lead int) {
	leader := a.target
	chosen := make([][]element, len(a.needs))
	worst := 0.0
	for i, sources := range a.needs {
		taken := func(e element) bool {
			return i != lead && e == leader || slices.ContainsFunc(chosen[:i], func(c []element) bool { return c[0] == e })
		}
		unlikeness := func(e element) float64 {
			if taken(e) && a.reading.rule.Read != recipe.Lines {
				return 0.5
			}
			return s.pathDifference(leader, e)
		}
		e := leader
		if i != lead {
			e = slices.MinFunc(sources, func(a, b element) int { return cmp.Compare(unlikeness(a), unlikeness(b)) })
			worst = max(worst, unlikeness(e))
		}
		chosen[i] = []element{e}
	}
	a.needs = chosen
	a.target = slices.MinFunc(chosen, func(a, b []element) int { return cmp.Compare(a[0], b[0]) })[0]
	a.tally[unlikeTuple] = min(worst, 2)
	a.cost = a.tally.cost()
}

// pathDifference compares two elements and their ancestors, the nearest counting most.
func (f *forest) pathDifference(a, b element) float64 {
	difference := 0.0
	for weight := 1.0; a != b && a != none && b != none; weight *= 0.75 {
		switch {
		case f.tag(a) != f.tag(b):
			difference += weight
		case f.attr(a, "class") != f.attr(b, "class"):
			difference += 0.3 * weight
		case f.tag(a) == "td" && f.parent(a) != none && f.column(a) != f.column(b):
			difference += weight
		default:
			difference += 0.002 // of two equals, the nearer wins
		}
		a, b = f.parent(a), f.parent(b)
	}
	return difference
}

func (f *forest) column(cell element) int {
	column := 0
	for ; cell != none; cell = f.entries[cell].previous {
		column++
	}
	return column
}

// populate works out which elements the aim allows, which is its costly part.
func (s *search) populate(a *aim) {
	a.allowed = s.newSet()
	for _, need := range a.needs {
		among(need, func(e element) bool { return s.goal.Many() || len(a.reading.values(e)) == 1 })(a.allowed)
	}
	if a.size = len(a.needs); !s.goal.Many() {
		return
	}
	a.sure, a.likely, a.doubtful = slices.Clone(a.allowed), s.newSet(), s.newSet()
	var nodes []*html.Node
	var values []string
	pool := s.newSet()
	for e := range a.sure.all() {
		nodes, values = append(nodes, s.node(e)), append(values, a.reading.values(e)...)
		pool.join(s.tagHook(e).passing)
		for _, h := range s.hooks(e) {
			if h.factor == byClass {
				pool.join(h.passing)
			}
		}
	}
	pool.drop(a.sure)
	family, looks := kin.New(nodes, &s.traits), shape.Learn(values)
	for e := range pool.all() {
		distance := family.Distance(s.node(e))
		if distance >= kin.Stranger || len(a.reading.values(e)) == 0 || slices.ContainsFunc(a.reading.values(e), s.ruledOut) {
			continue
		}
		a.allowed.add(e)
		switch distance += looks.Oddness(a.reading.values(e)[0]); {
		case distance < surelyKin:
			a.sure.add(e)
		case distance < likelyKin:
			a.likely.add(e)
		default:
			a.doubtful.add(e)
		}
	}
	if len(s.goal.Not) > 0 {
		s.demoteLike(a)
	}
	a.size = a.sure.count() + a.likely.count()
	// Examples that also stand in a short teaser list are meant for the long one.
	a.tally[shortList] = 4 / math.Sqrt(float64(a.size)/float64(len(s.trees)))
	a.cost = a.tally.cost()
}

// demoteLike stops asking for the elements that are more like a ruled-out one than like the examples.
func (s *search) demoteLike(a *aim) {
	var ruledOut []element
	for e := range s.tagHook(a.target).passing.all() {
		if slices.ContainsFunc(a.reading.values(e), s.ruledOut) {
			ruledOut = append(ruledOut, e)
		}
	}
	nearest := func(e element, others []element) float64 {
		least := math.Inf(1)
		for _, other := range others {
			least = min(least, s.pathDifference(e, other))
		}
		return least
	}
	examples := slices.Concat(a.needs...)
	for e := range a.allowed.all() {
		if nearest(e, ruledOut) < nearest(e, examples) {
			a.sure.remove(e)
			a.likely.remove(e)
			a.doubtful.add(e)
		}
	}
}

func (s *search) ruledOut(value string) bool {
	return len(s.not) > 0 && s.not[fold.String(value)]
}
