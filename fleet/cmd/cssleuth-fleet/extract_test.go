package main

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/cssleuth/cssleuth/fleet/internal/fleettest"
	"github.com/cssleuth/cssleuth/fleet/internal/job"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

// same checks that a fleet and one machine give the same output and exit code, which has a text.
func (f *fleet) same(has string, args ...string) {
	f.Helper()
	args = append([]string{"extract"}, args...)
	want, got := f.run("plain", args...), f.run("fleet", args...)
	if got.out != want.out || got.code != want.code || !strings.Contains(want.out, has) {
		f.Errorf("%q, with %q: exit %d\n%.3000s\n%.1000s\nwant exit %d\n%.3000s\n%.1000s", args, has, got.code, got.out, got.notes, want.code, want.out, want.notes)
	}
}

// stored returns all that the default store holds of jobs.
func (f *fleet) stored() (files []string) {
	_ = filepath.WalkDir(filepath.Join(f.dir, ".cssleuth-fleet", "jobs"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return nil
	})
	return files
}

func TestTheOutputIsThatOfOneMachine(t *testing.T) {
	t.Parallel()
	f, s := newFleet(t, fleettest.Shared(t)), newShop(t, 3, nil)
	f.worker()
	f.worker()
	f.write("item.yaml", itemRecipe)
	f.write("saved.html", "<h1>Saved</h1><b class=stock>many</b>")
	odd := []string{s.hosts[0] + "/private/1", s.hosts[1] + "/gone", s.hosts[2] + "/empty", "saved.html", "absent.html", "ftp://files.invalid/a", s.hosts[0] + "/item/1"}
	f.write("items.txt", strings.Join(odd, "\n")+"\n"+s.items(170))
	f.same(`"status":"blocked"`, "item.yaml", "--from", "items.txt", "--static")
	f.same("9007199254740169", "item.yaml", "--from", "items.txt", "--static", "--format", "csv")
	if s.times("GET /private/1") > 0 {
		t.Error("a page that robots.txt disallows was loaded")
	}

	f.write("list.yaml", `version: 1
parameters: {shelf: "1", unit: each}
rows: {selector: li}
fields:
  price: {selector: .price, type: money}
  link: {selector: li a, attribute: href, absolute: true}
next: {selector: "a[rel=next]"}
follow:
  - link: link
    fields:
      name: {selector: h1}
      stock: {selector: .stock, type: integer}
`)
	f.write("shelves.csv", "shelf\n1\n2\n3\n4\n5\n6\n7\n8\n9\n")
	lists := []string{"list.yaml", s.hosts[0] + "/list/{{shelf}}/1", s.hosts[1] + "/list/{{shelf}}/2", "--set-from", "shelves.csv", "--static", "--pages", "all"}
	f.same("Kettle <931>", append(lists, "--json")...)
	f.same("4.5,GBP", append(lists, "--format", "csv")...)
	f.same("Kettle <7>", "--selector", "h1", s.hosts[0]+"/item/7", "--static", "--format", "table")
	f.same("404", "item.yaml", s.hosts[0]+"/gone", "--static")
	if left := f.stored(); len(left) > 0 {
		t.Errorf("the store still has %q", left)
	}
}

func TestAHostsLimitHoldsAcrossJobsAndWorkers(t *testing.T) {
	t.Parallel()
	f, s := newFleet(t, fleettest.Shared(t)), newShop(t, 1, func(*http.Request) { time.Sleep(30 * time.Millisecond) })
	f.write("item.yaml", itemRecipe)
	f.write("items.txt", s.items(60))
	var clients []process
	for i := range 3 {
		f.worker("--concurrency", "1")
		clients = append(clients, f.start("extract", "item.yaml", "--from", "items.txt", "--static", "--per-host", "2", "-o", fmt.Sprint(i, ".csv")))
	}
	for i, client := range clients {
		<-client.Done()
		s.expectItems(t, f.read(fmt.Sprint(i, ".csv")), 60)
	}
	s.locked(func() {
		if most := s.mostOnce[strings.TrimPrefix(s.hosts[0], "http://")]; most > 2 {
			t.Errorf("%d pages were loaded at once", most)
		}
	})
}

