package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/page"
)

// A Tab is a loaded page that is still open. It is valid until Inspect returns.
type Tab struct {
	request Request
	process *process
	ctx     context.Context // lasts as long as the tab
	release func()
	window  *window
	// reusable is true once a load has ended well in a browser of our own.
	reusable bool
	// healthy ends, with the reason as its cause, when the page is beyond use.
	healthy context.Context
	fail    context.CancelCauseFunc

	navigation    navigation
	traffic       traffic
	progress      progress
	frames        remoteFrames
	challenged    sync.Map // the requests that the proxy has asked a password for
	streams       sync.Map // the addresses of documents that took too long to hold back
	addressSpaces sync.Map // of the answers, by request

	page    *page.Page
	settled bool
}

// Page returns the capture that Load returns.
func (t *Tab) Page() *page.Page { return t.page }

// Settled reports whether the page had finished. It is false if a limit ended the
// wait first, or a script had to be stopped, so that a list may be incomplete.
func (t *Tab) Settled() bool { return t.settled }

// Verify checks that a selector matches the same elements in the document's own
// querySelectorAll as in a capture. Both are taken in one instant, so a page that
// keeps changing does no harm. If they differ, or the browser rejects the
// selector, the error wraps ErrMismatch. It may take the request's Timeout anew.
func (t *Tab) Verify(ctx context.Context, selector string) error {
	timeout := cmp.Or(t.request.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, timeoutError(t.request.name(), timeout))
	defer cancel()
	var tree *flatTree
	err := t.run(ctx, func(ctx context.Context) error {
		world, err := enter(ctx, t.mainFrame())
		if err != nil {
			return err
		}
		tree, err = world.flatten(ctx, &selector, nil)
		return err
	})
	if err != nil {
		return err
	}
	if tree.Rejected {
		return fmt.Errorf("%w: it does not accept the selector %q", ErrMismatch, selector)
	}
	captured, nodes := tree.build("", nil)
	matches, err := captured.Select(selector)
	if err != nil {
		return err
	}
	if !slices.Equal(matches, pick(nodes, tree.Matches)) {
		return fmt.Errorf("%w: %q matches other elements there (%d) than in the capture (%d)",
			ErrMismatch, selector, len(tree.Matches), len(matches))
	}
	return nil
}

// attachLimit is how long a first tab may stay silent before another is tried.
const attachLimit = 10 * time.Second

// attachedTab returns an open tab for a request. One that was given a dead renderer
// never answers, and no event says so.
func (p *process) attachedTab(ctx context.Context, request Request) (*Tab, error) {
	try := func(ctx context.Context) (*Tab, error) {
		t, err := p.tab(ctx, request)
		if err != nil {
			return nil, err
		}
		if err := t.attach(ctx); err != nil {
			t.close()
			return nil, err
		}
		return t, nil
	}
	first, cancel := context.WithTimeout(ctx, attachLimit)
	defer cancel()
	t, err := try(first)
	if err != nil && first.Err() != nil && ctx.Err() == nil {
		return try(ctx)
	}
	return t, err
}

// tab returns the tab for a request, which attach then opens.
func (p *process) tab(ctx context.Context, request Request) (*Tab, error) {
	if request.Open {
		id, err := p.findTab(ctx, request.URL)
		if err != nil {
			return nil, err
		}
		return borrowTab(p, id, request), nil
	}
	t := &Tab{request: request, process: p}
	if w := p.idleWindow(request); w != nil {
		t.occupy(w)
		return t, nil
	}
	select {
	case id := <-p.blank:
		t.open(chromedp.WithTargetID(id))
	default:
		if request.HTML != nil {
			t.open(chromedp.WithNewBrowserContext()) // Saved pages must not see what earlier ones stored.
		} else {
			t.open(chromedp.WithExistingBrowserContext(p.private))
		}
	}
	return t, nil
}

func (t *Tab) open(options ...chromedp.ContextOption) {
	t.occupy(t.process.newWindow(t.request, options...))
}

func (t *Tab) occupy(w *window) {
	t.window, t.ctx, t.release = w, w.ctx, w.close
	t.healthy, t.fail = context.WithCancelCause(t.ctx)
	w.uses++
	w.current.Store(t)
}

func (t *Tab) close() {
	t.frames.mu.Lock()
	// A session on a frame lasts as long as the window.
	sound := t.reusable && t.settled && t.healthy.Err() == nil && t.frames.byID == nil
	t.frames.mu.Unlock()
	t.fail(ErrClosed)
	if !sound || t.window.uses >= mostUses {
		t.release()
		return
	}
	t.window.current.Store(nil)
	t.process.keep(t.window)
}

