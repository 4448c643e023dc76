package browser

import (
	"context"
	"net/http"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// savedPageAddress stands in when a saved page has no address. A web origin gives
// its scripts storage and cookies, and keeps them from local files.
const savedPageAddress = "https://saved.invalid/"

// stayScript keeps a saved page from leaving, which would also stop its parser.
const stayScript = `navigation.addEventListener("navigate", event => {
	if (!event.destination.sameDocument) event.preventDefault();
});`

// offlineFlags close what request interception does not see: WebSockets, workers,
// speculative connections and WebRTC, which flags has already confined to TCP. The
// resolver rule covers IP addresses too.
func offlineFlags() []chromedp.ExecAllocatorOption {
	return []chromedp.ExecAllocatorOption{
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.Flag("no-proxy-server", true),
	}
}

// cutOff has every request of the tab wait for answerOffline.
func cutOff(ctx context.Context) error {
	if err := send(ctx, fetch.Enable, fetch.EnableParams{}); err != nil {
		return err
	}
	return addScript(ctx, stayScript)
}

// answerOffline serves the saved page and refuses all else. An answer fails only
// when its request or the tab has gone.
func (t *Tab) answerOffline(e *fetch.EventRequestPaused, isPage bool) {
	if !isPage {
		// Unlike other reasons, this one does not replace a document with an error page.
		_ = send(t.ctx, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
		return
	}
	_ = send(t.ctx, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID:    e.RequestID,
		ResponseCode: http.StatusOK,
		ResponseHeaders: []*fetch.HeaderEntry{
			{Name: "Content-Type", Value: "text/html; charset=utf-8"},
			// Refusing in the renderer saves a round trip for each of a page's resources.
			{Name: "Content-Security-Policy", Value: "default-src 'unsafe-inline' 'unsafe-eval' data: blob:"},
		},
		Body: t.request.HTML,
	})
}
