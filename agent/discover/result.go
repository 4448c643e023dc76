package discover

import (
	"context"
	"fmt"
	"strconv"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/recipe"
)

// ErrNoSelector means that the run ended without a rule that passed validation.
var ErrNoSelector = fault.ErrNoSelector

// A Result is a rule that passed validation, and how far to trust it.
type Result struct {
	recipe.Rule
	// Standard is false if the selector uses an extension that browsers reject.
	// If true, it is proven in goquery too, or one of the Hints says why not.
	Standard bool `json:"standard"`
	// Confidence estimates the chance that the rule holds on the site's other pages.
	Confidence float64 `json:"confidence"`
	// Reasons is the evidence behind Confidence.
	Reasons []string `json:"reasons"`
	// Values is what the rule finds on the first page.
	Values []string `json:"values"`
	// Hints are things the user may want to act on. If there is an Ambiguity, the
	// first is about that.
	Hints []string `json:"hints,omitempty"`
	// Ambiguity is set if the examples fit another answer nearly as well.
	Ambiguity *Ambiguity `json:"ambiguity,omitempty"`
	// Alternatives are other rules that passed, best first.
	Alternatives []Alternative `json:"alternatives"`
	// Witnesses are a few rules that give the same values from other evidence, best first.
	Witnesses []recipe.Rule `json:"witnesses,omitempty"`
	// Ask, if set, is the unlabelled page whose values would settle most.
	Ask *Question `json:"ask,omitempty"`
	// Found says who found the rule.
	Found Origin `json:"found"`
}

// A Question asks what the values are on a page where good rules disagree.
type Question struct {
	// Source is the page's name.
	Source string `json:"source"`
	// Choices has the values of those rules, likeliest first. An empty one says that
	// the page lacks the field.
	Choices [][]string `json:"choices"`
}

// An Origin says who found a rule, why it was theirs that counted, and at what cost.
type Origin struct {
	// By is "builtin" or the model's name.
	By     string `json:"by"`
	Why    string `json:"why"`
	Policy Policy `json:"policy"`
	// Fallback is true if the model failed or did no better, so that the built-in rule stands.
	Fallback bool `json:"fallback"`
	// Steps counts those of all policies.
	Steps int `json:"steps"`
	Effort
}

// An Alternative is another rule that finds the examples.
type Alternative struct {
	recipe.Rule
	Standard bool `json:"standard"`
	// Count is its number of values on the first page.
	Count int `json:"count"`
	// Hint says why a standard selector is not proven in goquery, if it is not.
	Hint string `json:"hint,omitempty"`
}

// An Ambiguity is a rival rule, and how its values differ on the first page. If
// they do not, it reads them from another place, and only a second page can decide.
type Ambiguity struct {
	recipe.Rule
	// Adds are values that only the rival gives. Any one decides, as an example.
	Adds []string `json:"adds,omitempty"`
	// Drops are values that the rival lacks. Any one decides, as a text not wanted.
	Drops []string `json:"drops,omitempty"`
}

func (a *Ambiguity) advice(ctx context.Context) string {
	some := func(values []string) string {
		if len(values) == 1 {
			return fmt.Sprintf("%.60q", values[0])
		}
		return fmt.Sprintf("%.60q and %d more", values[0], len(values)-1)
	}
	example := func(value string) fault.Option { return fault.Example.With(strconv.Quote(value)) }
	settle := func(value string) string {
		return fmt.Sprintf("settle it with %.60q as an example or as a text not wanted", value) +
			fault.Cite(ctx, example(value), fault.Not.With(strconv.Quote(value)))
	}
	lead := "the examples also fit " + a.Selector
	switch {
	case len(a.Adds) > 0 && len(a.Drops) > 0:
		return fmt.Sprintf("%s, which gives %s in place of %s; if that is right, add %.60q as an example%s",
			lead, some(a.Adds), some(a.Drops), a.Adds[0], fault.Cite(ctx, example(a.Adds[0])))
	case len(a.Adds) > 0:
		return fmt.Sprintf("%s, which adds %s; %s", lead, some(a.Adds), settle(a.Adds[0]))
	case len(a.Drops) > 0:
		return fmt.Sprintf("%s, which leaves out %s; %s", lead, some(a.Drops), settle(a.Drops[0]))
	}
	return lead + ", in another part of the page; a second page on which the two differ would settle it" + fault.Cite(ctx, fault.Page)
}
