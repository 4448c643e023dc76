package learn

import (
	"context"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/internal/base/stop"
)

// learnUntilCancelled learns on a copy of the search, which it leaves behind if the context ends.
func (s *search) learnUntilCancelled(ctx context.Context) error {
	own := *s
	if tell := s.OnEvent; tell != nil {
		own.OnEvent = func(event agent.Event) { own.reachOut(ctx, func() { tell(event) }) }
	}
	done, err := stop.Run(ctx, func() (*search, error) { return &own, own.learnAsking(ctx) })
	if done == nil {
		s.reachOut(ctx, nil) // waits for a call that is under way
		s.found = new(Discovery)
		return err
	}
	*s = own
	return err
}

// reachOut uses a browser or calls the caller's code, unless the context has ended. So
// neither happens after Discover has returned.
func (s *search) reachOut(ctx context.Context, call func()) {
	s.reaching.Lock()
	defer s.reaching.Unlock()
	if ctx.Err() == nil {
		call()
	}
}
