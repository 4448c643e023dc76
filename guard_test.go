package cssleuth

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/page"
)

// busyPage connects to a TCP and a UDP address in many ways, and then says so.
const busyPage = `<iframe src="http://%[1]s/frame"></iframe><link rel=stylesheet href="http://%[1]s/style"><link rel=preconnect href="http://%[1]s">
<script src="http://%[1]s/script"></script><p></p><script>
const ended = target => new Promise(done => target.onerror = target.onmessage = done);
const call = new RTCPeerConnection({iceServers: [{urls: "stun:%[2]s"}, {urls: "turn:%[1]s?transport=tcp", username: "a", credential: "b"}]});
call.createDataChannel("x");
call.setLocalDescription();
navigator.sendBeacon("http://%[1]s/beacon");
Promise.allSettled([
	fetch("http://%[1]s/fetch"),
	fetch("/away"),
	ended(new WebSocket("ws://%[1]s/socket")),
	ended(new Worker(URL.createObjectURL(new Blob(['fetch("http://%[1]s/worker").finally(() => postMessage(1))'])))),
	navigator.serviceWorker.register("/worker.js"),
	new WebTransport("https://%[2]s/").ready,
	new Promise(done => setTimeout(done, 300)),
]).then(() => document.querySelector("p").textContent = ["all", "tried"].join(" "));
</script>`

// guardedSite returns a site, a guard that allows only that, and a count of what
// has reached the test's other servers, which the site leads to.
func guardedSite(t *testing.T) (site, inner string, guard *Guard, reached *atomic.Int32) {
	reached = new(atomic.Int32)
	tcp := httptest.NewUnstartedServer(http.NotFoundHandler())
	tcp.Config.ConnState = func(net.Conn, http.ConnState) { reached.Add(1) }
	tcp.Start()
	t.Cleanup(tcp.Close)
	udp, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = udp.Close() })
	go func() {
		for packet := make([]byte, 1500); ; reached.Add(1) {
			if _, _, err := udp.ReadFrom(packet); err != nil {
				return
			}
		}
	}()
	routes := http.NewServeMux()
	routes.Handle("/away", http.RedirectHandler(tcp.URL, http.StatusFound))
	routes.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = fmt.Fprintf(w, "fetch(%q)", tcp.URL)
	})
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, busyPage, tcp.Listener.Addr(), udp.LocalAddr())
	})
	outer := httptest.NewServer(routes)
	t.Cleanup(outer.Close)
	if guard, err = NewGuard(outer.Listener.Addr().String()); err != nil {
		t.Fatal(err)
	}
	return outer.URL, tcp.URL, guard, reached
}

func sharedBrowser(t *testing.T, options LoadOptions) *Browser {
	t.Helper()
	options.Browser = browsertest.Path(t)
	shared, err := NewBrowser(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = shared.Close() })
	return shared
}

func TestGuardCoversEveryConnection(t *testing.T) {
	site, inner, guard, reached := guardedSite(t)
	unguarded := sharedBrowser(t, LoadOptions{})
	open := func(address string, options LoadOptions) (*Opened, error) {
		return Open(t.Context(), OpenRequest{Source: FromURL(address), Examples: []string{"all tried"}, LoadOptions: options})
	}
	for name, options := range map[string]LoadOptions{
		"plain HTTP":          {Guard: guard, Static: true},
		"own browser":         {Guard: guard},
		"guard of the call":   {Guard: guard, Shared: unguarded},
		"guard of the shared": {Shared: sharedBrowser(t, LoadOptions{Guard: guard})},
	} {
		refused := []string{site + "/away", inner, strings.Replace(inner, "127.0.0.1", "localhost", 1)}
		if name == "own browser" {
			refused = refused[:1] // Each would start Chromium anew.
		}
		for _, address := range refused {
			if _, err := open(address, options); !errors.Is(err, ErrForbidden) || errors.Is(err, browser.ErrUnreachable) {
				t.Errorf("%s: %s: %v, want ErrForbidden alone", name, address, err)
			}
		}
		opened, err := open(site, options)
		if err != nil || !options.Static && page.Text(opened.Page.Root()) != "all tried" {
			t.Errorf("%s: the allowed page did not run to its end: %v", name, err)
		}
		if reached.Swap(0) > 0 {
			t.Errorf("%s: a connection got past the guard", name)
		}
	}
	if _, err := Open(t.Context(), OpenRequest{Source: FromURL(site), LoadOptions: LoadOptions{Shared: unguarded}}); err != nil || reached.Load() == 0 {
		t.Errorf("without a guard the page reached nothing, so the test proves nothing (%v)", err)
	}
}

func TestOptionsThatDefeatAGuardOrSharingAreRefused(t *testing.T) {
	site, _, guard, _ := guardedSite(t)
	for _, options := range []LoadOptions{
		{Guard: guard, Session: Session{Proxy: site}},
		{Guard: guard, Session: Session{BrowserURL: site}},
		{Shared: sharedBrowser(t, LoadOptions{Guard: guard}), Session: Session{Proxy: site}},
		{Guard: guard, Shared: sharedBrowser(t, LoadOptions{Session: Session{BrowserURL: site}})},
		{Shared: sharedBrowser(t, LoadOptions{}), Session: Session{Profile: t.TempDir()}},
	} {
		if _, err := Open(t.Context(), OpenRequest{Source: FromURL(site), LoadOptions: options}); !errors.Is(err, ErrInput) {
			t.Errorf("%+v: %v, want ErrInput", options, err)
		}
	}
	if _, err := NewBrowser(LoadOptions{Guard: guard, Session: Session{Proxy: site}}); !errors.Is(err, ErrInput) {
		t.Errorf("NewBrowser: %v, want ErrInput", err)
	}
}

func TestSharedBrowserKeepsCallsApart(t *testing.T) {
	const remembering = `<p></p><script>
		document.querySelector("p").textContent = "seen:" + document.cookie + (localStorage.seen ?? "");
		document.cookie = localStorage.seen = "a=1";</script>`
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html>"+remembering)
	}))
	defer site.Close()
	shared := sharedBrowser(t, LoadOptions{})
	open := func(source Source) (*Opened, error) {
		return Open(t.Context(), OpenRequest{Source: source, LoadOptions: LoadOptions{Shared: shared, Render: true}})
	}
	var calls sync.WaitGroup
	for _, source := range []Source{FromURL(site.URL), FromURL(site.URL), {HTML: remembering}} {
		calls.Go(func() {
			for range 2 {
				if opened, err := open(source); err != nil {
					t.Error(err)
				} else if got := page.Text(opened.Page.Root()); got != "seen:" {
					t.Errorf("%s shows %q, want nothing of another call", source, got)
				}
			}
		})
	}
	calls.Wait()
	if err := shared.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := open(FromURL(site.URL)); !errors.Is(err, browser.ErrClosed) {
		t.Errorf("after Close: %v, want ErrClosed", err)
	}
}
