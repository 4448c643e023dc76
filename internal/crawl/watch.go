package crawl

import (
	"context"
	"slices"

	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
)

// A Watcher is told of each page as it is read, which can be long before its list is
// whole. number counts a list's pages from 1, comes again if a page is retried, and is 0
// for a followed page. It is called on many goroutines, and must not keep the result.
type Watcher func(number int, found *extract.Result)

type watcherKey struct{}

// WithWatcher makes a run tell its progress. If the context ends, such a run also
// yields what it has of the list that was cut off, before its error.
func WithWatcher(ctx context.Context, watch Watcher) context.Context {
	return context.WithValue(ctx, watcherKey{}, watch)
}

func watcherOf(ctx context.Context) Watcher {
	watch, _ := ctx.Value(watcherKey{}).(Watcher)
	return watch
}

// tell is silent once the context has ended, since pages then fail through no fault of theirs.
func tell(ctx context.Context, pages *load.Loader, source load.Source, number int, found *extract.Result) {
	if watch := watcherOf(ctx); watch != nil && ctx.Err() == nil {
		seen := *found
		seen.Notices = slices.Clone(found.Notices)
		seen.Redact(pages, source)
		watch(number, &seen)
	}
}
