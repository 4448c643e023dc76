package load

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"syscall"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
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

// blameProxy marks the failure of a load that did not get as far as the site.
func (l *Loader) blameProxy(err error) error {
	if err == nil {
		return nil
	}
	connection, _ := errors.AsType[*net.OpError](err)
	answer, _ := errors.AsType[*browser.StatusError](err)
	// Chromium, and net/http when it is refused a tunnel, give only these words.
	unreached := connection != nil && connection.Op == "proxyconnect" || strings.Contains(err.Error(), "net::ERR_PROXY_CONNECTION_FAILED")
	refused := answer != nil && answer.Code == http.StatusProxyAuthRequired || strings.HasSuffix(err.Error(), http.StatusText(http.StatusProxyAuthRequired))
	if connection != nil && strings.HasPrefix(connection.Op, "socks") {
		inner, _ := errors.AsType[*net.OpError](connection.Err)
		unreached = inner != nil && inner.Op == "dial"
	}
	if unreached || refused && l.Session.Proxy != "" {
		return fault.Wrap(errSetup, fmt.Errorf("%w; check the proxy", err))
	}
	return err
}
