package cssleuth

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync"
	"time"

	"github.com/cssleuth/cssleuth/recipe"
)

// The defaults of a [BatchRequest].
const (
	DefaultConcurrency = 8
	DefaultPerHost     = 4
	DefaultRetries     = 3
)

// mostConcurrency is far more tabs than one browser serves well.
const mostConcurrency = 256

// A BatchRequest asks for a recipe's values on many pages.
type BatchRequest struct {
	Recipe *recipe.Recipe `json:"recipe"`
	// Sources is read on another goroutine, some pages ahead of the results.
	Sources iter.Seq[Source] `json:"-"`
	// Pages is how many pages to read from each source, by following the recipe's
	// "next" control. The default is 1.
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
		return failf(ErrInput, "pages, concurrency, the limit per host and the delay cannot be negative")
	case r.Concurrency > mostConcurrency:
		return failf(ErrInput, "the concurrency is %d: give at most %d", r.Concurrency, mostConcurrency)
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
		if request.Sources == nil {
			return
		}
		b := newBatch(request)
		defer b.pages.close()
		if b.pages.unusable != nil {
			yield(nil, b.pages.unusable)
			return
		}
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		// Results queue in the order of their sources. The queue is longer than
		// there are workers, so that one slow page does not idle the others, and
		// much longer for URLs, since one that is retried takes seconds.
		cores := make(chan struct{}, max(runtime.GOMAXPROCS(0), 2))
		filesAhead := make(chan struct{}, 4*cap(cores))
		queue := make(chan pending, cap(filesAhead)+32*cmp.Or(request.Concurrency, DefaultConcurrency))
		var refused error // read once the queue is closed
		running.Go(func() {
			defer close(queue)
			for source := range request.Sources {
				b.pages.begin(source)
				if refused = b.admit(source); refused != nil {
					return
				}
				next := pending{make(chan []*Extraction, 1), !source.remote()}
				if next.local && (!send(ctx, filesAhead, struct{}{}) || !send(ctx, cores, struct{}{})) || !send(ctx, queue, next) {
					return
				}
				if next.local {
					running.Go(func() {
						next.results <- b.local(ctx, source)
						<-cores
					})
				} else {
					visit := b.crawl.Queue(source.URL)
					running.Go(func() { next.results <- b.remote(ctx, visit, source) })
				}
			}
		})
		for next := range queue {
			var results []*Extraction
			select {
			case results = <-next.results:
			case <-ctx.Done():
			}
			if ctx.Err() != nil {
				break
			}
			for _, result := range results {
				if !yield(result, nil) {
					return
				}
			}
			if next.local {
				<-filesAhead
			}
		}
		if err := ctx.Err(); err != nil {
			yield(nil, err)
		} else if refused != nil {
			yield(nil, refused)
		}
	}
}

// A pending is a source whose pages are being read.
type pending struct {
	results chan []*Extraction
	local   bool
}

// send reports whether the value was sent before the context ended.
func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