func TestALoginsSecretStaysOnTheWorker(t *testing.T) {
	t.Parallel()
	browsertest.Path(t)
	f, s := newFleet(t, fleettest.Shared(t)), newShop(t, 1, nil)
	f.write("member.yaml", "version: 1\nurl: "+s.hosts[0]+"/member/0\nrender: true\nsteps:\n  - {fill: Password, secret: SHOP_PASSWORD}\n  - {click: Log in}\nfields:\n  name: {selector: h1}\n")
	f.env = []string{"SHOP_PASSWORD=" + password, "WRONG_PASSWORD=wrong-horse-1"}
	f.worker()
	f.env = nil
	args := []string{"extract", "member.yaml", "--format", "csv", "--allow-env", "SHOP_PASSWORD"}
	for i := range 3 {
		args = append(args, fmt.Sprint(s.hosts[0], "/member/", i, "?access_token=token-in-address-7"))
	}
	if got := f.expect(0, "ok,Member 2", args...); strings.Count(got.out, ",ok,Member ") != 3 {
		t.Errorf("got\n%s", got.out)
	}
	f.expect(2, "the login at", "extract", "--selector", "h1", s.hosts[0]+"/member/5", "--fill-secret", "Password=WRONG_PASSWORD", "--click", "Log in")
	if tries := s.times("POST /member/5"); tries != 1 {
		t.Errorf("a wrong password was sent %d times", tries)
	}
	f.until("the histories are not listed", func() bool { return len(f.histories()) >= 4 })
	for name, h := range f.histories() {
		data, err := proto.Marshal(h)
		if found := regexp.MustCompile(`horse|token-in-address|Member \d`).Find(data); err != nil || found != nil {
			t.Errorf("%s has %q, %v", name, found, err)
		}
	}
}

func TestWhatAWorkerRefuses(t *testing.T) {
	t.Parallel()
	f, s := newFleet(t, fleettest.Shared(t)), newShop(t, 1, nil)
	f.env = []string{"AWS_SECRET_ACCESS_KEY=the-workers-own"}
	w := f.start("worker", "--metrics", "127.0.0.1:0")
	extract := []string{"extract", "--selector", "h1", "--static", s.hosts[0] + "/item/1"}
	if got := f.run("fleet", extract...); got.code == 0 || !strings.Contains(got.out, `"status":"error"`) || !strings.Contains(got.out, "--allow") {
		t.Errorf("got %+v", got)
	}
	f.expect(2, "keeps the variable", append(extract, "--header-env", "X-Note=AWS_SECRET_ACCESS_KEY")...)
	f.expect(2, "is empty or not set", append(extract, "--header-env", "X-Note=CSSLEUTH_TEST_UNSET")...)
	f.expect(2, "--header-env Authorization=", append(extract, "--header", "Authorization: Bearer abcdef")...)
	f.expect(2, "on this computer", append(extract, "--debug", "pages")...)
	s.locked(func() {
		if len(s.asked) > 0 {
			t.Errorf("the site was asked for %v", s.asked)
		}
	})

	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, regexp.MustCompile(`http://\S+/metrics`).FindString(w.Output()), nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if metrics, _ := io.ReadAll(response.Body); !strings.Contains(string(metrics), `cssleuth_pages_total{recipe="selector",status="error"} 1`) {
		t.Errorf("the metrics are\n%s", metrics)
	}
}

// stalledShop holds back the items from a number on, until it is let go.
func stalledShop(t testing.TB, hosts, from int) (s *shop, stalled *atomic.Int32, letGo func()) {
	open, stalled := make(chan struct{}), new(atomic.Int32)
	return newShop(t, hosts, func(r *http.Request) {
		var n int
		if _, err := fmt.Sscanf(r.URL.Path, "/item/%d", &n); err == nil && n >= from {
			stalled.Add(1)
			select {
			case <-open:
			case <-r.Context().Done():
			}
		}
	}), stalled, func() { close(open) }
}

