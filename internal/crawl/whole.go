package crawl

import "context"

// A Whole is a run of which one call reads only some sources.
type Whole struct {
	// FirstURL is that of its first source that has one, which says whom credentials are for.
	FirstURL string
	// Begun is true if its first source is not the call's, so that what a run says once has been said.
	Begun bool
}

type wholeKey struct{}

// WithWhole makes a call give the results that its sources would have in the whole run.
func WithWhole(ctx context.Context, whole Whole) context.Context {
	return context.WithValue(ctx, wholeKey{}, whole)
}

// WholeOf returns the zero value for a call that is a run of its own.
func WholeOf(ctx context.Context) Whole {
	whole, _ := ctx.Value(wholeKey{}).(Whole)
	return whole
}
