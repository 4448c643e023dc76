package browser

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"

	"github.com/cssleuth/cssleuth/internal/base/netguard"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
)

// socksFailure is all that Chromium says of a connection that Dial did not make.
const socksFailure = "net::ERR_SOCKS_CONNECTION_FAILED"

// newProcess prepares a process, with a proxy that leads to the options' Dial.
func newProcess(options Options) (*process, error) {
	p := &process{options: options, idle: make(chan *window, mostIdle)}
	if options.Dial == nil {
		return p, nil
	}
	var err error
	if p.dialer, err = netguard.Listen(options.Dial); err != nil {
		return nil, fmt.Errorf("%w: its proxy: %w", ErrLaunch, err)
	}
	p.options.Proxy = p.dialer.URL()
	return p, nil
}

func (o Options) checkDial() error {
	if o.Dial != nil && (o.Proxy != nil || o.Endpoint != "") {
		return fmt.Errorf("%w: Dial cannot make the connections of a Proxy or an Endpoint", ErrLaunch)
	}
	return nil
}

// cause explains why the document did not arrive, in Dial's words if it has any.
func (n *navigation) cause() error {
	if u, err := weburl.Parse(n.url); err == nil && n.dialer != nil && n.failure == socksFailure {
		if err := n.dialer.Failure(net.JoinHostPort(u.Hostname(), port(u))); err != nil {
			return err
		}
	}
	return errors.New(cmp.Or(n.failure, "no answer"))
}

func port(u *url.URL) string { return cmp.Or(u.Port(), usualPort(u.Scheme)) }

func usualPort(scheme string) string { return map[string]string{"http": "80", "https": "443"}[scheme] }
