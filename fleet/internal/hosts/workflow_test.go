package hosts

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fleet/internal/fleettest"
	"github.com/cssleuth/cssleuth/internal/base/stop"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/recipe"
)

var record = flag.Bool("record", false, "store the histories for the replay test anew")

func TestMain(m *testing.M) {
	defer fleettest.CloseShared()
	m.Run()
}

// startWorker runs the ledger on a task queue that has the test's name.
func startWorker(t *testing.T) (context.Context, client.Client) {
	t.Helper()
	t.Parallel()
	c := fleettest.Shared(t).Client()
	w := worker.New(c, t.Name(), worker.Options{Identity: "worker"})
	Register(w)
	if err := w.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Stop)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	t.Cleanup(func() {
		limited, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		_ = c.TerminateWorkflow(limited, workflowID(t.Name()), "", "") // For -count. It may have ended.
	})
	return ctx, c
}

// A site has a list of three pages, whose items are at the other site.
type site struct {
	url, other string
	robots     string
	// refusal is the number of the page that is answered with 429.
	refusal int

	mu           sync.Mutex
	inside, most int
	arrivals     []time.Time
}

func newSite(t *testing.T) *site {
	s := new(site)
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.inside++
	s.most = max(s.most, s.inside)
	if r.URL.Path != "/robots.txt" {
		s.arrivals = append(s.arrivals, time.Now())
	}
	number := len(s.arrivals)
	s.mu.Unlock()
	time.Sleep(20 * time.Millisecond)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inside--

	w.Header().Set("Content-Type", "text/html")
	switch page, _ := strconv.Atoi(r.URL.Path[1:]); {
	case r.URL.Path == "/robots.txt":
		fmt.Fprint(w, s.robots)
	case number == s.refusal:
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	case r.URL.Path == "/moved":
		http.Redirect(w, r, s.other+"/item", http.StatusFound)
	case page == 0:
		fmt.Fprint(w, "<h1>Item</h1>")
	default:
		fmt.Fprintf(w, `<li><a href="%[1]s/item?%[2]d">One</a><li><a href="%[1]s/moved?%[2]d">Two</a></li>`, s.other, page)
		if page < 3 {
			fmt.Fprintf(w, `<p><a rel=next href="%s/%d">Next</a>`, []string{s.other, s.url}[page-1], page+1)
		}
	}
}

// extractOnTwoWorkers runs a job on each of two gates, and returns how many pages were ok.
func extractOnTwoWorkers(ctx context.Context, t *testing.T, c client.Client, text string, request cssleuth.BatchRequest, addresses ...string) (ok int) {
	t.Helper()
	var err error
	if request.Recipe, err = recipe.Parse([]byte(text)); err != nil {
		t.Fatal(err)
	}
	var sources []cssleuth.Source
	for _, address := range addresses {
		sources = append(sources, cssleuth.FromURL(address))
	}
	request.Sources, request.Static = slices.Values(sources), true
	var mu sync.Mutex
	var running sync.WaitGroup
	for range 2 {
		g := newGate(overTemporal(c, t.Name(), 20), timing{term: time.Minute, slice: 100 * time.Millisecond})
		running.Go(func() {
			defer g.Close()
			for found, err := range cssleuth.ExtractAll(crawl.WithGate(ctx, g), request) {
				mu.Lock()
				if err == nil && found.Status == cssleuth.StatusOK {
					ok++
				} else {
					t.Errorf("got %+v, %v", found, err)
				}
				mu.Unlock()
			}
		})
	}
	running.Wait()
	return ok
}

func TestTwoWorkersKeepAHostsPace(t *testing.T) {
	ctx, c := startWorker(t)
	s := newSite(t)
	s.robots, s.refusal = "User-agent: *\nCrawl-delay: 0.2", 3
	start := time.Now()
	ok := extractOnTwoWorkers(ctx, t, c, "{version: 1, fields: {name: {selector: h1}}}", cssleuth.BatchRequest{PerHost: 1}, slices.Repeat([]string{s.url + "/item"}, 4)...)
	if ok != 8 || len(s.arrivals) != 9 || s.most != 1 {
		t.Fatalf("%d pages of %d requests, %d at once", ok, len(s.arrivals), s.most)
	}
	// A request may be late on its way, so each is held against an event that surely came before its turn.
	for i, arrival := range s.arrivals {
		since, least := start, time.Duration(i)*200*time.Millisecond
		if i >= s.refusal {
			since, least = s.arrivals[s.refusal-1], time.Second+time.Duration(i-s.refusal)*200*time.Millisecond
		}
		if gap := arrival.Sub(since); gap < least {
			t.Errorf("request %d came after %v, not %v", i+1, gap, least)
		}
	}
}

