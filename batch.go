package cssleuth

import (
	"context"
	"iter"
	"runtime"
	"sync"

	"github.com/cssleuth/cssleuth/recipe"
)

// A BatchRequest asks for a recipe's values on many pages.
type BatchRequest struct {
	Recipe *recipe.Recipe `json:"recipe"`
	// Sources is read on another goroutine, a few pages ahead of the results.
	Sources iter.Seq[Source] `json:"-"`
	LoadOptions
}

// ExtractAll yields one result for each source, in their order. It uses every
// core and at most one browser, and its memory does not grow with the number of
// sources.
//
// A page that fails is a result with [StatusError]. An error is yielded only
// when the request is bad or the context ends, and is the last thing yielded.
// When the loop is left, all work has stopped and the browser is closed.
func ExtractAll(ctx context.Context, request BatchRequest) iter.Seq2[*Extraction, error] {
	return func(yield func(*Extraction, error) bool) {
		if err := checkExtraction(request.Recipe, request.LoadOptions); err != nil {
			yield(nil, err)
			return
		}
		if request.Sources == nil {
			return
		}
		pages := newLoader(request.LoadOptions)
		defer pages.close()
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		// Results queue in the order of their sources. The queue is longer than
		// there are workers, so that one slow page does not idle the others.
		workers := make(chan struct{}, max(runtime.GOMAXPROCS(0), 2))
		queue := make(chan chan *Extraction, 4*cap(workers))
		running.Go(func() {
			defer close(queue)
			for source := range request.Sources {
				result := make(chan *Extraction, 1)
				if !send(ctx, workers, struct{}{}) || !send(ctx, queue, result) {
					return
				}
				running.Go(func() {
					result <- extract(ctx, pages, request.Recipe, source)
					<-workers
				})
			}
		})
		for pending := range queue {
			result := <-pending
			if ctx.Err() != nil {
				break
			}
			if !yield(result, nil) {
				return
			}
		}
		if err := ctx.Err(); err != nil {
			yield(nil, err)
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
