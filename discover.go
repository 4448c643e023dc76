package cssleuth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/repair/relocate"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Discovery is a recipe whose rules passed validation, and the evidence for each.
type Discovery struct {
	// Fields has the finding for each field that was learned. Its selector is for
	// the whole page, where that of a recipe with rows may be shorter.
	Fields map[string]*Finding `json:"fields"`
	Recipe *recipe.Recipe      `json:"recipe"`
	// Records are those of the first page, if the recipe has rows.
	Records []recipe.Record `json:"records,omitempty"`
	// RawHTML is true if the live pages gave the same values before their scripts
	// ran, so that the recipe needs no browser.
	RawHTML bool `json:"raw_html,omitempty"`
	// Chosen has, for a request with a description, the model's examples on each page.
	Chosen []Choice `json:"chosen,omitempty"`
	// Notices says how pages were loaded and examples chosen, where that was not as usual.
	Notices []string `json:"notices,omitempty"`

	// pages are the training pages as they were seen, and sources[i] is that of pages[i].
	pages   []*page.Page
	sources []Source
}

// A Finding is the rule for one field, and how far to trust it.
type Finding struct {
	discover.Result
	// BrowserChecked is true if the selector matched the same elements in the live
	// pages' own querySelectorAll.
	BrowserChecked bool `json:"browser_checked"`
	// Warnings says why the selector alone, pasted into a browser, would not give
	// the values, or why it may read a neighbour in some rows.
	Warnings []string `json:"warnings,omitempty"`
}

// Discover finds a rule for each field that the request has examples of. It
// returns all of them or an error.
func Discover(ctx context.Context, request DiscoverRequest) (*Discovery, error) {
	if err := request.check(); err != nil {
		return nil, kindError{ErrInput, err}
	}
	s := search{DiscoverRequest: request, pages: newLoader(request.LoadOptions).concealing()}
	defer s.pages.close()
	if err := s.parse(ctx); err != nil {
		return nil, err
	}
	if err := s.loadFrom(ctx, 0); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return s.found, nil
}

// A search is one call of Discover.
type search struct {
	DiscoverRequest
	pages     *loader
	documents []*document // one for each training page
	found     *Discovery
}

func (s *search) parse(ctx context.Context) error {
	failures := make([]error, len(s.Pages))
	var parsing sync.WaitGroup
	for i, training := range s.Pages {
		d := &document{source: training.Source, extends: s.Extend}
		s.documents = append(s.documents, d)
		s.pages.begin(d.source)
		parsing.Go(func() { failures[i] = d.parse(ctx) })
	}
	parsing.Wait()
	return cmp.Or(failures...)
}

// loadFrom loads the pages from the given one on, then learns. Each load happens
// inside the one before, so that live pages are still open to check selectors in.
func (s *search) loadFrom(ctx context.Context, next int) error {
	if next == len(s.Pages) {
		return s.leaveEvidence(ctx, s.learn(ctx))
	}
	return s.pages.showing(ctx, s.documents[next], s.Pages[next].wanted().texts(), func() error {
		return s.loadFrom(ctx, next+1)
	})
}

func (s *search) learn(ctx context.Context) error {
	s.found = &Discovery{Fields: map[string]*Finding{}, Recipe: new(recipe.Recipe)}
	learned := s.found.Recipe
	if s.Extend != nil {
		*learned = *s.Extend
		learned.Fields = slices.Clone(learned.Fields)
	}
	s.pages.remember(learned)
	if len(s.Steps) > 0 {
		learned.Steps = s.Steps
	}
	for _, d := range s.documents {
		s.found.pages, s.found.sources = append(s.found.pages, d.page), append(s.found.sources, d.source)
		if d.source.remote() {
			learned.URL = cmp.Or(learned.URL, withoutCredentials(d.source.URL))
		}
		learned.Render = learned.Render || d.page.Rendered()
		for _, notice := range d.notices {
			s.found.Notices = append(s.found.Notices, d.source.String()+": "+notice)
		}
	}
	if s.Describe != "" {
		if err := s.chooseExamples(ctx); err != nil {
			return err
		}
	}
	fields := s.fields()
	for _, name := range fields {
		field := recipe.Field{Name: name, Optional: slices.Contains(s.Optional, name)}
		if err := s.learnField(ctx, &field, s.goal(name)); err != nil {
			if len(fields) > 1 {
				err = fmt.Errorf("field %q: %w", name, err)
			}
			return s.explained(err)
		}
		learned.Fields = append(learned.Fields, field)
	}
	if s.Target {
		return ctx.Err() // controls make no records, and a robot meets them in a browser
	}
	if err := s.learnRecords(ctx); err != nil {
		return err
	}
	if err := s.learnNext(); err != nil {
		return err
	}
	s.tryRawHTML(ctx)
	return ctx.Err()
}

