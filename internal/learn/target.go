package learn

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

// learnTarget gives a field a selector for the one control that its example names on each page.
func (s *search) learnTarget(ctx context.Context, field *recipe.Field, goal recipe.Goal) error {
	if goal.Many() || len(goal.Not) > 0 {
		return fault.Advise(fault.Errorf(fault.ErrInput, "a target is one control: give one text for each page, and no list, count or exclusion"), fault.All.Dropped(), fault.Count.Dropped(), fault.Not.Dropped())
	}
	controls := make([]*html.Node, len(goal.Samples))
	var hints []string
	origin := discover.Origin{By: string(discover.Builtin), Policy: discover.Builtin, Why: "a target needs no model"}
	for i, sample := range goal.Samples {
		found, hidden := control.Named(sample.Page, sample.Examples[0])
		if len(found) == 0 {
			meant, err := s.byPurpose(ctx, sample, &origin)
			if err != nil {
				return err
			}
			found, hidden, hints = meant.nodes, meant.hidden, append(hints, meant.hints...)
		}
		if err := checkTargets(sample, found); err != nil {
			return err
		}
		if hidden {
			hints = append(hints, fmt.Sprintf("the control is hidden on %s: a robot may have to reveal it before a click", sample.Name))
		}
		if controls[i] = found[0]; len(found) > 1 {
			hints = append(hints, fmt.Sprintf("%d links of this name lead to the same address; this is the first", len(found)))
		}
	}
	exact := s.exact()
	exact.Lacking = goal.Lacking
	for i, sample := range goal.Samples {
		exact.Samples = append(exact.Samples, recipe.Sample{Name: sample.Name, Page: sample.Page, Pointed: controls[i : i+1]})
	}
	candidates := s.pinAsAsked(exact, synth.PinControl(goal.Samples[0].Page, controls[0]))
	if len(candidates) == 0 {
		return fault.Errorf(fault.ErrNoSelector, "no one selector finds %q, and nothing else, on every page; try the pages one at a time", goal.Samples[0].Examples[0])
	}
	verdict, _ := views.Validate(exact, candidates[0].Rule) // it has just passed
	result := discover.Result{
		Standard: true, Hints: append(hints, verdict.Notes...), Alternatives: []discover.Alternative{},
		Found: origin,
	}
	for i := range candidates {
		if candidates[i].Rule.Attribute = tellingAttribute(controls[0]); 0 < i && i <= 3 {
			result.Alternatives = append(result.Alternatives, discover.Alternative{Rule: candidates[i].Rule, Standard: true, Count: 1})
		}
	}
	result.Rule, result.Values = candidates[0].Rule, ValuesOn(goal.Samples[0].Page, candidates[0].Rule)
	judged := synth.Assess(ctx, goal, result.Rule, candidates)
	if result.Confidence, result.Reasons = judged.Confidence, judged.Reasons; result.Confidence < s.MinConfidence {
		return lowConfidence(&result, s.MinConfidence)
	}
	return s.adopt(ctx, field, goal, result)
}

// checkTargets reports why the controls of a name are not one.
func checkTargets(sample recipe.Sample, found []*html.Node) error {
	name := sample.Examples[0]
	if len(found) == 0 {
		return fault.Errorf(fault.ErrNoSelector, "no button, link or field on %s is called %q%s", sample.Name, name, someControls(sample.Page, name))
	}
	address := page.Attr(found[0], "href")
	sameLink := len(address) > 1 && !strings.HasPrefix(address, "javascript:") &&
		!slices.ContainsFunc(found, func(n *html.Node) bool { return page.Attr(n, "href") != address })
	if len(found) == 1 || sameLink {
		return nil
	}
	var selectors []string
	for _, n := range found[:min(len(found), 4)] {
		if candidates := synth.PinControl(sample.Page, n); len(candidates) > 0 {
			selectors = append(selectors, "\n  "+candidates[0].Rule.Selector)
		}
	}
	return fault.Errorf(fault.ErrNoSelector, "%d controls on %s are called %q; take the selector of the one you mean:%s", len(found), sample.Name, name, strings.Join(selectors, ""))
}

// someControls lists a few names of a page's controls, those that hold the given one first.
func someControls(p *page.Page, like string) string {
	var near, others []string
	for c := range control.All(p) {
		name := page.Collapse(append(c.Names, c.Nearby)[0])
		switch {
		case name == "" || c.Hidden:
		case strings.Contains(strings.ToLower(name), strings.ToLower(like)):
			near = append(near, name)
		default:
			others = append(others, name)
		}
	}
	if all := slices.Compact(append(near, others...)); len(all) > 0 {
		return fmt.Sprintf("; it has %.40q", all[:min(len(all), 6)])
	}
	return ""
}

// tellingAttribute names what to read of a control without text, so that
// extract and check can tell that it is still there.
func tellingAttribute(n *html.Node) string {
	if page.Text(n) != "" && n.Data != "select" && n.Data != "textarea" {
		return ""
	}
	for _, name := range []string{"aria-label", "placeholder", "title", "alt", "name", "id", "href", "value", "type", "role", "class"} {
		if strings.TrimSpace(page.Attr(n, name)) != "" {
			return name
		}
	}
	return ""
}
