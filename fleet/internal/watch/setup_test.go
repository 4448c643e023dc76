package watch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fleet/internal/fleettest"
	"github.com/cssleuth/cssleuth/fleet/internal/hosts"
	"github.com/cssleuth/cssleuth/fleet/internal/machine"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
)

func TestMain(m *testing.M) {
	batch = 3
	defer fleettest.CloseShared()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const pageToken = "k3J9x0Qm7Zt2Lw8Rb5Vn"

// shop is a list whose prices begin at a number, and whose parts have these classes.
func shop(name, price string, from int) string {
	var page strings.Builder
	fmt.Fprintf(&page, `<html><head><title>Kettles</title><meta name="csrf-token" content=%q></head><body><h1>Kettles</h1><ul>`, pageToken)
	for i, product := range []string{"Steel kettle", "Glass teapot", "Copper pot", "Travel kettle"} {
		fmt.Fprintf(&page, `<li class="product"><h2 class=%q>%s</h2><span class=%q>£%d.50</span><a href="/item/%d">More</a></li>`, name, product, price, from+i, i)
	}
	return page.String() + "</ul></body></html>"
}

// A site serves pages that a test can change. A path without one is answered with 503.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	pages map[string]string
	asked map[string]int
}

func newSite(t *testing.T) *site {
	s := &site{pages: map[string]string{"/robots.txt": "User-agent: *\nDisallow: /private"}, asked: map[string]int{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.asked[r.URL.Path]++; s.pages[r.URL.Path] == "" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = io.WriteString(w, s.pages[r.URL.Path])
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) show(path, page string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[path] = page
}

func (s *site) requests(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked[path]
}

// learn saves a recipe of the shop, with a fixture, and returns its path.
func (s *site) learn(t *testing.T, folder, name string) string {
	s.show("/"+name, shop("name", "price", 20))
	found := must(cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{
		Pages: []cssleuth.TrainingPage{{Source: cssleuth.FromURL(s.URL + "/" + name), Examples: map[string][]string{
			"name": {"Steel kettle", "Glass teapot"}, "price": {"£20.50", "£21.50"},
		}}},
		All: true, LoadOptions: cssleuth.LoadOptions{Static: true},
	}))
	file := filepath.Join(folder, name+".yaml")
	if err := found.SaveWithFixtures(file); err != nil {
		t.Fatal(err)
	}
	return file
}

// A receiver is a webhook that can be down.
type receiver struct {
	*httptest.Server
	mu             sync.Mutex
	down           bool
	taken, refused []Alert
}

const webhookPath = "/hooks/very-secret-path"

func newReceiver(t *testing.T) *receiver {
	h := new(receiver)
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var alert Alert
		if err := json.NewDecoder(r.Body).Decode(&alert); err != nil || r.URL.Path != webhookPath || r.Header.Get("Idempotency-Key") != alert.ID {
			t.Errorf("%s %s with %v: %v", r.Method, r.URL, r.Header, err)
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.down {
			h.refused = append(h.refused, alert)
			w.WriteHeader(http.StatusBadGateway)
		} else {
			h.taken = append(h.taken, alert)
		}
	}))
	t.Cleanup(h.Close)
	return h
}

func (h *receiver) setDown(down bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.down = down
}

// news returns what was posted since the last call.
func (h *receiver) news() (taken, refused []Alert) {
	h.mu.Lock()
	defer h.mu.Unlock()
	taken, refused, h.taken, h.refused = h.taken, h.refused, nil, nil
	return taken, refused
}

// A rig is a watch with a worker, a site and a webhook of its own.
type rig struct {
	*Watch
	t        *testing.T
	ctx      context.Context
	site     *site
	hook     *receiver
	machine  *machine.Machine
	settings Settings
	rounds   []*client.ScheduleWorkflowExecution
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	c := fleettest.Shared(t).Client()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	r := &rig{t: t, ctx: ctx, site: newSite(t), hook: newReceiver(t)}
	name := t.Name() + "-" + newID()
	var err error
	if r.Watch, err = Find(ctx, c, name); !errors.Is(err, ErrNoWatch) {
		t.Fatal(err)
	}
	r.Folder, r.Store, r.TaskQueue, r.Every = t.TempDir(), must(store.Open(ctx, t.TempDir())), name, time.Hour
	r.settings = Settings{
		Options: must(machine.OptionsOf(cssleuth.LoadOptions{Static: true})), Limits: Limits{PerHost: 2},
		Webhook: Webhook{URL: r.hook.URL + webhookPath}, Recheck: time.Millisecond, Command: []string{"cssleuth-fleet", "watch", "my recipes"},
	}
	gate := hosts.NewGate(c, name)
	t.Cleanup(func() { gate.Close() })
	r.machine = must(machine.New(machine.Config{Allow: []string{r.site.Listener.Addr().String(), r.hook.Listener.Addr().String()}, Gate: gate}))
	t.Cleanup(func() { _ = r.machine.Close() })
	w := worker.New(c, name, must(machine.WorkerOptions(cssleuth.DefaultConcurrency)))
	hosts.Register(w)
	Register(w, r.machine)
	if err := w.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Stop)
	r.until("the worker polls", func() bool {
		return len(must(c.DescribeTaskQueue(ctx, name, enums.TASK_QUEUE_TYPE_WORKFLOW)).GetPollers()) > 0
	})
	return r
}

func (r *rig) until(what string, happened func() bool) {
	r.t.Helper()
	for !happened() {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-r.ctx.Done():
			r.t.Fatalf("waited in vain until %s", what)
		}
	}
}

// await returns the outcome of the schedule's next round.
func (r *rig) await() (result tally, err error) {
	r.t.Helper()
	var info client.ScheduleInfo
	r.until("a round starts", func() bool {
		info = must(r.handle(r.ctx).Describe(r.ctx)).Info
		return info.NumActions > len(r.rounds)
	})
	run := info.RecentActions[len(info.RecentActions)-1].StartWorkflowResult
	r.rounds = append(r.rounds, run)
	err = r.client.GetWorkflow(r.ctx, run.WorkflowID, run.FirstExecutionRunID).Get(r.ctx, &result)
	return result, err
}

// expect awaits a round that posts alerts of these statuses.
func (r *rig) expect(when string, statuses ...Status) []Alert {
	r.t.Helper()
	_, err := r.await()
	alerts, _ := r.hook.news()
	var got []Status
	for _, alert := range alerts {
		got = append(got, alert.Status)
	}
	if err != nil || fmt.Sprint(got) != fmt.Sprint(statuses) {
		r.t.Fatalf("%s: the alerts are %v, want %v; error: %v\n%+v", when, got, statuses, err, alerts)
	}
	return alerts
}

// tick does what the schedule does when its time comes.
func (r *rig) tick() *rig {
	if err := r.trigger(r.ctx); err != nil {
		r.t.Fatal(err)
	}
	return r
}

func wantIn(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}