// mainFrame returns the top frame's id, which Chromium also gives to the tab.
func (t *Tab) mainFrame() cdp.FrameID {
	return cdp.FrameID(chromedp.FromContext(t.ctx).Target.TargetID)
}

// attach opens the tab, or closes it if the context ends first.
func (t *Tab) attach(ctx context.Context) error {
	// chromedp ties a tab to the context of its first call, so that one cannot be
	// given the deadline.
	keep := context.AfterFunc(ctx, t.release)
	err := chromedp.Do(t.ctx)
	switch {
	case !keep():
		return context.Cause(ctx)
	case err != nil:
		return t.explain(ctx, fmt.Errorf("%w: opening a tab: %s", ErrCrashed, err.Error()))
	}
	return nil
}

func (t *Tab) load(ctx context.Context) error {
	if t.request.Open {
		return t.run(ctx, t.read)
	}
	return t.run(ctx, func(ctx context.Context) error {
		if err := t.prepare(ctx); err != nil {
			return err
		}
		if err := t.navigate(ctx); err != nil {
			return err
		}
		if err := t.wait(ctx); err != nil {
			return err
		}
		return t.handOver(ctx)
	})
}

// run does work in the tab until the caller gives up or the page fails.
func (t *Tab) run(caller context.Context, work func(context.Context) error) error {
	deadline, _ := caller.Deadline()
	ctx, cancel := context.WithDeadline(t.healthy, deadline)
	defer cancel()
	defer context.AfterFunc(caller, cancel)()
	err := work(ctx)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		<-caller.Done() // Its timer is due at the same moment.
	}
	if err != nil {
		return t.explain(caller, err)
	}
	return nil
}

// explain replaces the error of an interrupted call with what interrupted it.
func (t *Tab) explain(caller context.Context, err error) error {
	switch cause := context.Cause(t.healthy); {
	case caller.Err() != nil:
		return context.Cause(caller)
	case errors.Is(cause, ErrClosed):
		return ErrClosed
	case t.process.dead():
		return fmt.Errorf("%w while loading %s", ErrCrashed, t.request.name())
	default:
		return cmp.Or(cause, err)
	}
}

func (t *Tab) prepare(ctx context.Context) error {
	if t.window.uses > 1 {
		return nil
	}
	_, err := chromedp.CallBrowser(ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior:         cdpbrowser.SetDownloadBehaviorBehaviorDeny,
		BrowserContextID: chromedp.FromContext(ctx).BrowserContextID,
	})
	if err != nil {
		return err
	}
	// chromedp mirrors the DOM and its styles for queries that are not used here.
	if err := send(ctx, css.Disable, cdp.Empty{}); err != nil {
		return err
	}
	if err := send(ctx, dom.Disable, cdp.Empty{}); err != nil {
		return err
	}
	if t.request.HTML != nil {
		err = cutOff(ctx)
	} else {
		err = cmp.Or(t.intercept(ctx), fillStorage(ctx, t.process.options.Storage))
	}
	if err := cmp.Or(err, t.request.Identity.assume(ctx)); err != nil {
		return err
	}
	return addScript(ctx, probeScript)
}

// observe runs on the goroutine that reads from Chromium, so it must not wait.
func (t *Tab) observe(event any) {
	t.traffic.observe(event)
	t.progress.requests.observe(event)
	t.observeFrames(event)
	if err := t.navigation.observe(event); err != nil && !t.leftToPerson(err) {
		t.fail(err)
	}
	switch e := event.(type) {
	case *cdppage.EventJavascriptDialogOpening:
		if t.request.Open {
			break // The question is for the tab's owner.
		}
		// No question is answered with yes on the user's behalf, but a page may leave.
		answer := cdppage.HandleJavaScriptDialogParams{Accept: e.Type == cdppage.DialogTypeBeforeunload}
		go func() { _ = send(t.ctx, cdppage.HandleJavaScriptDialog, answer) }()
	case *fetch.EventRequestPaused:
		if t.request.HTML != nil {
			go t.answerOffline(e, t.navigation.claimFirst(e))
		} else {
			go t.answerOnline(e)
		}
	case *network.EventResponseReceivedExtraInfo:
		t.addressSpaces.Store(e.RequestID, e.ResourceIPAddressSpace)
	case *fetch.EventAuthRequired:
		go t.answerChallenge(e)
	case *inspector.EventTargetCrashed, *inspector.EventDetached:
		t.fail(fmt.Errorf("%w while loading %s; the page may need too much memory", ErrCrashed, t.request.name()))
	}
}

func addScript(ctx context.Context, source string) error {
	return send(ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: source})
}

// send runs a command whose result is of no interest.
func send[P, R any](ctx context.Context, command cdp.Command[P, R], params P) error {
	_, err := chromedp.Call(ctx, command, params)
	return err
}
