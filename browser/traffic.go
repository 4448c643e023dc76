package browser

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
)

// pollingAfter is how often a request is repeated in vain before it counts as polling.
const pollingAfter = 3

// traffic tracks the requests that could still bring content.
type traffic struct {
	mu       sync.Mutex
	open     map[network.RequestID]exchange
	repeats  map[string]int // requests ended since the page last grew, by resource
	lastNews time.Time      // when a request last ended that was not polling
}

type exchange struct {
	resource string
	frame    cdp.FrameID
	loader   cdp.LoaderID
	started  time.Time
	stream   bool // meant to stay open
	polling  bool
}

func (t *traffic) observe(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open == nil {
		t.open, t.repeats = map[network.RequestID]exchange{}, map[string]int{}
	}
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		t.begin(e)
	case *network.EventWebSocketCreated:
		t.open[e.RequestID] = exchange{stream: true}
	case *network.EventLoadingFinished:
		t.end(e.RequestID)
	case *network.EventLoadingFailed:
		t.end(e.RequestID)
	case *network.EventWebSocketClosed:
		t.end(e.RequestID)
	// No end is reported for the requests of a document that has gone or moved to
	// another process.
	case *cdppage.EventFrameDetached:
		maps.DeleteFunc(t.open, func(_ network.RequestID, x exchange) bool { return x.frame == e.FrameID })
	case *cdppage.EventFrameNavigated:
		maps.DeleteFunc(t.open, func(_ network.RequestID, x exchange) bool {
			return (e.Frame.ParentID == "" || x.frame == e.Frame.ID) && x.loader != e.Frame.LoaderID
		})
	}
}

func (t *traffic) begin(e *network.EventRequestWillBeSent) {
	switch e.Type {
	case network.ResourceTypeDocument, network.ResourceTypeScript, network.ResourceTypeStylesheet,
		network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypeEventSource:
	default:
		return
	}
	if e.LoaderID == "" {
		return // A worker's script, whose end is reported to the worker.
	}
	resource, _, _ := strings.Cut(e.Request.URL, "?")
	for _, entry := range e.Request.PostDataEntries {
		resource = fmt.Sprintf("%s %s", resource, entry.Bytes)
	}
	t.open[e.RequestID] = exchange{
		frame:    e.FrameID,
		loader:   e.LoaderID,
		started:  time.Now(),
		stream:   e.Type == network.ResourceTypeEventSource,
		polling:  t.repeats[resource] >= pollingAfter,
		resource: resource,
	}
}

func (t *traffic) end(id network.RequestID) {
	x, known := t.open[id]
	if !known {
		return
	}
	delete(t.open, id)
	t.repeats[x.resource]++
	if !x.polling && !x.stream {
		t.lastNews = time.Now()
	}
}

// pageGrew clears the suspicion of polling: the requests were of use.
func (t *traffic) pageGrew() {
	t.mu.Lock()
	defer t.mu.Unlock()
	clear(t.repeats)
}

// lastBusy returns when a request worth waiting for was last open, given how long
// the page has not grown.
func (t *traffic) lastBusy(p patience, idle time.Duration) time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, x := range t.open {
		if idle < p.repetition || !x.stream && !x.polling && time.Since(x.started) < p.request {
			return time.Now()
		}
	}
	return t.lastNews
}
