// Package learn makes a recipe from examples: its fields, rows, targets and the way
// to the next page.
package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/base/ahead"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/load/obstacle"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Discovery is a recipe and the evidence for it, as in the root package.
type Discovery struct {
	Fields  map[string]*Finding
	Recipe  *recipe.Recipe
	Records []recipe.Record
	RawHTML bool
	Chosen  []Choice
	Notices []string
	// Pages are the training pages as they were seen, and Sources[i] is that of Pages[i].
	Pages   []*page.Page
	Sources []load.Source
}

// A Finding is the rule for one field, and how far to trust it.
type Finding struct {
	discover.Result
	Otherwise      []recipe.Rule
	BrowserChecked bool
	Warnings       []string
	Locators       *discover.Locators
	Positional     bool
	ProposedType   string
}

// Discover finds a rule for each field that the request has examples of. It
// returns all of them or an error.
func Discover(ctx context.Context, request Request) (*Discovery, error) {
	if err := request.Check(); err != nil {
		return nil, fault.Wrap(fault.ErrInput, err)
	}
	request.Pages = examplesFirst(request.Pages)
	s := search{Request: request, pages: load.New(request.Options).Concealing(), declined: map[string][]string{}, reaching: new(sync.Mutex)}
	defer s.pages.Close()
	ahead.Start(score.Current) // its file is read while the pages are
	if err := s.parse(ctx); err != nil {
		return nil, err
	}
	if s.Before != nil {
		s.Before(ctx, s.pages)
	}
	if err := s.loadFrom(ctx, 0); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return s.found, nil
}

// A search is one call of Discover.
type search struct {
	Request
	pages     *load.Loader
	documents []*load.Document // one for each training page
	// unlabelled are the samples that could be loaded. One that was asked about is among documents too.
	unlabelled []*load.Document
	empty      *load.Document // the page that is given as empty
	// declined has, for each field, the texts that answers ruled out.
	declined map[string][]string
	// chosen and notices are of what is done once, however often the recipe is learned.
	chosen  []Choice
	notices []string
	found   *Discovery
	// described has, for each page, all the values that the description was taken to mean.
	described [][]string
	// reaching is held by reachOut.
	reaching *sync.Mutex
}

func (s *search) parse(ctx context.Context) error {
	failures := make([]error, len(s.Pages))
	var parsing sync.WaitGroup
	for i, training := range s.Pages {
		d := &load.Document{Source: training.Source, Extends: s.Extend}
		s.documents = append(s.documents, d)
		s.pages.Begin(d.Source)
		parsing.Go(func() { failures[i] = d.Parse(ctx) })
	}
	parsing.Wait()
	return cmp.Or(failures...)
}

// loadFrom loads the pages from the given one on, then learns. Each load happens
// inside the one before, so that live pages are still open to check selectors in.
func (s *search) loadFrom(ctx context.Context, next int) error {
	if next == len(s.Pages) {
		if err := s.loadSamples(ctx); err != nil {
			return err
		}
		if err := s.loadEmpty(ctx); err != nil {
			return err
		}
		if err := s.leaveEvidence(ctx, s.learnUntilCancelled(ctx)); err != nil {
			return err
		}
		return s.tryPaging(ctx)
	}
	return s.pages.Showing(ctx, s.documents[next], Wanted(s.Pages[next].wanted().texts()), func() error {
		return s.loadFrom(ctx, next+1)
	})
}

// learn makes the recipe. Where each page has one record, a gap in one means that
// its row lacks the field or, if the pages turn out to list no rows, that the page does.
func (s *search) learn(ctx context.Context) error {
	err := s.learnRecipe(ctx)
	if whole, hasGap := asWholePages(s.Pages); hasGap && (errors.Is(err, fault.ErrNoSelector) || err == nil && s.found.Recipe.Rows == nil) {
		s.Pages = whole
		return s.learnRecipe(ctx)
	}
	return err
}

