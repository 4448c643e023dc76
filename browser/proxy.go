package browser

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/cssleuth/cssleuth/internal/base/weburl"
)

// asksProxyPassword knows the 401 that some proxies send for a wrong password, where 407 is due.
func asksProxyPassword(status int, proxyAuthenticate string) bool {
	return status == http.StatusUnauthorized && proxyAuthenticate != ""
}

// proxyRejectsPassword finds out whose a 401 is where it looks like the site's, as
// tinyproxy's does. It asks for a tunnel to the same place, which only the proxy answers.
func (b *Browser) proxyRejectsPassword(request *http.Request) bool {
	proxy, _ := b.transport.Proxy(request)
	if proxy.User == nil {
		return false
	}
	var rejected atomic.Bool
	probe := b.transport.Clone()
	probe.Proxy = http.ProxyURL(proxy)
	probe.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
		rejected.Store(answer.StatusCode == http.StatusUnauthorized)
		return errors.ErrUnsupported // The tunnel is not wanted.
	}
	target := &url.URL{Scheme: "https", Host: net.JoinHostPort(request.URL.Hostname(), port(request.URL))}
	_, _ = probe.RoundTrip((&http.Request{URL: target, Header: http.Header{}}).WithContext(request.Context())) //nolint:bodyclose // It always fails.
	return rejected.Load()
}

// checkTunnel tells a proxy's refusal from its failure to reach the site, which is a 5xx.
func checkTunnel(_ context.Context, proxy *url.URL, _ *http.Request, answer *http.Response) error {
	switch answer.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired:
		return proxyRefusal(proxy, answer.StatusCode)
	}
	return nil
}

func proxyRefusal(proxy *url.URL, status int) error {
	return fmt.Errorf("%w %s with HTTP %d %s", weburl.ErrProxyRefused, proxy.Host, status, http.StatusText(status))
}