// goal returns what a field's rule has to find.
func (s *search) goal(field string) recipe.Goal {
	goal := recipe.Goal{Not: s.Not, All: s.All, Count: s.Count, StandardCSS: s.StandardCSS}
	for i, d := range s.documents {
		if examples := s.Pages[i].wanted()[field]; len(examples) > 0 {
			if len(s.Pages[i].Records) > 1 && len(slices.Compact(slices.Clone(examples))) == 1 {
				examples = examples[:1] // every record may repeat one value of the page
			}
			goal.Samples = append(goal.Samples, recipe.Sample{Name: d.source.String(), Page: d.page, Examples: examples, Pointed: pointed(d.page, s.Pages[i].Places[field])})
		}
	}
	return goal
}

func pointed(p *page.Page, places []int) (nodes []*html.Node) {
	if len(places) == 0 {
		return nil
	}
	elements := p.Elements()
	for _, place := range places {
		if 0 <= place && place < len(elements) {
			nodes = append(nodes, elements[place])
		}
	}
	return nodes
}

// learnField fills in a named field and its finding. If it fails, both stay as they were.
func (s *search) learnField(ctx context.Context, field *recipe.Field, goal recipe.Goal) error {
	if s.Target {
		return s.learnTarget(ctx, field, goal)
	}
	result, err := discover.Run(ctx, goal, s.options())
	switch {
	case err != nil:
		return withKind(err)
	case result.Confidence < s.MinConfidence:
		if result.Found.Fallback {
			result.Reasons = append(result.Reasons, result.Found.Why)
		}
		return lowConfidence(result, s.MinConfidence)
	}
	return s.adopt(ctx, field, goal, *result)
}

func lowConfidence(result *discover.Result, least float64) error {
	return failf(ErrLowConfidence,
		"the best selector, %s, has confidence %.2f, below the minimum of %v (%s); more examples or another page may raise it",
		result.Selector, result.Confidence, least, strings.Join(result.Reasons, "; "))
}

// adopt gives a field a rule that passed validation.
func (s *search) adopt(ctx context.Context, field *recipe.Field, goal recipe.Goal, result discover.Result) error {
	taught := slices.DeleteFunc(slices.Clone(s.documents), func(d *document) bool {
		return !slices.ContainsFunc(goal.Samples, func(sample recipe.Sample) bool { return sample.Page == d.page })
	})
	field.Rule = result.Rule
	if err := field.Learn(goal.Samples); err != nil {
		return err
	}
	matches, _ := field.Apply(goal.Samples[0].Page) // it passed validation on this page
	field.Remembered = relocate.Remember(goal.Samples[0].Page, matches)
	finding := &Finding{Result: result}
	finding.hintAtDoubts(*field, goal.Samples[0])
	finding.warnOfExtras(taught[0].page)
	finding.checkInBrowser(ctx, taught)
	s.found.Fields[field.Name] = finding
	return ctx.Err()
}

// hintAtDoubts says so if the rule's values are suspect on a page it was learned on.
func (f *Finding) hintAtDoubts(field recipe.Field, sample recipe.Sample) {
	matches, _ := field.Apply(sample.Page) // it passed validation on this page
	for _, doubt := range (recipe.Field{Profile: field.Profile}).Doubts(sample.Page, matches) {
		f.Hints = append(f.Hints, fmt.Sprintf("extract will call %s suspect: the field %s; add that as an example, or rule it out with --not", sample.Name, doubt))
	}
}

// explained adds what is known about the pages to a failure to find a selector.
func (s *search) explained(err error) error {
	if !errors.Is(err, ErrNoSelector) {
		return err
	}
	for _, notice := range s.found.Notices {
		err = fmt.Errorf("%w\n%s", err, notice)
	}
	for i, d := range s.documents {
		if discover.Present(d.page, s.Pages[i].wanted().texts()) {
			continue
		}
		if obstacle := wall(d.page); obstacle != "" {
			err = fmt.Errorf("%w\n%s is %s", err, d.source.String(), obstacle)
		} else if s.Static && hasScripts(d.page) {
			err = fmt.Errorf("%w\n%s has scripts that did not run; try without --static", err, d.source.String())
		}
	}
	return err
}
