package hosts

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/cssleuth/cssleuth/internal/base/stop"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
)

const (
	// mostNamed is how many hosts a report keeps or wants, and how many it gives back.
	mostNamed = 500
	// gathering lets the hosts that are wanted at one moment go in one report.
	gathering = 2 * time.Millisecond
	// leastGap is the least time from one report to the next.
	leastGap = 25 * time.Millisecond
	// longestPoll is the longest time between the reports of a worker that waits for a host.
	longestPoll = 500 * time.Millisecond
	// linger is how long an idle host is kept for a job's next part, and briefLinger how
	// long for its next page when others wait.
	linger, briefLinger = 250 * time.Millisecond, 20 * time.Millisecond
	// farewellTimeout bounds the last report.
	farewellTimeout = 2 * time.Second
)

type timing struct {
	// term is how long the ledger keeps the leases of a worker that is silent.
	term time.Duration
	// slice is how long a host that others want admits requests.
	slice time.Duration
}

func (t timing) renewal() time.Duration { return t.term / 6 }

// trust is shorter than the term, so that the last requests can end before a host passes on.
func (t timing) trust() time.Duration { return t.term * 2 / 3 }

// keepLeases sends one report at a time, whenever one is due.
func (g *Gate) keepLeases(ctx context.Context) {
	defer close(g.stopped)
	defer g.farewell()
	var sent, failingSince time.Time
	poll, rest, warned := leastGap, leastGap, false
	for g.awaitDue(ctx, sent, poll) {
		sent = time.Now()
		r, fresh := g.compose(sent)
		if poll = min(2*poll, longestPoll, g.renewal()); fresh {
			poll = 2 * leastGap
		}
		limited, cancel := context.WithTimeout(ctx, g.trust())
		grants, err := g.exchange(limited, r)
		cancel()
		if err == nil {
			g.settle(r, sent, grants)
			failingSince, rest, warned = time.Time{}, leastGap, false
			_ = stop.Sleep(ctx, leastGap-time.Since(sent))
			continue
		}
		if failingSince.IsZero() {
			failingSince = sent
		}
		if !warned && ctx.Err() == nil && time.Since(failingSince) >= g.trust() {
			warned = true
			fmt.Fprintln(os.Stderr, "warning: hosts cannot be leased, so pages wait until Temporal answers:", terminal.Line(err.Error()))
		}
		rest = min(2*rest, g.renewal())
		_ = stop.Sleep(ctx, rest)
	}
}

// awaitDue reports false if the context ends first.
func (g *Gate) awaitDue(ctx context.Context, sent time.Time, poll time.Duration) bool {
	for ctx.Err() == nil {
		var due <-chan time.Time
		if at, ok := g.nextReport(sent, poll); ok {
			if !at.After(time.Now()) {
				_ = stop.Sleep(ctx, gathering)
				break
			}
			due = time.After(time.Until(at))
		}
		select {
		case <-due:
		case <-g.stirred:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// nextReport returns when a report is due, if ever. It forgets the hosts that are done with.
func (g *Gate) nextReport(sent time.Time, poll time.Duration) (at time.Time, ok bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	by := func(t time.Time) {
		if !ok || t.Before(at) {
			at, ok = t, true
		}
	}
	for key, h := range g.hosts {
		switch {
		case h.held:
			by(sent.Add(g.renewal()))
			if end, ends := h.leaseEnds(); ends {
				by(end)
			}
		case h.asked && h.needed():
			by(sent.Add(poll))
		case h.asked || h.needed():
			by(sent)
		case h.passes == 0:
			delete(g.hosts, key)
		}
	}
	return at, ok
}

// leaseEnds returns when a host is to be given back, if nothing changes.
func (h *host) leaseEnds() (time.Time, bool) {
	switch {
	case h.passes > 0:
		return h.sliceEnds, h.wanted && len(h.inside) == 0
	case h.wanted:
		return h.idleSince.Add(briefLinger), true
	}
	return h.idleSince.Add(linger), true
}

// compose gives up the hosts whose time has come. fresh is true if a host is newly wanted.
func (g *Gate) compose(now time.Time) (r report, fresh bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.reports++
	r = report{Worker: g.id, Number: g.reports, Term: g.term}
	var needed []*host
	for _, h := range g.hosts {
		end, ends := h.leaseEnds()
		over := h.held && ends && !now.Before(end)
		if over {
			h.since = now
		}
		if over || h.held && !now.Before(g.trusted) {
			h.held, h.asked = false, true
		}
		if (over || h.asked && !h.needed()) && len(r.GiveBack) < mostNamed {
			r.GiveBack = append(r.GiveBack, h.pace(now))
		}
		if h.held {
			r.Hold = append(r.Hold, h.pace(now))
		} else if h.needed() {
			fresh, h.asked, needed = fresh || !h.asked, true, append(needed, h)
		}
	}
	slices.SortFunc(needed, func(a, b *host) int { return a.since.Compare(b.since) })
	for _, h := range needed[:min(len(needed), mostNamed-len(r.Hold))] {
		r.Want = append(r.Want, h.pace(now))
	}
	return r, fresh
}

func (h *host) pace(now time.Time) pace { return pace{h.key, max(h.free.Sub(now), 0)} }

// settle takes the answer to a report.
func (g *Gate) settle(r report, sent time.Time, grants []grant) {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	g.trusted = sent.Add(g.trust()) // The ledger counts the term from later than that.
	for _, p := range r.GiveBack {
		h := g.hosts[p.Origin]
		h.asked = h.pace(sent).Pause > p.Pause
	}
	for _, p := range r.Want {
		g.hosts[p.Origin].asked = true
	}
	held := map[string]bool{}
	for _, p := range r.Hold {
		h := g.hosts[p.Origin]
		held[p.Origin], h.held, h.asked = true, false, true
	}
	// Hosts that a full report leaves out get their turn as those of other workers do.
	full := len(r.Hold)+len(r.Want) == mostNamed
	for _, lease := range grants {
		h := g.hosts[lease.Origin]
		if !held[lease.Origin] {
			h.pauseUntil(now.Add(lease.Pause))
			h.sliceEnds = h.free.Add(g.slice) // so that even a slow host admits one request
		}
		h.held, h.asked, h.wanted = true, false, lease.Wanted || full
		h.wake()
	}
}

// farewell shuts the gate, and gives back the hosts that have no request under way.
func (g *Gate) farewell() {
	g.mu.Lock()
	g.trusted = time.Time{}
	r, now := report{Worker: g.id, Number: g.reports + 1, Term: g.term}, time.Now()
	for _, h := range g.hosts {
		switch {
		case h.held && len(h.inside) > 0:
			r.Hold = append(r.Hold, h.pace(now))
		case h.held, h.asked && len(r.GiveBack) < mostNamed:
			r.GiveBack = append(r.GiveBack, h.pace(now))
		}
	}
	g.mu.Unlock()
	if len(r.GiveBack) > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
		defer cancel()
		_, _ = g.exchange(ctx, r) // If it fails, the leases expire.
	}
}
