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
	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/internal/learn/locate"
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
	result := discover.Result{
		Standard: true, Alternatives: []discover.Alternative{},
		Found: discover.Origin{By: string(discover.Builtin), Policy: discover.Builtin, Why: "a target needs no model"},
	}
	exact := s.exact()
	exact.Lacking = goal.Lacking
	var targets []locate.Target
	for _, sample := range goal.Samples {
		target, err := s.findTarget(ctx, sample, &result)
		if err != nil {
			return err
		}
		targets = append(targets, target)
		exact.Samples = append(exact.Samples, recipe.Sample{Name: sample.Name, Page: sample.Page, Pointed: []*html.Node{target.Node}})
	}
	first := goal.Samples[0]
	candidates := s.pinAsAsked(exact, synth.PinControl(first.Page, targets[0].Node))
	if len(candidates) == 0 {
		return fault.Errorf(fault.ErrNoSelector, "no one selector finds %q, and nothing else, on every page; try the pages one at a time", first.Examples[0])
	}
	for i := range candidates {
		if candidates[i].Rule.Attribute = tellingAttribute(targets[0].Node); 0 < i && i <= 3 {
			result.Alternatives = append(result.Alternatives, discover.Alternative{Rule: candidates[i].Rule, Standard: true, Count: 1})
		}
	}
	counted := candidates[0].Rule
	rule, positional := s.byKey(exact, counted, targets[0])
	result.Rule = rule
	verdict, _ := views.Validate(exact, result.Rule) // it has just passed
	result.Values, result.Hints = ValuesOn(first.Page, result.Rule), append(result.Hints, verdict.Notes...)
	judged := synth.Assess(ctx, goal, result.Rule, candidates)
	if result.Confidence, result.Reasons = judged.Confidence, judged.Reasons; result.Confidence < s.MinConfidence {
		return lowConfidence(&result, s.MinConfidence)
	}
	in := s.In
	if n := targets[0].Node; in == "" && counts(counted.Selector) && namesItsRow(n, !positional) {
		in = page.Text(n)
	}
	if err := s.adoptTarget(ctx, field, goal, exact, result, targets, in); err != nil {
		return err
	}
	s.found.Fields[field.Name].Positional = positional
	s.addLocators(ctx, s.found.Fields[field.Name], goal, targets)
	return ctx.Err()
}

// adoptTarget gives the field a rule that goes by the text of the control's row, where there is
// one to go by. The finding keeps the selector that stands alone.
func (s *search) adoptTarget(ctx context.Context, field *recipe.Field, goal, exact recipe.Goal, result discover.Result, targets []locate.Target, in string) error {
	rule, byRow := result.Rule, false
	if in != "" {
		if rule, byRow = s.ruleIn(exact, result.Rule, in, targets); !byRow && s.In != "" {
			return fault.Errorf(fault.ErrNoSelector, "no one rule finds %q in %q on every page; try the pages one at a time", goal.Samples[0].Examples[0], in)
		}
	}
	if err := s.adopt(ctx, field, goal, result); err != nil {
		return err
	}
	finding := s.found.Fields[field.Name]
	if byRow {
		// What was learned of this row's value would put every other row in doubt.
		*field = recipe.Field{Name: field.Name, Optional: field.Optional, Rule: rule}
		finding.Hints = append(slices.DeleteFunc(finding.Hints, func(hint string) bool { return !slices.Contains(result.Hints, hint) }),
			fmt.Sprintf("the recipe does not count rows: it takes %s in the row or section that has %q", rule.Selector, in))
	}
	field.Element = commonElement(targets, goal.Samples[0].Examples[0], s.In)
	return nil
}

// commonElement leaves out a name that varies: by page, by row, or with a counter as in "Basket 3".
func commonElement(targets []locate.Target, typed, in string) *recipe.Element {
	element := elementOf(targets[0])
	for _, target := range targets[1:] {
		if other := elementOf(target); other.Role != element.Role {
			return nil
		} else if other.Name != element.Name {
			element.Name = ""
		}
	}
	if mentions(element.Name, in) || strings.ContainsAny(element.Name, "0123456789") && !mentions(typed, element.Name) {
		element.Name = ""
	}
	return &element
}

// findTarget returns the one control that a sample's example names, and adds what is to be said of it to the result.
func (s *search) findTarget(ctx context.Context, sample recipe.Sample, result *discover.Result) (target locate.Target, err error) {
	found, hidden := control.Named(sample.Page, sample.Examples[0])
	var regions []region.Region
	if len(sample.Pointed) > 0 {
		found, hidden, regions = sample.Pointed, false, region.Holding(sample.Pointed, s.In, sample.Page.Hides)
	} else if s.In != "" {
		regions, hidden = control.NamedIn(sample.Page, sample.Examples[0], s.In)
	}
	if len(found)+len(regions) == 0 {
		meant, err := s.byPurpose(ctx, sample, &result.Found)
		if err != nil {
			return target, err
		}
		found, hidden, result.Hints = meant.nodes, meant.hidden, append(result.Hints, meant.hints...)
		regions = region.Holding(found, s.In, sample.Page.Hides)
	}
	if s.In != "" && len(found)+len(regions) > 0 {
		if err := checkRegions(sample, s.In, regions); err != nil {
			return target, err
		}
		found, target.Region = regions[0].Elements, &regions[0]
		if !target.Region.Whole {
			result.Hints = append(result.Hints, fmt.Sprintf("%q is only part of the text %.80q", s.In, page.Text(target.Region.Holder)))
		}
	}
	if err := checkTargets(sample, found); err != nil {
		if len(found) > 1 && s.In == "" {
			err = fault.Advise(fmt.Errorf("%w\nor give a text of its row, card, dialog or section", err), fault.In)
		}
		return target, err
	}
	if hidden {
		result.Hints = append(result.Hints, fmt.Sprintf("the control is hidden on %s: a robot may have to reveal it before a click", sample.Name))
	}
	if len(found) > 1 {
		result.Hints = append(result.Hints, fmt.Sprintf("%d links of this name lead to the same address; this is the first", len(found)))
	}
	target.Node = found[0]
	target.Page, _ = scopeOf(sample.Page, target.Node)
	return target, nil
}

// checkRegions reports why the places that have a text and the control are not one.
func checkRegions(sample recipe.Sample, in string, regions []region.Region) error {
	switch len(regions) {
	case 0:
		return fault.Errorf(fault.ErrNoSelector, "no row, card, dialog or section on %s has both the words %q and a control called %q: check the text, and that its row is on this page",
			sample.Name, in, sample.Examples[0])
	case 1:
		return nil
	}
	var texts strings.Builder
	for _, r := range regions[:min(len(regions), 4)] {
		fmt.Fprintf(&texts, "\n  %.80q", page.Text(r.Node))
	}
	return fault.Errorf(fault.ErrNoSelector, "%d rows or sections on %s have %q; give a text that only yours has:%s", len(regions), sample.Name, in, texts.String())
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
