package browser

import (
	"context"
	_ "embed" // for the script
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

//go:embed probe.js
var probeScript string

// probeCall still learns the least it needs from a page that has broken the probe.
const probeCall = `try { __cssleuthProbe() } catch { ({document: 1, parsed: document.readyState !== "loading"}) }`

const (
	probeEvery = 20 * time.Millisecond
	// captureEvery is the pause between captures of a page that is still busy.
	captureEvery = 400 * time.Millisecond
	// parsePatience is how long a document is parsed before a part of it is captured.
	parsePatience = 2 * time.Second
	// scriptLimit is how long a script may keep the page from answering.
	scriptLimit = 5 * time.Second
)

// patience says how long each sign of life is worth waiting for.
type patience struct {
	timer      time.Duration // the longest delay of a timer that counts as short
	request    time.Duration // for the answer to one request
	repetition time.Duration // for polling, intervals and streams to make the page grow
	quiet      time.Duration // after the last sign of life
	total      time.Duration // for a page that never stops growing
}

// patiences returns the patience while Ready holds, and while it does not.
func patiences(offline bool) (ready, unready patience) {
	const ms = time.Millisecond
	ready = patience{timer: 1500 * ms, request: 3000 * ms, repetition: 700 * ms, quiet: 50 * ms, total: 5000 * ms}
	unready = patience{timer: 3000 * ms, request: 10000 * ms, repetition: 2000 * ms, quiet: 1000 * ms, total: 15000 * ms}
	if offline {
		// Nothing can arrive: only the page's own timers are left to wait for.
		unready = patience{timer: 1500 * ms, repetition: 700 * ms, quiet: 200 * ms, total: 1600 * ms}
	}
	return ready, unready
}

// A pulse is one report of probe.js.
type pulse struct {
	Document float64 `json:"document"` // differs from one document to the next
	Parsed   bool    `json:"parsed"`
	Growth   int     `json:"growth"`
	// The shortest delays, in milliseconds, among the pending timers that have not
	// yet run in vain, and among those that have.
	Timer         *float64 `json:"timer"`
	RepeatedTimer *float64 `json:"repeatedTimer"`
}

// A vigil is the wait under one patience.
type vigil struct {
	patience
	began    time.Time // zero until the vigil's condition first holds
	lastBusy time.Time
}

func (v *vigil) calm() bool    { return time.Since(v.lastBusy) >= v.quiet }
func (v *vigil) overdue() bool { return !v.began.IsZero() && time.Since(v.began) >= v.total }

func (v *vigil) begin() {
	if v.began.IsZero() {
		v.began = time.Now()
	}
}

// A waiter decides when a tab's page is done.
type waiter struct {
	tab            *Tab
	ready, unready vigil
	pulse          pulse
	arrived        time.Time // when the document was first seen
	grew           time.Time
	holds          bool // Ready held for the latest capture
	nextCapture    time.Time
	captured       time.Time
	stall          time.Duration
	interrupted    bool
}

// wait leaves the last capture in the tab. At the deadline, a page that is still
// busy is returned if it is usable at all.
func (t *Tab) wait(ctx context.Context) error {
	deadline, _ := ctx.Deadline()
	w := waiter{tab: t, stall: min(scriptLimit, time.Until(deadline)/3)}
	w.ready.patience, w.unready.patience = patiences(t.request.HTML != nil)
	for {
		// Other errors pass: they come from a document that was just replaced.
		done, err := w.step(ctx)
		switch {
		case done:
			return context.Cause(t.healthy)
		case errors.Is(err, errTooLarge):
			return err
		}
		select {
		case <-time.After(probeEvery):
		case <-ctx.Done():
			if time.Until(deadline) <= 0 && t.healthy.Err() == nil && w.usable() && !t.navigation.inProgress() {
				return nil
			}
			return ctx.Err()
		}
	}
}

func (w *waiter) usable() bool { return w.tab.page != nil && (w.holds || w.pulse.Parsed) }

func (w *waiter) step(ctx context.Context) (done bool, err error) {
	if err := w.probe(ctx); err != nil {
		return false, err
	}
	if !w.captureIsDue() {
		return false, nil
	}
	wasCalm := w.ready.calm()
	if err := w.capture(ctx); err != nil {
		return false, err
	}
	// The page may have moved on while it was captured.
	grew := w.grew
	if err := w.probe(ctx); err != nil {
		return false, err
	}
	settled := wasCalm && w.vigil().calm() && grew.Equal(w.grew)
	done = w.usable() && (settled || w.vigil().overdue())
	w.tab.settled = done && settled && w.pulse.Parsed && !w.interrupted
	return done, nil
}

func (w *waiter) vigil() *vigil {
	if w.holds {
		return &w.ready
	}
	return &w.unready
}

// captureIsDue keeps captures, which are costly, rare unless one could end the wait.
func (w *waiter) captureIsDue() bool {
	if !w.pulse.Parsed && time.Since(w.arrived) < min(parsePatience, w.stall) {
		return false
	}
	justCalmed := w.ready.calm() && !w.captured.After(w.ready.lastBusy.Add(w.ready.quiet))
	over := (w.holds || w.pulse.Parsed) && (w.vigil().calm() || w.vigil().overdue())
	return justCalmed || over || time.Now().After(w.nextCapture)
}

func (w *waiter) capture(ctx context.Context) error {
	defer w.watchForLoop(ctx)()
	began := time.Now()
	captured, err := w.tab.capture(ctx)
	if err != nil {
		return err
	}
	w.tab.page, w.holds = captured, w.pulse.Parsed
	if w.tab.request.Ready != nil && !w.tab.stepsAhead() {
		w.holds = w.tab.request.Ready(captured)
	}
	if w.holds {
		w.ready.begin()
	}
	// Captures must not take most of a large page's time.
	w.captured, w.nextCapture = began, time.Now().Add(max(captureEvery, 3*time.Since(began)))
	return nil
}

func (w *waiter) probe(ctx context.Context) error {
	stop := w.watchForLoop(ctx)
	now, err := chromedp.Run(ctx, chromedp.Evaluate[pulse](probeCall))
	stop()
	if err != nil {
		return err
	}
	if now.Document != w.pulse.Document {
		w.tab.page, w.holds = nil, false
		w.ready.began, w.unready.began = time.Time{}, time.Time{}
		w.arrived, w.nextCapture = time.Now(), time.Now().Add(captureEvery)
	}
	if now.Document != w.pulse.Document || now.Growth != w.pulse.Growth || now.Parsed != w.pulse.Parsed {
		w.grew = time.Now()
		w.tab.traffic.pageGrew()
	}
	w.pulse = now
	if now.Parsed {
		w.unready.begin()
	}
	w.ready.lastBusy = w.lastBusy(&w.ready)
	w.unready.lastBusy = w.lastBusy(&w.unready)
	return nil
}

func (w *waiter) lastBusy(v *vigil) time.Time {
	short := func(delay *float64) bool { return delay != nil && *delay <= float64(v.timer.Milliseconds()) }
	idle := time.Since(w.grew)
	if short(w.pulse.Timer) || short(w.pulse.RepeatedTimer) && idle < v.repetition || w.tab.navigation.inProgress() {
		return time.Now()
	}
	return later(v.lastBusy, later(w.grew, w.tab.traffic.lastBusy(v.patience, idle)))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// watchForLoop stops the running script if the page does not answer before the
// returned function is called.
func (w *waiter) watchForLoop(ctx context.Context) (answered func()) {
	stopped := make(chan bool, 1)
	timer := time.AfterFunc(w.stall, func() {
		// A page that waits for its next document does not answer either.
		looping := !w.tab.navigation.inProgress()
		stopped <- looping
		if looping {
			_ = send(ctx, runtime.TerminateExecution, cdp.Empty{}) // If this fails, the deadline ends the wait.
		}
	})
	return func() {
		if !timer.Stop() && <-stopped {
			w.interrupted = true
		}
	}
}
