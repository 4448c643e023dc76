package browser_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/page"
)

// A site serves HTML by path, redirects /to?ADDRESS, and records what it is sent.
type site struct {
	url  string
	mu   sync.Mutex
	seen map[string]http.Header
}

func newSite(t *testing.T, pages map[string]string) *site {
	s := &site{seen: map[string]http.Header{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.seen[r.URL.Path] = r.Header
		s.mu.Unlock()
		w.Header().Set("Content-Type", "text/html")
		switch r.URL.Path {
		case "/to":
			http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
		case "/busy":
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, pages[r.URL.Path], "<p>end</p>")
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// take returns the headers of the last request for a path, or nil, and forgets them.
func (s *site) take(path string) http.Header {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer delete(s.seen, path)
	return s.seen[path]
}

type way = func(context.Context, browser.Request) (*page.Page, error)

func ways(b *browser.Browser) map[string]way { return map[string]way{"Load": b.Load, "Fetch": b.Fetch} }

func must(t *testing.T, get way, request browser.Request) *page.Page {
	t.Helper()
	p, err := get(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func with(t *testing.T, options browser.Options) *browser.Browser {
	options.Path = browsertest.Path(t)
	b := browser.New(options)
	t.Cleanup(func() { _ = b.Close() })
	return b
}

func TestHeadersGoOnlyToTheirOrigin(t *testing.T) {
	other := newSite(t, nil)
	own := newSite(t, map[string]string{"/": `<script src="` + other.url + `/script"></script><script>fetch("/api");
		document.write("<li>" + [innerWidth, navigator.language, (1234.5).toLocaleString()].join("<li>") + "</li>")</script>`})
	id := browser.Identity{UserAgent: "tester/1", Locale: "de-DE", Width: 500, Height: 400,
		Headers: map[string]http.Header{own.url: {"X-Key": {"k"}, "Authorization": {"Bearer b"}, "Cookie": {"c=1"}}}}
	sent := func(h http.Header) string { return h.Get("X-Key") + h.Get("Authorization") + h.Get("Cookie") }
	for name, get := range ways(chromium(t)) {
		must(t, get, browser.Request{URL: own.url + "/to?" + other.url + "/to?" + own.url + "/back", Identity: id})
		first, away, back := own.take("/to"), other.take("/to"), own.take("/back")
		if sent(first) != "kBearer bc=1" || away == nil || sent(away) != "" || sent(back) != sent(first) {
			t.Errorf("%s: the origin got %v, the other %v, and the origin then %v", name, first, away, back)
		}
		if away.Get("User-Agent") != "tester/1" || !strings.HasPrefix(away.Get("Accept-Language"), "de-DE") {
			t.Errorf("%s presented itself as %v", name, away)
		}
	}
	expect(t, must(t, shared.Load, browser.Request{URL: own.url, Identity: id}), "li", "500 de-DE 1.234,5")
	if api, script := own.take("/api"), other.take("/script"); api.Get("X-Key") != "k" || script == nil || sent(script) != "" {
		t.Errorf("the page's own request had %v, and that for a foreign script %v", api, script)
	}
}

func TestPicturesAreSkipped(t *testing.T) {
	s := newSite(t, map[string]string{"/": `<style>@font-face{font-family:f;src:url(/font)}p{font-family:f}</style>
		<img src=/image onerror="this.className='broken'"><video src=/video autoplay></video><script>fetch("/data")</script>`})
	for _, wanted := range []bool{false, true} {
		p, _ := load(t, browser.Request{URL: s.url, Pictures: wanted})
		if !wanted && has(".broken")(p) {
			t.Error("a skipped image ran its onerror handler")
		}
		if s.take("/image") != nil != wanted || !wanted && (s.take("/font") != nil || s.take("/video") != nil) || s.take("/data") == nil {
			t.Errorf("with Pictures %v the wrong files were loaded", wanted)
		}
	}
}

func innerTexts(p *page.Page) (texts []string) {
	for _, inner := range p.Inner() {
		items, _ := inner.Select("li")
		for _, item := range items {
			texts = append(texts, page.Text(item))
		}
		texts = append(texts, innerTexts(inner)...)
	}
	return texts
}

func TestFramesInOtherProcesses(t *testing.T) {
	inner := newSite(t, map[string]string{"/": `<li>cross</li><iframe sandbox=allow-scripts src=/deep></iframe>`, "/deep": "<li>deep</li>"})
	crossSite := strings.Replace(inner.url, "127.0.0.1", "localhost", 1)
	s := newSite(t, map[string]string{"/": `<iframe src="` + crossSite + `"></iframe><iframe sandbox srcdoc="<li>boxed</li>"></iframe>`})
	p, _ := load(t, browser.Request{URL: s.url, Ready: func(p *page.Page) bool { return len(innerTexts(p)) == 3 }})
	if got := innerTexts(p); !slices.Equal(got, []string{"cross", "deep", "boxed"}) {
		t.Errorf("the frames hold %q", got)
	}
}

func TestPagesCannotReadLocalFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "private.html")
	if err := os.WriteFile(path, []byte("<li>private-text</li>"), 0o600); err != nil {
		t.Fatal(err)
	}
	file := "file://" + filepath.ToSlash(path)
	front := fmt.Sprintf(`<iframe src=%[1]q></iframe><object data=%[1]q></object><meta http-equiv=refresh content="0;url=%[1]s">
		<script>fetch(%[1]q).then(r => r.text()).then(text => document.body.append(text)); location = %[1]q</script>`, file)
	s := newSite(t, map[string]string{"/": front})
	for _, request := range []browser.Request{{URL: s.url}, {HTML: []byte(front)}} {
		if saved, _ := must(t, chromium(t).Load, request).Save(nil); bytes.Contains(saved, []byte("private-text")) {
			t.Errorf("the capture holds the file:\n%s", saved)
		}
	}
	for name, get := range ways(shared) {
		if _, err := get(t.Context(), browser.Request{URL: s.url + "/to?" + file}); !errors.Is(err, browser.ErrUnreachable) {
			t.Errorf("%s of a redirect to a file: %v", name, err)
		}
	}
}

func TestFailureShowsItsPage(t *testing.T) {
	s := newSite(t, map[string]string{"/busy": "<li>later</li>"})
	for name, get := range ways(chromium(t)) {
		var shown *page.Page
		var picture []byte
		_, err := get(t.Context(), browser.Request{URL: s.url + "/busy", Failed: func(p *page.Page, png []byte) { shown, picture = p, png }})
		if answer, ok := errors.AsType[*browser.StatusError](err); !ok || answer.RetryAfter != 7*time.Second || shown == nil || picture != nil != (name == "Load") {
			t.Fatalf("%s: %#v, with page %v and a picture of %d bytes", name, err, shown, len(picture))
		}
		expect(t, shown, "li", "later")
	}
}

func TestScreenshotOutlines(t *testing.T) {
	s := newSite(t, map[string]string{"/": `<style>b{position:absolute;left:100px;width:50px;height:50px}</style><b style="top:100px"></b><b id=x style="top:2000px"></b>`})
	must(t, chromium(t).Load, browser.Request{URL: s.url, Inspect: func(ctx context.Context, tab *browser.Tab) error {
		matches, _ := tab.Page().Select("#x")
		data, err := tab.Screenshot(ctx, matches)
		if err != nil {
			return err
		}
		picture, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			return err
		}
		for y, want := range map[int]bool{125: false, 2025: true} {
			if r, g, _, _ := picture.At(99, y).RGBA(); r > g != want {
				t.Errorf("the box at %d is outlined: %v", y, !want)
			}
		}
		return nil
	}})
}

func TestHandOverWaitsForAPerson(t *testing.T) {
	// A worker's timer is as unforeseeable as a person.
	s := newSite(t, map[string]string{"/in": "<li>in</li>", "/": `<input type=password><script>
		new Worker(URL.createObjectURL(new Blob(["setTimeout(() => postMessage(0), 1800)"]))).onmessage = () => location = "/in"</script>`})
	p, _ := load(t, browser.Request{URL: s.url, Ready: has("li"), HandOver: has("[type=password]")})
	expect(t, p, "li", "in")
}

func TestProxyCookiesAndStorage(t *testing.T) {
	// The proxy answers by itself, and connects to nothing.
	s := newSite(t, nil)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic dTpw" {
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, `<li>%s</li><script>document.write("<b>" + localStorage.token + "</b>")</script>`, r.Header.Get("Cookie"))
	}))
	defer proxy.Close()
	b := with(t, browser.Options{
		Proxy:   &url.URL{Scheme: "http", Host: proxy.Listener.Addr().String(), User: url.UserPassword("u", "p")},
		Cookies: []*http.Cookie{{Name: "id", Value: "7", Domain: "127.0.0.1", Path: "/"}, {Name: "foreign", Value: "8", Domain: ".other.invalid", Path: "/"}},
		Storage: map[string]map[string]string{s.url: {"token": "t"}},
	})
	expect(t, must(t, b.Load, browser.Request{URL: s.url}), "li, b", "id=7 t")
	expect(t, must(t, b.Fetch, browser.Request{URL: s.url}), "li", "id=7")
	if s.take("/") != nil {
		t.Error("a request went round the proxy")
	}
}

