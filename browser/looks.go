package browser

import (
	"cmp"
	"context"
	_ "embed" // for the script
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/dom"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/page"
)

//go:embed looks.js
var looksScript string

// Looks returns, as JSON, what decides the page's looks and is not in its tree: the
// rules that scripts inserted or adopted, and the source that each image chose.
//
// Deprecated: It serves the workbench, and its JSON may change with that.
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

// File returns what the browser gets at an http or https address, with the page's
// cookies. It reads little more than page.MaxSize bytes at most.
func (t *Tab) File(ctx context.Context, address string) (content []byte, err error) {
	if err := checkAddress(address); err != nil {
		return nil, err
	}
	err = t.runFor(ctx, cmp.Or(t.request.Timeout, DefaultTimeout), func(ctx context.Context) error {
		loaded, err := chromedp.Call(ctx, network.LoadNetworkResource, network.LoadNetworkResourceParams{
			FrameID: t.mainFrame(), URL: address, Options: &network.LoadNetworkResourceOptions{IncludeCredentials: true},
		})
		if err != nil {
			return err
		}
		if !loaded.Resource.Success {
			return fmt.Errorf("%w %s", ErrUnreachable, redact(address))
		}
		stream := loaded.Resource.Stream
		defer func() { _ = send(ctx, cdpio.Close, cdpio.CloseParams{Handle: stream}) }() // It ends with the tab anyway.
		for len(content) <= page.MaxSize {
			part, err := chromedp.Call(ctx, cdpio.Read, cdpio.ReadParams{Handle: stream})
			if content = append(content, part.Data...); err != nil || part.EOF {
				return err
			}
		}
		return errTooLarge
	})
	return content, err
}
