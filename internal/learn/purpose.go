package learn

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/dom/region"
	"github.com/cssleuth/cssleuth/internal/extract/control/purpose"
	"github.com/cssleuth/cssleuth/internal/learn/referee"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/recipe"
)

// A purposed control was found by what it is for.
type purposed struct {
	nodes  []*html.Node // one or none
	hidden bool
	hints  []string // say what was chosen, and why
}

// byPurpose finds the control whose purpose a sample's example names. It finds none, and
// no fault, if the words name no purpose or nothing on the page comes near it.
// If the model chose the control, origin is made to say so.
func (s *search) byPurpose(ctx context.Context, sample recipe.Sample, origin *discover.Origin) (purposed, error) {
	const mostListed = 5
	words := sample.Examples[0]
	request, ok := purpose.Read(words)
	if !ok {
		return purposed{}, nil
	}
	fitted, forms := purpose.Fitted(), purpose.Forms(sample.Page)
	ranked := fitted.Rank(forms, request, nil)
	if s.In != "" {
		var likely []*html.Node
		for _, c := range ranked {
			if c.Likelihood >= fitted.Floor {
				likely = append(likely, c.Node)
			}
		}
		// If no region holds one, the caller says so of whichever is chosen.
		if there := region.Elements(region.Holding(likely, s.In, sample.Page.Hides)); len(there) > 0 {
			ranked = fitted.Rank(forms, request, func(c *purpose.Control) bool { return slices.Contains(there, c.Node) })
		}
	}
	if len(ranked) == 0 {
		return purposed{}, nil
	}
	choose := func(c purpose.Candidate, why string) purposed {
		hint := fmt.Sprintf("no control on %s is called %q; as %s, %s: %s", sample.Name, words, request, why, c)
		return purposed{nodes: []*html.Node{c.Node}, hidden: c.Hidden, hints: []string{hint}}
	}
	if fitted.Sure(ranked) {
		return choose(ranked[0], fmt.Sprintf("this one fits best (likelihood %.2f)", ranked[0].Likelihood)), nil
	}
	ranked = ranked[:min(len(ranked), mostListed)]
	undecided := ""
	if s.Model != nil && s.Policy != discover.Builtin {
		var lines []string
		for _, c := range ranked {
			lines = append(lines, c.String())
		}
		at, err := referee.Meant(ctx, s.Model, words, lines)
		switch {
		case ctx.Err() != nil:
			return purposed{}, ctx.Err()
		case referee.Failed(err):
			return purposed{}, fault.Wrap(fault.ErrModel, err)
		case err == nil:
			origin.By, origin.Policy, origin.Why = s.Model.Name(), discover.Hybrid, "the control's purpose was in doubt"
			return choose(ranked[at], "the model "+s.Model.Name()+" chose this one"), nil
		}
		undecided = ", and " + s.Model.Name() + " did not decide"
	}
	var list strings.Builder
	for _, c := range ranked {
		fmt.Fprintf(&list, "\n  %.2f  %s", c.Likelihood, c)
		if candidates := synth.PinControl(sample.Page, c.Node); len(candidates) > 0 {
			list.WriteString("\n        " + candidates[0].Rule.Selector)
		}
	}
	return purposed{}, fault.Errorf(fault.ErrNoSelector, "no control on %s is clearly %s%s; name the one you mean by its label, or take its selector:%s", sample.Name, request, undecided, list.String())
}
