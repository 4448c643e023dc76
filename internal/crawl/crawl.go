// Package crawl reads many pages: it follows "next", keeps results in order, and
// says when a page may be asked for, whether robots.txt allows it, and when a
// failure is worth another try.
package crawl

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/stop"
)

// Options are the limits of a run.
type Options struct {
	// Concurrency and PerHost limit the pages that load at once, in all and from one host.
	Concurrency, PerHost int
	// Delay is the least time between two requests to one host.
	Delay time.Duration
	// Retries is how often a page that failed is asked for again.
	Retries int
	// Backoff is the pause before the first retry. It doubles for each further one.
	Backoff time.Duration
	// GetRobots fetches a robots.txt. If it is nil, every page is allowed.
	GetRobots func(ctx context.Context, address string) (status int, body []byte, err error)
}

// A Crawl shares its limits among visits. It is safe for concurrent use.
type Crawl struct {
	opts    Options
	loading semaphore

	mu      sync.Mutex
	hosts   map[string]*host
	visits  int
	crashed bool
}

// New returns a crawl that has visited nothing yet.
func New(opts Options) *Crawl {
	return &Crawl{opts: opts, loading: make(semaphore, opts.Concurrency), hosts: map[string]*host{}}
}

// A Visit is one source's place in the queue of its host.
type Visit struct {
	crawl *Crawl
	host  *host
	// ahead is closed when the visit before this one has been let in, and entered when this one has.
	ahead, entered chan struct{}
	seat           seat
}

// Queue gives an address the next place at its host, so that pages start in the
// order of the calls. The visit's Run must be called, once.
func (c *Crawl) Queue(address string) *Visit {
	v := &Visit{crawl: c, host: c.use(address), entered: make(chan struct{})}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.visits++
	v.ahead, v.host.last = v.host.last, v.entered
	return v
}

// Run calls load when the limits allow it, and again while it fails in a way
// that may pass. next gives the address that load is about to ask for. The error
// is the last one of load, or the reason why load was not called.
func (v *Visit) Run(ctx context.Context, next func() string, load func() error) error {
	c := v.crawl
	defer c.release(v.host)
	if err := v.enter(ctx); err != nil {
		return err
	}
	defer v.host.slots.release()
	defer v.seat.leave()

	var tries attempts
	for {
		address := next()
		if err := c.admit(ctx, address, c.loading, &v.seat); err != nil {
			return err
		}
		err := load()
		c.loading.release()
		if next() != address {
			tries = attempts{} // it got further, so this is another page's first failure
		}
		pause, again := c.judge(next(), err, &tries, &v.seat)
		v.seat.leave()
		if !again {
			return tries.explain(err)
		}
		if err := stop.Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// enter takes one of the host's slots, after the visits ahead.
func (v *Visit) enter(ctx context.Context) error {
	if v.ahead != nil {
		select {
		case <-v.ahead:
		case <-ctx.Done(): // The visit ahead may be another run's, which goes on.
			go func() {
				<-v.ahead
				close(v.entered)
			}()
			return ctx.Err()
		}
	}
	defer close(v.entered)
	return v.host.slots.acquire(ctx)
}

// turnPage waits until the visit's load may go on to its next page.
func (v *Visit) turnPage(ctx context.Context, address string) error {
	v.seat.requeue(ctx, browser.Origin(address), v.crawl.opts.PerHost)
	return v.redirect(ctx, address)
}

// redirect waits until the visit's request may go on to another address.
func (v *Visit) redirect(ctx context.Context, address string) error {
	return v.crawl.admit(ctx, address, make(semaphore, 1), &v.seat)
}

// Follow waits until a load that is no visit may go on to an address.
func (c *Crawl) Follow(ctx context.Context, address string) error {
	var s seat
	defer s.leave()
	return c.admit(ctx, address, make(semaphore, 1), &s)
}

// admit waits for the host's turn, and if there is no error, holds one of the slots.
func (c *Crawl) admit(ctx context.Context, address string, slots semaphore, s *seat) error {
	h := c.use(address)
	defer c.release(h)
	s.move(ctx, h.origin, c.opts.PerHost)
	delay, err := c.consultRobots(ctx, h, address, s.claimed)
	if err != nil {
		return err
	}
	return h.turn(ctx, max(delay, c.opts.Delay), slots, s)
}

// use returns the host of an address, which is remembered at least until its release.
func (c *Crawl) use(address string) *host {
	const remembered = 1000
	origin := browser.Origin(address)
	c.mu.Lock()
	defer c.mu.Unlock()
	h := c.hosts[origin]
	if h == nil {
		if len(c.hosts) >= remembered {
			maps.DeleteFunc(c.hosts, func(_ string, h *host) bool { return h.users == 0 && h.wait() <= 0 })
		}
		h = &host{origin: origin, slots: make(semaphore, c.opts.PerHost), robots: robots{lock: make(semaphore, 1)}}
		c.hosts[origin] = h
	}
	h.users++
	return h
}

func (c *Crawl) release(h *host) {
	c.mu.Lock()
	defer c.mu.Unlock()
	h.users--
}
