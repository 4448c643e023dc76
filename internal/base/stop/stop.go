// Package stop keeps a caller from waiting for work that it has cancelled. A search checks
// its context between passes over a page, but one pass over a huge page takes long too.
package stop

import (
	"context"
	"fmt"
	"runtime/debug"
)

// Run returns what work does, or the context's error as soon as that ends. The work then
// goes on to its own next check, so it must change nothing that the caller still uses.
// What it made after the end may be incomplete, and is never returned.
func Run[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var (
		result, none T
		err          error
		panicked     string
	)
	if err := ctx.Err(); err != nil {
		return none, err
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				panicked = fmt.Sprintf("%v\n\n%s", cause, debug.Stack())
			}
		}()
		result, err = work()
	}()
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case <-done:
	}
	if panicked != "" {
		panic(panicked) // where a server can recover from it
	}
	if err := ctx.Err(); err != nil {
		return none, err
	}
	return result, err
}
