package crawl

import (
	"context"
	"fmt"
	"time"
)

// A Gate shares the slots and the pace of hosts among crawls.
type Gate interface {
	// Enter announces a request to a host, and does not wait. While the request is under
	// way, the host may have at most perHost of them.
	Enter(origin string, perHost int) Pass
}

// A Pass is one request's way through a [Gate]. Waiting is apart from claiming so that
// no host is held up by a request that still waits for its crawl, which could deadlock.
type Pass interface {
	// Wait returns when a claim would succeed. It fails with a [PauseError] if the host
	// is paused for longer than patience.
	Wait(ctx context.Context, patience time.Duration) error
	// Claim takes a slot, unless the pass has one, and holds back the host's next request
	// by delay. It reports false if something came in between.
	Claim(delay time.Duration) bool
	// Pause holds back every request to the host.
	Pause(length time.Duration)
	// Leave must be called, once.
	Leave()
}

// A PauseError says that a host is paused for too long to wait for it.
type PauseError struct {
	Origin string
	Length time.Duration
}

func (e *PauseError) Error() string {
	return fmt.Sprintf("%s asked to be left alone for another %v: try again then", e.Origin, e.Length.Round(time.Minute))
}

type gateKey struct{}

// WithGate makes the crawls of a context go through a gate, besides keeping their own limits.
func WithGate(ctx context.Context, gate Gate) context.Context {
	return context.WithValue(ctx, gateKey{}, gate)
}

// A seat is a visit's pass, if it has one. It never has two, and so never holds
// one host while it waits for another.
type seat struct {
	origin  string
	pass    Pass
	claimed bool
}

// move keeps a pass for the same host.
func (s *seat) move(ctx context.Context, origin string, perHost int) {
	if s.origin == origin {
		return
	}
	s.leave()
	if gate, ok := ctx.Value(gateKey{}).(Gate); ok && origin != "" {
		s.origin, s.pass = origin, gate.Enter(origin, perHost)
	}
}

// requeue gives up the slot, so that others get their turn between the pages of a long list.
func (s *seat) requeue(ctx context.Context, origin string, perHost int) {
	old := *s
	*s = seat{}
	s.move(ctx, origin, perHost) // first, so that the host does not look idle
	old.leave()
}

func (s *seat) leave() {
	if s.pass != nil {
		s.pass.Leave()
	}
	*s = seat{}
}

func (s *seat) wait(ctx context.Context, patience time.Duration) error {
	if s.pass == nil {
		return nil
	}
	return s.pass.Wait(ctx, patience)
}

// claim takes the host's turn. Behind a gate, it is the gate that keeps the delay.
func (s *seat) claim(h *host, delay time.Duration) bool {
	if s.pass == nil {
		return h.claim(delay)
	}
	claimed := h.claim(0) && s.pass.Claim(delay)
	s.claimed = s.claimed || claimed
	return claimed
}

func (s *seat) pause(h *host, length time.Duration) {
	if h.pause(length); s.pass != nil {
		s.pass.Pause(length)
	}
}
