// Package netguard keeps connections to the public internet. It judges the address
// that is really dialled, so no redirect or DNS answer gets round it.
package netguard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/net/idna"
)

// ErrForbidden is wrapped by every refusal.
var ErrForbidden = errors.New("forbidden address")

// A Guard refuses addresses that are not public, except those it was told to allow.
// The zero value allows none of them.
type Guard struct{ exceptions []exception }

// An exception has a name or a range. Port 0 is any port.
type exception struct {
	name      string
	addresses netip.Prefix
	port      uint16
}

// New reads exceptions: host names, addresses, either with a port, and CIDR ranges.
func New(allow ...string) (*Guard, error) {
	g := new(Guard)
	for _, text := range allow {
		e, ok := parseException(strings.TrimSpace(text))
		if !ok {
			return nil, fmt.Errorf("cannot allow %q: give a host name, a host:port or a range such as 10.0.0.0/8", text)
		}
		g.exceptions = append(g.exceptions, e)
	}
	return g, nil
}

func parseException(text string) (e exception, ok bool) {
	if addresses, err := netip.ParsePrefix(text); err == nil {
		return exception{addresses: addresses}, true
	}
	if host, port, err := net.SplitHostPort(text); err == nil {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil || number == 0 {
			return e, false
		}
		text, e.port = host, uint16(number)
	}
	if address, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
		address = plain(address)
		e.addresses = netip.PrefixFrom(address, address.BitLen())
		return e, true
	}
	e.name = canonical(text)
	return e, e.name != "" && strings.Trim(e.name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}

func canonical(host string) string {
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

// Dial is [net.Dialer.DialContext], with each address judged just before it is connected to.
func (g *Guard) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Control: func(_, resolved string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return fmt.Errorf("%w: %s is not an IP address", ErrForbidden, host)
		}
		return g.judge(host, to)
	}}
	conn, err := dialer.DialContext(ctx, network, address)
	if errors.Is(err, ErrForbidden) {
		err = errors.Unwrap(err) // The wrapper would tell what a private name resolves to.
	}
	return conn, err
}

// judge decides on the address that a host has resolved to.
func (g *Guard) judge(host string, to netip.AddrPort) error {
	address, name := plain(to.Addr()), canonical(host)
	kind := reserved(address)
	if kind == "" || slices.ContainsFunc(g.exceptions, func(e exception) bool {
		return (e.port == 0 || e.port == to.Port()) && (e.name != "" && e.name == name || e.addresses.Contains(address))
	}) {
		return nil
	}
	return fmt.Errorf("%w: %s is %s, and is not among the allowed hosts", ErrForbidden, net.JoinHostPort(host, strconv.Itoa(int(to.Port()))), kind)
}
