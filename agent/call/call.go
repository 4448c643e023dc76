// Package call makes an unreliable function dependable, with small decorators
// that compose:
//
//	ask := call.Retry(call.Timeout(model.Decide, time.Minute), call.Backoff{})
//	policy := agent.PolicyFunc(call.Fallback(ask, builtin.Decide, nil))
//
// A decorated function is as safe for concurrent use as the one it wraps.
package call

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cssleuth/cssleuth/internal/base/stop"
)

// Func is a call that may be slow or fail. A policy's Decide method is one.
type Func[In, Out any] func(context.Context, In) (Out, error)

// Timeout gives each call at most limit, through its context; zero means no
// limit. The error of a call that ran out matches context.DeadlineExceeded.
func Timeout[In, Out any](f Func[In, Out], limit time.Duration) Func[In, Out] {
	if limit <= 0 {
		return f
	}
	return func(ctx context.Context, in In) (Out, error) {
		limited, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		out, err := f(limited, in)
		if err != nil && limited.Err() != nil && ctx.Err() == nil {
			err = fmt.Errorf("no answer within %s: %w", limit, limited.Err())
		}
		return out, err
	}
}

// RateLimit starts calls at least interval apart.
func RateLimit[In, Out any](f Func[In, Out], interval time.Duration) Func[In, Out] {
	// Whoever holds the one value is next, so a cancelled caller uses up no turn.
	next := make(chan time.Time, 1)
	next <- time.Time{}
	return func(ctx context.Context, in In) (out Out, err error) {
		select {
		case <-ctx.Done():
			return out, ctx.Err()
		case at := <-next:
			if err := stop.Sleep(ctx, time.Until(at)); err != nil {
				next <- at
				return out, err
			}
			next <- time.Now().Add(interval)
			return f(ctx, in)
		}
	}
}

// Cache remembers each successful result under its input's key, for as long as
// the returned function lives. Calls that overlap may each reach f.
func Cache[In, Out any, Key comparable](f Func[In, Out], key func(In) Key) Func[In, Out] {
	var results sync.Map
	return func(ctx context.Context, in In) (Out, error) {
		k := key(in)
		if known, ok := results.Load(k); ok {
			return *known.(*Out), nil
		}
		out, err := f(ctx, in)
		if err == nil {
			results.Store(k, &out)
		}
		return out, err
	}
}

// Fallback calls second whenever first fails, unless the context is done.
// notify, if not nil, is told why beforehand. If both fail, the error matches both.
func Fallback[In, Out any](first, second Func[In, Out], notify func(error)) Func[In, Out] {
	return func(ctx context.Context, in In) (Out, error) {
		out, cause := first(ctx, in)
		if cause == nil || ctx.Err() != nil {
			return out, cause
		}
		if notify != nil {
			notify(cause)
		}
		out, err := second(ctx, in)
		if err != nil {
			err = errors.Join(cause, err)
		}
		return out, err
	}
}
