package learn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// Equip gives a field validated rules, and all that extraction and repair judge them by.
// Nothing that was known of its earlier rules stays.
func Equip(field *recipe.Field, goal recipe.Goal, result discover.Result, otherwise ...recipe.Rule) error {
	field.Rule, field.Otherwise, field.Witnesses = result.Rule, otherwise, result.Witnesses
	field.Confidence = storedConfidence(result.Confidence)
	matches, err := field.Apply(goal.Samples[0].Page)
	if err != nil {
		return err
	}
	field.Remembered = memory.Remember(goal.Samples[0].Page, shown(*field, goal.Samples[0].Page, matches))
	return field.Learn(slices.Concat(goal.Samples, goal.Lacking))
}

// shown returns, for values that are read from JSON, where a witness finds them in the
// markup. A script's place would tell repair nothing.
func shown(field recipe.Field, p *page.Page, matches []recipe.Match) []recipe.Match {
	for _, witness := range field.Witnesses {
		if field.JSON == "" || witness.JSON != "" || witness.Within != field.Within {
			continue
		}
		if theirs, _ := witness.Apply(p); slices.Equal(recipe.Values(theirs), recipe.Values(matches)) {
			return theirs
		}
	}
	return matches
}

// storedConfidence has two decimals. It is never 0, which says that none is known.
func storedConfidence(confidence float64) float64 { return max(math.Round(100*confidence), 1) / 100 }

// hintAtGuess says what a low confidence means for extraction.
func (f *Finding) hintAtGuess(ctx context.Context, field recipe.Field) {
	if !field.IsGuess() {
		return
	}
	pages := "other pages suspect"
	if len(field.Witnesses)+len(field.CrossCheck) > 0 {
		pages += " unless a witness or structured data supports the values"
	}
	f.Hints = append(f.Hints, fmt.Sprintf("this rule is a guess, so extract will call %s; an example from another page may settle it%s", pages, fault.Cite(ctx, fault.Page)))
}

// dropScriptedWitnesses removes those that give other values before a page's scripts have run.
func dropScriptedWitnesses(r *recipe.Recipe, raw, rendered *page.Page) {
	for i := range r.Fields {
		r.Fields[i].Witnesses = slices.DeleteFunc(slices.Clone(r.Fields[i].Witnesses), func(witness recipe.Rule) bool {
			return !slices.Equal(ValuesOn(raw, witness), ValuesOn(rendered, witness))
		})
	}
}
