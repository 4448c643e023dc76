package learn

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/recipe"
)

// preferred reports whether a selector tests for something that the user prefers.
func (r Request) preferred(css string) bool { return names.TestedBy(css, r.Prefer) != "" }

// exact returns a goal for selectors of some elements, which are yet to be added.
func (r Request) exact() recipe.Goal {
	return recipe.Goal{StandardCSS: true, Prefer: r.Prefer, Avoid: r.Avoid}
}

// pinAsAsked returns the rules for a goal's elements that pass the gate, the preferred
// ones first. The usual candidates, which are made without regard to preferences, are
// joined by others if there are any.
func (r Request) pinAsAsked(goal recipe.Goal, usual []synth.Candidate) []synth.Candidate {
	if len(r.Prefer)+len(r.Avoid) == 0 || len(usual) == 0 {
		return passing(goal, usual)
	}
	within, first := usual[0].Rule.Within, goal.Samples[0]
	scopes, _ := within.Enter(first.Page) // the usual rule came by this way
	for _, scope := range scopes {
		inside := goal
		inside.Samples, inside.Lacking = []recipe.Sample{{Page: scope}}, nil
		nodes := slices.DeleteFunc(slices.Clone(first.Pointed), func(n *html.Node) bool { return !similarity.Contains(scope.Root(), n) })
		for _, c := range synth.Pin(inside, recipe.Rule{}, nodes) {
			c.Rule.Within = within
			if !isUnion(c.Rule.Selector) && !slices.ContainsFunc(usual, func(other synth.Candidate) bool { return other.Rule == c.Rule }) {
				usual = append(usual, c)
			}
		}
	}
	var preferred, others []synth.Candidate
	for _, c := range passing(goal, usual) {
		if r.preferred(c.Rule.Selector) {
			preferred = append(preferred, c)
		} else {
			others = append(others, c)
		}
	}
	return append(preferred, others...)
}

func isUnion(css string) bool {
	parsed, err := selector.Parse(css)
	return err == nil && len(parsed.Tree()) > 1
}

// renameRows gives new rows the selector that best meets the user's preferences.
func (s *search) renameRows(layout *recipe.Rows) error {
	if layout == nil || len(s.Prefer)+len(s.Avoid) == 0 {
		return nil
	}
	goal := s.exact()
	for _, d := range s.documents {
		if starts, _ := layout.Within.Select(d.Page, layout.Selector); len(starts) > 0 { // a page may lack the rows
			goal.Samples = append(goal.Samples, recipe.Sample{Page: d.Page, Pointed: starts})
		}
	}
	pinned := s.pinAsAsked(goal, []synth.Candidate{{Rule: recipe.Rule{Selector: layout.Selector, Within: layout.Within}}})
	if len(pinned) == 0 {
		return fault.Advise(fault.Errorf(fault.ErrNoSelector, "the rows are %s, and no selector finds them without what is to be avoided: avoid less", layout.Selector), fault.Avoid)
	}
	layout.Selector = pinned[0].Rule.Selector
	return nil
}

// noteUnmetPreferences names the new selectors that test for nothing preferred.
func (s *search) noteUnmetPreferences() {
	if len(s.Prefer) == 0 {
		return
	}
	var unmet []string
	learned, old := s.found.Recipe, s.Extend
	if old == nil {
		old = new(recipe.Recipe)
	}
	for _, field := range s.newFields() {
		if !s.preferred(field.Selector) {
			unmet = append(unmet, fmt.Sprintf("field %q", field.Name))
		}
	}
	if learned.Rows != old.Rows && !s.preferred(learned.Rows.Selector) {
		unmet = append(unmet, "the rows")
	}
	if learned.Next != old.Next && !s.preferred(learned.Next.Selector) {
		unmet = append(unmet, "the next page")
	}
	if len(unmet) > 0 {
		s.notice(fmt.Sprintf("the preference for %s could not be met for %s: no good selector tests for it",
			strings.Join(s.Prefer, " or "), strings.Join(unmet, ", ")))
	}
}
