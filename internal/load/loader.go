// Package load turns a source into a page: it reads files, fetches or renders URLs in
// a session, takes a recipe's steps, and keeps secrets out of what is written.
package load

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/netguard"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Loader turns sources into pages. Its browser starts when first needed.
type Loader struct {
	Options
	chromium *browser.Browser
	// Tabs keeps a machine with many cores from flooding a site.
	Tabs chan struct{}
	// secrets are the values that must not be written anywhere.
	secrets  *secrets
	conceals bool
	// Unusable says why no page can be loaded: a file or a variable of the session is not in order.
	Unusable error

	firstSource, boundOrigin atomic.Pointer[string]
	screenshotTaken          atomic.Bool

	mu     sync.Mutex
	logins []*login
	others map[string]*Loader // by the steps of their logins
}

// New returns a loader. It must be closed.
func New(opts Options) *Loader {
	const parallelURLs = 4
	l := &Loader{Options: opts.inherited(), Tabs: make(chan struct{}, parallelURLs), secrets: new(secrets), others: map[string]*Loader{}}
	l.Render = l.Render || opts.Session.needsBrowser()
	options, err := l.browserOptions()
	l.chromium, l.Unusable = l.browser(options), err
	return l
}

// Close has nothing to report: by now the caller has its answer.
func (l *Loader) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, other := range l.others {
		other.Close()
	}
	_ = l.chromium.Close()
}

// Showing brings a parsed document to where it shows what is wanted, if it ever
// does, and calls visit. For a rendered URL, the tab is open during the call.
func (l *Loader) Showing(ctx context.Context, d *Document, wanted Wanted, visit func() error) error {
	ready := func(p *page.Page) bool { return wanted.Present == nil || wanted.Present(p, wanted.Texts) }
	if err := l.Plan(d, d.Extends); err != nil {
		return err
	}
	if d.Source.Remote() || d.Source.Tab != nil {
		return l.Live(ctx, d, ready, visit)
	}
	if parsed := d.Page; l.Render || len(d.Steps) > 0 || !l.Static && HasScripts(parsed) && !ready(parsed) {
		if err := l.Offline(ctx, d, ready); err != nil {
			return err
		}
		if !l.Render && len(d.Steps) == 0 && wanted.count(d.Page) <= wanted.count(parsed) {
			d.Page = parsed // the scripts did not help, so the recipe must not depend on them
		}
	}
	return visit()
}

// Wanted is texts to wait for. The zero value waits for none.
type Wanted struct {
	Texts []string
	// Present reports whether a page has all of some texts.
	Present func(*page.Page, []string) bool
}

func (w Wanted) count(p *page.Page) int {
	count := 0
	for _, text := range w.Texts {
		if w.Present(p, []string{text}) {
			count++
		}
	}
	return count
}

// Live loads a URL and calls visit.
func (l *Loader) Live(ctx context.Context, d *Document, ready func(*page.Page) bool, visit func() error) error {
	if !l.Static || d.Source.Tab != nil {
		var visited error
		err := l.load(ctx, d, ready, func(tab *browser.Tab) {
			d.Capture(tab)
			d.Tab = tab
			if visited = l.conceal(d); visited == nil {
				visited = visit()
			}
			d.Tab = nil
		})
		if err == nil {
			return visited
		}
		if !errors.Is(err, browser.ErrNoChromium) || l.Render || d.login != nil {
			return Classify(ctx, err)
		}
		d.Notices = append(d.Notices, "no Chromium or Chrome was found, so the page was fetched over plain HTTP "+
			"and its scripts did not run; install one, or give its path"+fault.Cite(ctx, fault.Browser))
	}
	if err := l.Fetch(ctx, d); err != nil {
		return err
	}
	return visit()
}

// load renders a document in the session, and calls inspect while its tab is open.
func (l *Loader) load(ctx context.Context, d *Document, ready func(*page.Page) bool, inspect func(*browser.Tab)) error {
	return l.withEvidence(ctx, d, func(request browser.Request) error {
		request.Ready = ready
		request.Inspect = func(_ context.Context, tab *browser.Tab) error {
			inspect(tab)
			return nil
		}
		return l.render(ctx, d, request)
	})
}

