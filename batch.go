package cssleuth

import (
	"cmp"
	"context"
	"iter"
	"sync/atomic"
	"time"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// The defaults of a [BatchRequest].
const (
	DefaultConcurrency = 8
	DefaultPerHost     = 4
	DefaultRetries     = 3
)

// AllPages is the limit of pages that reads a list to its end. One that is still going after
// that many pages is [StatusSuspect].
const AllPages = crawl.AllPages

// mostConcurrency is far more tabs than one browser serves well.
const mostConcurrency = 256

// A BatchRequest asks for a recipe's values on many pages.
type BatchRequest struct {
	Recipe *recipe.Recipe `json:"recipe"`
	// Sources is read on another goroutine, some pages ahead of the results. If it is
	// blocked when the run ends, it is not waited for: its next yield returns false.
	Sources iter.Seq[Source] `json:"-"`
	// Pages is how many pages to read from each source, by following the recipe's
	// "next" control, or [AllPages]. The default is 1. If anything but this limit ends
	// a list early, its last page is [StatusSuspect].
	Pages int `json:"pages,omitempty"`
	// Concurrency is how many URLs load at once. The default is [DefaultConcurrency].
	Concurrency int `json:"-"`
	// PerHost is how many of them may have the same host. The default is [DefaultPerHost].
	PerHost int `json:"-"`
	// Delay is the least time between two pages of one host.
	Delay time.Duration `json:"-"`
	// Retries is how often to ask again for a URL whose failure may pass. Zero
	// means [DefaultRetries], and a negative number means never.
	Retries int `json:"-"`
	// IgnoreRobots loads pages whatever their site's robots.txt says. Otherwise a
	// page that it disallows has [StatusBlocked].
	IgnoreRobots bool `json:"-"`
	LoadOptions
}

func (r BatchRequest) check() error {
	switch {
	case r.Pages < 0, r.Concurrency < 0, r.PerHost < 0, r.Delay < 0:
		return fault.Errorf(ErrInput, "pages, concurrency, the limit per host and the delay cannot be negative")
	case r.Concurrency > mostConcurrency:
		return fault.Errorf(ErrInput, "the concurrency is %d: give at most %d", r.Concurrency, mostConcurrency)
	}
	return checkExtraction(r.Recipe, r.LoadOptions)
}

// ExtractAll yields one result for each page, in the order of the sources. It
// uses every core and at most one browser, which it replaces if it dies, and its
// memory does not grow with the number of sources.
//
// A page that fails is a result with [StatusError]. An error is yielded only
// when the request is bad or the context ends, and is the last thing yielded.
// When the loop is left, all work has stopped and the browser is closed.
func ExtractAll(ctx context.Context, request BatchRequest) iter.Seq2[*Extraction, error] {
	return func(yield func(*Extraction, error) bool) {
		if err := request.check(); err != nil {
			yield(nil, err)
			return
		}
		options := request.LoadOptions
		shared, unbound := options.bind(request.Recipe, nil) // Sources may bring the values that it lacks.
		if request.Sources == nil {
			if unbound != nil {
				yield(nil, unbound)
			}
			return
		}
		var notices atomic.Pointer[[]string]
		if crawl.WholeOf(ctx).Begun {
			notices.Store(new([]string))
		}
		for result, err := range crawl.Extract(ctx, request.batch(shared, unbound, &notices)) {
			if result != nil {
				result.Notices = append(result.Notices, *notices.Swap(new([]string))...) // once is enough
			}
			if !yield(extractionOf(ctx, result), err) {
				return
			}
		}
	}
}

func (r BatchRequest) batch(shared *binding, unbound error, notices *atomic.Pointer[[]string]) crawl.Batch {
	options := r.internal()
	options.StepsBound = true
	return crawl.Batch{
		Recipe: r.Recipe, Pages: r.Pages, Delay: r.Delay, IgnoreRobots: r.IgnoreRobots, Load: options,
		Concurrency: cmp.Or(r.Concurrency, DefaultConcurrency),
		PerHost:     cmp.Or(r.PerHost, DefaultPerHost),
		Retries:     max(cmp.Or(r.Retries, DefaultRetries), 0),
		Sources: func(yield func(load.Source) bool) {
			r.Sources(func(source Source) bool {
				bound, err := shared, unbound
				if own := r.LoadOptions; source.values != nil {
					bound, err = own.bind(r.Recipe, nil, &source)
				} else if err == nil {
					if unfit := bound.fill(&source); unfit != nil {
						source.read = func() ([]byte, error) { return nil, unfit }
					}
				}
				next := source.internal()
				if next.Run = (&load.Run{Err: err}); err == nil {
					next.Run = bound.run()
					notices.CompareAndSwap(nil, &bound.notices)
				}
				return yield(next)
			})
		},
	}
}
