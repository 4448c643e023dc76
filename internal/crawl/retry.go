package crawl

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/cssleuth/cssleuth/browser"
)

const (
	// crashRetries is apart from Options.Retries, since a crash is seldom the page's fault.
	crashRetries = 3
	// hopeless is how many pages in a row must fail at every try for a host to count as down.
	hopeless       = 8
	longestBackoff = 30 * time.Second
)

// attempts counts the retries of one page.
type attempts struct{ failures, crashes int }

func (a attempts) explain(err error) error {
	if retries := a.failures + a.crashes; err != nil && retries > 0 {
		return fmt.Errorf("%w (tried %d times)", err, retries+1)
	}
	return err
}

// judge notes how a load ended, and says whether to try again and after what pause.
func (c *Crawl) judge(address string, err error, tries *attempts, s *seat) (pause time.Duration, again bool) {
	h := c.use(address)
	defer c.release(h)
	c.mu.Lock()
	defer c.mu.Unlock()

	// A browser can also be killed while it starts.
	if errors.Is(err, browser.ErrCrashed) || c.crashed && errors.Is(err, browser.ErrLaunch) {
		c.crashed = true
		if tries.crashes == crashRetries {
			return 0, false
		}
		tries.crashes++
		return c.backoff(tries.crashes), true
	}

	if errors.Is(err, errNotFollowed) || errors.Is(err, ErrDisallowed) { // where a redirect led
		return 0, false
	}
	answer, answered := errors.AsType[*browser.StatusError](err)
	silent := errors.Is(err, browser.ErrUnreachable) && !errors.Is(err, browser.ErrCertificate) || errors.Is(err, browser.ErrTimeout)
	// Someone who asks for a single address is waiting to hear that it gives no answer.
	if passing := answered && transient(answer.Code) || silent && c.visits > 1; !passing {
		h.givenUp = 0
		return 0, false
	}
	pause = c.backoff(tries.failures + 1)
	if answered && (answer.RetryAfter > 0 || answer.Code == http.StatusTooManyRequests) {
		s.pause(h, max(answer.RetryAfter, pause))
	}
	if tries.failures >= c.opts.Retries || h.givenUp >= hopeless || h.wait() > max(longestWait, c.opts.Delay) {
		h.givenUp++
		return 0, false
	}
	tries.failures++
	return pause, true
}

// backoff is the pause before a retry, counted from 1. Chance spreads the
// retries of pages that failed together.
func (c *Crawl) backoff(retry int) time.Duration {
	pause := min(c.opts.Backoff<<min(retry-1, 16), longestBackoff)
	return pause + rand.N(pause/2+1) //nolint:gosec // It need not be hard to guess.
}

func transient(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests:
		return true
	case http.StatusNotImplemented, http.StatusHTTPVersionNotSupported:
		return false
	}
	return status >= http.StatusInternalServerError
}
