// Package browser turns an address into a page, through Chromium or plain HTTP.
//
//	b := browser.New(browser.Options{})
//	defer b.Close()
//	p, err := b.Load(ctx, browser.Request{URL: "https://shop.example/kettles"})
//
// Failures are told apart with [errors.Is] and [errors.As]: see [ErrNoChromium]
// and its neighbours, and [StatusError].
package browser

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// DefaultTimeout limits a load or a fetch that names no limit of its own.
const DefaultTimeout = 30 * time.Second

// Options configure a Browser. The zero value is ready to use.
type Options struct {
	// Path is the Chromium or Chrome program. The default is what [Find] finds.
	Path string
	// Show opens a window.
	Show bool
	// Profile is a folder that keeps cookies and storage from one run to the next.
	Profile string
	// Endpoint is the debugging address of a running Chromium, to use instead of
	// starting one. Close leaves it running.
	Endpoint string
	// Proxy carries every connection of pages and plain requests, those to this
	// computer included.
	Proxy *url.URL
	// Dial, if set, makes every connection of pages and plain requests, and so can
	// refuse some. It goes with neither Proxy nor Endpoint.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Cookies are there from the start. A Domain with a leading dot covers subdomains.
	Cookies []*http.Cookie
	// Storage has items of localStorage, by origin and key.
	Storage map[string]map[string]string
}

// A Request says what to load, and how to tell that it has arrived.
type Request struct {
	// URL is the http or https address to load. With HTML it is optional, and is
	// only the address that the page believes it has.
	URL string
	// HTML, if not nil, is rendered instead, with the network off.
	HTML []byte
	// Timeout limits the load, up to the call of Inspect. The default is
	// DefaultTimeout.
	Timeout time.Duration
	// Ready reports whether a capture has what the caller came for. The wait ends
	// when it holds and the page has settled. If it never holds, the page is
	// returned all the same, shortly after it goes quiet. Nil accepts any page
	// that is parsed to its end.
	Ready func(*page.Page) bool
	// Steps are taken once the page has settled, and before Ready is asked. Each has
	// the Timeout anew. One with a Secret carries the value as its Text.
	Steps []recipe.Step
	// FindByPurpose, if set, is asked for a step's target that is no label on a page at rest. It
	// returns those of a frame's elements that may be meant and, if it is sure of one, why.
	FindByPurpose func(frame *page.Page, elements []*html.Node, target string) (found []*html.Node, evidence string)
	// Inspect, if set, is called once with the loaded page, while its tab is still
	// open. Load returns its error unchanged.
	Inspect func(context.Context, *Tab) error
	// Identity is presented to the sites that the page loads from.
	Identity Identity
	// Pictures loads images, fonts and media, which are otherwise skipped.
	Pictures bool
	// Open reads the tab that is open at URL, or at an address that begins with it,
	// and leaves it as it is. Identity and Pictures have no effect on it.
	Open bool
	// HandOver, if set, reports whether a page that is not Ready needs a person, to
	// log in for example. The wait then lasts until Ready holds or the time is up.
	HandOver func(*page.Page) bool
	// Failed, if set, is given what was shown in place of the page when a load
	// fails, if anything was. The PNG is nil for a plain request.
	Failed func(shown *page.Page, screenshot []byte)
}

// A Browser loads pages in Chromium. It is safe for concurrent use. Loads of
// URLs share cookies and a cache, which last until Close.
type Browser struct {
	// Only a whole process can be cut off from the network, so there are two.
	online, offline launcher
	// Plain requests have their own connections, and their own cookies until KeepSession.
	transport *http.Transport
	jar       *sharedJar
}

// New returns a Browser. Chromium starts on the first Load, and again if it dies.
func New(options Options) *Browser {
	return &Browser{
		online:    launcher{options: options},
		offline:   launcher{options: Options{Path: options.Path}, offline: true},
		transport: newTransport(options),
		jar:       &sharedJar{CookieJar: newJar(options.Cookies)},
	}
}

// Load opens a page in a tab of its own, waits until it is ready, and captures it.
func (b *Browser) Load(ctx context.Context, request Request) (*page.Page, error) {
	timeout := cmp.Or(request.Timeout, DefaultTimeout)
	limited, cancel := context.WithTimeoutCause(ctx, timeout, timeoutError(request.name(), timeout))
	defer cancel()

	chromium := &b.online
	if request.HTML != nil {
		chromium = &b.offline
		decoded, err := page.Decode(request.HTML, page.Origin{URL: request.URL})
		if err != nil {
			return nil, err
		}
		request.HTML = decoded
	} else if err := checkAddress(request.URL); err != nil {
		return nil, err
	}
	running, err := chromium.process(limited)
	if err != nil {
		return nil, err
	}
	shareCookies := func() {}
	if request.HTML == nil {
		b.jar.giveTo(running)
		shareCookies = func() { _, _ = b.jar.takeFrom(ctx, running) } // The next load makes up for a failure.
	}
	tab, err := running.attachedTab(limited, request)
	if err != nil {
		return nil, err
	}
	defer tab.close()
	// A usable page outlives the timeout, but not the end of the caller's context.
	if err := cmp.Or(tab.load(limited), context.Cause(ctx)); err != nil {
		tab.autopsy(ctx)
		return nil, err
	}
	if err := tab.takeSteps(ctx); err != nil {
		tab.autopsy(ctx)
		return nil, err
	}
	if shareCookies(); request.Inspect != nil {
		defer shareCookies()
		if err := request.Inspect(ctx, tab); err != nil {
			if errors.Is(err, ErrStep) {
				tab.autopsy(ctx)
			}
			return nil, err
		}
	}
	tab.reusable = request.HTML == nil && !request.Open && running.options.Endpoint == "" && !running.options.Show
	return tab.Page(), nil
}

// Close ends Chromium and removes its temporary profile. Loads in progress and later ones
// fail with ErrClosed. Closing twice does no harm.
func (b *Browser) Close() error {
	b.transport.CloseIdleConnections()
	return errors.Join(b.online.close(), b.offline.close())
}

// name is how messages refer to the requested page.
func (r Request) name() string {
	if r.HTML != nil {
		return "the saved page"
	}
	return redact(r.URL)
}
