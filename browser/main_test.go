package browser_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/page"
)

var shared *browser.Browser

func TestMain(m *testing.M) {
	shared = browser.New(browser.Options{})
	code := m.Run()
	if err := shared.Close(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func chromium(t testing.TB) *browser.Browser {
	t.Helper()
	browsertest.Path(t)
	return shared
}

// serve starts a site whose front page is the given HTML, and returns its address.
func serve(t testing.TB, front string) string {
	t.Helper()
	mux := http.NewServeMux()
	text := func(path, kind, body string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind)
			_, _ = io.WriteString(w, body)
		})
	}
	text("/{$}", "text/html; charset=utf-8", front)
	text("/list", "text/html", "<li>a<li>b")
	text("/latin2", "text/html; charset=iso-8859-2", "<li>\xb3\xf3d\xbc")
	text("/pdf", "application/pdf", "%PDF-1.4")
	addMishaps(mux)
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

// load returns the page, and whether it had settled.
func load(t *testing.T, request browser.Request) (p *page.Page, settled bool) {
	t.Helper()
	request.Inspect = func(_ context.Context, tab *browser.Tab) error {
		settled = tab.Settled()
		return nil
	}
	p, err := chromium(t).Load(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return p, settled
}

func has(css string) func(*page.Page) bool {
	return func(p *page.Page) bool {
		found, _ := p.Select(css)
		return len(found) > 0
	}
}

// expect checks the texts of a selector's matches, given joined by spaces.
func expect(t *testing.T, p *page.Page, css, want string) {
	t.Helper()
	found, err := p.Select(css)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, n := range found {
		texts = append(texts, page.Text(n))
	}
	if !slices.Equal(texts, strings.Fields(want)) {
		t.Errorf("%s matches %q, want %q", css, texts, want)
	}
}
