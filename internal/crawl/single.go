package crawl

import (
	"context"
	"errors"

	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
)

type limitsKey struct{}

// WithLimits says that nobody waits for the pages of [Single], which then keep to robots.txt
// and to these limits as those of a batch do.
func WithLimits(ctx context.Context, limits Batch) context.Context {
	return context.WithValue(ctx, limitsKey{}, limits)
}

// Single reads one page and those that it links to. Of the request it heeds the recipe, and
// the limits for the links, unless the context has its own.
func Single(ctx context.Context, pages *load.Loader, request Batch, source load.Source) (found *extract.Result) {
	read := func() error {
		found = extract.Source(ctx, pages, request.Recipe, source)
		tell(ctx, pages, source, 1, found)
		return found.Err
	}
	if limits, ok := ctx.Value(limitsKey{}).(Batch); ok && source.Remote() {
		limits.Recipe = request.Recipe
		request = limits
		r := runOn(pages, request)
		if err := r.crawl.Queue(source.URL).Run(ctx, func() string { return source.URL }, read); found == nil {
			found = r.refusal(ctx, source, err)
		} else if found.Err != nil && errors.Is(err, found.Err) {
			found.Err = err // which now says how often the page was tried
		}
		found.Redact(pages, source)
	} else {
		_ = read() // The result has the error.
	}
	Follow(ctx, pages, request, source, found)
	return found
}
