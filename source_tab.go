package cssleuth

import (
	"context"

	"github.com/cssleuth/cssleuth/browser"
)

// FromTab is the page that the caller's own chromedp tab shows at the time of each
// call, with its frames and shadow roots. The tab is only read: it is not reloaded,
// scrolled or closed, and a recipe's steps are not taken in it.
//
// tab is a context from chromedp.NewContext in which an action has run.
func FromTab(tab context.Context) Source { return Source{tab: tab} }

// glance gives a document what its tab shows now.
func (d *document) glance(ctx context.Context) (err error) {
	if d.page, err = browser.ReadTab(ctx, d.source.tab, browser.Request{}); err != nil {
		return loadError(ctx, err)
	}
	if d.borrowed = true; browser.Origin(d.page.URL()) != "" {
		d.source.URL = d.page.URL()
	}
	return nil
}

// render loads a document in the loader's browser, unless it has a tab of its own.
func (l *loader) render(ctx context.Context, d *document, request browser.Request) (err error) {
	switch {
	case d.source.tab == nil:
		_, err = l.chromium.Load(ctx, request)
	case len(l.Steps) > 0:
		err = failf(ErrInput, "a tab of your own is left as it is, so it takes no steps: take them with chromedp")
	default:
		_, err = browser.ReadTab(ctx, d.source.tab, request)
	}
	return err
}