func (s *search) learnRecipe(ctx context.Context) error {
	s.found = &Discovery{Fields: map[string]*Finding{}, Recipe: new(recipe.Recipe)}
	learned := s.found.Recipe
	if s.Extend != nil {
		*learned = *s.Extend
		learned.Fields = slices.Clone(learned.Fields)
	}
	s.reachOut(ctx, func() { s.pages.Remember(learned) })
	if len(s.Steps) > 0 {
		learned.Steps = s.Steps
	}
	for _, d := range s.documents {
		s.found.Pages, s.found.Sources = append(s.found.Pages, d.Page), append(s.found.Sources, d.Source)
		if d.Source.Remote() {
			learned.URL = cmp.Or(learned.URL, load.WithoutCredentials(d.Source.URL))
		}
		learned.Render = learned.Render || d.Page.Rendered()
		for _, notice := range d.Notices {
			s.found.Notices = append(s.found.Notices, d.Source.String()+": "+notice)
		}
	}
	if s.Describe != "" && s.chosen == nil {
		if err := s.chooseExamples(ctx); err != nil {
			return err
		}
	}
	s.found.Chosen, s.found.Notices = s.chosen, append(s.found.Notices, s.notices...)
	if s.onlyPaging() {
		return s.learnPaging()
	}
	s.splitLists()
	fields := s.fields()
	for _, name := range fields {
		goal := s.goal(name)
		field := recipe.Field{Name: name, Optional: slices.Contains(s.Optional, name) || len(goal.Lacking) > 0}
		if err := s.learnField(ctx, &field, goal); err != nil {
			if len(fields) > 1 {
				err = fmt.Errorf("field %q: %w", name, err)
			}
			return s.explained(err)
		}
		if err := s.checkDescribed(field); err != nil {
			return err
		}
		learned.Fields = append(learned.Fields, field)
	}
	if s.Target {
		s.noteUnmetPreferences()
		return ctx.Err() // controls make no records, and a robot meets them in a browser
	}
	if err := s.learnRecords(ctx); err != nil {
		return err
	}
	if err := s.prove(); err != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if err := s.learnPaging(); err != nil {
		return err
	}
	s.learnTypes(ctx)
	s.tryRawHTML(ctx)
	s.noteUnmetPreferences()
	return ctx.Err()
}

// goal returns what a field's rule has to find.
func (s *search) goal(field string) recipe.Goal {
	goal := recipe.Goal{Not: slices.Concat(s.Not, s.declined[field]), All: s.All, Count: s.Count, StandardCSS: s.StandardCSS, Prefer: s.Prefer, Avoid: s.Avoid}
	for i, d := range s.documents {
		if examples := s.Pages[i].wanted()[field]; len(examples) > 0 {
			if len(s.Pages[i].Records) > 1 && len(slices.Compact(slices.Clone(examples))) == 1 {
				examples = examples[:1] // every record may repeat one value of the page
			}
			goal.Samples = append(goal.Samples, recipe.Sample{Name: d.Source.String(), Page: d.Page, Examples: examples, Pointed: pointed(d.Page, s.Pages[i].Places[field])})
		} else if s.Pages[i].without(field) {
			goal.Lacking = append(goal.Lacking, recipe.Sample{Name: d.Source.String(), Page: d.Page})
		}
	}
	for _, d := range s.unlabelled {
		if !slices.ContainsFunc(slices.Concat(goal.Samples, goal.Lacking), func(known recipe.Sample) bool { return known.Page == d.Page }) {
			goal.Unlabelled = append(goal.Unlabelled, recipe.Sample{Name: sampleName(d.Source), Page: d.Page})
		}
	}
	return goal
}

// learnField fills in a named field and its finding. If it fails, both stay as they were.
func (s *search) learnField(ctx context.Context, field *recipe.Field, goal recipe.Goal) error {
	if s.Target {
		return s.learnTarget(ctx, field, goal)
	}
	result, err := s.discoverList(ctx, goal)
	var otherwise []recipe.Rule
	if s.Policy != discover.Model && (errors.Is(err, fault.ErrNoSelector) || err == nil && isGuess(result)) {
		if split, rest := byTemplate(ctx, goal); split != nil && (err != nil || !isGuess(split)) {
			result, otherwise, err = split, rest, nil
		}
	}
	switch {
	case err != nil:
		return withKind(err)
	case result.Confidence < s.MinConfidence:
		if result.Found.Fallback {
			result.Reasons = append(result.Reasons, result.Found.Why)
		}
		return lowConfidence(result, s.MinConfidence)
	}
	return s.adopt(ctx, field, goal, *result, otherwise...)
}

