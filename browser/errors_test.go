package browser_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/page"
)

func addMishaps(mux *http.ServeMux) {
	mux.Handle("/moved", http.RedirectHandler("/list", http.StatusFound))
	mux.Handle("/circle", http.RedirectHandler("/circle", http.StatusFound))
	mux.HandleFunc("/status/{code}", func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.PathValue("code"))
		w.Header().Set("WWW-Authenticate", `Basic realm="shop"`)
		w.WriteHeader(code)
		_, _ = io.WriteString(w, r.URL.RawQuery)
	})
	mux.HandleFunc("/download", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="prices.csv"`)
		_, _ = io.WriteString(w, "a,b")
	})
	mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(400 * time.Millisecond)
		_, _ = io.WriteString(w, "b")
	})
	mux.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100000")
		_, _ = io.WriteString(w, "<html>"+strings.Repeat("<li>a", 1000))
	})
	mux.HandleFunc("/silent", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "<li>a</li>"+strings.Repeat(" ", 2000))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	mux.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, item := range []string{"b", "c"} {
			time.Sleep(150 * time.Millisecond)
			_, _ = io.WriteString(w, "data: "+item+"\n\n")
			_ = http.NewResponseController(w).Flush()
		}
		<-r.Context().Done()
	})
}

type getter func(ctx context.Context, address string, timeout time.Duration) (*page.Page, error)

// bothWays runs a test through Fetch and through Load, which must agree.
func bothWays(t *testing.T, test func(*testing.T, getter)) {
	t.Parallel()
	t.Run("Fetch", func(t *testing.T) { test(t, browser.Fetch) })
	t.Run("Load", func(t *testing.T) {
		b := chromium(t)
		test(t, func(ctx context.Context, address string, timeout time.Duration) (*page.Page, error) {
			return b.Load(ctx, browser.Request{URL: address, Timeout: timeout})
		})
	})
}

func TestRedirectsAndCharsets(t *testing.T) {
	bothWays(t, func(t *testing.T, get getter) {
		site := serve(t, "")
		p, err := get(t.Context(), strings.Replace(site, "//", "//user:secret@", 1)+"/moved", 0)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, p, "li", "a b")
		if p.URL() != site+"/list" {
			t.Errorf("URL is %q, want %q", p.URL(), site+"/list")
		}
		if p, err = get(t.Context(), site+"/latin2", 0); err != nil {
			t.Fatal(err)
		}
		expect(t, p, "li", "łódź")
	})
}

func TestStatusErrors(t *testing.T) {
	bothWays(t, func(t *testing.T, get getter) {
		site := serve(t, "")
		for path, want := range map[string]int{"404?gone": 404, "500": 500, "401?who": 401, "204": 204} {
			_, err := get(t.Context(), site+"/status/"+path, 0)
			if status, ok := errors.AsType[*browser.StatusError](err); !ok || status.Code != want {
				t.Errorf("%s: got %v, want status %d", path, err, want)
			}
		}
	})
}

func TestFailures(t *testing.T) {
	bothWays(t, func(t *testing.T, get getter) {
		site := serve(t, "")
		rude := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
		defer rude.Close()
		for address, want := range map[string]error{
			rude.URL:                browser.ErrUnreachable,
			site + "/circle":        browser.ErrUnreachable,
			site + "/cut":           browser.ErrUnreachable,
			site + "/download":      browser.ErrDownload,
			site + "/pdf":           browser.ErrDownload,
			"file://" + t.TempDir(): browser.ErrAddress,
			"list.html":             browser.ErrAddress,
		} {
			if _, err := get(t.Context(), address, 0); !errors.Is(err, want) {
				t.Errorf("%s: got %v, want %v", address, err, want)
			}
		}
	})
}

func TestTimeoutAndCancellation(t *testing.T) {
	bothWays(t, func(t *testing.T, get getter) {
		site := serve(t, "")
		for _, path := range []string{"/silent", "/endless"} {
			if _, err := get(t.Context(), site+path, time.Second); !errors.Is(err, browser.ErrTimeout) {
				t.Errorf("%s: got %v, want a timeout", path, err)
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(300*time.Millisecond, cancel)
		if _, err := get(ctx, site+"/silent", 0); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want cancellation", err)
		}
	})
}

func TestScriptRedirectToErrorPage(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/status/404?gone", "/status/404"} {
		site := serve(t, `<li>a<script>setTimeout(() => location = "`+path+`", 100)</script>`)
		_, err := chromium(t).Load(t.Context(), browser.Request{URL: site})
		if status, ok := errors.AsType[*browser.StatusError](err); !ok || *status != (browser.StatusError{URL: site + path, Code: 404}) {
			t.Errorf("got %v, want status 404 from %s", err, path)
		}
	}
}

func TestFetchStopsAtTheSizeLimit(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		chunk := []byte(strings.Repeat("<p>more", 10000))
		for err := error(nil); err == nil; {
			_, err = w.Write(chunk)
		}
	}))
	defer server.Close()
	if _, err := browser.Fetch(t.Context(), server.URL, 0); err == nil || !strings.Contains(err.Error(), "64 MB") {
		t.Errorf("got %v, want an error that names the limit", err)
	}
}
