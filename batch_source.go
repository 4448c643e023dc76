package cssleuth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/recipe"
)

// A batch reads the sources of one request, with one browser and one set of limits.
type batch struct {
	recipe *recipe.Recipe
	limit  int
	pages  *loader
	crawl  *crawl.Crawl
}

func newBatch(request BatchRequest) *batch {
	pages := newLoader(request.LoadOptions)
	limits := crawl.Options{
		Concurrency: cmp.Or(request.Concurrency, DefaultConcurrency),
		PerHost:     cmp.Or(request.PerHost, DefaultPerHost),
		Delay:       request.Delay,
		Retries:     max(cmp.Or(request.Retries, DefaultRetries), 0),
		Backoff:     500 * time.Millisecond,
	}
	if !request.IgnoreRobots {
		limits.GetRobots = pages.get
	}
	pages.tabs = make(chan struct{}, limits.Concurrency)
	return &batch{request.Recipe, max(request.Pages, 1), pages, crawl.New(limits)}
}

// admit fails if the recipe or the options lack something that a URL needs, such as a
// secret. That is a fault of the request, which would fail every page alike.
func (b *batch) admit(source Source) error {
	if !source.remote() {
		return nil
	}
	d := &document{source: source, recipe: b.recipe}
	if err := b.pages.plan(d, b.recipe); err != nil {
		return err
	}
	_, err := b.pages.request(d)
	return err
}

// local reads a source that has its own content.
func (b *batch) local(ctx context.Context, source Source) []*Extraction {
	results := b.pages.extractPages(ctx, b.recipe, source, b.limit, b.crawl.Follow)
	if rereadable := source.path != "" || source.read == nil; rereadable && errors.Is(results[0].Err, browser.ErrCrashed) {
		results = b.pages.extractPages(ctx, b.recipe, source, b.limit, b.crawl.Follow)
	}
	return results
}

// remote reads a URL and the pages that follow it, with retries.
func (b *batch) remote(ctx context.Context, visit *crawl.Visit, source Source) []*Extraction {
	t := b.newTrail(source)
	err := visit.Run(ctx, func() string { return t.next.source.URL }, func() error { return t.walk(ctx) })
	if len(t.results) == 0 {
		t.results = []*Extraction{b.refusal(source, err)}
	} else if last := t.results[len(t.results)-1]; last.Err != nil && errors.Is(err, last.Err) {
		// The error now says how often the page was tried.
		last.Err, last.Error = err, err.Error()
	}
	return t.results
}

// refusal is the result for a page that was never asked for.
func (b *batch) refusal(source Source, err error) *Extraction {
	result := failedExtraction(b.recipe, kindError{ErrUnreachable, fmt.Errorf("%s: %w", source, err)})
	if errors.Is(err, crawl.ErrDisallowed) {
		result.Status, result.Notices, result.Err, result.Error = StatusBlocked, []string{err.Error()}, nil, ""
	}
	result.Source = source.name()
	return result
}

// A trail is the pages of one source, as far as they have been read.
type trail struct {
	*batch
	// passed has the pages before next, which is where the next walk starts.
	passed pager
	next   document
	// results ends in a failure if the last walk did.
	results []*Extraction
}

func (b *batch) newTrail(source Source) *trail {
	return &trail{batch: b, next: document{source: source, turns: true}, passed: pager{
		pages: b.pages, recipe: b.recipe, source: source, limit: b.limit, visit: b.crawl.Follow,
		addresses: map[string]bool{}, contents: map[digest]bool{},
	}}
}

// walk reads pages until one fails, and returns its error. The next walk starts
// at the last link that was followed: a page that was reached by a click is only
// to be had by clicking again.
func (t *trail) walk(ctx context.Context) error {
	if t.limit == 1 {
		t.results = t.pages.extractPages(ctx, t.recipe, t.next.source, 1, t.crawl.Follow)
		return t.results[0].Err
	}
	for {
		p, d := t.passed, t.next
		p.results, p.addresses, p.contents = slices.Clone(p.results), maps.Clone(p.addresses), maps.Clone(p.contents)
		next := p.load(ctx, &d)
		err := p.results[len(p.results)-1].Err
		if err == nil || len(p.results) >= len(t.results) { // else an earlier walk got further
			t.results = p.results
		}
		if err != nil || next == nil {
			return err
		}
		t.passed, t.next = p, *next
	}
}
