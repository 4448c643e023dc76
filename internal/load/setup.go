package load

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"syscall"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
)

// errSetup marks a failure of what a run was given to work with.
var errSetup = errors.New("the run is not set up")

// FailsEveryPage reports whether a failure is the run's own, and says nothing of the page that met it.
func FailsEveryPage(err error) bool {
	return errors.Is(err, errSetup) || errors.Is(err, fault.ErrBrowser) || errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
}

func setupErrorf(format string, args ...any) error {
	return fault.Wrap(errSetup, fault.Errorf(fault.ErrInput, format, args...))
}

// explainTunnel asks the proxy again where Chromium does not say why it got no tunnel,
// or whose a 401 is.
func (l *Loader) explainTunnel(ctx context.Context, address string, err error) error {
	answer, _ := errors.AsType[*browser.StatusError](err)
	hasPassword := strings.Contains(l.Session.Proxy, "@") || l.Session.ProxyAuthEnv != ""
	ambiguous := hasPassword && answer != nil && answer.Code == http.StatusUnauthorized && strings.HasPrefix(answer.URL, "http:")
	if ambiguous || err != nil && strings.Contains(err.Error(), "net::ERR_TUNNEL_CONNECTION_FAILED") {
		if _, _, plain := l.chromium.Get(ctx, browser.Request{URL: address, Timeout: l.Timeout}); errors.Is(plain, weburl.ErrProxyRefused) {
			return plain
		}
	}
	return err
}

// blameProxy marks the failure of a load that did not get as far as the site.
func (l *Loader) blameProxy(err error) error {
	if err == nil {
		return nil
	}
	connection, _ := errors.AsType[*net.OpError](err)
	answer, _ := errors.AsType[*browser.StatusError](err)
	// Chromium gives only these words.
	unreached := connection != nil && connection.Op == "proxyconnect" || strings.Contains(err.Error(), "net::ERR_PROXY_CONNECTION_FAILED")
	refused := answer != nil && answer.Code == http.StatusProxyAuthRequired
	if connection != nil && strings.HasPrefix(connection.Op, "socks") {
		inner, _ := errors.AsType[*net.OpError](connection.Err)
		unreached = inner != nil && inner.Op == "dial"
	}
	if unreached || errors.Is(err, weburl.ErrProxyRefused) || refused && l.Session.Proxy != "" {
		return fault.Wrap(errSetup, fmt.Errorf("%w; check the proxy", err))
	}
	return err
}
