package browser

import (
	"context"
	"reflect"
	"sync/atomic"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

const (
	// mostIdle is how many windows wait for a load. Others are closed.
	mostIdle = 32
	// mostUses keeps what a renderer leaks from adding up.
	mostUses = 50
	// wipeLimit is how long a page may take to leave before its window is closed instead.
	wipeLimit = 2 * time.Second
)

// A window is a tab of Chromium's, which serves one Tab after another: opening
// one costs more than loading a page in it.
type window struct {
	ctx     context.Context
	close   func()
	current atomic.Pointer[Tab]
	uses    int
	// It was prepared for requests with these.
	identity Identity
	pictures bool
	// wiped says whether the last page has left.
	wiped chan bool
}

func (p *process) newWindow(request Request, options ...chromedp.ContextOption) *window {
	w := &window{identity: request.Identity, pictures: request.Pictures, wiped: make(chan bool, 1)}
	options = append(options, chromedp.WithRuntimeDisabled(), chromedp.WithListener(func(event any) {
		if t := w.current.Load(); t != nil {
			t.observe(event)
		}
	}))
	w.ctx, w.close = chromedp.NewContext(p.ctx, options...)
	return w
}

// idleWindow returns an empty window that suits the request, or nil.
func (p *process) idleWindow(request Request) *window {
	for {
		select {
		case w := <-p.idle:
			if <-w.wiped && w.pictures == request.Pictures && reflect.DeepEqual(w.identity, request.Identity) {
				return w
			}
			w.close()
		default:
			return nil
		}
	}
}

// keep empties a window in the background, and offers it to later loads.
func (p *process) keep(w *window) {
	select {
	case p.idle <- w:
		go func() { w.wiped <- w.wipe() == nil }()
	default:
		w.close()
	}
}

// wipe leaves the page, and forgets what a new tab would not know.
func (w *window) wipe() error {
	ctx, cancel := context.WithTimeout(w.ctx, wipeLimit)
	defer cancel()
	if _, err := chromedp.Run(ctx, chromedp.Evaluate[string](`sessionStorage.clear(); window.name = ""`)); err != nil {
		return err
	}
	return send(ctx, cdppage.Navigate, cdppage.NavigateParams{URL: "about:blank"})
}
