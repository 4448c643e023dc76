package browser_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/netguard"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/page"
)

func secureSite(t *testing.T) *httptest.Server {
	t.Helper()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/" {
			w.Header().Set("Set-Cookie", `id="a,b"; Secure`)
			http.Redirect(w, r, "/in", http.StatusFound)
			return
		}
		_, _ = fmt.Fprintf(w, "<p>£ %s %s%s", r.Proto, r.Header.Get("Cookie"), r.Header.Get("Proxy-Authorization"))
	}))
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func written(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// tinyproxy starts a real proxy that asks for a password, and leads only to this computer.
func tinyproxy(t *testing.T) (proxy *url.URL, logged func() string) {
	t.Helper()
	program, err := exec.LookPath("tinyproxy")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	spare := httptest.NewServer(nil)
	spare.Close()
	address, journal := spare.Listener.Addr().(*net.TCPAddr), written(t, "log", "")
	command := exec.CommandContext(t.Context(), program, "-d", "-c", written(t, "conf", fmt.Sprintf(
		"Listen 127.0.0.1\nPort %d\nTimeout 60\nMaxClients 50\nBasicAuth ann secret\nLogFile %q\nLogLevel Connect\nFilter %q\nFilterDefaultDeny Yes\n",
		address.Port, journal, written(t, "filter", `^127\.0\.0\.1$`+"\n"))))
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() })
	for range 500 {
		if conn, err := net.DialTCP("tcp", nil, address); err == nil {
			_ = conn.Close()
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return &url.URL{Scheme: "http", Host: address.String(), User: url.UserPassword("ann", "secret")}, func() string {
		text, _ := os.ReadFile(journal)
		return string(text)
	}
}

func TestHTTPS(t *testing.T) {
	const want = `£ HTTP/2.0 id="a,b"`
	site := secureSite(t)
	host := site.Listener.Addr().String()
	key := sha256.Sum256(site.Certificate().RawSubjectPublicKeyInfo)
	trusting := browser.New(browser.Options{Path: written(t, "chromium", fmt.Sprintf("#!/bin/sh\nexec %q --ignore-certificate-errors-spki-list=%s \"$@\"\n",
		browsertest.Path(t), base64.StdEncoding.EncodeToString(key[:])))})
	t.Cleanup(func() { _ = trusting.Close() })
	guest := func(t *testing.T, of *browser.Browser, options browser.Options) *browser.Browser {
		b := of.Guest(options)
		if of == trusting {
			b.Trust(site.Certificate())
		}
		t.Cleanup(func() { _ = b.Close() })
		return b
	}
	fails := func(t *testing.T, b *browser.Browser, address string, want error) {
		for _, get := range []func(context.Context, browser.Request) (*page.Page, error){b.Fetch, b.Load} {
			if _, err := get(t.Context(), browser.Request{URL: address}); !errors.Is(err, want) {
				t.Errorf("%s: got %v, want %v", address, err, want)
			}
		}
	}
	check := func(t *testing.T, options browser.Options, address string) {
		expectAlike(t, guest(t, trusting, options), browser.Request{URL: address}, want)
		fails(t, guest(t, shared, options), address, browser.ErrCertificate)
	}

	t.Run("directly", func(t *testing.T) { check(t, browser.Options{}, site.URL) })
	t.Run("through the guard", func(t *testing.T) {
		guard, err := netguard.New(host)
		if err != nil {
			t.Fatal(err)
		}
		check(t, browser.Options{Dial: guard.Dial}, site.URL)
		fails(t, guest(t, trusting, browser.Options{Dial: guard.Dial}), secureSite(t).URL, netguard.ErrForbidden)
	})
	t.Run("through a real proxy", func(t *testing.T) {
		proxy, logged := tinyproxy(t)
		check(t, browser.Options{Proxy: proxy}, site.URL)
		if tunnels := strings.Count(logged(), "CONNECT "+host); tunnels < 4 {
			t.Errorf("the proxy was asked for %d tunnels", tunnels)
		}
		echo := rawSite(t, func(target string, header textproto.MIMEHeader) string {
			return asUTF8 + "<p>" + target + " " + fmt.Sprint(strings.Contains(header.Get("Via"), "tinyproxy"))
		})
		expectAlike(t, guest(t, trusting, browser.Options{Proxy: proxy}), browser.Request{URL: echo + "/5%?a"}, "/5%?a true")
	})
	t.Run("through socks5h", func(t *testing.T) {
		// The proxy takes only this name, so a client that looks it up itself fails.
		name := strings.Replace(host, "127.0.0.1", "localhost", 1)
		var asked atomic.Int32
		socks, err := netguard.Listen(func(ctx context.Context, network, address string) (net.Conn, error) {
			if address != name {
				return nil, netguard.ErrForbidden
			}
			asked.Add(1)
			return new(net.Dialer).DialContext(ctx, network, host)
		})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(socks.Close)
		check(t, browser.Options{Proxy: &url.URL{Scheme: "socks5h", Host: socks.URL().Host}}, "https://"+name)
		if asked.Load() < 4 {
			t.Errorf("the proxy made %d connections", asked.Load())
		}
	})
}
