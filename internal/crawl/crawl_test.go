package crawl

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cssleuth/cssleuth/browser"
)

// No test here makes a request, and the clock is synctest's.

func limits() Options { return Options{Concurrency: 3, PerHost: 2, Retries: 3, Backoff: time.Second} }

// visitAll queues the addresses, and returns each one's error.
func visitAll(t *testing.T, c *Crawl, load func(address string) error, addresses ...string) []error {
	errs := make([]error, len(addresses))
	visits := make([]*Visit, len(addresses))
	for i, address := range addresses {
		visits[i] = c.Queue(address)
	}
	var running sync.WaitGroup
	for i, address := range addresses {
		running.Go(func() {
			errs[i] = visits[i].Run(t.Context(), func() string { return address }, func() error { return load(address) })
		})
	}
	running.Wait()
	return errs
}

func TestLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		now, most := map[string]int{}, map[string]int{}
		count := func(address string, change int) {
			mu.Lock()
			defer mu.Unlock()
			for _, key := range []string{"all", address} {
				now[key] += change
				most[key] = max(most[key], now[key])
			}
		}
		visitAll(t, New(limits()), func(address string) error {
			count(address, 1)
			time.Sleep(time.Second)
			count(address, -1)
			return nil
		}, slices.Concat(slices.Repeat([]string{"http://a.test/"}, 9), slices.Repeat([]string{"http://b.test/"}, 3))...)
		if most["all"] != 3 || most["http://a.test/"] != 2 || most["http://b.test/"] > 2 {
			t.Errorf("at once: %v", most)
		}
	})
}

func TestRetries(t *testing.T) {
	for _, test := range []struct {
		failure        error
		retries, tries int
		least          time.Duration
	}{
		{&browser.StatusError{Code: 404}, 3, 1, 0},
		{&browser.StatusError{Code: 503}, 3, 4, 7 * time.Second},
		{&browser.StatusError{Code: 503}, 0, 1, 0},
		{&browser.StatusError{Code: 429, RetryAfter: time.Minute}, 1, 2, time.Minute},
		{&browser.StatusError{Code: 429, RetryAfter: time.Hour}, 3, 1, 0},
		{browser.ErrTimeout, 3, 1, 0}, // being the only address
		{browser.ErrCrashed, 0, 4, 0},
		{browser.ErrLaunch, 3, 1, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			opts, tries, began := limits(), 0, time.Now()
			opts.Retries = test.retries
			errs := visitAll(t, New(opts), func(string) error { tries++; return test.failure }, "http://a.test/")
			if !errors.Is(errs[0], test.failure) || tries != test.tries || time.Since(began) < test.least {
				t.Errorf("%v: %d tries in %v, then %v", test.failure, tries, time.Since(began), errs[0])
			}
		})
	}
}

func TestRetryAfterHoldsBackItsHostAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts, began := limits(), time.Now()
		opts.Concurrency, opts.PerHost, opts.Retries = 1, 1, 0
		at := map[string]time.Duration{}
		visitAll(t, New(opts), func(address string) error {
			if at[address] = time.Since(began); address == "http://a.test/1" {
				return &browser.StatusError{Code: 429, RetryAfter: time.Minute}
			}
			return nil
		}, "http://a.test/1", "http://a.test/2", "http://b.test/")
		if at["http://a.test/2"] != time.Minute || at["http://b.test/"] != 0 {
			t.Errorf("asked at %v", at)
		}
	})
}

func TestHostThatIsDownIsNotRetriedForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts, tries := limits(), 0
		opts.PerHost = 1
		visitAll(t, New(opts), func(string) error { tries++; return browser.ErrUnreachable }, slices.Repeat([]string{"http://a.test/"}, 100)...)
		if want := 100 + hopeless*opts.Retries; tries != want {
			t.Errorf("%d tries, want %d", tries, want)
		}
	})
}

func TestRobots(t *testing.T) {
	const all, none = "User-agent: *\nDisallow: /\n", "allowed"
	for _, test := range []struct {
		status           int
		text, path, want string
	}{
		{404, all, "/a", none},
		{200, "<html><p>Disallow: /", "/a", none},
		{503, "", "/a", "HTTP 503"},
		{200, all, "", "disallows"},
		{200, all, "/50%-off", "disallows"},
		{200, "User-agent: *\nDisallow: /a/", `/b\..\a\1`, "disallows"},
		{200, all + "Allow: /a", "/a", none},
		{200, all + "User-agent: CSSleuth\nDisallow:\n", "/a", none},
		{200, "User-agent: *\nDisallow:\nUser-agent: other\nDisallow: /", "/a", none},
		{200, "User-agent: *\nDisallow: *", "/a", "disallows"},
		{200, "\ufeffDisallow: /x\r\nUser-agent: * # all\r\nCrawl-delay: 10s\r\nDisallow: /a", "/a/b", "disallows"},
		{200, "User-agent: *\nDisallow: /*?page=", "/list?page=2", "disallows"},
		{200, "User-agent: *\nDisallow: /café", "/caf%c3%a9", "disallows"},
		{200, "User-agent: *\nCrawl-delay: 86400", "/a", "24h"},
	} {
		synctest.Test(t, func(t *testing.T) {
			opts, got := limits(), ""
			opts.GetRobots = func(context.Context, string) (int, []byte, error) { return test.status, []byte(test.text), nil }
			if err := visitAll(t, New(opts), func(string) error { got = none; return nil }, "http://a.test"+test.path)[0]; err != nil && got == "" {
				got = err.Error()
			}
			if !strings.Contains(got, test.want) {
				t.Errorf("%d %q for %s: %s, want %s", test.status, test.text, test.path, got, test.want)
			}
		})
	}
}

func TestCrawlDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts, began, asked := limits(), time.Now(), 0
		opts.GetRobots = func(context.Context, string) (int, []byte, error) {
			asked++
			return 200, []byte("User-agent: *\nCrawl-delay: 2"), nil
		}
		visitAll(t, New(opts), func(string) error { return nil }, slices.Repeat([]string{"http://a.test/"}, 4)...)
		if asked != 1 || time.Since(began) != 6*time.Second {
			t.Errorf("robots.txt was read %d times, and the pages in %v", asked, time.Since(began))
		}
	})
}
