package crawl

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/stop"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
)

// ErrDisallowed means that a site's robots.txt forbids a page.
var ErrDisallowed = errors.New("the site's robots.txt disallows this page")

func withOptOut(err error) error {
	return fault.Advise(fmt.Errorf("%w; to go on without it, ignore robots.txt", err), fault.IgnoreRobots)
}

// robots is what a host's robots.txt said.
type robots struct {
	lock    semaphore
	rules   *group // nil until the host has answered
	err     error
	expires time.Time
	asked   bool
}

// consultRobots returns the pause between requests that the host asks for, or
// why the address must not be loaded. seated says that the caller has a slot at the host's gate.
func (c *Crawl) consultRobots(ctx context.Context, h *host, address string, seated bool) (time.Duration, error) {
	parsed, err := weburl.Parse(address)
	if err != nil || h.origin == "" || c.opts.GetRobots == nil {
		return 0, nil //nolint:nilerr // The load says what is wrong with the address.
	}
	r := &h.robots
	if err := r.lock.acquire(ctx); err != nil {
		return 0, err
	}
	if _, gated := ctx.Value(gateKey{}).(Gate); gated && !seated && time.Now().After(r.expires) {
		// Reading it is a request too. The gate comes before the lock, which those inside may need.
		r.lock.release()
		var s seat
		s.move(ctx, h.origin, c.opts.PerHost)
		defer s.leave()
		if err := h.turn(ctx, 0, r.lock, &s); err != nil {
			return 0, err
		}
	}
	defer r.lock.release()
	if time.Now().After(r.expires) {
		c.readRobots(ctx, r, h.origin+"/robots.txt")
	}
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case r.rules == nil:
		return 0, r.err
	case !r.rules.allows(requestTarget(parsed)):
		return 0, withOptOut(ErrDisallowed)
	case r.rules.delay > longestWait:
		return 0, withOptOut(fmt.Errorf("%s/robots.txt asks for %v between pages", h.origin, r.rules.delay))
	}
	return r.rules.delay, nil
}

// requestTarget is the path and query that a server is asked for.
func requestTarget(address *url.URL) string {
	target := canonical(address.RawPath) // RequestURI would respell a path that has a character out of place.
	if address.ForceQuery || address.RawQuery != "" {
		target += "?" + address.RawQuery
	}
	return target
}

// readRobots follows RFC 9309: a missing file allows everything, and a server that
// fails to give it allows nothing. Rules from an earlier reading outlast a failure.
func (c *Crawl) readRobots(ctx context.Context, r *robots, address string) {
	status, body, err := c.opts.GetRobots(ctx, address)
	for retry := 1; retry <= c.opts.Retries && (transient(status) || brokeOff(err) || err != nil && retry == 1 && !r.asked); retry++ {
		if stop.Sleep(ctx, c.backoff(retry)) != nil {
			break
		}
		status, body, err = c.opts.GetRobots(ctx, address)
	}
	if ctx.Err() != nil {
		return // That says nothing of the host, and other runs may share the crawl.
	}
	r.asked, r.err, r.expires = true, nil, time.Now().Add(time.Minute)
	if err == nil && (transient(status) || status >= http.StatusInternalServerError) {
		err = &browser.StatusError{URL: address, Code: status}
	}
	switch {
	case err == nil && status >= http.StatusMultipleChoices, errors.Is(err, weburl.ErrRedirects):
		r.rules, r.expires = new(group), time.Now().Add(24*time.Hour)
	case err == nil:
		r.rules, r.expires = parseRobots(body), time.Now().Add(24*time.Hour)
	case errors.Is(err, weburl.ErrProxyRefused):
		r.err, r.expires = err, time.Time{}
	case status != 0 || brokeOff(err):
		r.err = withOptOut(fmt.Errorf("%w, %w", err, weburl.ErrRobotsUnknown))
	default:
		// No server is there, which the page is left to say. Its next try asks again.
		r.expires = time.Time{}
	}
}

// brokeOff reports whether a request failed otherwise than by finding no server, endless redirects or a proxy's refusal.
func brokeOff(err error) bool {
	if failed, ok := errors.AsType[*net.OpError](err); ok && (failed.Op == "dial" || failed.Op == "proxyconnect") && !failed.Timeout() {
		return false
	}
	return errors.Is(err, browser.ErrUnreachable) && !errors.Is(err, weburl.ErrRedirects) && !errors.Is(err, weburl.ErrProxyRefused) || errors.Is(err, browser.ErrTimeout)
}
