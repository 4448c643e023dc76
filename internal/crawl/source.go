package crawl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// A run reads the sources of one request, with one browser and one set of limits.
type run struct {
	recipe *recipe.Recipe
	limit  int
	pages  *load.Loader
	crawl  *Crawl
	// firstRecipe has the login that pages is for.
	firstRecipe *atomic.Pointer[recipe.Recipe]
	// followers has one for each link that the recipe follows.
	followers []*follower
}

func newRun(request Batch) *run {
	pages := load.New(request.Load)
	pages.Tabs = make(chan struct{}, request.Concurrency)
	return runOn(pages, request)
}

func runOn(pages *load.Loader, request Batch) *run {
	limits := Options{
		Concurrency: request.Concurrency,
		PerHost:     request.PerHost,
		Delay:       request.Delay,
		Retries:     request.Retries,
		Backoff:     500 * time.Millisecond,
	}
	if !request.IgnoreRobots {
		limits.GetRobots = pages.Get
	}
	return &run{recipe: request.Recipe, limit: max(request.Pages, 1), pages: pages, crawl: New(limits), firstRecipe: new(atomic.Pointer[recipe.Recipe])}
}

// admit fails if the recipe or the options lack something that a URL needs, such as a
// secret. That is a fault of the request, which would fail every page alike.
func (r *run) admit(ctx context.Context, source load.Source) error {
	if !source.Remote() {
		return nil
	}
	d := &load.Document{Source: source, Recipe: r.recipe}
	if err := r.pages.Plan(d, r.recipe); err != nil {
		return err
	}
	_, err := r.pages.Request(ctx, d)
	return err
}

// local reads a source that has its own content.
func (r *run) local(ctx context.Context, source load.Source) []*extract.Result {
	results := extractPages(ctx, r.pages, r.recipe, source, r.limit, r.crawl.Follow)
	if rereadable := source.Path != "" || source.Read == nil; rereadable && errors.Is(results[0].Err, browser.ErrCrashed) {
		results = extractPages(ctx, r.pages, r.recipe, source, r.limit, r.crawl.Follow)
	}
	return r.gather(source).finish(ctx, results)
}

// remote reads a URL and the pages that follow it, with retries.
func (r *run) remote(ctx context.Context, visit *Visit, source load.Source) []*extract.Result {
	t := r.newTrail(visit, source)
	err := visit.Run(ctx, func() string { return t.next.Source.URL }, func() error { return t.walk(ctx) })
	if len(t.results) == 0 {
		t.results = []*extract.Result{r.refusal(ctx, source, err)}
	} else if last := t.results[len(t.results)-1]; last.Err != nil && errors.Is(err, last.Err) {
		last.Err = err // which now says how often the page was tried
	}
	return t.linked.finish(ctx, t.results)
}

// refusal is the result for a page that was never asked for.
func (r *run) refusal(ctx context.Context, source load.Source, err error) *extract.Result {
	result := extract.Failure(r.recipe, fault.Wrap(fault.ErrUnreachable, fmt.Errorf("%s: %w", source, err)))
	if errors.Is(err, ErrDisallowed) {
		result.Status, result.Notices, result.Err = extract.Blocked, []string{fault.Explain(ctx, err)}, nil
	}
	result.Source = source.Label()
	return result
}

// A trail is the pages of one source, as far as they have been read.
type trail struct {
	*run
	// passed has the pages before next, which is where the next walk starts.
	passed pager
	next   load.Document
	// results ends in a failure if the last walk did.
	results []*extract.Result
	linked  *gathering
}

func (r *run) newTrail(visit *Visit, source load.Source) *trail {
	return &trail{run: r, linked: r.gather(source), next: load.Document{Source: source, Turns: true}, passed: pager{
		pages: r.pages, recipe: r.recipe, source: source, limit: r.limit, visit: visit.turnPage,
		addresses: map[string]bool{}, contents: map[digest]bool{},
	}}
}

// walk reads pages until one fails, and returns its error. The next walk starts
// at the last link that was followed: a page that was reached by a click is only
// to be had by clicking again.
func (t *trail) walk(ctx context.Context) error {
	if t.limit == 1 {
		t.results = extractPages(ctx, t.pages, t.recipe, t.next.Source, 1, t.passed.visit)
		return t.results[0].Err
	}
	for {
		p, d := t.passed, t.next
		p.results, p.addresses, p.contents = slices.Clone(p.results), maps.Clone(p.addresses), maps.Clone(p.contents)
		next := p.read(ctx, &d)
		err := p.results[len(p.results)-1].Err
		if err == nil || len(p.results) >= len(t.results) { // else an earlier walk got further
			t.results = p.results
			t.linked.start(ctx, t.results[len(t.passed.results):])
		}
		if err != nil || next == nil {
			return err
		}
		t.passed, t.next = p, *next
	}
}
