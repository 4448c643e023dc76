package browser

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// maxScratchPath leaves room for Chromium's socket, whose path has 107 bytes at most.
const maxScratchPath = 60

// A launcher keeps one Chromium running, from the first need until it is closed.
type launcher struct {
	path    string
	offline bool

	mu      sync.Mutex
	current *process
	closed  bool
}

// A process is one run of Chromium.
type process struct {
	ctx     context.Context // ends with the process; the cause is ErrClosed if that was asked for
	end     context.CancelCauseFunc
	reap    func() // kills what still runs, and removes the profile
	scratch string
	started chan struct{}
	err     error          // why it did not start; set before started is closed
	blank   chan target.ID // the tab that Chromium starts with, until a load takes it
}

// process returns a running Chromium. The context limits only the wait for it.
func (l *launcher) process(ctx context.Context) (*process, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	p, err := l.ensure()
	if err != nil {
		return nil, err
	}
	select {
	case <-p.started:
		return p, p.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (l *launcher) ensure() (*process, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, ErrClosed
	}
	if l.current != nil {
		if !l.current.dead() {
			return l.current, nil
		}
		_ = l.current.stop() // A leftover folder is no reason to refuse this load.
	}
	var err error
	l.current, err = launch(l.path, l.offline)
	return l.current, err
}

func (l *launcher) close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	p := l.current
	l.closed, l.current = true, nil
	if p == nil {
		return nil
	}
	return p.stop()
}

func launch(path string, offline bool) (*process, error) {
	path, err := locate(path)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "cssleuth")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrLaunch, err)
	}
	p := &process{scratch: scratch, started: make(chan struct{}), blank: make(chan target.ID, 1)}
	life, end := context.WithCancelCause(context.Background())
	allocator, reap := chromedp.NewExecAllocator(life, flags(path, scratch, offline)...)
	silent := func(string, ...any) {}
	// Ending life cancels this context too.
	p.ctx, _ = chromedp.NewContext(allocator, chromedp.WithLogf(silent), chromedp.WithErrorf(silent))
	p.end, p.reap = end, reap
	go func() {
		defer close(p.started)
		if err := p.connect(); err != nil {
			// The cause is not wrapped: it may be context.Canceled, though no caller cancelled.
			p.err = cmp.Or(context.Cause(life), fmt.Errorf("%w %s: %s", ErrLaunch, path, err.Error()))
			end(p.err)
		}
	}()
	return p, nil
}

func (p *process) connect() error {
	targets, err := chromedp.Targets(p.ctx)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(targets, func(t *target.Info) bool { return t.Type == "page" }); i >= 0 {
		p.blank <- targets[i].TargetID
	}
	return nil
}

// stop kills Chromium, which has nothing to save, and waits until it is gone.
func (p *process) stop() error {
	p.end(ErrClosed)
	<-p.started
	p.reap()
	return os.RemoveAll(p.scratch)
}

func flags(path, scratch string, offline bool) []chromedp.ExecAllocatorOption {
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(path),
		chromedp.WindowSize(1280, 900),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-popup-blocking", false),
		chromedp.Flag("mute-audio", true),
		// No page needs UDP, or the search for devices on the local network.
		chromedp.Flag("disable-features", "Translate,MediaRouter,WebRtcHideLocalIpsWithMdns"),
		// Chrome reads the first of the next two, its headless shell the second.
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),
	)
	// A killed Chromium leaves temporary files, so they go where stop removes them.
	if runtime.GOOS != "windows" && len(scratch) <= maxScratchPath {
		options = append(options, chromedp.Env("TMPDIR="+scratch))
	}
	if offline {
		options = append(options, offlineFlags()...)
	}
	return options
}

// dead reports whether Chromium has gone, which its context learns a moment later.
func (p *process) dead() bool {
	select {
	case <-p.started:
	default:
		return false
	}
	if p.err != nil {
		return true
	}
	select {
	case <-chromedp.FromContext(p.ctx).Browser.LostConnection:
		return true
	default:
		return p.ctx.Err() != nil
	}
}
