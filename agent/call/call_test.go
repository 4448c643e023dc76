package call_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cssleuth/cssleuth/agent/call"
)

var errFlaky = errors.New("flaky")

// script fails with each error in turn and then doubles its input. It notes when
// it is called, which synctest's clock makes exact.
func script(errs ...error) (call.Func[int, int], *[]time.Duration) {
	began, calls := time.Now(), new([]time.Duration)
	return func(_ context.Context, n int) (int, error) {
		if *calls = append(*calls, time.Since(began)); len(*calls) <= len(errs) {
			return 0, errs[len(*calls)-1]
		}
		return 2 * n, nil
	}, calls
}

func TestRetry(t *testing.T) {
	for name, test := range map[string]struct {
		errs        []error
		calls       int
		fails       bool
		least, most time.Duration
	}{
		"backs off":       {[]error{errFlaky, errFlaky}, 3, false, 2250 * time.Millisecond, 3 * time.Second},
		"gives up":        {slices.Repeat([]error{errFlaky}, 9), 4, true, 5 * time.Second, 7 * time.Second},
		"permanent":       {[]error{call.Permanent(errFlaky)}, 1, true, 0, 0},
		"waits as asked":  {[]error{call.RetryAfter(errFlaky, time.Minute)}, 2, false, time.Minute, time.Minute},
		"throttled":       {slices.Repeat([]error{call.Throttled(errFlaky)}, 3), 4, false, 136 * time.Second, 136 * time.Second},
		"asked for a day": {[]error{call.RetryAfter(errFlaky, 24*time.Hour)}, 1, true, 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			f, calls := script(test.errs...)
			_, err := call.Retry(f, call.Backoff{First: time.Second})(t.Context(), 1)
			last := slices.Max(*calls)
			if errors.Is(err, errFlaky) != test.fails || len(*calls) != test.calls || last < test.least || last > test.most {
				t.Errorf("%s: calls at %v, error %v", name, *calls, err)
			}
		})
	}
}

func TestTimeoutEndsTheWaitToRetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, calls := script(call.RetryAfter(errFlaky, time.Minute))
		_, err := call.Timeout(call.Retry(f, call.Backoff{}), time.Second)(t.Context(), 1)
		if !errors.Is(err, context.DeadlineExceeded) || len(*calls) != 1 {
			t.Errorf("calls at %v, error %v", *calls, err)
		}
	})
}

func TestRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, calls := script()
		limited := call.RateLimit(f, time.Second)
		_, _ = limited(t.Context(), 1)
		if _, err := call.Timeout(limited, time.Millisecond)(t.Context(), 1); err == nil {
			t.Error("an impatient call ran")
		}
		_, _ = limited(t.Context(), 1)
		_, _ = limited(t.Context(), 1)
		if want := []time.Duration{0, time.Second, 2 * time.Second}; !slices.Equal(*calls, want) {
			t.Errorf("calls at %v, want %v", *calls, want)
		}
	})
}

func TestCacheKeepsOnlySuccesses(t *testing.T) {
	f, calls := script(errFlaky)
	cached := call.Cache(f, func(n int) int { return n })
	var got []int
	for _, n := range []int{1, 1, 1, 2} {
		out, _ := cached(t.Context(), n)
		got = append(got, out)
	}
	if !slices.Equal(got, []int{0, 2, 2, 4}) || len(*calls) != 3 {
		t.Errorf("got %v in %d calls", got, len(*calls))
	}
}

func TestFallback(t *testing.T) {
	errSecond := errors.New("second")
	first, _ := script(errFlaky, errFlaky, errFlaky)
	second, calls := script(errSecond)
	var cause error
	f := call.Fallback(first, second, func(err error) { cause = err })
	if _, err := f(t.Context(), 1); !errors.Is(err, errFlaky) || !errors.Is(err, errSecond) {
		t.Errorf("both failed, but the error is %v", err)
	}
	if out, err := f(t.Context(), 1); out != 2 || err != nil || !errors.Is(cause, errFlaky) {
		t.Errorf("got %d, %v because of %v", out, err, cause)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := f(ctx, 1); err == nil || len(*calls) != 2 {
		t.Error("fell back after cancellation")
	}
}
