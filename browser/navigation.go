package browser

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/internal/base/netguard"
)

// A navigation follows the top frame from document to document, so that the
// status judged is that of the document shown, also after a script's redirect.
type navigation struct {
	mu      sync.Mutex
	dialer  *netguard.Proxy
	frame   cdp.FrameID
	request network.RequestID // the latest request for a top document
	asked   string
	url     string
	proxy   *url.URL
	refused bool // by the proxy
	status  int
	retry   string // the answer's Retry-After
	kind    string // and its media type
	charset string
	failure string
	waiting bool // the request has neither replaced the document nor failed
	claimed bool

	documents int // how many the frame has shown
}

func (t *Tab) navigate(ctx context.Context) error {
	address := t.request.URL
	if t.request.HTML != nil && checkAddress(address) != nil {
		address = savedPageAddress
	}
	n := &t.navigation
	n.mu.Lock()
	n.frame, n.url, n.dialer = t.mainFrame(), address, t.process.dialer
	n.asked, n.proxy = address, t.process.options.Proxy
	n.mu.Unlock()

	result, err := chromedp.Call(ctx, cdppage.Navigate, cdppage.NavigateParams{URL: address})
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case err != nil:
		return unreachableError(address, err)
	case result.IsDownload:
		return downloadError(n.url)
	case result.ErrorText != "":
		n.failure = result.ErrorText
		return n.failed()
	}
	return nil
}

// observe returns an error when the top frame comes to show something other than a page.
func (n *navigation) observe(event any) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.Type == network.ResourceTypeDocument && e.FrameID == n.frame {
			n.request, n.url, n.status, n.failure, n.waiting = e.RequestID, e.Request.URL, 0, "", true
			n.refused = false
		}
	case *network.EventResponseReceived:
		if e.RequestID == n.request {
			n.status, n.retry = int(e.Response.Status), headerValue(e.Response.Headers, "Retry-After")
			n.kind, n.charset = e.Response.MimeType, e.Response.Charset
			n.refused = n.proxy != nil && strings.HasPrefix(n.url, "http:") && asksProxyPassword(n.status, headerValue(e.Response.Headers, "Proxy-Authenticate"))
		}
	case *network.EventLoadingFailed:
		if e.RequestID != n.request {
			break
		}
		shown := !n.waiting
		n.failure, n.waiting = e.ErrorText, false
		if shown && !e.Canceled {
			return n.failed() // The body broke off.
		}
	case *cdppage.EventFrameNavigated:
		if e.Frame.ID != n.frame || string(e.Frame.LoaderID) != string(n.request) {
			break
		}
		n.waiting = false
		n.documents++
		switch {
		case e.Frame.UnreachableURL != "", n.refused:
			return n.failed()
		case isMedia(e.Frame.MimeType):
			return cmp.Or(statusError(n.url, n.status, n.retry), downloadError(n.url))
		}
		return statusError(n.url, n.status, n.retry)
	}
	return nil
}

func (n *navigation) failed() error {
	switch {
	case n.refused:
		return unreachableError(n.url, proxyRefusal(n.proxy, n.status))
	case n.failure == "net::ERR_TOO_MANY_REDIRECTS":
		return unreachableError(n.asked, redirectsError(mostRenderedRedirects))
	}
	// Chromium hides the answer that asks for a password.
	if n.failure == "net::ERR_INVALID_AUTH_CREDENTIALS" {
		n.status = cmp.Or(n.status, http.StatusUnauthorized)
	}
	return cmp.Or(statusError(n.url, n.status, n.retry), unreachableError(n.url, n.cause()))
}

// inProgress reports whether the top frame waits for its next document.
func (n *navigation) inProgress() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.waiting
}

// claimFirst reports whether this is the tab's first request for a document.
func (n *navigation) claimFirst(e *fetch.EventRequestPaused) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	first := !n.claimed && e.ResourceType == network.ResourceTypeDocument
	n.claimed = n.claimed || first
	return first
}

func headerValue(headers network.Headers, name string) string {
	for key, value := range headers {
		if text, ok := value.(string); ok && strings.EqualFold(key, name) {
			return text
		}
	}
	return ""
}
