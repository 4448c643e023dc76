package browser

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/page"
)

// A frame in another process may hang while its page does not. It gets this long
// for each capture, and is left out after so many misses.
const (
	framePatience = 2 * time.Second
	frameMisses   = 2
)

// remoteFrames are a tab's frames that run in other processes, each of which is a
// target of its own.
type remoteFrames struct {
	mu   sync.Mutex
	byID map[target.ID]*remoteFrame
}

type remoteFrame struct {
	ctx      context.Context
	attached chan struct{}
	err      error // set before attached is closed
	misses   int
}

// remoteFrame starts a session on a frame if it has none. It does not wait.
func (t *Tab) remoteFrame(id target.ID) *remoteFrame {
	t.frames.mu.Lock()
	defer t.frames.mu.Unlock()
	if known := t.frames.byID[id]; known != nil {
		return known
	}
	f := &remoteFrame{attached: make(chan struct{})}
	// The session ends with the tab's. Without WithDetachOnCancel, its end would close the tab.
	f.ctx, _ = chromedp.NewContext(t.ctx, chromedp.WithTargetID(id), chromedp.WithDetachOnCancel(), chromedp.WithRuntimeDisabled(),
		chromedp.WithListener(func(event any) {
			t.traffic.observe(event)
			t.observeFrames(event)
		}))
	if t.frames.byID == nil {
		t.frames.byID = map[target.ID]*remoteFrame{}
	}
	t.frames.byID[id] = f
	go func() {
		defer close(f.attached)
		f.err = chromedp.Do(f.ctx)
	}()
	return f
}

// observeFrames attaches early, so that the wait knows of a frame's requests.
func (t *Tab) observeFrames(event any) {
	if e, ok := event.(*target.EventAttachedToTarget); ok && e.TargetInfo.Type == "iframe" {
		t.remoteFrame(e.TargetInfo.TargetID)
	}
}

func (r *remoteFrames) forget(id target.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.byID, id)
}

// remoteChildren lists the browser's frames in other processes, by their parents.
func remoteChildren(ctx context.Context) (map[cdp.FrameID][]target.ID, error) {
	targets, err := chromedp.Targets(ctx)
	children := map[cdp.FrameID][]target.ID{}
	for _, info := range targets {
		if info.Type == "iframe" {
			children[info.ParentFrameID] = append(children[info.ParentFrameID], info.TargetID)
		}
	}
	return children, err
}

func (t *Tab) captureRemote(ctx context.Context, id target.ID, remote map[cdp.FrameID][]target.ID) (captured *page.Page, err error) {
	err = t.inRemote(ctx, id, func(ctx context.Context) (err error) {
		captured, err = t.captureTarget(ctx, remote)
		return err
	})
	return captured, err
}

// inRemote does some work in the session of a frame.
func (t *Tab) inRemote(caller context.Context, id target.ID, work func(context.Context) error) (err error) {
	f := t.remoteFrame(id)
	if f.misses >= frameMisses {
		return ErrTimeout
	}
	ctx, cancel := context.WithTimeout(f.ctx, framePatience)
	defer cancel()
	defer context.AfterFunc(caller, cancel)()
	defer func() {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			f.misses++
		} else if err != nil {
			t.frames.forget(id) // A frame that changes process comes back under the same id.
		}
	}()
	select {
	case <-f.attached:
	case <-ctx.Done():
		return ctx.Err()
	}
	if f.err != nil {
		return f.err
	}
	// Such a frame's own requests may have begun before anyone listened.
	awaitParsed(ctx, framePatience/2)
	return work(ctx)
}
