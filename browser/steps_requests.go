package browser

import (
	"net/http"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"
)

// dataRequests follows what a page's scripts ask for, to tell the end of a list
// from a failure to load the rest.
type dataRequests struct {
	mu       sync.Mutex
	open     map[network.RequestID]time.Time
	lastLost time.Time // when the latest request that failed had begun
}

func (d *dataRequests) observe(event any) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.Type == network.ResourceTypeXHR || e.Type == network.ResourceTypeFetch {
			if d.open == nil {
				d.open = map[network.RequestID]time.Time{}
			}
			d.open[e.RequestID] = time.Now()
		}
	case *network.EventResponseReceived:
		// A 404 is how some sites say that there is no more.
		d.end(e.RequestID, e.Response.Status >= http.StatusBadRequest && e.Response.Status != http.StatusNotFound)
	case *network.EventLoadingFailed:
		d.end(e.RequestID, !e.Canceled)
	}
}

func (d *dataRequests) end(id network.RequestID, failed bool) {
	if failed {
		d.lastLost = later(d.lastLost, d.open[id])
	}
	delete(d.open, id)
}

// lostSince reports whether a request begun after a moment has failed, or has no answer.
func (d *dataRequests) lostSince(moment time.Time) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	latest := d.lastLost
	for _, began := range d.open {
		latest = later(latest, began)
	}
	return latest.After(moment)
}
