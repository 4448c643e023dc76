package call

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/cssleuth/cssleuth/internal/base/stop"
)

// throttledFactor makes the default waits outlast a quota that is counted by the minute.
const throttledFactor = 8

// Backoff says how often and how patiently [Retry] tries. The zero value is usable.
type Backoff struct {
	// Attempts counts the first call too. Zero means 4.
	Attempts int
	// First is the first wait, which then doubles. Zero means half a second.
	First time.Duration
	// Max is the longest wait. Zero means two minutes.
	Max time.Duration
}

// Retry calls f again after a failure, unless it is [Permanent]. It waits by the
// backoff, with jitter, and at least as long as [RetryAfter] asks; when that is
// more than Max, it fails at once.
func Retry[In, Out any](f Func[In, Out], backoff Backoff) Func[In, Out] {
	attempts, longest := cmp.Or(backoff.Attempts, 4), cmp.Or(backoff.Max, 2*time.Minute)
	return func(ctx context.Context, in In) (Out, error) {
		pause := min(cmp.Or(backoff.First, time.Second/2), longest)
		for attempt := 1; ; attempt++ {
			out, err := f(ctx, in)
			advice, _ := errors.AsType[advisedError](err)
			switch {
			case err == nil || advice.permanent || ctx.Err() != nil:
				return out, err
			case attempt >= attempts:
				return out, fmt.Errorf("%w (attempt %d of %d)", err, attempt, attempts)
			case advice.wait > longest:
				return out, fmt.Errorf("%w (try again in %s)", err, advice.wait)
			}
			if advice.throttled {
				advice.wait = min(throttledFactor*time.Duration(attempt)*pause, longest)
			}
			jittered := time.Duration(float64(pause) * (1 - rand.Float64()/4))
			if stopped := stop.Sleep(ctx, max(jittered, advice.wait)); stopped != nil {
				return out, fmt.Errorf("%w while waiting to retry: %w", stopped, err)
			}
			pause = min(2*pause, longest)
		}
	}
}

// Permanent marks an error that [Retry] must not retry. Nil stays nil.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return advisedError{error: err, permanent: true}
}

// RetryAfter marks an error with the wait that its server asked for. Nil stays nil.
func RetryAfter(err error, wait time.Duration) error {
	if err == nil {
		return nil
	}
	return advisedError{error: err, wait: wait}
}

// Throttled marks the error of a rate limit that named no wait. [Retry] then waits
// much longer: 4, 16 and 48 seconds with the zero [Backoff]. Nil stays nil.
func Throttled(err error) error {
	if err == nil {
		return nil
	}
	return advisedError{error: err, throttled: true}
}

type advisedError struct {
	error
	permanent, throttled bool
	wait                 time.Duration
}

func (e advisedError) Unwrap() error { return e.error }
