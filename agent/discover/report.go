package discover

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/ahead"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

const maxAlternatives, maxWitnesses = 3, 2

// report says what is known about a validated rule.
func report(ctx context.Context, goal recipe.Goal, rule recipe.Rule, verdict views.Verdict, candidates []synth.Candidate) *Result {
	r := &Result{Rule: rule, Standard: isStandard(rule), Values: verdict.Values, Hints: slices.Clone(verdict.Notes)}
	others := ahead.Start(func() []Alternative {
		found := alternatives(goal, rule, candidates)
		if !isStandard(rule) && !slices.ContainsFunc(found, func(a Alternative) bool { return a.Standard }) {
			return append(found, standardAlternative(ctx, goal)...)
		}
		return found
	})
	assessed := synth.Assess(ctx, goal, rule, candidates)
	r.Confidence, r.Reasons = assessed.Confidence, assessed.Reasons
	if rival := assessed.Rival; rival != nil {
		r.Ambiguity = &Ambiguity{rival.Rule, rival.Adds, rival.Drops}
		r.Hints = append(r.Hints, r.Ambiguity.advice(ctx))
	}
	for _, witness := range assessed.Witnesses {
		if len(r.Witnesses) == maxWitnesses {
			break
		}
		if theirs, err := views.Validate(goal, witness.Rule); err == nil && theirs.Passed {
			r.Witnesses = append(r.Witnesses, witness.Rule)
		}
	}
	if q := assessed.Question; q != nil {
		r.Ask = &Question{goal.Unlabelled[q.Page].Name, q.Choices}
	}
	if !goal.Many() && r.Standard {
		if siblings := synth.Siblings(goal.Samples[0], rule); siblings > 1 {
			r.Hints = append(r.Hints, fmt.Sprintf("this value looks like one of a list of %d; for all of them, add a second example or ask for all%s", siblings+1, fault.Cite(ctx, fault.All)))
		}
	}
	r.Alternatives = others()
	return r
}

// alternatives returns the next best rules that pass, among them the best
// standard one if the rule itself is not.
func alternatives(goal recipe.Goal, rule recipe.Rule, candidates []synth.Candidate) []Alternative {
	found := []Alternative{}
	for _, c := range candidates {
		needStandard := !isStandard(rule) && !slices.ContainsFunc(found, func(a Alternative) bool { return a.Standard })
		full := len(found) >= maxAlternatives
		if full && !needStandard {
			break
		}
		if c.Rule.Selector == rule.Selector || full && !isStandard(c.Rule) {
			continue
		}
		if slices.ContainsFunc(found, func(a Alternative) bool { return a.Selector == c.Rule.Selector }) {
			continue
		}
		if verdict, err := views.Validate(goal, c.Rule); err == nil && verdict.Passed {
			found = append(found, alternative(c.Rule, verdict))
		}
	}
	return found
}

// standardAlternative searches again, for when labels have left standard CSS far behind.
func standardAlternative(ctx context.Context, goal recipe.Goal) []Alternative {
	goal.StandardCSS = true
	candidates, _ := synth.Rank(ctx, goal) // a search that is cancelled has none
	for _, c := range candidates[:min(len(candidates), maxTries)] {
		if verdict, err := views.Validate(goal, c.Rule); err == nil && verdict.Passed {
			return []Alternative{alternative(c.Rule, verdict)}
		}
	}
	return nil
}

func alternative(rule recipe.Rule, verdict views.Verdict) Alternative {
	return Alternative{rule, isStandard(rule), len(verdict.Values), strings.Join(verdict.Notes, "; ")}
}

func isStandard(rule recipe.Rule) bool {
	parsed, err := selector.Parse(rule.Selector)
	return err == nil && parsed.Standard()
}
