package learn

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// mostTemplates bounds the search, and keeps a rule for each page from passing as learning.
const mostTemplates = 4

// A template is training pages that one rule serves.
type template struct {
	samples []recipe.Sample
	*discover.Result
}

// A splitter finds a rule for each template among a goal's pages. It asks no model.
type splitter struct{ goal recipe.Goal }

// byTemplate returns the rule for the first of several templates, with the confidence
// of the whole, and the rules for the others. The result is nil if the pages do not
// fall into templates, or their examples do not seem to be of one field.
func byTemplate(ctx context.Context, goal recipe.Goal) (result *discover.Result, otherwise []recipe.Rule) {
	if len(goal.Samples) < 2 {
		return nil, nil
	}
	s := splitter{goal}
	templates := s.group(ctx)
	if len(templates) < 2 || !oneField(templates) {
		return nil, nil
	}
	if templates = s.order(ctx, templates); templates == nil {
		return nil, nil
	}
	result = combined(templates)
	for _, t := range templates[1:] {
		otherwise = append(otherwise, t.Rule)
	}
	whole := recipe.Field{Rule: result.Rule, Otherwise: otherwise}
	if !s.proves(whole, templates) {
		return nil, nil
	}
	matches, _ := whole.Apply(goal.Samples[0].Page) // it has just been proven here
	result.Values = recipe.Values(matches)
	return result, otherwise
}

// goalFor narrows the goal to some pages. Those without examples may be of any template.
func (s splitter) goalFor(samples, lacking []recipe.Sample) recipe.Goal {
	goal := s.goal
	goal.All, goal.Samples, goal.Unlabelled = s.goal.Many(), samples, nil
	goal.Lacking = slices.Concat(s.goal.Lacking, lacking)
	return goal
}

// ruleFor returns the best rule that holds on some pages and finds nothing on others, or nil.
func (s splitter) ruleFor(ctx context.Context, samples, lacking []recipe.Sample) *discover.Result {
	result, err := discover.Run(ctx, s.goalFor(samples, lacking), discover.Options{})
	if err != nil {
		return nil
	}
	return result
}

// group puts each page with the first template that a sound rule shares with it.
func (s splitter) group(ctx context.Context) (templates []template) {
	for _, sample := range s.goal.Samples {
		if s.join(ctx, templates, sample) {
			continue
		}
		own := template{samples: []recipe.Sample{sample}}
		if own.Result = s.ruleFor(ctx, own.samples, nil); own.Result == nil || len(templates) == mostTemplates {
			return nil
		}
		templates = append(templates, own)
	}
	return templates
}

func (s splitter) join(ctx context.Context, templates []template, sample recipe.Sample) bool {
	for i, t := range templates {
		samples := append(slices.Clone(t.samples), sample)
		if result := s.ruleFor(ctx, samples, nil); result != nil && (!isGuess(result) || Passes(s.goalFor(samples, nil), t.Rule)) {
			templates[i] = template{samples, result}
			return true
		}
	}
	return false
}

func isGuess(result *discover.Result) bool {
	return recipe.Field{Confidence: storedConfidence(result.Confidence)}.IsGuess()
}

// order arranges templates so that each rule finds nothing on the pages of those
// after it. The commonest comes first where there is a choice.
func (s splitter) order(ctx context.Context, left []template) (ordered []template) {
	slices.SortStableFunc(left, func(a, b template) int { return len(b.samples) - len(a.samples) })
	others := func(at int) (samples []recipe.Sample) {
		for _, t := range slices.Concat(left[:at], left[at+1:]) {
			samples = append(samples, t.samples...)
		}
		return samples
	}
	next := func() int {
		for at, t := range left {
			if !findsOnAny(t.Rule, others(at)) {
				return at
			}
		}
		for at, t := range left {
			if result := s.ruleFor(ctx, t.samples, others(at)); result != nil {
				left[at].Result = result
				return at
			}
		}
		return -1
	}
	for len(left) > 0 {
		at := next()
		if at < 0 {
			return nil
		}
		ordered = append(ordered, left[at])
		left = slices.Delete(left, at, at+1)
	}
	return ordered
}

func findsOnAny(rule recipe.Rule, samples []recipe.Sample) bool {
	return slices.ContainsFunc(samples, func(s recipe.Sample) bool { return len(ValuesOn(s.Page, rule)) > 0 })
}

