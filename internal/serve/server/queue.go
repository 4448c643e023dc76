package server

import "context"

// A queue bounds memory and work. A request takes a place before its body is read,
// and a worker only afterwards, so a slow client keeps no worker from others.
type queue struct{ places, workers chan struct{} }

func newQueue(workers, waiting int) *queue {
	return &queue{places: make(chan struct{}, workers+waiting), workers: make(chan struct{}, workers)}
}

// enter takes a place if one is free. The caller then has to leave.
func (q *queue) enter() bool {
	select {
	case q.places <- struct{}{}:
		return true
	default:
		return false
	}
}

func (q *queue) leave() { <-q.places }

// run does work when a worker is free, unless the context ends first.
func (q *queue) run(ctx context.Context, work func() error) error {
	select {
	case q.workers <- struct{}{}:
		defer func() { <-q.workers }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
