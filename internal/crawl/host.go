package crawl

import (
	"context"
	"sync"
	"time"

	"github.com/cssleuth/cssleuth/internal/base/stop"
)

// longestWait is the longest pause that a host can ask for. Beyond it, its pages fail.
const longestWait = 10 * time.Minute

// A host is a scheme, a name and a port. Addresses that are not http or https
// share the one with an empty origin.
type host struct {
	origin string
	slots  semaphore
	robots robots

	// These are guarded by the crawl's mutex.
	users int
	last  chan struct{} // the entered of the latest visit
	// givenUp counts the pages in a row that failed at every try.
	givenUp int

	mu   sync.Mutex
	free time.Time // when the next request may start
}

// turn waits until a request may start, and takes one of the slots. No slot is
// held during a pause, so that other hosts go on.
func (h *host) turn(ctx context.Context, delay time.Duration, slots semaphore, s *seat) error {
	patience := max(longestWait, delay)
	for {
		wait := h.wait()
		if wait > patience {
			return &PauseError{h.origin, wait}
		}
		if err := stop.Sleep(ctx, wait); err != nil {
			return err
		}
		if err := s.wait(ctx, patience); err != nil {
			return err
		}
		if err := slots.acquire(ctx); err != nil {
			return err
		}
		if s.claim(h, delay) {
			return nil
		}
		slots.release()
	}
}

func (h *host) wait() time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Until(h.free)
}

// claim takes the turn, unless another request or a pause came in between.
func (h *host) claim(delay time.Duration) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	if now.Before(h.free) {
		return false
	}
	h.free = now.Add(delay)
	return true
}

// pause holds back every request to the host.
func (h *host) pause(length time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if until := time.Now().Add(length); until.After(h.free) {
		h.free = until
	}
}

type semaphore chan struct{}

func (s semaphore) acquire(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s semaphore) release() { <-s }
