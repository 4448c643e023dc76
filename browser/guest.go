package browser

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// contextLimit is how long Chromium may take to make or drop a guest's browser context.
const contextLimit = 20 * time.Second

// Guest returns a Browser that uses b's Chromium, but has cookies, storage and a
// cache of its own. Of the options it heeds Proxy, Dial, Cookies and Storage; with
// neither of the first two, it connects as b does. Closing it leaves b running.
//
// Deprecated: It serves the root package, whose NewBrowser shares one Chromium between calls.
func (b *Browser) Guest(options Options) *Browser {
	host := b.online.options
	options.Path, options.Endpoint, options.Profile = host.Path, host.Endpoint, ""
	if options.Proxy == nil && options.Dial == nil {
		options.Proxy, options.Dial = host.Proxy, host.Dial
	}
	guest := New(options)
	guest.online.host, guest.offline.host = &b.online, &b.offline
	return guest
}

// join returns a guest's share of the host's process, which ends with that at the latest.
func (l *launcher) join() (*process, error) {
	host, err := l.host.ensure()
	if err != nil {
		return nil, err
	}
	p, err := newProcess(l.options)
	if err != nil {
		return nil, err
	}
	p.started = make(chan struct{})
	p.ctx, p.end = context.WithCancelCause(host.ctx)
	p.reap = func() {
		if p.private != "" {
			ctx, cancel := context.WithTimeout(host.ctx, contextLimit)
			defer cancel()
			// If this fails, Chromium has gone, and the context with it.
			_, _ = chromedp.CallBrowser(ctx, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: p.private})
		}
	}
	go func() {
		defer close(p.started)
		select {
		case <-host.started:
			p.err = host.err
		case <-p.ctx.Done():
			p.err = context.Cause(p.ctx)
		}
		if p.err == nil && !l.offline { // A saved page has a context to itself anyway.
			p.err = p.moveIn(host)
		}
	}()
	return p, nil
}

// moveIn is not cut short by the guest's end, which would leave a context that nobody knows of.
func (p *process) moveIn(host *process) error {
	ctx, cancel := context.WithTimeout(host.ctx, contextLimit)
	defer cancel()
	if err := p.newContext(ctx); err != nil {
		return cmp.Or(context.Cause(p.ctx), fmt.Errorf("%w: opening a session: %s", ErrCrashed, err.Error()))
	}
	p.setCookies()
	return nil
}
