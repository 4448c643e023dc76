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
	t := &trail{batch: b, source: source, from: source.URL}
	err := visit.Run(ctx, func() string { return t.from }, func() error { return t.walk(ctx) })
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
	source  Source
	results []*Extraction
	// The next walk starts at the address from, and replaces the results after the first kept.
	from string
	kept int
}

// walk reads pages until one fails, and returns its error. If that page has an
// address of its own, the next walk starts there. One that was reached by a
// click is only to be had by clicking again.
func (t *trail) walk(ctx context.Context) error {
	start, latest := t.source, t.from
	start.Name, start.URL = t.source.name(), t.from
	visited := []string{t.source.URL}
	found := t.pages.extractPages(ctx, t.recipe, start, t.limit-t.kept, func(ctx context.Context, address string) error {
		visited, latest = append(visited, latest), address
		return t.crawl.Follow(ctx, address)
	})
	if t.kept > 0 {
		found[0].URL = t.results[t.kept].URL
		found = t.untilRepeat(found)
	}
	last := found[len(found)-1]
	if last.Err != nil && t.kept+len(found) < len(t.results) {
		return last.Err // An earlier walk got further.
	}
	t.results = append(t.results[:t.kept], found...)
	if last.Err != nil && len(found) > 1 && !slices.Contains(visited, latest) {
		t.from, t.kept = latest, len(t.results)-1
	}
	return last.Err
}

// untilRepeat cuts a later walk where it comes round to a page of an earlier one.
func (t *trail) untilRepeat(found []*Extraction) []*Extraction {
	for i, result := range found {
		seen := func(earlier *Extraction) bool {
			return cmp.Or(earlier.URL, t.source.URL) == result.URL ||
				result.Status == StatusOK && maps.EqualFunc(earlier.Fields, result.Fields, slices.Equal)
		}
		if i > 0 && slices.ContainsFunc(t.results[:t.kept], seen) {
			return found[:i]
		}
	}
	return found
}
