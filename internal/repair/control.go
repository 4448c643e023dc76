package repair

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/region"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/internal/repair/relocate"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// controlOf returns the role and name of the one control that a field stands for, or nil. A
// field that was learned from values, and so has a confidence, stands for those.
func (r *repairer) controlOf(field recipe.Field) *recipe.Element {
	if field.Element != nil || field.Confidence > 0 || field.Remembered == nil || relocate.IsList(field) || field.Absolute || field.Attribute == "href" {
		return field.Element
	}
	for _, old := range r.fixtures {
		if matches, err := field.Apply(old.Page); err == nil && len(matches) == 1 && aria.IsControl(matches[0].Node) {
			n := matches[0].Node
			return &recipe.Element{Role: aria.Role(n), Name: aria.Name(n)}
		}
	}
	// The path ends at the innermost element, which may be a button's span.
	steps := strings.Split(field.Remembered.Path, " > ")
	for _, step := range steps[max(len(steps)-2, 0):] {
		tag, _, _ := strings.Cut(step, ".")
		if role := map[string]string{"a": "link", "button": "button"}[tag]; role != "" && field.Attribute == "" && len(field.Remembered.Values) > 0 {
			return &recipe.Element{Role: role, Name: field.Remembered.Values[0]}
		}
	}
	return nil
}

// controlsLike returns the page's controls of a role and name.
func controlsLike(p *page.Page, want recipe.Element) (found []*html.Node) {
	for scope := range memory.Scopes(p) {
		index := aria.NewIndex(scope.Root())
		for n := range scope.Root().Descendants() {
			if n.Type == html.ElementNode && (want.Role != "" || aria.IsControl(n)) && index.Is(n, want.Role, want.Name) {
				found = append(found, n)
			}
		}
	}
	return found
}

// isData reports whether a link that a person wrote a selector for holds a record's value, such
// as an author's name, rather than something to click. Only another record's page shows that.
func (r *repairer) isData(field recipe.Field, want recipe.Element) bool {
	return field.Element == nil && !field.Fixed && want.Role == "link" && !relocate.SameRecord(field.Remembered.Title, r.surveyed.Title()) && len(controlsLike(r.page, want)) == 0
}

// hasSlipped reports whether a control's selector has come to match something else, on the control's own page.
func (r *repairer) hasSlipped(field recipe.Field, want recipe.Element, match *html.Node) bool {
	controls := controlsLike(r.page, want)
	return relocate.SameRecord(field.Remembered.Title, r.surveyed.Title()) && len(controls) == 1 &&
		!similarity.Contains(controls[0], match) && !similarity.Contains(match, controls[0]) && (want.Role != "link" || field.Fixed || aria.Role(match) != "link")
}

// placeOf returns a text that named the control's row or section on a fixture, if it was one of
// several. Another record's Delete has the same role and name.
func (r *repairer) placeOf(field recipe.Field, want recipe.Element, controls []*html.Node) (in, problem string) {
	const advice = "; discover it again, with a text of its row"
	for _, old := range r.fixtures {
		matches, err := field.Apply(old.Page)
		if err != nil || len(matches) != 1 {
			continue
		}
		own, namesakes := matches[0].Node, controlsLike(old.Page, want)
		if was := headingOver(own); len(controls) == 1 && was != "" && headingOver(controls[0]) != was && len(controlsLike(r.page, recipe.Element{Role: "heading", Name: was})) > 0 &&
			len(region.Holding(controls, was, r.page.Hides)) == 0 {
			return "", fmt.Sprintf("the section %.60q no longer has the %s; the one that is left is another section's", was, want)
		}
		around := own
		for around.Parent != nil && !slices.ContainsFunc(namesakes, func(n *html.Node) bool { return n != own && similarity.Contains(around.Parent, n) }) && around.Data != "tr" {
			around = around.Parent
		}
		if around.Parent == nil || len(namesakes) < 2 && firstText(around) == want.Name {
			return "", ""
		}
		for n := range around.Descendants() {
			if text := page.Collapse(n.Data); n.Type == html.TextNode && text != "" && !page.Unread(n.Parent) && !similarity.Contains(own, n) &&
				slices.Equal(region.Narrow(namesakes, text, true, old.Page.Hides), []*html.Node{own}) {
				return text, ""
			}
		}
		if len(namesakes) > 1 && len(controls) < len(namesakes) {
			return "", fmt.Sprintf("it was one of %d, and nothing says which %s is left%s", len(namesakes), want, advice)
		}
		return "", ""
	}
	if m := field.Remembered; m != nil && want.Name != "" && (strings.Contains(m.Path, "> td") || strings.Contains(m.Path, "> li")) && !relocate.SameRecord(m.Label, label.Of(controls[0])) {
		return "", fmt.Sprintf("it stood in a row, and no fixture says whose %s it was%s", want, advice)
	}
	return "", ""
}

