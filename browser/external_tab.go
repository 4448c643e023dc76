package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/page"
)

// ReadTab captures the tab of the caller's own chromedp context, and leaves it as
// it is. Of the request, only Timeout, Ready and Inspect apply. If the context has
// no open tab, the error wraps ErrNoTab.
func ReadTab(ctx, tab context.Context, request Request) (*page.Page, error) {
	owner := chromedp.FromContext(tab)
	switch {
	case owner == nil || owner.Target == nil:
		return nil, fmt.Errorf("%w: pass a context from chromedp.NewContext in which an action has run", ErrNoTab)
	case tab.Err() != nil:
		return nil, fmt.Errorf("%w: its context has ended", ErrNoTab)
	}
	timeout := cmp.Or(request.Timeout, DefaultTimeout)
	limited, cancel := context.WithTimeoutCause(ctx, timeout, timeoutError("the tab", timeout))
	defer cancel()

	running := &process{ctx: tab, started: make(chan struct{})}
	close(running.started)
	t := borrowTab(running, owner.Target.TargetID, Request{URL: request.URL, Timeout: timeout, Ready: request.Ready, Open: true})
	defer t.close()
	if err := t.attach(limited); err != nil {
		return nil, err
	}
	err := t.load(limited)
	if errors.Is(err, ErrAddress) && t.page != nil {
		err = nil // The caller's own tab may show a file, or a document that it wrote.
	}
	if err = cmp.Or(err, context.Cause(ctx)); err == nil && request.Inspect != nil {
		err = request.Inspect(ctx, t)
	}
	if err != nil {
		return nil, err
	}
	return t.Page(), nil
}
