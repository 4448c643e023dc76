package synth

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/score/mutate"
	"github.com/cssleuth/cssleuth/recipe"
)

// unknownCost stands for the cost of a rule that the search did not propose.
const unknownCost = 4.0

// An Assessment says how far a validated rule can be trusted.
type Assessment struct {
	// Confidence estimates the chance that the rule holds on the site's other pages.
	Confidence float64
	Reasons    []string
	// Rival, if not nil, is another answer that the examples fit nearly as well.
	Rival *Rival

	evidence evidence
}

// A sign is one piece of evidence for or against a rule.
type sign uint8

const (
	always sign = iota
	morePages
	isList
	fragilePredicates
	weakLabel
	awkwardReading
	unlikelyPlace
	looseFit
	brokenByChange
	rivalValues
	rivalPlace
	looseName
	leftOutLookalikes
	unlikeValues
	typedWhole
	proseList
	signs
)

type evidence [signs]float64

// logOdds is what one unit of each sign adds to the log-odds that a rule holds.
// See docs/benchmarks.md for how they were fitted.
var logOdds = evidence{
	always:            2.75,
	morePages:         0.40,
	isList:            0.25,
	fragilePredicates: -0.28,
	weakLabel:         -0.80,
	awkwardReading:    -0.50,
	unlikelyPlace:     -0.48,
	looseFit:          -0.90,
	brokenByChange:    -1.20,
	rivalValues:       -2.50,
	looseName:         -0.60,
	rivalPlace:        -0.40,
	leftOutLookalikes: -0.80,
	unlikeValues:      -1.60,
	typedWhole:        -1.30,
	proseList:         -0.30,
}

// Assess weighs the evidence on a rule that passed validation.
func Assess(goal recipe.Goal, rule recipe.Rule, candidates []Candidate) Assessment {
	first := goal.Samples[0]
	matches, err := rule.Apply(first.Page)
	if len(matches) == 0 {
		// A control may have nothing to read.
		if nodes, _ := rule.Within.Select(first.Page, rule.Selector); len(nodes) > 0 {
			matches = []recipe.Match{{Node: nodes[0]}}
		}
	}
	if err != nil || len(matches) == 0 {
		return Assessment{Reasons: []string{"it finds nothing on the first page"}}
	}
	a := Assessment{evidence: evidence{always: 1, morePages: math.Log2(float64(len(goal.Samples)))}}
	if len(goal.Samples) > 1 {
		a.because("it gives the examples on all %d pages", len(goal.Samples))
	} else {
		a.because("it was learned on one page; a second would put it to the test")
	}
	chosen := Candidate{Rule: rule, Cost: unknownCost}
	if at := slices.IndexFunc(candidates, func(c Candidate) bool { return c.Rule == rule }); at >= 0 {
		chosen = candidates[at]
		a.weighFeatures(&chosen.features)
	} else {
		a.evidence[fragilePredicates] = unknownCost
	}
	a.weighChanges(first, rule)
	a.weighRivals(goal, chosen, matches, candidates)
	if goal.Many() {
		a.weighValues(goal, recipe.Values(matches))
	}
	odds := 0.0
	for s, amount := range a.evidence {
		odds += amount * logOdds[s]
	}
	a.Confidence = min(max(math.Round(100/(1+math.Exp(-odds))), 1), 99) / 100
	return a
}

func (a *Assessment) because(format string, args ...any) {
	a.Reasons = append(a.Reasons, fmt.Sprintf(format, args...))
}

