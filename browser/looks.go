package browser

import (
	"cmp"
	"context"
	_ "embed" // for the script
	"encoding/json"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

//go:embed looks.js
var looksScript string

// Looks returns, as JSON, what decides the page's looks and is not in its tree: the
// rules that scripts inserted or adopted, and the source that each image chose.
func (t *Tab) Looks(ctx context.Context) (looks []byte, err error) {
	err = t.runFor(ctx, cmp.Or(t.request.Timeout, DefaultTimeout), func(ctx context.Context) error {
		world, err := enter(ctx, t.mainFrame())
		if err != nil {
			return err
		}
		closed, err := world.closedRoots(ctx)
		if err != nil {
			return err
		}
		roots := make([]*runtime.CallArgument, len(closed))
		for i, id := range closed {
			root, err := chromedp.Call(ctx, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: id, ExecutionContextID: runtime.ExecutionContextID(world)})
			if err != nil {
				return err
			}
			roots[i] = &runtime.CallArgument{ObjectID: root.Object.ObjectID}
		}
		result, err := world.call(ctx, looksScript, roots...)
		if err != nil {
			return err
		}
		var text string
		err = json.Unmarshal(result.Value, &text)
		looks = []byte(text)
		return err
	})
	return looks, err
}