// render loads a document in the loader's browser, unless it has a tab of its own.
func (l *Loader) render(ctx context.Context, d *Document, request browser.Request) (err error) {
	switch {
	case d.login != nil:
		err = l.behindLogin(ctx, d, request)
	case d.Source.Tab == nil:
		_, err = l.chromium.Load(ctx, request)
	case len(l.Steps) > 0:
		err = fault.Errorf(fault.ErrInput, "a tab of your own is left as it is, so it takes no steps: take them with chromedp")
	default:
		_, err = browser.ReadTab(ctx, d.Source.Tab, request)
	}
	return err
}

// Fetch gets a document's page over plain HTTP.
func (l *Loader) Fetch(ctx context.Context, d *Document) error {
	return Classify(ctx, l.withEvidence(ctx, d, func(request browser.Request) (err error) {
		if d.Page, err = l.chromium.Fetch(d.towardsLogin(ctx), request); err != nil {
			return err
		}
		return l.conceal(d)
	}))
}

// Get makes a plain request in the session, and returns whatever is answered.
func (l *Loader) Get(ctx context.Context, url string) (status int, body []byte, err error) {
	if l.Unusable != nil {
		return 0, nil, l.Unusable
	}
	ctx = weburl.WithRedirectCheck(ctx, nil) // that of a page is not for its robots.txt
	status, body, err = l.chromium.Get(ctx, browser.Request{URL: url, Timeout: l.Timeout, Identity: l.appearance(new(recipe.Session))})
	return status, body, Classify(ctx, l.blameProxy(err))
}

// Download is [Loader.Get] with the caller's credentials.
func (l *Loader) Download(ctx context.Context, source Source) (status int, body []byte, err error) {
	request, err := l.Request(ctx, &Document{Source: source})
	if err != nil {
		return 0, nil, err
	}
	status, body, err = l.chromium.Get(ctx, request)
	return status, body, Classify(ctx, l.blameProxy(err))
}

// Offline runs the scripts of a parsed document with the network off. If they
// cannot be run, the parsed page stays, with a notice.
func (l *Loader) Offline(ctx context.Context, d *Document, ready func(*page.Page) bool) error {
	if d.Page.Saved() {
		return nil // its scripts have had their say
	}
	err := l.load(ctx, d, ready, d.Capture)
	if err == nil {
		return l.conceal(d)
	}
	if l.Render || len(d.Steps) > 0 || ctx.Err() != nil || errors.Is(err, browser.ErrLaunch) {
		return Classify(ctx, err)
	}
	d.Notices = append(d.Notices, fmt.Sprintf("the page's scripts did not run: %v", err))
	return nil
}

// Raw returns what the server sent for a page whose tab is open, or nil if that
// could not stand in for it.
func (l *Loader) Raw(ctx context.Context, d *Document) *page.Page {
	if l.Render || len(d.Steps) > 0 && d.login == nil || d.Tab == nil || !d.Tab.Settled() {
		return nil
	}
	get := d.Tab.Raw
	if d.login != nil {
		get = func(ctx context.Context) (*page.Page, error) { return l.rawBehindLogin(ctx, d) }
	}
	raw, err := get(ctx)
	if err == nil && l.conceals {
		raw, err = l.secrets.redactPage(raw) // as the page is, which it is compared with
	}
	if err != nil {
		return nil
	}
	return raw
}

// Classify gives an error of the browser package its kind.
func Classify(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, netguard.ErrForbidden):
		return err
	case errors.Is(err, browser.ErrStep):
		return fault.Wrap(fault.ErrNoSelector, err)
	case errors.Is(err, fault.ErrInput), errors.Is(err, browser.ErrAddress), errors.Is(err, browser.ErrNoTab):
		return fault.Wrap(fault.ErrInput, err)
	case errors.Is(err, browser.ErrLaunch), errors.Is(err, browser.ErrNoChromium):
		return fault.Wrap(fault.ErrBrowser, err)
	}
	return fault.Wrap(fault.ErrUnreachable, err)
}