func TestPagesLinksAndRedirectsCrossHostsWithinTheLimits(t *testing.T) {
	ctx, c := startWorker(t)
	a, b := newSite(t), newSite(t)
	a.other, b.other = b.url, a.url
	const text = `{version: 1, rows: {selector: li}, next: {selector: "a[rel=next]"}, fields: {link: {selector: a, attribute: href}},
  follow: [{link: link, hosts: [127.0.0.1], fields: {name: {selector: h1}}}]}`
	ok := extractOnTwoWorkers(ctx, t, c, text, cssleuth.BatchRequest{PerHost: 1, Concurrency: 1, Pages: 3}, a.url+"/1", b.url+"/1")
	if ok != 12 || a.most != 1 || b.most != 1 {
		t.Errorf("%d pages, %d and %d at once", ok, a.most, b.most)
	}
}

func TestTheLedgerContinuesAsNewAndEndsWhenIdle(t *testing.T) {
	ctx, c := startWorker(t)
	const limit = 3
	number, runs := 0, []string{}
	tell := func(r report) []grant {
		number++
		for r.Number = number; ; r.Number, number = number+1, number+1 {
			grants, err := overTemporal(c, t.Name(), limit)(ctx, r)
			if err == nil {
				return grants
			} else if ctx.Err() != nil {
				t.Fatal(err)
			}
			_ = stop.Sleep(ctx, leastGap)
		}
	}
	note := func() { runs = append(runs, c.GetWorkflow(ctx, workflowID(t.Name()), "").GetRunID()) }
	host := []pace{{Origin: origin}}
	tell(report{Worker: "first", Term: time.Hour, Want: host})
	note()
	for range limit {
		if grants := tell(report{Worker: "second", Term: time.Hour, Want: host}); len(grants) > 0 {
			t.Errorf("the second worker got %v", grants)
		}
	}
	if grants := tell(report{Worker: "first", Term: time.Hour, Hold: host}); len(grants) != 1 || !grants[0].Wanted {
		t.Errorf("the first worker has %v", grants)
	}
	tell(report{Worker: "second"})
	for range limit + 1 { // so that the last run has no timer for the long terms
		tell(report{Worker: "first", GiveBack: []pace{{origin, time.Second}}})
	}
	if err := c.GetWorkflow(ctx, workflowID(t.Name()), "").Get(ctx, nil); err != nil {
		t.Fatal(err)
	}
	if note(); runs[0] == runs[1] {
		t.Error("the ledger had one run")
	}
	if *record {
		store(t, c, runs[0], "testdata/continued.json")
		store(t, c, runs[1], "testdata/ended.json")
	}
	if grants := tell(report{Worker: "third", Term: time.Hour, Want: host}); len(grants) != 1 {
		t.Errorf("the next ledger granted %v", grants)
	}
}

func store(t *testing.T, c client.Client, run, path string) {
	t.Helper()
	data, err := temporalproto.CustomJSONMarshalOptions{Indent: " "}.Marshal(fleettest.History(t, c, workflowID(t.Name()), run))
	if err != nil {
		t.Fatal(err)
	}
	if name, err := os.Hostname(); err == nil {
		data = []byte(strings.NewReplacer("@"+name, "@host", `"`+name+":", `"host:`).Replace(string(data)))
	}
	if err := os.WriteFile(path, append(data, '\n'), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestStoredHistoriesReplay(t *testing.T) {
	for _, path := range []string{"testdata/continued.json", "testdata/ended.json"} {
		replayer := worker.NewWorkflowReplayer()
		replayer.RegisterWorkflowWithOptions(keepLedger, registration)
		if err := replayer.ReplayWorkflowHistoryFromJSONFile(nil, path); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}
