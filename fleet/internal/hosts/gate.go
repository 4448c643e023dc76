package hosts

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/cssleuth/cssleuth/internal/crawl"
)

const (
	// offerTime is how long a pass whose wait is over keeps those behind it waiting. If it has
	// not claimed by then, it waits for its own crawl, and that may wait for one of them.
	offerTime = 50 * time.Millisecond
	// longestPause keeps one answer from closing a host to every later job.
	longestPause = 24 * time.Hour
)

// A Gate lets requests of one process through to the hosts that it has leased, first come
// first served. While the ledger cannot be reached, they wait.
type Gate struct {
	timing
	id       string
	exchange exchange
	// stirred tells the reporting goroutine that a report may be due sooner.
	stirred chan struct{}
	stop    context.CancelFunc
	stopped chan struct{}

	mu    sync.Mutex
	hosts map[string]*host
	// trusted is when the leases cease to admit requests, unless they are renewed.
	trusted time.Time
	reports int
}

// A host is what one process knows of an origin. The gate's mutex guards it.
type host struct {
	key string
	// passes counts all that have not left. Those that wait are in queue, and those with a slot are inside.
	passes        int
	queue, inside []*pass
	changed       chan struct{}
	free          time.Time // when the next request may start
	idleSince     time.Time

	held bool
	// asked is true if the host is not held, but the ledger may have this worker down for it.
	asked bool
	// wanted is true if others wait. The lease then admits requests until sliceEnds.
	wanted    bool
	sliceEnds time.Time
	// since orders the hosts, when there are more than a report can name.
	since time.Time
}

// NewGate returns the gate of a worker process. It must be closed.
func NewGate(c client.Client, taskQueue string) *Gate {
	return newGate(overTemporal(c, taskQueue, reportsPerRun), timing{term: 15 * time.Second, slice: 5 * time.Second})
}

func newGate(e exchange, t timing) *Gate {
	ctx, stop := context.WithCancel(context.Background())
	g := &Gate{
		timing: t, id: rand.Text()[:12], exchange: e, hosts: map[string]*host{},
		stirred: make(chan struct{}, 1), stop: stop, stopped: make(chan struct{}),
	}
	go g.keepLeases(ctx)
	return g
}

// Close gives back the hosts that are not in use, which takes a worker that still runs the
// ledger. Failing that, their leases expire. From then on requests wait until their contexts end.
func (g *Gate) Close() {
	g.stop()
	<-g.stopped
}

// Enter is part of [crawl.Gate].
func (g *Gate) Enter(origin string, perHost int) crawl.Pass {
	key := keyOf(origin)
	g.mu.Lock()
	defer g.mu.Unlock()
	h := g.hosts[key]
	if h == nil {
		h = &host{key: key, changed: make(chan struct{}), since: time.Now()}
		g.hosts[key] = h
	}
	h.passes++
	return &pass{gate: g, host: h, origin: origin, perHost: perHost}
}

// keyOf bounds the room that an origin takes in JSON, since a page can link to anything.
func keyOf(origin string) string {
	const longest = 64
	if len(origin) <= longest && !strings.ContainsFunc(origin, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"\<>&`, r) }) {
		return origin
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(origin)))
}

func (g *Gate) stir() {
	select {
	case g.stirred <- struct{}{}:
	default:
	}
}

func (h *host) wake() {
	close(h.changed)
	h.changed = make(chan struct{})
}

func (h *host) pauseUntil(until time.Time) {
	if until.After(h.free) {
		h.free = until
	}
}

func (h *host) needed() bool { return len(h.queue)+len(h.inside) > 0 }

func (h *host) draining(now time.Time) bool { return h.wanted && !now.Before(h.sliceEnds) }

type pass struct {
	gate    *Gate
	host    *host
	origin  string
	perHost int
	// offerEnds is zero until a wait is over.
	offerEnds time.Time
}

func (p *pass) Wait(ctx context.Context, patience time.Duration) error {
	g, h := p.gate, p.host
	g.mu.Lock()
	defer g.mu.Unlock()
	p.offerEnds = time.Time{}
	switch {
	case slices.Contains(h.queue, p):
	case slices.Contains(h.inside, p): // Others may be waiting for its slot.
		h.queue = slices.Insert(h.queue, 0, p)
	default:
		h.queue = append(h.queue, p)
	}
	if !h.held && !h.asked {
		g.stir()
	}
	for ctx.Err() == nil {
		now := time.Now()
		pause := h.pace(now).Pause
		if pause-g.term > patience { // A pause grows by the time that reports of it take.
			p.dequeue()
			return &crawl.PauseError{Origin: p.origin, Length: pause}
		}
		first, offered := p.isFirst(now)
		if first && p.mayStart(now) {
			p.offerEnds = now.Add(offerTime)
			h.wake()
			return nil
		}
		var due <-chan time.Time
		if wait := max(pause, offered); wait > 0 {
			due = time.After(wait)
		}
		changed := h.changed
		g.mu.Unlock()
		select {
		case <-changed:
		case <-due:
		case <-ctx.Done():
		}
		g.mu.Lock()
	}
	p.dequeue()
	return ctx.Err()
}

// isFirst also returns how long the offer to a pass ahead still stands.
func (p *pass) isFirst(now time.Time) (first bool, offered time.Duration) {
	for _, ahead := range p.host.queue[:slices.Index(p.host.queue, p)] {
		if ahead.offerEnds.IsZero() {
			return false, 0
		}
		offered = max(offered, ahead.offerEnds.Sub(now))
	}
	return offered == 0, offered
}

func (p *pass) mayStart(now time.Time) bool {
	h := p.host
	if !h.held || !now.Before(p.gate.trusted) || now.Before(h.free) {
		return false
	}
	full := func(other *pass) bool { return len(h.inside) >= other.perHost }
	return slices.Contains(h.inside, p) || !h.draining(now) && !full(p) && !slices.ContainsFunc(h.inside, full)
}

func (p *pass) Claim(delay time.Duration) bool {
	p.gate.mu.Lock()
	defer p.gate.mu.Unlock()
	h, now := p.host, time.Now()
	if !p.mayStart(now) {
		return false
	}
	if !slices.Contains(h.inside, p) {
		h.inside = append(h.inside, p)
	}
	h.pauseUntil(now.Add(delay))
	p.dequeue()
	return true
}

func (p *pass) Pause(length time.Duration) {
	p.gate.mu.Lock()
	defer p.gate.mu.Unlock()
	p.host.pauseUntil(time.Now().Add(min(length, longestPause)))
	p.host.asked = !p.host.held // so that the ledger hears of it
	p.host.wake()
}

func (p *pass) Leave() {
	g, h := p.gate, p.host
	g.mu.Lock()
	defer g.mu.Unlock()
	h.inside = without(h.inside, p)
	p.dequeue()
	if h.passes--; h.passes == 0 {
		h.idleSince = time.Now()
	}
	if h.passes == 0 || h.wanted && len(h.inside) == 0 {
		g.stir()
	}
}

func (p *pass) dequeue() {
	p.host.queue = without(p.host.queue, p)
	p.host.wake()
}

func without(passes []*pass, p *pass) []*pass {
	return slices.DeleteFunc(passes, func(other *pass) bool { return other == p })
}
