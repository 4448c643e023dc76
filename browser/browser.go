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
	"time"

	"github.com/cssleuth/cssleuth/page"
)

// DefaultTimeout limits a load or a fetch that names no limit of its own.
const DefaultTimeout = 30 * time.Second

// Options configure a Browser. The zero value is ready to use.
type Options struct {
	// Path is the Chromium or Chrome program. The default is what [Find] finds.
	Path string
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
	// Inspect, if set, is called once with the loaded page, while its tab is still
	// open. Load returns its error unchanged.
	Inspect func(context.Context, *Tab) error
}

// A Browser loads pages in Chromium. It is safe for concurrent use. Loads of
// URLs share cookies and a cache, which last until Close.
type Browser struct {
	// Only a whole process can be cut off from the network, so there are two.
	online, offline launcher
}

// New returns a Browser. Chromium starts on the first Load, and again if it dies.
func New(options Options) *Browser {
	return &Browser{
		online:  launcher{path: options.Path},
		offline: launcher{path: options.Path, offline: true},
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
	tab := newTab(running, request)
	defer tab.close()
	// A usable page outlives the timeout, but not the end of the caller's context.
	if err := cmp.Or(tab.load(limited), context.Cause(ctx)); err != nil {
		return nil, err
	}
	if request.Inspect != nil {
		if err := request.Inspect(ctx, tab); err != nil {
			return nil, err
		}
	}
	return tab.Page(), nil
}

// Close ends Chromium and removes its profile. Loads in progress and later ones
// fail with ErrClosed. Closing twice does no harm.
func (b *Browser) Close() error {
	return errors.Join(b.online.close(), b.offline.close())
}

// name is how messages refer to the requested page.
func (r Request) name() string {
	if r.HTML != nil {
		return "the saved page"
	}
	return redact(r.URL)
}
