package cssleuth

import (
	"context"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// DefaultField is the name of a field that the user did not name.
const DefaultField = learn.DefaultField

// Examples holds, for each field, some of the texts wanted from a page. One text
// means that value alone. Two or more mean the whole list they belong to. An empty
// list says that the page lacks the field, which makes it optional.
type Examples map[string][]string

// A TrainingPage is a page to learn from.
type TrainingPage struct {
	Source   Source   `json:"source"`
	Examples Examples `json:"examples"`
	// Records are examples that belong together, row by row. A nil value says that
	// the row lacks the field. One record on a page that lists its like means them all.
	Records []recipe.Record `json:"records,omitempty"`
	// Places says, for a field whose examples stand in several places, which elements
	// are meant, by their indexes in [page.Page.Elements].
	Places map[string][]int `json:"places,omitempty"`
}

// A DiscoverRequest asks for a rule for each field that has examples.
type DiscoverRequest struct {
	// Pages are the training pages. A rule must hold on all that have examples of
	// its field.
	Pages []TrainingPage `json:"pages"`
	// Samples are more pages of the same kind, without examples: at most 1,000.
	// A rule that finds a like value on each is preferred, and where good rules
	// disagree, [discover.Result.Ask] names one. A sample that cannot be loaded is
	// left out with a notice.
	Samples []Source `json:"samples,omitempty"`
	// FindSamples is how many more samples to take from the links of the first training
	// page that is a URL: pages of its site with a like address and like markup, which
	// robots.txt allows. The notices name them.
	FindSamples int `json:"find_samples,omitempty"`
	// Prefer lists what selectors should test for if they can: an attribute's name,
	// a ".class" or an "#id". A * stands for any characters.
	Prefer []string `json:"prefer,omitempty"`
	// Avoid lists, in the same form, what no selector may test for.
	Avoid []string `json:"avoid,omitempty"`
	// FieldOrder is the order of the recipe's fields. Those it leaves out follow by name.
	FieldOrder []string `json:"field_order,omitempty"`
	// Optional names the fields that a page may lack.
	Optional []string `json:"optional,omitempty"`
	// Types gives fields, by name, a type such as "number", or a type and a format, such
	// as "date:dmy". "auto" is the proposed type, and "text" none. The name "*" is all others.
	Types map[string]string `json:"types,omitempty"`
	// Extend, if set, is a recipe to add the fields to. It is not changed: the
	// discovery has a longer copy.
	Extend *recipe.Recipe `json:"extend,omitempty"`
	// Follow names a link field of Extend, at any depth. The pages are then ones that it
	// leads to, and each record gains their fields. If they are live, the list's other
	// links are samples: five, or FindSamples.
	Follow string `json:"follow,omitempty"`
	// Next is the label of, or a selector for, the control that leads to the next
	// page. Without it, a live list's evident one is taken. "auto" demands the evident
	// one, on any page. With Next, the pages need no examples.
	Next string `json:"next,omitempty"`
	// Empty is a page of the same list without items, such as a search without hits.
	// The recipe learns its words, so that such a page is no failure.
	Empty *Source `json:"empty,omitempty"`
	// Target takes each example for what a person sees of a button, link or form
	// field, or else for its purpose, as in "password of the login form". It asks
	// for a standard selector that matches that control alone.
	Target bool `json:"target,omitempty"`
	// In, with Target, is a text of the row, card, dialog or section that has the control.
	In string `json:"in,omitempty"`
	// All asks for the whole list, even from one example.
	All bool `json:"all,omitempty"`
	// Count, if not 0, is the number of values of each field on each page.
	Count int `json:"count,omitempty"`
	// Not lists texts that must not be among the values.
	Not []string `json:"not,omitempty"`
	// StandardCSS forbids selectors that a browser would reject.
	StandardCSS bool `json:"standard_css,omitempty"`
	// MinConfidence, from 0 to 1, makes a less certain rule an [ErrLowConfidence].
	MinConfidence float64 `json:"min_confidence,omitempty"`
	// Describe stands in for examples: it says in words which values are wanted. Examples
	// of [DefaultField] are picked by what each page calls its values, or by the model if
	// there is one. Without a model, a doubt is an [ErrNoSelector] that lists the candidates.
	Describe string `json:"describe,omitempty"`
	// Policy says who proposes selectors. With a model, the default is [discover.Hybrid].
	Policy discover.Policy `json:"policy,omitempty"`
	// MaxSteps limits each of the model's runs, as [discover.Options.MaxSteps] does.
	MaxSteps int `json:"max_steps,omitempty"`
	// Model, if set, is sent views of the pages. It has no JSON form, so a decoded
	// request never chooses where they go.
	Model *llm.Client `json:"-"`
	// OnEvent, if set, is told of each step of the search, one field after another.
	OnEvent func(agent.Event) `json:"-"`
	// OnQuestion, if set, is put a few questions at most, and the recipe is learned
	// again from each answer. An answer without values says that the page lacks the
	// field. After no answer, nothing more is asked of that field.
	OnQuestion func(context.Context, Question) (values []string, answered bool) `json:"-"`
	LoadOptions
}

// A Question asks for a field's values on a sample, where good rules disagree.
type Question struct {
	Field string
	discover.Question
	// Problem, on a second try, says why no rule fits the last answer.
	Problem string
}

// A Discovery is a recipe whose rules passed validation, and the evidence for each.
type Discovery struct {
	// Fields has the finding for each field that was learned. Its selector is for
	// the whole page, where that of a recipe with rows may be shorter.
	Fields map[string]*Finding `json:"fields"`
	Recipe *recipe.Recipe      `json:"recipe"`
	// Next is the recipe's control for the next page, if it has one.
	Next *recipe.Next `json:"next,omitempty"`
	// Records are those of the first page, if the recipe has rows.
	Records []recipe.Record `json:"records,omitempty"`
	// RawHTML is true if the live pages gave the same values before their scripts
	// ran, so that the recipe needs no browser.
	RawHTML bool `json:"raw_html,omitempty"`
	// Chosen has, for a request with a description, the examples picked on each page.
	Chosen []Choice `json:"chosen,omitempty"`
	// Notices says how pages were loaded and examples chosen, where that was not as usual.
	Notices []string `json:"notices,omitempty"`

	// pages are the training pages as they were seen, and sources[i] is that of pages[i].
	pages   []*page.Page
	sources []load.Source
	// follow is the link that leads to them, if any.
	follow string
}

// A Finding is the rule for one field, and how far to trust it.
type Finding struct {
	discover.Result
	// Otherwise has the rules for pages on which this one finds nothing, if the
	// training pages are of several templates.
	Otherwise []recipe.Rule `json:"otherwise,omitempty"`
	// BrowserChecked is true if the selector matched the same elements in the live
	// pages' own querySelectorAll.
	BrowserChecked bool `json:"browser_checked"`
	// Warnings says why the selector alone, pasted into a browser, would not give
	// the values, or why it may read a neighbour in some rows.
	Warnings []string `json:"warnings,omitempty"`
	// Locators are set for a target.
	Locators *discover.Locators `json:"locators,omitempty"`
	// Positional is true if a target's selector counts rows or elements, since standard CSS cannot read text.
	Positional bool `json:"positional,omitempty"`
	// ProposedType is the type that all the values plainly have, if any. See [DiscoverRequest.Types].
	ProposedType string `json:"proposed_type,omitempty"`
}

// A Choice is the examples that were picked on one page, from a description. Without
// a model, they are By "builtin".
type Choice struct {
	// Source is the page's name.
	Source string `json:"source"`
	discover.Choice
	// Why lists the labels, headers and names that led to a choice without a model.
	Why []string `json:"why,omitempty"`
}

// Discover finds a rule for each field that the request has examples of. It
// returns all of them or an error.
func Discover(ctx context.Context, request DiscoverRequest) (*Discovery, error) {
	if most := learn.MaxSamples - len(request.Samples); request.FindSamples < 0 || request.FindSamples > max(most, 0) {
		return nil, fault.Errorf(ErrInput, "%d samples are to be found: give a number from 0 to %d", request.FindSamples, max(most, 0))
	}
	if request.Follow != "" {
		return request.discoverFollowed(ctx)
	}
	return request.learnWith(ctx, learn.Discover)
}

func (r DiscoverRequest) internal() learn.Request {
	request := learn.Request{
		FieldOrder: r.FieldOrder, Optional: r.Optional, Extend: r.Extend, Next: r.Next, Target: r.Target, In: r.In,
		All: r.All, Count: r.Count, Not: r.Not, StandardCSS: r.StandardCSS, MinConfidence: r.MinConfidence,
		Describe: r.Describe, Policy: r.Policy, MaxSteps: r.MaxSteps, Model: r.Model, OnEvent: r.OnEvent,
		Types: r.Types, Prefer: r.Prefer, Avoid: r.Avoid, Options: r.LoadOptions.internal(),
	}
	request.TryNext = crawl.TryNext
	if r.Empty != nil {
		request.Empty = new(r.Empty.internal())
	}
	if r.FindSamples > 0 {
		request.FindSamples = crawl.Samples(r.FindSamples, DefaultPerHost)
	}
	if r.OnQuestion != nil {
		request.OnQuestion = func(ctx context.Context, q learn.Question) ([]string, bool) { return r.OnQuestion(ctx, Question(q)) }
	}
	for _, sample := range r.Samples {
		request.Samples = append(request.Samples, sample.internal())
	}
	for _, p := range r.Pages {
		request.Pages = append(request.Pages, learn.TrainingPage{Source: p.Source.internal(), Examples: learn.Examples(p.Examples), Records: p.Records, Places: p.Places})
	}
	return request
}

func discoveryOf(found *learn.Discovery, err error) (*Discovery, error) {
	if err != nil {
		return nil, err
	}
	d := &Discovery{
		Fields: map[string]*Finding{}, Recipe: found.Recipe, Records: found.Records, RawHTML: found.RawHTML,
		Next: found.Recipe.Next, Notices: found.Notices, pages: found.Pages, sources: found.Sources,
	}
	for name, finding := range found.Fields {
		d.Fields[name] = (*Finding)(finding)
	}
	for _, choice := range found.Chosen {
		d.Chosen = append(d.Chosen, Choice(choice))
	}
	return d, nil
}
