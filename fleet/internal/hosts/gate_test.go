package hosts

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/crawl"
)

// No test here makes a request: the ledger is in memory, and the clock is synctest's.

const (
	testSlice = 5 * time.Second
	origin    = "http://a.test"
)

var errLost = errors.New("lost")

type fleet struct {
	t   *testing.T
	ctx context.Context

	mu      sync.Mutex
	ledger  ledger
	reports []report
	// chance, if set, loses reports and answers, and makes reports late.
	chance *rand.Rand
	late   []report
}

func simulate(t *testing.T, test func(*testing.T, *fleet)) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Hour)
		defer cancel()
		test(t, &fleet{t: t, ctx: ctx})
	})
}

// join adds a worker, which can be cut off.
func (f *fleet) join() (g *Gate, cutOff *atomic.Bool) {
	cutOff = new(atomic.Bool)
	g = newGate(func(_ context.Context, r report) ([]grant, error) {
		time.Sleep(5 * time.Millisecond)
		defer time.Sleep(5 * time.Millisecond)
		f.mu.Lock()
		defer f.mu.Unlock()
		f.reports = append(f.reports, r)
		luck := -1
		if f.chance != nil {
			luck = f.chance.IntN(8)
		}
		switch {
		case cutOff.Load():
			return nil, errLost
		case luck == 0:
			f.late = append(f.late, r)
			return nil, errLost
		case luck == 1:
			f.ledger.apply(time.Now(), r)
			return nil, errLost
		case luck == 2 && len(f.late) > 0:
			f.ledger.apply(time.Now(), f.late[0])
			f.late = f.late[1:]
		}
		return f.ledger.apply(time.Now(), r), nil
	}, timing{testTerm, testSlice})
	f.t.Cleanup(g.Close)
	return g, cutOff
}

func (f *fleet) sent() []report {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.reports)
}

// job visits the addresses in a crawl of its own.
func (f *fleet) job(g *Gate, limits crawl.Options, addresses []string, load func(address string) error) error {
	c, errs := crawl.New(limits), make([]error, len(addresses))
	var running sync.WaitGroup
	for i, address := range addresses {
		visit := c.Queue(address)
		running.Go(func() {
			errs[i] = visit.Run(crawl.WithGate(f.ctx, g), func() string { return address }, func() error { return load(address) })
		})
	}
	running.Wait()
	return errors.Join(errs...)
}

func (f *fleet) mustJob(g *Gate, limits crawl.Options, addresses []string, load func(address string)) {
	if err := f.job(g, limits, addresses, func(address string) error { load(address); return nil }); err != nil {
		f.t.Error(err)
	}
}

// waited returns how long one page waits for the host.
func (f *fleet) waited(g *Gate) time.Duration {
	start := time.Now()
	f.mustJob(g, upTo(1), pages(1), func(string) {})
	return time.Since(start)
}

func upTo(perHost int) crawl.Options { return crawl.Options{Concurrency: 8, PerHost: perHost} }

func pages(count int) []string { return slices.Repeat([]string{origin}, count) }

func TestLimitsHoldWhateverReportsAreLost(t *testing.T) {
	const delay = 300 * time.Millisecond
	for seed := range uint64(8) {
		simulate(t, func(t *testing.T, f *fleet) {
			f.chance = rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // It is to be repeatable.
			var mu sync.Mutex
			inside, last := map[string][]int{}, map[string]time.Time{}
			var running sync.WaitGroup
			for range 3 {
				g, _ := f.join()
				for _, perHost := range []int{1, 3} {
					limits := crawl.Options{Concurrency: 2, PerHost: perHost, Delay: delay}
					running.Go(func() {
						f.mustJob(g, limits, slices.Repeat([]string{origin, "http://b.test", "http://c.test"}, 10), func(address string) {
							mu.Lock()
							inside[address] = append(inside[address], perHost)
							if gap := time.Since(last[address]); len(inside[address]) > slices.Min(inside[address]) || gap < delay {
								t.Errorf("seed %d: requests with the limits %v at once, after %v", seed, inside[address], gap)
							}
							last[address] = time.Now()
							mu.Unlock()
							time.Sleep(time.Second)
							mu.Lock()
							defer mu.Unlock()
							i := slices.Index(inside[address], perHost)
							inside[address] = slices.Delete(inside[address], i, i+1)
						})
					})
				}
			}
			running.Wait()
		})
	}
}

