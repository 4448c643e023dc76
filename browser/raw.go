package browser

import (
	"cmp"
	"context"
	"errors"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/page"
)

// Raw returns the page as the server sent it, before its scripts ran, without
// asking the server again. It fails if the tab has since gone to another document.
func (t *Tab) Raw(ctx context.Context) (raw *page.Page, err error) {
	n := &t.navigation
	n.mu.Lock()
	id, address, documents, kind, charset := n.request, n.url, n.documents, n.kind, n.charset
	n.mu.Unlock()
	if documents != 1 {
		return nil, errors.New("the page is not the one that the address gave")
	}
	err = t.runFor(ctx, cmp.Or(t.request.Timeout, DefaultTimeout), func(ctx context.Context) error {
		response, err := chromedp.Call(ctx, network.GetResponseBody, network.GetResponseBodyParams{RequestID: id})
		if err != nil {
			return err
		}
		if !response.Base64encoded {
			charset = "utf-8" // Chromium has decoded it.
		}
		raw, err = page.Parse(response.Body, page.Origin{URL: redact(address), ContentType: kind + "; charset=" + charset})
		return err
	})
	return raw, err
}