func TestProfileKeepsALogin(t *testing.T) {
	s := newSite(t, map[string]string{"/login": `<script>document.cookie = "id=7; max-age=600"</script>`})
	profile := t.TempDir()
	for _, path := range []string{"/login", "/account"} {
		b := with(t, browser.Options{Profile: profile})
		must(t, b.Load, browser.Request{URL: s.url + path})
		if err := b.Close(); err != nil {
			t.Fatal(err)
		}
	}
	if got := s.take("/account").Get("Cookie"); got != "id=7" {
		t.Errorf("the second run sent the cookie %q", got)
	}
}

func TestAttachLeavesTheBrowserAsItWas(t *testing.T) {
	s := newSite(t, map[string]string{"/orders": "<ul></ul><script>document.cookie = 'robot=1'</script>"})
	profile := t.TempDir()
	allocator, stop := chromedp.NewExecAllocator(t.Context(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(browsertest.Path(t)), chromedp.UserDataDir(profile), remote.WebSocket)...)
	defer stop()
	robot, _ := chromedp.NewContext(allocator)
	defer func() { _ = chromedp.Cancel(robot) }()
	run := func(script string) string {
		text, err := chromedp.Run(robot, chromedp.Evaluate[string](script))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	if _, err := chromedp.Run(robot, chromedp.NavigateResponse(s.url+"/orders?day=1")); err != nil {
		t.Fatal(err)
	}
	run(`document.querySelector("ul").innerHTML = "<li>typed</li>"`)
	const state = `[location, document.cookie, document.documentElement.outerHTML, Object.keys(window)].join()`
	before := run(state)
	active, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	port, _, _ := strings.Cut(string(active), "\n")
	endpoint := "http://127.0.0.1:" + port

	b := with(t, browser.Options{Endpoint: endpoint})
	expect(t, must(t, b.Load, browser.Request{URL: s.url + "/orders", Open: true}), "li", "typed")
	if _, err := b.Load(t.Context(), browser.Request{URL: s.url + "/none", Open: true}); !errors.Is(err, browser.ErrNoTab) {
		t.Errorf("a tab that is not open: %v", err)
	}
	must(t, b.Load, browser.Request{URL: s.url + "/shared"})
	private := with(t, browser.Options{Endpoint: endpoint, Cookies: []*http.Cookie{{Name: "own", Value: "2", Domain: "127.0.0.1", Path: "/"}}})
	must(t, private.Load, browser.Request{URL: s.url + "/private"})
	if got := s.take("/shared").Get("Cookie") + " " + s.take("/private").Get("Cookie"); got != "robot=1 own=2" {
		t.Errorf("new tabs sent the cookies %q", got)
	}
	if err := errors.Join(b.Close(), private.Close()); err != nil {
		t.Fatal(err)
	}
	if after := run(state); after != before {
		t.Errorf("the tab was\n%s\nand is\n%s", before, after)
	}
}
