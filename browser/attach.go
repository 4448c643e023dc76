package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
)

// openTabPatience is how long a tab that was open already may take to become ready.
const openTabPatience = 3 * time.Second

// attach connects to a Chromium that somebody else runs. Stopping only disconnects.
func attach(options Options) *process {
	p := &process{options: options}
	// The rest of an endpoint's address is as good as a password.
	name := "the endpoint"
	if u, err := url.Parse(options.Endpoint); err == nil && u.Host != "" {
		name = u.Scheme + "://" + u.Host
	}
	p.start(
		func(life context.Context) (context.Context, context.CancelFunc) {
			return remote.NewAllocator(life, options.Endpoint)
		},
		func(cause string) error {
			cause = strings.ReplaceAll(cause, options.Endpoint, name)
			return fmt.Errorf("%w: nothing to attach to at %s (%s); is Chromium running with --remote-debugging-port?", ErrLaunch, name, cause)
		})
	return p
}

// isolate keeps cookies and a proxy out of the rest of an attached browser.
func (p *process) isolate() error {
	if p.options.Proxy == nil && len(p.options.Cookies)+len(p.options.Storage) == 0 {
		return nil
	}
	return p.newContext(p.ctx)
}

// newContext gives the process's tabs a browser context of their own.
func (p *process) newContext(ctx context.Context) error {
	params := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
	if p.options.Proxy != nil {
		params.ProxyServer, params.ProxyBypassList = proxyServer(p.options.Proxy), bypassNothing
	}
	created, err := chromedp.CallBrowser(ctx, target.CreateBrowserContext, params)
	p.private = created.BrowserContextID
	return err
}

// findTab returns the tab that is at the address, or else the one whose address
// begins with it.
func (p *process) findTab(ctx context.Context, address string) (target.ID, error) {
	asking, cancel := context.WithCancel(p.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	targets, err := chromedp.Targets(asking)
	if err != nil {
		return "", fmt.Errorf("%w: listing its tabs: %s", ErrCrashed, err.Error())
	}
	var exact, partial []target.ID
	for _, info := range targets {
		switch {
		case info.Type != "page" || Origin(info.URL) != Origin(address):
		case afterOrigin(info.URL) == afterOrigin(address):
			exact = append(exact, info.TargetID)
		case strings.HasPrefix(afterOrigin(info.URL), afterOrigin(address)):
			partial = append(partial, info.TargetID)
		}
	}
	if len(exact) == 0 {
		exact = partial
	}
	switch len(exact) {
	case 0:
		return "", fmt.Errorf("%w: none is open at %s; give the start of the address that the tab shows", ErrNoTab, redact(address))
	case 1:
		return exact[0], nil
	}
	return "", fmt.Errorf("%w: %d are open at %s; give more of the address, or close the others", ErrNoTab, len(exact), redact(address))
}

func afterOrigin(address string) string {
	u := webAddress(address).Parts() // It has an origin, so it parses.
	return strings.TrimSuffix(u.RequestURI()+"#"+u.EscapedFragment(), "#")
}

// borrowTab opens a session of its own on somebody else's tab, so that whatever it
// switches on ends with it. It needs only the tab's id and any chromedp context
// of the same browser.
func borrowTab(p *process, id target.ID, request Request) *Tab {
	t := &Tab{request: request, process: p}
	t.open(chromedp.WithTargetID(id), chromedp.WithDetachOnCancel())
	return t
}

// read captures a borrowed tab. Unlike wait, it puts no probe in the page and
// stops none of its scripts.
func (t *Tab) read(ctx context.Context) error {
	deadline, _ := ctx.Deadline()
	for giveUp := time.Now().Add(min(openTabPatience, time.Until(deadline)/2)); ; {
		parsed := isParsed(ctx)
		captured, err := t.capture(ctx)
		late := time.Now().After(giveUp)
		switch {
		case err != nil && (late || errors.Is(err, errTooLarge)):
			return err
		case err != nil: // The document was just replaced.
		case late || parsed && (t.request.Ready == nil || t.request.Ready(captured)):
			t.page, t.settled = captured, parsed
			return checkAddress(captured.URL()) // Its owner may have moved on to a local file.
		}
		select {
		case <-time.After(captureEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func isParsed(ctx context.Context) bool {
	parsed, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`document.readyState !== "loading"`))
	return err == nil && parsed
}

func awaitParsed(ctx context.Context, limit time.Duration) {
	for giveUp := time.Now().Add(limit); !isParsed(ctx) && ctx.Err() == nil && time.Now().Before(giveUp); {
		time.Sleep(probeEvery)
	}
}
