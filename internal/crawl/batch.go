package crawl

import (
	"context"
	"iter"
	"maps"
	"runtime"
	"sync"
	"time"

	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Batch is a recipe, the sources to apply it to, and the limits of the run.
type Batch struct {
	Recipe  *recipe.Recipe
	Sources iter.Seq[load.Source]
	// Pages is how many pages to read from each source.
	Pages int
	// These are as in [Options].
	Concurrency, PerHost, Retries int
	Delay                         time.Duration
	IgnoreRobots                  bool
	Load                          load.Options
}

// Extract yields one result for each page, in the order of the sources. An error
// ends the run.
func Extract(ctx context.Context, request Batch) iter.Seq2[*extract.Result, error] {
	return func(yield func(*extract.Result, error) bool) {
		r, end := begin(ctx, request)
		defer end()
		if r.pages.Unusable != nil {
			yield(nil, r.pages.Unusable)
			return
		}
		if first := WholeOf(ctx).FirstURL; first != "" {
			r.pages.Begin(load.URL(first))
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
		queue := make(chan pending, cap(filesAhead)+32*request.Concurrency)
		var refused error // read once the queue is closed
		running.Go(func() {
			defer close(queue)
			for source := range untilDone(ctx, request.Sources) {
				r.pages.Begin(source)
				r, err := r.bound(ctx, source)
				if refused = err; refused != nil {
					return
				}
				next := pending{source, make(chan []*extract.Result, 1), !source.Remote()}
				if next.local && (!send(ctx, filesAhead, struct{}{}) || !send(ctx, cores, struct{}{})) || !send(ctx, queue, next) {
					return
				}
				if next.local {
					running.Go(func() {
						next.results <- r.local(ctx, source)
						<-cores
					})
				} else {
					visit := r.crawl.Queue(source.URL)
					running.Go(func() { next.results <- r.remote(ctx, visit, source) })
				}
			}
		})
		for next := range queue {
			var results []*extract.Result
			select {
			case results = <-next.results:
			case <-ctx.Done():
			}
			if ctx.Err() != nil && watcherOf(ctx) == nil {
				break
			} else if results == nil {
				results = <-next.results
			}
			if err := r.pages.LoginFailure(); err != nil {
				yield(nil, err)
				return
			}
			for _, result := range results {
				if run := next.source.Run; run != nil {
					result.Parameters = maps.Clone(run.Values)
				}
				if result.Redact(r.pages, next.source); !yield(result, nil) {
					return
				}
			}
			if ctx.Err() != nil {
				break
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
	source  load.Source
	results chan []*extract.Result
	local   bool
}

// untilDone yields a sequence's values until the context ends, even if the sequence
// is blocked then. That one is left behind, and stops when it next yields.
func untilDone[T any](ctx context.Context, values iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		ctx, cancel := context.WithCancel(ctx)
		passed, ended := make(chan T), make(chan struct{})
		go func() {
			defer close(ended)
			values(func(value T) bool { return send(ctx, passed, value) })
		}()
		defer func() {
			const grace = 100 * time.Millisecond // for a sequence that is not blocked to clean up
			cancel()
			select {
			case <-ended:
			case <-time.After(grace):
			}
		}()
		for {
			select {
			case value := <-passed:
				if !yield(value) {
					return
				}
			case <-ended:
				return
			case <-ctx.Done():
				return
			}
		}
	}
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
