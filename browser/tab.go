package browser

import (
	"context"
	"errors"

	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/page"
)

// A Tab is a loaded page that is still open. It is valid until Inspect returns.
type Tab struct{ page *page.Page }

// Page returns the capture that Load returns.
func (t *Tab) Page() *page.Page { return t.page }

// Settled reports whether the page had finished. It is false if a limit ended
// the wait while the page was still growing, so that a list may be incomplete.
func (t *Tab) Settled() bool { return false }

// Verify checks that a selector matches the same elements in the document's own
// querySelectorAll as in a capture. If not, the error wraps ErrMismatch.
func (t *Tab) Verify(ctx context.Context, css string) error { return errors.ErrUnsupported }

func openTab(context.Context, *process, Request) (*Tab, error) { return nil, errors.ErrUnsupported }
func (t *Tab) close()                                          {}
func (t *Tab) load(context.Context) error                      { return errors.ErrUnsupported }
func offlineFlags() []chromedp.ExecAllocatorOption             { return nil }
