package synth

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/recipe"
)

// An evidence is the kinds of thing that a rule relies on, one bit each.
type evidence uint8

const (
	byName evidence = 1 << iota
	byLabel
	byPosition
	byData
)

func evidenceOf(c *Candidate) (kinds evidence) {
	f := &c.Features
	for kind, amount := range [...]float64{
		byLabel:    f.Labels() + f[score.ByOwnLabel] + f[score.ByOwnLinkText] + score.If(label.HasColon(c.Rule.After)),
		byPosition: f[score.ByPosition] + f[score.ByEdge] + f[score.ByColumn] + f[score.BySibling],
		byData:     f[score.ReadJSON] + f[score.ReadMetadata],
	} {
		if amount > 0 {
			kinds |= evidence(kind)
		}
	}
	return cmp.Or(kinds, byName)
}

// The least confidence of a rule whose word counts against another's. One that reads
// another place dissents far more often, rightly and wrongly.
const leastWitness, leastElsewhere = 0.65, 0.72

// witnesses returns candidates that gave a rule's values on the training pages, and
// would not fail with it or with each other. The recipe's cross-check covers
// structured data, so that is left out.
func witnesses(goal recipe.Goal, own *Candidate, candidates []Candidate) (chosen []Candidate) {
	const most = 4
	model, entries := score.Current(), entriesOf(candidates)
	// A value such as "1" stands in other places by chance.
	const telling = 4 // bytes
	byChance := !slices.ContainsFunc(goal.Samples, func(s recipe.Sample) bool { return len(strings.Join(s.Examples, "")) >= telling })
	for _, c := range candidates {
		if len(chosen) == most {
			break
		}
		agrees := c.Values == own.Values && c.Rule.Within == own.Rule.Within && slices.EqualFunc(c.Answers, own.Answers, agreeOrAbstain)
		if !agrees || isUnfit(&c, own) || failsWith(&c, own) || slices.ContainsFunc(chosen, func(other Candidate) bool { return failsWith(&c, &other) }) {
			continue
		}
		// A count of siblings that reaches the same element is wrong many times for each time it is right.
		confidence, counts := model.Holds(model.Standing(&c.Entry, entries)), evidenceOf(&c)&byPosition != 0
		if elsewhere := c.Place != own.Place; elsewhere && !byChance && confidence >= leastElsewhere || !elsewhere && !counts && confidence >= leastWitness {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// isUnfit reports whether a candidate has a weakness, that a rule lacks, by which it
// would dissent from right values more often than from wrong ones.
func isUnfit(c, own *Candidate) bool {
	const bareTag = 0.85 // vagueness
	weaknesses := append([]score.Feature{
		score.ReadAttribute, score.ByWeakLabel, score.ReadCut, score.ReadOmitting, score.ReadOwnText, score.ByExclusion, score.ByOwnLink, score.ByOwnLinkText,
		score.InAside, score.InQuotation, score.InOption, score.Repeated,
	}, fleetingNames...)
	return evidenceOf(c)&byData != 0 || c.Features[score.Vague] > bareTag ||
		slices.ContainsFunc(weaknesses, func(f score.Feature) bool { return c.uses(f) && !own.uses(f) })
}

func agreeOrAbstain(witness, own []string) bool { return len(witness) == 0 || sameValues(witness, own) }

// failsWith reports whether two rules rely on the same thing: a test, or in one
// place a kind of evidence that changes all at once.
func failsWith(a, b *Candidate) bool {
	if a.Place == b.Place && evidenceOf(a)&evidenceOf(b)&^byName != 0 || a.Rule.Selector == b.Rule.Selector {
		return true
	}
	theirs := testedNames(b.Rule.Selector)
	return slices.ContainsFunc(testedNames(a.Rule.Selector), func(ours string) bool {
		return slices.ContainsFunc(theirs, func(name string) bool { return strings.Contains(name, ours) || strings.Contains(ours, name) })
	})
}

// testedNames returns the classes, ids and texts that a selector tests for, and the
// tag of its matches if that is all it asks of them.
func testedNames(css string) []string {
	parsed, err := selector.Parse(css)
	if err != nil {
		return nil
	}
	tested := parsed.Literals()
	for compound := range parsed.Tree().Compounds() {
		for _, part := range compound.Parts {
			if part.Kind == selector.Class || part.Kind == selector.Attribute && part.Value == "" {
				tested = append(tested, part.Name)
			}
		}
	}
	for _, chain := range parsed.Tree() {
		if last := chain[len(chain)-1].Parts; len(last) == 1 && last[0].Kind == selector.Type {
			tested = append(tested, "<"+last[0].Name+">")
		}
	}
	return tested
}
