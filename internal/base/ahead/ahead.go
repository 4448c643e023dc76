// Package ahead starts work on another processor before its result is needed.
package ahead

import "sync"

// Start begins some work, and returns the function that waits for its result. If the
// work panics, so does that function, where a server can recover for one request.
func Start[T any](work func() T) (wait func() T) {
	wait = sync.OnceValue(work)
	go func() {
		defer func() { _ = recover() }() // wait repeats it
		wait()
	}()
	return wait
}
