package cssleuth

import (
	"cmp"
	"errors"

	"github.com/cssleuth/cssleuth/browser"
)

// A Browser is one Chromium for many calls, given to them as [LoadOptions.Shared].
// It starts when first needed, and again if it dies. Each call has its own cookies,
// storage and cache. It is safe for concurrent use.
type Browser struct {
	options  LoadOptions
	chromium *browser.Browser
}

// NewBrowser returns a browser to share. Of the options it heeds Browser and the
// session's BrowserURL, and Guard and the session's proxy for calls that name none.
func NewBrowser(options LoadOptions) (*Browser, error) {
	options.Shared = &Browser{options: options} // so that it is checked as its calls will be
	if err := options.check(); err != nil {
		return nil, kindError{ErrInput, err}
	}
	s := options.Session
	l := newLoader(LoadOptions{
		Browser: options.Browser, Guard: options.Guard,
		Session: Session{BrowserURL: s.BrowserURL, Proxy: s.Proxy, ProxyAuthEnv: s.ProxyAuthEnv},
	})
	if l.unusable != nil {
		return nil, l.unusable
	}
	return &Browser{l.LoadOptions, l.chromium}, nil
}

// Close ends Chromium. Calls that still need it fail. Closing twice does no harm.
func (b *Browser) Close() error { return b.chromium.Close() }

// inherited fills in what the options leave to their shared browser.
func (o LoadOptions) inherited() LoadOptions {
	if o.Shared == nil {
		return o
	}
	from := o.Shared.options
	o.Browser, o.Guard = cmp.Or(o.Browser, from.Browser), cmp.Or(o.Guard, from.Guard)
	o.Session.BrowserURL = cmp.Or(o.Session.BrowserURL, from.Session.BrowserURL)
	if o.Session.Proxy == "" && from.Session.Proxy != "" {
		o.Session.Proxy, o.Session.ProxyAuthEnv = from.Session.Proxy, from.Session.ProxyAuthEnv
	}
	return o
}

func (o LoadOptions) checkShared() error {
	switch {
	case o.Shared == nil:
	case o.Session.Profile != "" || o.Session.ShowBrowser:
		return errors.New("a shared browser keeps nothing between calls and shows no window: drop the profile and the window, or do not share")
	case o.Browser != o.Shared.options.Browser || o.Session.BrowserURL != o.Shared.options.Session.BrowserURL:
		return errors.New("the call names another browser than the shared one: name it only in NewBrowser")
	}
	return nil
}

// browser returns what one call loads with.
func (o LoadOptions) browser(options browser.Options) *browser.Browser {
	if o.Guard != nil {
		options.Dial = o.Guard.rules.Dial
	}
	if o.Shared == nil {
		return browser.New(options)
	}
	return o.Shared.chromium.Guest(options)
}
