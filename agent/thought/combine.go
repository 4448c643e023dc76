package thought

import (
	"context"
	"errors"
	"iter"
	"sync"
)

// ErrNoMajority means that no answer had more than half of a [Vote].
var ErrNoMajority = errors.New("no majority")

// Then gives the answer of first to second.
func Then[In, Between, Out any](first Node[In, Between], second Node[Between, Out]) Node[In, Out] {
	return func(ctx context.Context, in In) (Out, error) {
		between, err := first(ctx, in)
		if err != nil {
			var none Out
			return none, err
		}
		return second(ctx, between)
	}
}

// Else asks one node after another, until one finds something or fails.
func Else[In, Out any](nodes ...Node[In, *Out]) Node[In, *Out] {
	return func(ctx context.Context, in In) (*Out, error) {
		for _, node := range nodes {
			if out, err := node(ctx, in); out != nil || err != nil {
				return out, err
			}
		}
		return nil, nil
	}
}

// First is like [Else] but asks all nodes at once. Their order decides, not
// their speed. Nodes that can no longer matter are cancelled.
func First[In, Out any](nodes ...Node[In, *Out]) Node[In, *Out] {
	return func(ctx context.Context, in In) (*Out, error) {
		for out, err := range concurrently(ctx, in, nodes) {
			if out != nil || err != nil {
				return out, err
			}
		}
		return nil, nil
	}
}

// All asks all nodes at once and returns their answers in order. It fails with
// the first node in that order that fails, and cancels the later ones.
func All[In, Out any](nodes ...Node[In, Out]) Node[In, []Out] {
	return func(ctx context.Context, in In) ([]Out, error) {
		outs := make([]Out, 0, len(nodes))
		for out, err := range concurrently(ctx, in, nodes) {
			if err != nil {
				return nil, err
			}
			outs = append(outs, out)
		}
		return outs, nil
	}
}

// Vote asks all nodes at once and returns the answer that more than half of them
// give, compared with ==. A node that fails abstains. Without a majority, the
// error matches [ErrNoMajority] and each failure.
func Vote[In any, Out comparable](nodes ...Node[In, Out]) Node[In, Out] {
	return func(ctx context.Context, in In) (Out, error) {
		votes, failures := map[Out]int{}, []error{ErrNoMajority}
		for out, err := range concurrently(ctx, in, nodes) {
			if err != nil {
				failures = append(failures, err)
			} else if votes[out]++; 2*votes[out] > len(nodes) {
				return out, nil
			}
		}
		var none Out
		return none, errors.Join(failures...)
	}
}

// concurrently starts every node and yields the results in the nodes' order.
// Leaving the loop cancels the rest and waits for them, so none outlives it.
func concurrently[In, Out any](ctx context.Context, in In, nodes []Node[In, Out]) iter.Seq2[Out, error] {
	type result struct {
		out Out
		err error
	}
	return func(yield func(Out, error) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		results := make([]chan result, len(nodes))
		for i, node := range nodes {
			results[i] = make(chan result, 1)
			running.Go(func() {
				out, err := node(ctx, in)
				results[i] <- result{out, err}
			})
		}
		for _, next := range results {
			if got := <-next; !yield(got.out, got.err) {
				return
			}
		}
	}
}