func TestAWatchIsNotStarvedByAJob(t *testing.T) {
	simulate(t, func(t *testing.T, f *fleet) {
		busy, _ := f.join()
		other, _ := f.join()
		var running sync.WaitGroup
		running.Go(func() { f.mustJob(busy, upTo(4), pages(400), func(string) { time.Sleep(time.Second) }) })
		time.Sleep(time.Second / 2)
		if waited := f.waited(other); waited > testSlice+time.Second {
			t.Errorf("on another worker it waited %v", waited)
		}
		time.Sleep(3 * time.Second)
		if waited := f.waited(busy); waited > time.Second {
			t.Errorf("on the same worker it waited %v", waited)
		}
		running.Wait()
	})
}

func TestAPauseHoldsOnOtherWorkers(t *testing.T) {
	simulate(t, func(t *testing.T, f *fleet) {
		first, _ := f.join()
		second, _ := f.join()
		refuse := func(pause time.Duration) {
			_ = f.job(first, upTo(1), pages(1), func(string) error { return &browser.StatusError{Code: 429, RetryAfter: pause} })
		}
		refuse(time.Minute)
		if waited := f.waited(second); waited < time.Minute || waited > time.Minute+time.Second {
			t.Errorf("it waited %v", waited)
		}
		refuse(time.Hour)
		err := f.job(second, upTo(1), pages(1), func(string) error { return nil })
		if pause, ok := errors.AsType[*crawl.PauseError](err); !ok || pause.Length.Round(time.Minute) != time.Hour {
			t.Errorf("got %v", err)
		}
	})
}

func TestAWorkerThatIsCutOffStopsAndGoesOn(t *testing.T) {
	simulate(t, func(t *testing.T, f *fleet) {
		first, cutOff := f.join()
		second, _ := f.join()
		var loaded atomic.Int64
		var running sync.WaitGroup
		running.Go(func() { f.mustJob(first, upTo(1), pages(40), func(string) { loaded.Add(1); time.Sleep(time.Second) }) })
		time.Sleep(time.Second)
		cutOff.Store(true)
		if waited := f.waited(second); waited < testTerm-time.Second || waited > testTerm || loaded.Load() != 10 {
			t.Errorf("the host came free after %v and %d pages", waited, loaded.Load())
		}
		cutOff.Store(false)
		running.Wait()
	})
}

func TestLeasesTakeFewReports(t *testing.T) {
	simulate(t, func(t *testing.T, f *fleet) {
		g, _ := f.join()
		addresses := []string{origin, "http://b.test", "http://c.test"}
		for range 10 {
			f.mustJob(g, upTo(1), addresses, func(string) { time.Sleep(100 * time.Millisecond) })
			time.Sleep(100 * time.Millisecond)
		}
		time.Sleep(time.Minute)
		if sent := f.sent(); len(sent) != 2 || len(sent[0].Want) != 3 || len(sent[1].GiveBack) != 3 {
			t.Errorf("ten parts took %+v", sent)
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		if len(g.hosts) > 0 {
			t.Errorf("the gate still has %v", g.hosts)
		}
	})
}

func TestHostsBeyondAFullReportGetTheirTurn(t *testing.T) {
	simulate(t, func(t *testing.T, f *fleet) {
		g, _ := f.join()
		for i := range mostNamed { // These wait for a crawl that is busy.
			p := g.Enter(fmt.Sprintf("http://%d.test", i), 1)
			defer p.Leave()
			go p.Wait(f.ctx, time.Hour) //nolint:errcheck // It is only to want the host.
		}
		time.Sleep(time.Second)
		if waited := f.waited(g); waited > testSlice {
			t.Errorf("it waited %v", waited)
		}
		for _, r := range f.sent() {
			if len(r.Hold)+len(r.Want) > mostNamed || len(r.GiveBack) > mostNamed {
				t.Errorf("a report holds %d, wants %d and gives back %d", len(r.Hold), len(r.Want), len(r.GiveBack))
			}
		}
	})
}

func TestAClosedGateGivesItsHostsBack(t *testing.T) {
	simulate(t, func(t *testing.T, f *fleet) {
		first, _ := f.join()
		second, _ := f.join()
		f.waited(first)
		first.Close()
		if waited := f.waited(second); waited > leastGap {
			t.Errorf("it waited %v", waited)
		}
		if err := f.job(first, upTo(1), pages(1), func(string) error { return nil }); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a page got through, with %v", err)
		}
	})
}
