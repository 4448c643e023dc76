package browser

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/cssleuth/cssleuth/internal/base/weburl"
)

// asksProxyPassword knows the 401 that some proxies send for a wrong password, where 407 is due.
func asksProxyPassword(status int, proxyAuthenticate string) bool {
	return status == http.StatusUnauthorized && proxyAuthenticate != ""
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