// headingOver returns the heading of the section, dialog or card that an element is in, or "".
func headingOver(n *html.Node) string {
	for up := range n.Ancestors() {
		for child := range up.ChildNodes() {
			if child.Type == html.ElementNode && child.Data != "h1" && aria.Role(child) == "heading" && up.Data != "body" {
				return page.Text(child)
			}
		}
	}
	return ""
}

func firstText(n *html.Node) string {
	if text := label.Holding(n, ""); text != nil {
		return page.Collapse(text.Data)
	}
	return ""
}

// mendControl points a field at the control of the same role and name, or says why it cannot.
func (r *repairer) mendControl(ctx context.Context, field *recipe.Field, want recipe.Element, e *examination) (problem string, err error) {
	controls := controlsLike(r.page, want)
	likeness := func(n *html.Node) relocate.Candidate {
		return e.search.Assess(n, []string{cmp.Or(page.Text(n), want.Name)})
	}
	if len(controls) == 0 {
		return fmt.Sprintf("the page has no %s, and a control is only repaired to one of the same role and name", want), nil
	}
	var reasons []string
	old := *field
	if field.In == "" {
		if old.In, problem = r.placeOf(*field, want, controls); problem != "" {
			return problem, nil
		}
	}
	if old.In == "" && field.Remembered != nil && (len(controls) > 1 || want.Name == "") {
		candidates := make([]relocate.Candidate, len(controls))
		for i, n := range controls {
			candidates[i] = likeness(n)
		}
		best := slices.MaxFunc(candidates, func(a, b relocate.Candidate) int { return cmp.Compare(a.Score, b.Score) })
		at := slices.IndexFunc(candidates, func(c relocate.Candidate) bool { return c.Score == best.Score })
		rivals := slices.Delete(slices.Clone(candidates), at, at+1)
		// Like controls in like rows differ only in their place, which says nothing of the record.
		if slices.ContainsFunc(rivals, func(c relocate.Candidate) bool { return c.Path == best.Path || best.Score-c.Score < 1 }) || want.Name == "" && !best.Corroborated() {
			return fmt.Sprintf("%d controls could be the %s; discover it again, with a text of its row", len(controls), want), nil
		}
		controls, reasons = controls[at:at+1], best.Reasons
	}
	mended, err := learn.Retarget(ctx, old, r.page, cmp.Or(want.Name, want.Role), controls, r.request.StandardCSS)
	if err != nil {
		return err.Error(), ctx.Err()
	}
	if field.Element == nil || field.Attribute != "" && field.Attribute != mended.Attribute && page.Attr(controls[0], field.Attribute) != "" {
		mended.Attribute = field.Attribute // it is read as it was
	}
	matches, err := mended.Apply(r.page)
	if err != nil || len(matches) != 1 {
		return fmt.Sprintf("the %s is there, but has no value to read", want), err
	}
	if both, ok := join(field.Rule, mended.Rule); ok && !r.passesFixtures(field.Name, mended.Rule) && r.passesFixtures(field.Name, both) && sameValues(r.page, both, mended.Rule) {
		mended.Rule = both
	}
	change := Change{
		Field: field.Name, Old: field.Rule, New: mended.Rule, Learned: []string{}, Before: recipe.Values(e.matches), After: recipe.Values(matches),
		Reasons: append([]string{"it is the " + want.String()}, reasons...),
	}
	if field.Remembered != nil {
		change.Learned = field.Remembered.Values
	}
	*field, r.Changes = mended, append(r.Changes, change)
	return "", nil
}