func TestNothingIsLostOrDoubledWhenAllAreKilled(t *testing.T) {
	t.Parallel()
	f := newFleet(t, fleettest.Temporal(t))
	s, stalled, letGo := stalledShop(t, 2, 130)
	f.write("item.yaml", itemRecipe)
	f.write("items.txt", s.items(250))
	extract := []string{"extract", "item.yaml", "--from", "items.txt", "--static", "--timeout", "10m", "-o", "items.csv"}
	client := f.start(extract...)
	f.hear(client, "no worker is on the task queue")
	w := f.worker()
	f.until("the first parts were not written", func() bool { return stalled.Load() > 0 && strings.Contains(f.read("items.csv"), "/item/99,") })
	w.Kill()
	client.Kill()
	f.server.Restart()
	letGo()
	f.worker()
	f.expect(0, "attached to the job", append(extract, "--resume")...)
	s.expectItems(t, f.read("items.csv"), 250)
	if asked := s.times("GET /item/0"); asked != 1 {
		t.Errorf("a page of a finished part was loaded %d times", asked)
	}
	if status := f.job(); status.State != job.Finished || status.Done != (job.Counts{Sources: 250, Pages: 250}) || status.Stored != "" {
		t.Errorf("got %+v", status)
	}
}

func TestAJobOutlastsItsClientUntilItIsCancelled(t *testing.T) {
	t.Parallel()
	f := newFleet(t, fleettest.Shared(t))
	s, stalled, letGo := stalledShop(t, 1, 60)
	f.write("item.yaml", itemRecipe)
	f.write("items.txt", s.items(120))
	f.worker()
	extract := []string{"extract", "item.yaml", "--from", "items.txt", "--static", "--timeout", "10m", "-o", "items.csv"}
	client := f.start(extract...)
	f.hear(client, "started the job")
	f.until("the second part was not begun", func() bool { return stalled.Load() > 0 })
	client.Stop(time.Minute)
	f.hear(client, "goes on")
	status := f.job()
	if status.State != job.Running || status.Total != 120 || status.Done.Sources != 50 {
		t.Fatalf("got %+v", status)
	}
	f.expect(0, "cancelled", "cancel", status.ID)
	f.until("the worker still waits for pages", func() (idle bool) {
		s.locked(func() { idle = s.underWay[strings.TrimPrefix(s.hosts[0], "http://")] == 0 })
		return idle
	})
	f.expect(0, "cancelled", "status", status.ID)
	f.expect(2, "is not running", "cancel", status.ID)
	f.expect(2, "there is no job", "attach", "another")
	f.expect(1, "was cancelled before its end", "attach", status.ID, "-o", "items.csv")
	s.expectItems(t, f.read("items.csv"), 50)

	letGo()
	f.expect(0, "sources to read: 71", append(extract, "--resume")...) // A CSV's last source is read again.
	s.expectItems(t, f.read("items.csv"), 120)
	f.expect(2, "written and removed", "attach", status.ID)
}

func TestABucketAsTheStore(t *testing.T) {
	t.Parallel()
	f, s := newFleet(t, fleettest.Shared(t)), newShop(t, 2, nil)
	location, env := fleettest.S3(t)
	f.env, f.flags = env, append(f.flags, "--store", location)
	f.worker()
	f.write("item.yaml", itemRecipe)
	f.write("items.txt", s.items(120))
	f.expect(0, "", "extract", "item.yaml", "--from", "items.txt", "--static", "-o", "items.csv")
	s.expectItems(t, f.read("items.csv"), 120)
	if _, err := os.Stat(filepath.Join(f.dir, ".cssleuth-fleet")); err == nil {
		t.Error("the default folder was made")
	}
}

func TestAWorkerWithAnotherStoreSaysSo(t *testing.T) {
	t.Parallel()
	f, s := newFleet(t, fleettest.Shared(t)), newShop(t, 1, nil)
	f.worker("--store", "elsewhere")
	f.expect(2, "one --store that all can reach", "extract", "--selector", "h1", "--static", s.hosts[0]+"/item/1")
}

func TestWithoutAServerEachCommandExitsWith3(t *testing.T) {
	t.Parallel()
	f := &fleet{TB: t, dir: t.TempDir(), patience: time.Minute, flags: []string{"--temporal", fmt.Sprint("127.0.0.1:", fleettest.FreePort(t))}}
	for _, args := range [][]string{{"worker"}, {"status"}, {"cancel", "a"}, {"attach", "a"}, {"extract", "--selector", "h1", "saved.html"}} {
		f.expect(3, "cssleuth-fleet dev", args...)
	}
}
