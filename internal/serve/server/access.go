package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// ErrNeedsToken means that other machines could reach the server, and it has no token.
var ErrNeedsToken = errors.New("an address other than loopback needs a token")

// Listen opens a HOST:PORT, whose host becomes one of the server's names.
func (s *Server) Listen(address string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	if !resolved.IP.IsLoopback() && s.config.Token == "" {
		return nil, ErrNeedsToken
	}
	s.config.Hosts = append(slices.Clip(s.config.Hosts), address)
	return net.Listen("tcp", resolved.String())
}

// checkHost stops a site that has pointed its own name at this machine.
func (s *Server) checkHost(r *http.Request) error {
	name := hostName(r.Host)
	if address, err := netip.ParseAddr(name); err == nil && (address.IsLoopback() || s.config.Token != "") {
		return nil
	}
	if name == "localhost" || slices.ContainsFunc(s.config.Hosts, func(host string) bool { return hostName(host) == name }) {
		return nil
	}
	return refuse(http.StatusForbidden, "host", "the server is not called %q: its operator can add that name%s", name, fault.Cite(r.Context(), fault.Host))
}

func hostName(hostAndPort string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: hostAndPort}).Hostname(), "."))
}

// checkOrigin stops the pages of other sites, which a browser names.
func checkOrigin(r *http.Request) error {
	origin := r.Header.Get("Origin")
	if origin == "" || strings.EqualFold(origin, "http://"+r.Host) || strings.EqualFold(origin, "https://"+r.Host) {
		return nil
	}
	return refuse(http.StatusForbidden, "origin", "a page of another origin may not call this server")
}

func (s *Server) checkToken(r *http.Request) error {
	if s.config.Token == "" {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Digests have one length, so the time taken tells nothing of the token.
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.config.Token))
	if strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 {
		return nil
	}
	return refuse(http.StatusUnauthorized, "token", "send the server's token as Authorization: Bearer TOKEN")
}
