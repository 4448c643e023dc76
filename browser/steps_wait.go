package browser

import (
	"context"
	"time"
)

// A lull is the end of what a page does in answer to an action.
type lull struct {
	waiter
	vigil *vigil
}

// newLull begins to watch the page. A patient lull is for what should have come by now.
func (t *Tab) newLull(patient bool) *lull {
	l := &lull{waiter: waiter{tab: t, stall: scriptLimit}}
	l.ready.patience, l.unready.patience = patiences(t.request.HTML != nil)
	if l.vigil = &l.ready; patient {
		l.vigil = &l.unready
	}
	return l
}

// reached reports whether the page is at rest, or has been waited for long enough.
func (l *lull) reached(ctx context.Context) bool {
	if l.probe(ctx) != nil { // The document was just replaced.
		return false
	}
	l.vigil.begin()
	return l.pulse.Parsed && l.vigil.calm() || l.vigil.overdue() && !l.tab.navigation.inProgress()
}

// settle waits for a lull, or for the context's end.
func (t *Tab) settle(ctx context.Context, patient bool) {
	for l := t.newLull(patient); !l.reached(ctx); {
		if !pause(ctx) {
			return
		}
	}
}

func pause(ctx context.Context) bool {
	select {
	case <-time.After(probeEvery):
		return true
	case <-ctx.Done():
		return false
	}
}
