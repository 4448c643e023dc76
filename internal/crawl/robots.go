package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/temoto/robotstxt"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// ErrDisallowed means that a site's robots.txt forbids a page.
var ErrDisallowed = errors.New("the site's robots.txt disallows this page")

// agent is the name that a robots.txt can address.
const agent = "cssleuth"

func withOptOut(err error) error {
	return fault.Advise(fmt.Errorf("%w; to go on without it, ignore robots.txt", err), fault.IgnoreRobots)
}

// robots is what a host's robots.txt said.
type robots struct {
	mu      sync.Mutex
	rules   *robotstxt.Group // nil allows everything
	err     error
	expires time.Time
}

// consultRobots returns the pause between requests that the host asks for, or
// why the address must not be loaded.
func (c *Crawl) consultRobots(ctx context.Context, h *host, address string) (time.Duration, error) {
	parsed, err := url.Parse(address)
	if err != nil || h.origin == "" || c.opts.GetRobots == nil {
		return 0, nil //nolint:nilerr // The load says what is wrong with the address.
	}
	r := &h.robots
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Now().After(r.expires) {
		c.readRobots(ctx, r, h.origin+"/robots.txt")
	}
	switch {
	case r.rules == nil:
		return 0, r.err
	case !r.rules.Test(escaped(parsed.RequestURI())):
		return 0, withOptOut(ErrDisallowed)
	case r.rules.CrawlDelay > longestWait:
		return 0, withOptOut(fmt.Errorf("%s/robots.txt asks for %v between pages", h.origin, r.rules.CrawlDelay))
	}
	return r.rules.CrawlDelay, nil
}

// readRobots follows RFC 9309: a missing file allows everything, and a server
// error allows nothing. If no server answers, the page is left to say so itself.
func (c *Crawl) readRobots(ctx context.Context, r *robots, address string) {
	status, body, err := c.opts.GetRobots(ctx, address)
	for retry := 1; retry <= c.opts.Retries && (transient(status) || err != nil && retry == 1); retry++ {
		if sleep(ctx, c.backoff(retry)) != nil {
			break
		}
		status, body, err = c.opts.GetRobots(ctx, address)
	}
	r.expires = time.Now().Add(time.Minute)
	switch {
	case err != nil:
		r.err = nil // Earlier rules stand.
	case transient(status):
		r.err = withOptOut(fmt.Errorf("%w, so what the site allows is unknown", &browser.StatusError{URL: address, Code: status}))
	default:
		r.rules, r.err, r.expires = nil, nil, time.Now().Add(24*time.Hour)
		if data, err := robotstxt.FromString(wellFormed(string(body))); err == nil && status < http.StatusMultipleChoices {
			r.rules = data.FindGroup(agent)
		}
	}
}

// wellFormed drops the lines that are not rules, because the parser would refuse
// the whole file for one of them.
func wellFormed(text string) string {
	var kept strings.Builder
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), escaped(strings.TrimSpace(value))
		switch {
		case key == "user-agent" && value != "":
		case kept.Len() == 0:
			continue
		case (key == "allow" || key == "disallow") && value == "":
			key, value = "allow", "/$$never" // An empty rule matches nothing, but still makes a group.
		case key == "allow", key == "disallow":
			if strings.Trim(value, "*") == "" {
				value = "/"
			}
		case key == "crawl-delay":
			seconds, err := strconv.ParseFloat(value, 64)
			if sane := seconds >= 0 && seconds < 1e9; err != nil || !sane {
				continue
			}
		default:
			continue
		}
		fmt.Fprintf(&kept, "%s: %s\n", key, value)
	}
	return kept.String()
}

// escaped spells a rule and a path alike: in ASCII, with no spaces.
func escaped(path string) string {
	var out strings.Builder
	digits := 0 // how many of an escape's are still to come
	for _, b := range []byte(path) {
		switch {
		case b <= ' ' || b > '~':
			fmt.Fprintf(&out, "%%%02X", b)
		case digits > 0 && 'a' <= b && b <= 'f':
			out.WriteByte(b - 'a' + 'A')
		default:
			out.WriteByte(b)
		}
		if digits--; b == '%' {
			digits = 2
		}
	}
	return out.String()
}