// proves reports whether a field gives, on every training page, the values of that page's own rule.
func (s splitter) proves(field recipe.Field, templates []template) bool {
	gives := func(p *page.Page, values []string) bool {
		matches, err := field.Apply(p)
		return err == nil && slices.Equal(recipe.Values(matches), values)
	}
	for _, t := range templates {
		if slices.ContainsFunc(t.samples, func(s recipe.Sample) bool { return !gives(s.Page, ValuesOn(s.Page, t.Rule)) }) {
			return false
		}
	}
	return !slices.ContainsFunc(s.goal.Lacking, func(s recipe.Sample) bool { return !gives(s.Page, nil) })
}

// oneField reports whether the templates' examples may be of one field. They are not
// if their values differ in sort, or if each of two templates has the other's value too.
func oneField(templates []template) bool {
	for i, a := range templates {
		for _, b := range templates[:i] {
			if a.isText() != b.isText() && !namedAlike(a, b) || findsOnAny(a.Rule, b.samples) && findsOnAny(b.Rule, a.samples) {
				return false
			}
		}
	}
	return true
}

func (t template) isText() bool { return shape.SortOf(t.Values[0]) == shape.Text }

// words returns what the page calls the value: in its element's names, its label and its JSON path.
func (t template) words() []string {
	matches, _ := t.Apply(t.samples[0].Page) // it passed validation on this page
	n := matches[0].Node
	texts := []string{t.JSON[strings.Index(t.JSON, ".")+1:], t.After}
	if t.JSON == "" {
		texts = append(texts, label.Of(n), strings.TrimPrefix(t.Attribute, "data-"))
		for _, attribute := range []string{"id", "class", "itemprop", "property", "name"} {
			texts = append(texts, page.Attr(n, attribute))
		}
		if strings.Contains(n.Data, "-") {
			texts = append(texts, n.Data)
		}
	}
	return names.Words(strings.Join(texts, " "))
}

// label returns the words before the value, if they end in a colon.
func (t template) label() string {
	matches, _ := t.Apply(t.samples[0].Page) // it passed validation on this page
	if words, _ := label.Before(matches[0].Node); label.HasColon(words) {
		return words
	}
	return ""
}

// namedAlike reports whether two templates share a word for the value that is rare on their
// pages, as "price" is and "product" or "text" are not.
func namedAlike(a, b template) bool {
	if ours := a.label(); ours != "" && label.Same(ours, b.label()) {
		return true
	}
	theirs := b.words()
	return slices.ContainsFunc(a.words(), func(word string) bool {
		return len(word) > 2 && slices.Contains(theirs, word) && a.isParticular(word) && b.isParticular(word)
	})
}

// isParticular reports whether a word names only the values, and what is around or inside them.
func (t template) isParticular(word string) bool {
	p := t.samples[0].Page
	matches, _ := t.Apply(p) // it passed validation on this page
	for _, n := range p.Elements() {
		if slices.Contains(names.Words(page.Attr(n, "id")+" "+page.Attr(n, "class")), word) &&
			!slices.ContainsFunc(matches, func(m recipe.Match) bool { return similarity.Contains(n, m.Node) || similarity.Contains(m.Node, n) }) {
			return false
		}
	}
	return true
}

// combined returns the first template's result, speaking for all. The whole is less
// sure than its weakest rule, since a site with two templates may have a third.
func combined(templates []template) *discover.Result {
	const unseenTemplate, sameForm, unproven = 0.9, 0.7, 0.2
	result := *templates[0].Result
	result.Reasons, result.Witnesses = nil, nil
	ceiling := 1.0
	for i, t := range templates {
		result.Confidence = min(result.Confidence, t.Confidence)
		result.Witnesses = append(result.Witnesses, t.Witnesses[:min(len(t.Witnesses), 1)]...)
		result.Reasons = append(result.Reasons, fmt.Sprintf("%s serves %s: %s", t.Selector, t.pages(), strings.Join(t.Reasons, ", ")))
		switch first := templates[0]; {
		case i == 0 || namedAlike(first, t):
		case !t.isText() && shape.Of(t.Values[0]) == shape.Of(first.Values[0]):
			ceiling = min(ceiling, sameForm)
		default:
			ceiling = unproven
		}
	}
	if ceiling < 1 {
		result.Reasons = append(result.Reasons, "no name or label shows that the templates' examples are the same thing")
	}
	result.Confidence = storedConfidence(min(unseenTemplate*result.Confidence, ceiling))
	// These were for one template's pages alone.
	result.Hints, result.Ambiguity, result.Ask, result.Alternatives = nil, nil, nil, []discover.Alternative{}
	result.Found.Why = "the pages are of several templates"
	return &result
}

func (t template) pages() string {
	if len(t.samples) == 1 {
		return t.samples[0].Name
	}
	return fmt.Sprintf("%s and %d more", t.samples[0].Name, len(t.samples)-1)
}
