package workbench

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/serve/server"
)

const kettlesJob = `version: 1
url: %s/list/1
next: {selector: a.next}
rows: {selector: li}
fields:
  link: {selector: li a, attribute: href}
follow:
  - link: link
    fields:
      price: {selector: .price, type: number}
`

// pagedShop has three list pages of two items each. odd may answer in their place.
func pagedShop(t *testing.T, odd func(http.ResponseWriter, *http.Request) bool) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if odd != nil && odd(w, r) {
			return
		}
		var n int
		if _, err := fmt.Sscanf(r.URL.Path, "/item/%d", &n); err == nil {
			_, _ = fmt.Fprintf(w, `<!doctype html><h1>Kettle %d</h1><p class=price>%[1]d.50</p>`, n)
		} else if _, err := fmt.Sscanf(r.URL.Path, "/list/%d", &n); err == nil {
			_, _ = fmt.Fprintf(w, `<!doctype html><ul><li><a href=/item/%d1>Tin</a><li><a href=/item/%[1]d2>Steel</a></ul>`, n)
			if n < 3 {
				_, _ = fmt.Fprintf(w, `<a class=next href=/list/%d>Next</a>`, n+1)
			}
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

// watchJob starts a run, and returns its id and a reader of its progress.
func watchJob(ctx context.Context, r routes, request members) (id string, until func(func(jobProgress) bool) jobProgress) {
	r.Helper()
	id = answerTo[jobName](r, "/ui/job", request).ID
	door := httptest.NewServer(r.api)
	r.Cleanup(door.Close)
	watch, _ := http.NewRequestWithContext(ctx, http.MethodPost, door.URL+"/ui/job/watch?id="+id, nil)
	watch.Header.Set("Authorization", "Bearer secret")
	answer, err := door.Client().Do(watch)
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { _ = answer.Body.Close() })
	lines := json.NewDecoder(answer.Body)
	return id, func(reached func(jobProgress) bool) jobProgress {
		r.Helper()
		for {
			var progress jobProgress
			if err := lines.Decode(&progress); err != nil {
				r.Fatal(err)
			}
			if reached(progress) || progress.End != "" {
				return progress
			}
		}
	}
}

func itsEnd(jobProgress) bool { return false }

func TestARunGivesItsTableInEachFormat(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{Static: true})
	id, until := watchJob(t.Context(), r, members{"recipe": fmt.Sprintf(kettlesJob, pagedShop(t, nil))})
	if got := until(itsEnd); got.End != jobFinished || got.Pages != 3 || got.Followed != 6 || got.Records != 6 || len(got.Problems) > 0 {
		t.Fatalf("got %+v", got)
	}
	table := func(as string) download { return answerTo[download](r, "/ui/job/file", members{"id": id, "as": as}) }
	if got := table("csv"); got.Name != "1.csv" || strings.Count(string(got.Data), "\n") != 7 || !strings.Contains(string(got.Data), "/item/32,32.5") {
		t.Errorf("got %s:\n%s", got.Name, got.Data)
	}
	sheet := table("xlsx").Data
	if _, err := zip.NewReader(bytes.NewReader(sheet), int64(len(sheet))); err != nil {
		t.Error(err)
	}
	if got := table("sqlite").Data; !bytes.HasPrefix(got, []byte("SQLite format 3")) || !bytes.Contains(got, []byte("/item/32")) {
		t.Error("the database lacks the last record")
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestARunHasAColumnForPagesOnlyIfItTurnsThem(t *testing.T) {
	r, shop := newRoutes(t, Options{}, cssleuth.LoadOptions{Static: true}), pagedShop(t, nil)
	for path, want := range map[string]string{"/list/2": "source,status,url,name", "/list/3": "source,status,name"} {
		id, until := watchJob(t.Context(), r, members{"url": shop + path, "recipe": "version: 1\nparameters: {kind: tin}\nfields: {name: {selector: li a, attribute: href}}"})
		until(itsEnd)
		if got := answerTo[download](r, "/ui/job/file", members{"id": id, "as": "csv"}).Data; strings.Fields(string(got))[0] != want {
			t.Errorf("%s gives\n%s", path, got)
		}
	}
}

func TestAShortRunSaysSo(t *testing.T) {
	shop := pagedShop(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/item/22" {
			http.NotFound(w, r)
		}
		return r.URL.Path == "/item/22"
	})
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{Static: true})
	id, until := watchJob(t.Context(), r, members{"recipe": fmt.Sprintf(kettlesJob, shop), "pages": 2})
	got := until(itsEnd)
	if got.End != jobLimited || got.Records != 4 || len(got.Problems) != 2 || got.Problems[0].Page != shop+"/list/2" || got.Problems[1].Page != shop+"/item/22" {
		t.Errorf("got %+v", got)
	}
	if name := answerTo[download](r, "/ui/job/file", members{"id": id, "as": "csv"}).Name; name != "1-partial.csv" {
		t.Errorf("the file is %s", name)
	}
}

// stuckShop never answers for one path. left is closed when its asker gives up.
func stuckShop(t *testing.T, path string) (address string, asked, left chan struct{}) {
	asked, left = make(chan struct{}), make(chan struct{})
	return pagedShop(t, func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == path {
			close(asked)
			<-r.Context().Done()
			close(left)
		}
		return r.URL.Path == path
	}), asked, left
}

func TestACancelledRunKeepsWhatItRead(t *testing.T) {
	for path, want := range map[string]struct{ followed, records int }{"/list/3": {4, 4}, "/item/32": {5, 6}} {
		shop, asked, left := stuckShop(t, path)
		r := newRoutes(t, Options{}, cssleuth.LoadOptions{Static: true})
		id, until := watchJob(t.Context(), r, members{"recipe": fmt.Sprintf(kettlesJob, shop)})
		if got := until(func(p jobProgress) bool { return p.Followed == want.followed && p.Records == want.records }); got.End != "" {
			t.Fatalf("%s: got %+v", path, got)
		}
		<-asked
		answerTo[jobName](r, "/ui/job/cancel", members{"id": id})
		<-left
		if got := until(itsEnd); got.End != jobCancelled || got.Records != want.records || strings.Contains(fmt.Sprint(got), "context") {
			t.Errorf("%s: got %+v", path, got)
		}
		got := answerTo[download](r, "/ui/job/file", members{"id": id, "as": "csv"})
		rows := strings.Split(strings.TrimSpace(string(got.Data)), "\n")
		if got.Name != "1-cancelled.csv" || len(rows) != want.records+2 || !strings.Contains(rows[4], "22.5") || !strings.Contains(rows[len(rows)-1], "cancelled") {
			t.Errorf("%s: got %s:\n%s", path, got.Name, got.Data)
		}
		for _, as := range []string{"xlsx", "sqlite"} {
			answerTo[download](r, "/ui/job/file", members{"id": id, "as": as})
		}
	}
}

func TestARunOutlastsTheTimeLimitButNotItsPage(t *testing.T) {
	const limit = 300 * time.Millisecond
	shop, asked, left := stuckShop(t, "/list/2")
	r := routes{t, server.New(server.Config{Token: "secret", TimeLimit: limit, Load: cssleuth.LoadOptions{Static: true, Timeout: time.Hour}})}
	Mount(r.api, Options{})
	tab, closeTab := context.WithCancel(t.Context())
	defer closeTab()
	watchJob(tab, r, members{"recipe": fmt.Sprintf(kettlesJob, shop)})
	<-asked
	select {
	case <-left:
		t.Fatal("the time limit ended the run")
	case <-time.After(2 * limit):
	}
	closeTab()
	<-left
}
