package load

import (
	"cmp"
	"errors"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// Shared is one Chromium for many loaders.
type Shared struct {
	options  Options
	chromium *browser.Browser
}

// Share returns a browser that starts when first needed.
func Share(options Options) (*Shared, error) {
	options.Shared = &Shared{options: options} // so that it is checked as its calls will be
	if err := options.Check(); err != nil {
		return nil, fault.Wrap(fault.ErrInput, err)
	}
	s := options.Session
	l := New(Options{
		Browser: options.Browser, Guard: options.Guard,
		Session: Session{BrowserURL: s.BrowserURL, Proxy: s.Proxy, ProxyAuthEnv: s.ProxyAuthEnv},
	})
	if l.Unusable != nil {
		return nil, l.Unusable
	}
	return &Shared{l.Options, l.chromium}, nil
}

// Close ends Chromium.
func (s *Shared) Close() error { return s.chromium.Close() }

// inherited fills in what the options leave to their shared browser.
func (o Options) inherited() Options {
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

func (o Options) checkShared() error {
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
func (o Options) browser(options browser.Options) *browser.Browser {
	if o.Guard != nil {
		options.Dial = o.Guard.Dial
	}
	if o.Shared == nil {
		return browser.New(options)
	}
	return o.Shared.chromium.Guest(options)
}
