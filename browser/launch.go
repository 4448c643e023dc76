package browser

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/netguard"
)

// maxScratchPath leaves room for Chromium's socket, whose path has 107 bytes at most.
const maxScratchPath = 60

// saveLimit is how long Chromium may take to write its profile at the end.
const saveLimit = 10 * time.Second

// bypassNothing ends Chromium's habit of reaching this computer without the proxy.
const bypassNothing = "<-loopback>"

// A launcher keeps one Chromium running, from the first need until it is closed.
type launcher struct {
	options Options
	offline bool
	host    *launcher // whose Chromium a guest uses

	mu      sync.Mutex
	current *process
	closed  bool
}

// A process is one run of Chromium, or a guest's share of it.
type process struct {
	options Options
	private cdp.BrowserContextID // where tabs open, if not in the default context
	ctx     context.Context      // ends with the process; the cause is ErrClosed if that was asked for
	end     context.CancelCauseFunc
	reap    func() // kills what still runs, and removes the profile
	scratch string
	dialer  *netguard.Proxy // leads to the options' Dial, if there is one
	started chan struct{}
	err     error // why it did not start; set before started is closed
	idle    chan *window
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
	err := l.options.checkDial()
	switch {
	case err != nil:
	case l.host != nil:
		l.current, err = l.join()
	case l.options.Endpoint != "":
		l.current = attach(l.options)
	default:
		l.current, err = launch(l.options, l.offline)
	}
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

func launch(options Options, offline bool) (*process, error) {
	path, err := locate(options.Path)
	if err != nil {
		return nil, err
	}
	if options.Show && runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return nil, fault.Advise(fmt.Errorf("%w: there is no display for its window; do not show the browser, or use xvfb-run", ErrLaunch), fault.ShowBrowser.Dropped())
	}
	hint := ""
	if options.Profile != "" {
		hint = "; if another browser has the profile open, close that first"
		if options.Profile, err = filepath.Abs(options.Profile); err == nil {
			err = os.MkdirAll(options.Profile, 0o700)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: the profile folder: %w", ErrLaunch, err)
		}
	}
	scratch, err := os.MkdirTemp("", "cssleuth")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrLaunch, err)
	}
	p, err := newProcess(options)
	if err != nil {
		_ = os.Remove(scratch)
		return nil, err
	}
	p.scratch = scratch
	p.start(
		func(life context.Context) (context.Context, context.CancelFunc) {
			return chromedp.NewExecAllocator(life, append(flags(path, scratch, offline), sessionFlags(p.options)...)...)
		},
		func(cause string) error { return fmt.Errorf("%w %s: %s%s", ErrLaunch, path, cause, hint) })
	return p, nil
}

// start connects in the background to the Chromium that allocate stands for.
func (p *process) start(allocate func(context.Context) (context.Context, context.CancelFunc), failure func(cause string) error) {
	p.started, p.blank = make(chan struct{}), make(chan target.ID, 1)
	life, end := context.WithCancelCause(context.Background())
	allocator, reap := allocate(life)
	silent := func(string, ...any) {}
	// Ending life cancels this context too.
	p.ctx, _ = chromedp.NewContext(allocator, chromedp.WithLogf(silent), chromedp.WithErrorf(silent))
	p.end, p.reap = end, reap
	go func() {
		defer close(p.started)
		if err := p.connect(); err != nil {
			// The cause is not wrapped: it may be context.Canceled, though no caller cancelled.
			p.err = cmp.Or(context.Cause(life), failure(err.Error()))
			end(p.err)
		}
	}()
}

func (p *process) connect() error {
	targets, err := chromedp.Targets(p.ctx)
	if err != nil {
		return err
	}
	if p.options.Endpoint != "" {
		if err := p.isolate(); err != nil {
			return err
		}
	} else if i := slices.IndexFunc(targets, func(t *target.Info) bool { return t.Type == "page" }); i >= 0 && !p.options.Show && p.options.Profile == "" {
		// Otherwise that tab stays: Chromium would quit, or forget the session, with its last window.
		p.blank <- targets[i].TargetID
	}
	p.setCookies()
	return nil
}

// stop ends Chromium and waits until it is gone. Without a profile to save, it is killed.
func (p *process) stop() error {
	select {
	case <-p.started:
		if p.options.Profile != "" && p.options.Endpoint == "" && !p.dead() {
			saving, cancel := context.WithTimeout(p.ctx, saveLimit)
			defer cancel()
			_ = chromedp.Cancel(saving) // If it does not leave, it is killed.
		}
	default:
	}
	p.end(ErrClosed)
	<-p.started
	p.reap()
	if p.dialer != nil {
		p.dialer.Close()
	}
	return os.RemoveAll(p.scratch)
}

func sessionFlags(options Options) (flags []chromedp.ExecAllocatorOption) {
	if options.Show {
		flags = append(flags, chromedp.VisibleWindow)
	}
	if options.Profile != "" {
		flags = append(flags, chromedp.UserDataDir(options.Profile))
	}
	if options.Proxy != nil {
		flags = append(flags, chromedp.ProxyServer(proxyServer(options.Proxy)), chromedp.Flag("proxy-bypass-list", bypassNothing))
	}
	if options.Dial != nil {
		// Chromium then looks up no name itself, not even ahead of need.
		flags = append(flags, chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE "+options.Proxy.Hostname()))
	}
	return flags
}

// proxyServer leaves out the password, which other users could read on a command line.
// Chromium has no socks5h: with socks5 it leaves names to the proxy anyway.
func proxyServer(proxy *url.URL) string {
	return strings.Replace(proxy.Scheme, "socks5h", "socks5", 1) + "://" + proxy.Host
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
		chromedp.Flag("blink-settings", defaultEncoding),
		chromedp.Flag("disable-back-forward-cache", true), // It would keep the pages that a window has left.
		// No page needs UDP, or the search for devices on the local network, or the address bar's own renderers.
		chromedp.Flag("disable-features", "Translate,MediaRouter,RenderDocument,PaintHolding,OptimizationHints,WebRtcHideLocalIpsWithMdns,WebUIOmniboxPopup,WebUIOmniboxAimPopup"),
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