func (a *Assessment) weighFeatures(t *features) {
	for f, amount := range t {
		switch cost := amount * weights[f]; {
		case feature(f) <= vague:
			a.evidence[fragilePredicates] += cost
		case feature(f) <= readInexact:
			a.evidence[awkwardReading] += cost
		case feature(f) <= unlikeData:
			a.evidence[unlikelyPlace] += cost
		case feature(f) != shortList:
			a.evidence[looseFit] += cost
		}
	}
	a.evidence[weakLabel], a.evidence[looseName] = t[byWeakLabel], t[byRoleWord]+t[byRoleLink]
	for _, told := range []struct {
		amount float64
		reason string
	}{
		{t[byTestID] + t[byItemprop], "it uses an attribute that the site keeps for machines"},
		{t[byID] + t[byClass] + t[byRoleName] + t[byRoleWord] + t[byRoleLink] + t[byStem], "it uses names that say what the element is"},
		{t[byMainHeading], "it is the page's main heading"},
		{t[byLabel] + t[byOwnLabel], "it is tied to a label"},
		{t[byWeakLabel], "it is tied to nearby words that may not be a label"},
		{t[byPosition] + t[byEdge] + t[byColumn], "it depends on a position"},
		{t[byExclusion], "it uses :not() to leave out elements that are marked as something else, such as adverts"},
		{t[byUnion], "it unites several selectors"},
		{t[readCut], "the value is cut out of a longer text"},
		{t[inAside] + t[inDigression] + t[inHidden], "the example stands in a hidden or side part of the page"},
	} {
		if told.amount > 0 {
			a.because("%s", told.reason)
		}
	}
}

func (a *Assessment) weighChanges(sample recipe.Sample, rule recipe.Rule) {
	trials, _ := mutate.Try(sample.Page, rule) // the rule has just been applied to this page
	var fatal []string
	for _, trial := range trials {
		if !trial.Survived {
			fatal = append(fatal, trial.Change)
		}
	}
	if a.evidence[brokenByChange] = float64(len(fatal)); len(fatal) > 0 {
		a.because("it survives %d of %d simulated changes, and breaks when %s", len(trials)-len(fatal), len(trials), strings.Join(fatal, " or "))
	} else {
		a.because("it survives all %d simulated changes to the page", len(trials))
	}
}

func (a *Assessment) weighRivals(goal recipe.Goal, chosen Candidate, matches []recipe.Match, candidates []Candidate) {
	const near = 0.5
	otherValues, otherPlace := rivals(goal.Samples[0].Page, chosen, matches, candidates)
	if otherPlace != nil {
		if a.evidence[rivalPlace] = otherPlace.Nearness; otherPlace.Nearness >= near {
			a.Rival = otherPlace
			a.because("the examples also stand in another place, which may differ on other pages")
		}
	}
	if !goal.Many() || goal.Count > 0 {
		return
	}
	if others := lookalikes(goal, chosen.Rule, matches); others != nil {
		a.evidence[leftOutLookalikes], a.Rival = 1, others
		a.because("it leaves out elements that are marked up like the examples")
	}
	if otherValues != nil {
		if a.evidence[rivalValues] = otherValues.Nearness; otherValues.Nearness >= near {
			a.Rival = otherValues
			a.because("a rule nearly as good gives other values")
		}
	}
}

func (a *Assessment) weighValues(goal recipe.Goal, values []string) {
	const proseWords = 10
	examples := goal.Samples[0].Examples
	a.evidence[isList] = 1
	looks, odd := shape.Learn(examples), 0
	for _, value := range values {
		if looks.Oddness(value) > 0 {
			odd++
		}
	}
	if odd > 0 {
		a.evidence[unlikeValues] = math.Sqrt(float64(odd) / float64(len(values)))
		a.because("%d of its %d values look unlike the examples", odd, len(values))
	}
	// Someone who types out a whole list wants all of the next, which may have parts that this one lacks.
	if len(examples) < len(values) {
		return
	}
	a.evidence[typedWhole] = 1
	a.because("every value is an example, so the page shows nothing of how the list varies")
	if words := len(strings.Fields(strings.Join(examples, " "))); words > proseWords*len(examples) {
		a.evidence[proseList] = 1
		a.because("the values are running text, which other pages may break up with headings")
	}
}
