package cssleuth

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/internal/testkit/recipetest"
)

func keeping(t *testing.T) context.Context {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	keeper := new(crawl.Keeper)
	t.Cleanup(cancel)
	t.Cleanup(keeper.Close)
	return crawl.WithKeeper(ctx, keeper)
}

// readAlone returns the status and the values of one address, or the run's error.
func readAlone(ctx context.Context, request BatchRequest, address string) (got string) {
	request.Sources = slices.Values([]Source{FromURL(address)})
	for found, err := range ExtractAll(ctx, request) {
		if err != nil {
			return err.Error()
		}
		got += fmt.Sprint(found.Status, found.Fields["value"], found.Error)
	}
	return got
}

func TestAKeeperReadsRobotsOnceAndForgetsACancelledReading(t *testing.T) {
	ctx := keeping(t)
	cancelled, cancel := context.WithCancel(ctx)
	defer cancel()
	var readings, tries atomic.Int64
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close") // or the client would try again by itself
		switch {
		case r.URL.Path == "/robots.txt" && readings.Add(1) == 1:
			cancel()
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/robots.txt":
			fmt.Fprint(w, "User-agent: *\nDisallow: /private")
		case r.URL.Path == "/flaky" && tries.Add(1) == 1:
			panic(http.ErrAbortHandler)
		default:
			fmt.Fprint(w, "<html><li>", r.URL.Path)
		}
	}))
	defer site.Close()
	request := BatchRequest{Recipe: recipetest.Items(t, "url: x"), LoadOptions: LoadOptions{Static: true}}
	if got := readAlone(cancelled, request, site.URL+"/a"); got != context.Canceled.Error() {
		t.Errorf("the cancelled run gave %s", got)
	}
	var running sync.WaitGroup
	for path, want := range map[string]string{"/a": "ok[/a]", "/flaky": "ok[/flaky]", "/private": "blocked[]"} {
		running.Go(func() {
			if got := readAlone(ctx, request, site.URL+path); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
	if running.Wait(); readings.Load() != 2 {
		t.Errorf("robots.txt was asked for %d times", readings.Load())
	}
}

func TestAKeeperLogsInOnceThoughARunIsCancelled(t *testing.T) {
	t.Setenv("RIGHT", "sesame")
	shared, err := NewBrowser(LoadOptions{Browser: browsertest.Path(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer shared.Close()
	ctx := keeping(t)
	cancelled, cancel := context.WithCancel(ctx)
	defer cancel()
	members := &membersSite{users: map[string]string{}}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/home" { // The browser has the session, and the loader does not know yet.
			cancel()
		}
		members.ServeHTTP(w, r)
	}))
	defer site.Close()
	request := BatchRequest{IgnoreRobots: true, LoadOptions: LoadOptions{Shared: shared, AllowEnv: []string{"RIGHT"}}}
	request.Recipe = recipetest.Items(t, `url: x, steps: [{fill: "[name=user]", text: ann}, {fill: "[name=pw]", secret: RIGHT}, {click: Go}]`)
	if got := readAlone(cancelled, request, site.URL+"/a"); got != context.Canceled.Error() {
		t.Errorf("the cancelled run gave %s", got)
	}
	for path := range strings.FieldsSeq("/b /c") {
		if got := readAlone(ctx, request, site.URL+path); got != "ok[ann"+path+"]" {
			t.Errorf("%s gave %s", path, got)
		}
	}
	members.mu.Lock()
	defer members.mu.Unlock()
	if members.logins != 1 {
		t.Errorf("%d logins", members.logins)
	}
}
