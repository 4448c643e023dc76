package synth

import (
	"context"
	"fmt"
	"slices"

	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/recipe"
)

// An Assessment says how far a validated rule can be trusted.
type Assessment struct {
	// Confidence estimates the chance that the rule holds on the site's other pages.
	Confidence float64
	Reasons    []string
	// Rival, if not nil, is another answer that the examples fit nearly as well.
	Rival *Rival
	// Witnesses are the candidates that could vouch for the rule, best first. They
	// have not been validated.
	Witnesses []Candidate
	// Question, if not nil, is what to ask the user.
	Question *Question
}

// Assess weighs the evidence on a rule that passed validation, whoever proposed it,
// against the search's candidates.
func Assess(ctx context.Context, goal recipe.Goal, rule recipe.Rule, candidates []Candidate) Assessment {
	short := abridgementOf(candidates)
	if short != nil && (!slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Rule == rule }) || !short.holds(rule)) {
		short = nil
		candidates, _ = newSearch(goal).run(ctx) // a search that is cancelled has none
	}
	own, found := scored(ctx, goal, rule, candidates)
	if !found {
		return Assessment{Confidence: 0.01, Reasons: []string{"it does not read the examples as they were typed"}}
	}
	model, entries := score.Current(), entriesOf(candidates)
	standing := model.Standing(&own.Entry, entries)
	a := Assessment{Confidence: model.Holds(standing), Reasons: reasons(goal, rule, standing)}
	a.Rival = rivalOf(goal, &own, candidates)
	a.Witnesses = slices.DeleteFunc(witnesses(goal, &own, candidates), func(c Candidate) bool { return short != nil && !short.holds(c.Rule) })
	a.Question = question(goal, &own, candidates)
	return a
}

func entriesOf(candidates []Candidate) []*score.Entry {
	entries := make([]*score.Entry, len(candidates))
	for i := range candidates {
		entries[i] = &candidates[i].Entry
	}
	return entries
}

// scored returns a rule as a candidate, by the same features whether or not the search found it.
func scored(ctx context.Context, goal recipe.Goal, rule recipe.Rule, candidates []Candidate) (Candidate, bool) {
	if at := slices.IndexFunc(candidates, func(c Candidate) bool { return c.Rule == rule && c.matches != nil }); at >= 0 {
		return candidates[at], true
	}
	within := rule.Within
	if rule.Within = ""; within != "" {
		goal = goalWithin(goal, within)
	}
	s := newSearch(goal)
	s.learnMeaning()
	own, found := s.adopt(rule)
	if !found {
		return own, false
	}
	all := []Candidate{own}
	if s.try(ctx, all) == nil {
		weighDissent(all, slices.Concat(all, candidates))
	}
	all[0].Rule.Within = within
	return all[0], true
}

// reasons words the features that a person would want to know of.
func reasons(goal recipe.Goal, rule recipe.Rule, f *score.Features) []string {
	const near = 0.5
	said := []string{"it was learned on one page; a second would put it to the test"}
	if len(goal.Samples) > 1 {
		said[0] = fmt.Sprintf("it gives the examples on all %d pages", len(goal.Samples))
	}
	bound := score.If(rule.Column != "")
	troubled := f[score.SampleEmpty]+f[score.SampleAbsent]+f[score.SampleSeveral]+f[score.SampleOdd]+f[score.SampleOtherLabel] > 0
	if samples := len(goal.Unlabelled); samples > 0 && !troubled {
		if said = append(said, fmt.Sprintf("it finds like values on the pages without examples, %d in all", samples)); len(goal.Samples) == 1 {
			said[0] = "it was learned on one page"
		}
	}
	for _, told := range []struct {
		amount float64
		reason string
	}{
		{f[score.ByPreferred], "it uses an attribute or a name that was preferred"},
		{f[score.ByTestID] + f[score.ByDataType] + f[score.ByItemprop], "it uses an attribute that the site keeps for machines"},
		{f[score.ByID] + f[score.ByClass] + f[score.ByRoleName] + f[score.ByRoleWord] + f[score.ByRoleLink] + f[score.ByStem], "it uses names that say what the element is"},
		{f[score.ByMainHeading], "it is the page's main heading"},
		{f[score.ByLabel] + f[score.ByPairedLabel] + f[score.ByOwnLabel] + f[score.ByOwnLinkText], "it is tied to a label"},
		{f[score.ByWeakLabel], "it is tied to nearby words that may not be a label"},
		{f[score.ByChosenState], "it follows the option that is chosen"},
		{bound, "it finds its column by the header, wherever that stands"},
		{f[score.ByPosition] + f[score.ByEdge] + f[score.ByColumn] - bound, "it depends on a position, so it breaks when rows are reordered or a part is added"},
		{f[score.ByOpaqueName] + f[score.ByUtilityClass] + f[score.ByPresentation], "it depends on styling or a generated name, which the site's next build may change"},
		{f[score.ByRecordName] + f[score.ByNumberedName] + f[score.ByStateClass] + f[score.ByOwnLink], "it tests for something that may belong to this record alone"},
		{f[score.Vague] - 0.8, "it says little about the element, so it may match others on other pages"},
		{f[score.ByExclusion], "it uses :not() to leave out elements that are marked as something else, such as adverts"},
		{f[score.ByUnion], "it unites several selectors"},
		{f[score.ReadCut], "the value is cut out of a longer text"},
		{f[score.InAside] + f[score.InHidden] + f[score.InOption] + f[score.InQuotation], "the example stands in a hidden or side part of the page"},
		{f[score.Repeated], "it finds the value more than once"},
		{f[score.RivalPlace] - near, "the examples also stand in another place, which may differ on other pages"},
		{f[score.RivalValues] - near, "a rule nearly as good gives other values"},
		{f[score.LeftOutLookalikes], "it leaves out elements that are marked up like the examples"},
		{f[score.UnlikeValues], "some of its values look unlike the examples"},
		{f[score.TypedWhole], "every value is an example, so the page shows nothing of how the list varies"},
		{f[score.BeyondTyped], "most of its values are examples; rule out the others if they were left out on purpose"},
		{f[score.SampleEmpty] + f[score.SampleAbsent], "it finds nothing on some pages without examples"},
		{f[score.SampleSeveral], "it finds several values on some pages without examples"},
		{f[score.SampleOdd] + f[score.SampleOtherLabel], "on some pages without examples its value looks or is labelled unlike the examples"},
		{f[score.SampleDissent] - near, "other good rules give other values on some pages without examples"},
	} {
		if told.amount > 0 {
			said = append(said, told.reason)
		}
	}
	return said
}