func lowConfidence(result *discover.Result, least float64) error {
	return fault.Errorf(fault.ErrLowConfidence,
		"the best selector, %s, has confidence %.2f, below the minimum of %v (%s); more examples or another page may raise it",
		result.Selector, result.Confidence, least, strings.Join(result.Reasons, "; "))
}

// adopt gives a field a rule that passed validation, and any for other templates.
func (s *search) adopt(ctx context.Context, field *recipe.Field, goal recipe.Goal, result discover.Result, otherwise ...recipe.Rule) error {
	taught := slices.DeleteFunc(slices.Clone(s.documents), func(d *load.Document) bool {
		return !slices.ContainsFunc(goal.Samples, func(sample recipe.Sample) bool { return sample.Page == d.Page })
	})
	result.Rule = synth.Bind(result.Rule, s.found.Pages...)
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := Equip(field, goal, result, otherwise...); err != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	finding := &Finding{Result: result, Otherwise: otherwise}
	finding.Witnesses = field.Witnesses
	finding.hintAtGuess(ctx, *field)
	finding.hintAtDoubts(ctx, *field, goal.Samples[0])
	finding.warnOfExtras(ctx, taught[0].Page, s.Target)
	s.reachOut(ctx, func() { finding.checkInBrowser(ctx, taught) })
	s.found.Fields[field.Name] = finding
	return ctx.Err()
}

// hintAtDoubts says so if the rule's values are suspect on a page it was learned on.
func (f *Finding) hintAtDoubts(ctx context.Context, field recipe.Field, sample recipe.Sample) {
	matches, _ := field.Apply(sample.Page) // it passed validation on this page
	for _, doubt := range (recipe.Field{Profile: field.Profile}).Doubts(sample.Page, matches) {
		f.Hints = append(f.Hints, fmt.Sprintf("extract will call %s suspect: the field %s; add that as an example, or rule it out%s", sample.Name, doubt, fault.Cite(ctx, fault.Not)))
	}
}

// explained adds what is known about the pages to a failure to find a selector.
func (s *search) explained(err error) error {
	if !errors.Is(err, fault.ErrNoSelector) {
		return err
	}
	if s.Count > 0 {
		err = fault.Advise(err, fault.Count.Dropped())
	}
	if len(s.Avoid) > 0 {
		err = fault.Advise(fmt.Errorf("%w\nno selector was allowed to test for %s", err, strings.Join(s.Avoid, " or ")), fault.Avoid.Dropped())
	}
	for _, notice := range s.found.Notices {
		err = fmt.Errorf("%w\n%s", err, notice)
	}
	for i, d := range s.documents {
		if present(d.Page, s.Pages[i].wanted().texts()) {
			continue
		}
		if wall := obstacle.On(d.Page); wall != "" {
			err = fmt.Errorf("%w\n%s is %s", err, d.Source.String(), wall)
		} else if s.Static && load.HasScripts(d.Page) {
			err = fault.Advise(fmt.Errorf("%w\n%s has scripts that did not run, since the load was static", err, d.Source.String()), fault.Static.Dropped())
		}
	}
	return err
}

// withKind gives an error of the discover package its kind.
func withKind(err error) error {
	switch {
	case errors.Is(err, fault.ErrNoSelector), errors.Is(err, fault.ErrModel):
		return err
	case errors.Is(err, discover.ErrPrompt):
		return fault.Wrap(fault.ErrInput, err)
	}
	return fault.Wrap(fault.ErrNoSelector, err)
}

// leaveEvidence does so for every page of a search, and adds to its outcome where it is.
func (s *search) leaveEvidence(ctx context.Context, failure error) error {
	for _, d := range s.documents {
		d.Recipe = s.found.Recipe
		for _, notice := range s.pages.LeaveEvidence(ctx, d, func() bool { return failure != nil }) {
			if failure != nil {
				failure = fmt.Errorf("%w\n%s", failure, notice)
			} else {
				s.found.Notices = append(s.found.Notices, notice)
			}
		}
	}
	return failure
}

// ValuesOn returns a rule's values on a page.
func ValuesOn(p *page.Page, rule recipe.Rule) []string {
	matches, _ := rule.Apply(p) // a rule that is refused has no values
	return recipe.Values(matches)
}
