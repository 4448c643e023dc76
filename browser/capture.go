package browser

import (
	"context"
	_ "embed" // for the script
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/cssleuth/cssleuth/page"
)

// A script reads the tree because DOMSnapshot gives it as it is displayed, with
// slotted nodes moved and unslotted ones missing, and DOM.getDocument fails on
// deep trees.
//
//go:embed flatten.js
var flattenScript string

// describeDepth keeps a description within the nesting that the protocol allows.
const describeDepth = 50

var errTooLarge = errors.New("the rendered page is too large")

func (t *Tab) capture(ctx context.Context) (*page.Page, error) {
	remote, err := remoteChildren(ctx)
	if err != nil {
		return nil, err
	}
	return t.captureTarget(ctx, remote)
}

// captureTarget captures the tab or the frame that the context is attached to.
func (t *Tab) captureTarget(ctx context.Context, remote map[cdp.FrameID][]target.ID) (*page.Page, error) {
	frames, err := chromedp.Call(ctx, cdppage.GetFrameTree, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	return t.captureFrame(ctx, frames.FrameTree, remote)
}

func (t *Tab) captureFrame(ctx context.Context, frame *cdppage.FrameTree, remote map[cdp.FrameID][]target.ID) (*page.Page, error) {
	if frame.Frame.ParentID != "" && frame.Frame.UnreachableURL != "" {
		return nil, ErrUnreachable
	}
	world, err := enter(ctx, frame.Frame.ID)
	if err != nil {
		return nil, err
	}
	var given []cdp.BackendNodeID
	var contents []*page.Page
	keep := func(id cdp.FrameID, content *page.Page, err error) {
		// A frame that failed to load, or has just gone, has nothing to give.
		if err != nil {
			return
		}
		if owner, err := chromedp.Call(ctx, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: id}); err == nil {
			given, contents = append(given, owner.BackendNodeID), append(contents, content)
		}
	}
	for _, child := range frame.ChildFrames {
		content, err := t.captureFrame(ctx, child, remote)
		keep(child.Frame.ID, content, err)
	}
	for _, id := range remote[frame.Frame.ID] {
		content, err := t.captureRemote(ctx, id, remote)
		keep(cdp.FrameID(id), content, err)
	}
	closed, err := world.closedRoots(ctx)
	if err != nil {
		return nil, err
	}
	tree, err := world.flatten(ctx, nil, append(given, closed...))
	if err != nil {
		return nil, err
	}
	frames := make(map[int]*page.Page)
	for i, content := range contents {
		frames[tree.Given[i]] = content
	}
	address := redact(tree.URL)
	if t.request.HTML != nil && strings.HasPrefix(address, savedPageAddress) {
		address = t.request.URL
	}
	captured, _ := tree.build(address, frames)
	return captured, nil
}

// A world runs scripts on a frame's document, out of reach of the page's own.
type world runtime.ExecutionContextID

func enter(ctx context.Context, frame cdp.FrameID) (world, error) {
	created, err := chromedp.Call(ctx, cdppage.CreateIsolatedWorld, cdppage.CreateIsolatedWorldParams{FrameID: frame, WorldName: "cssleuth"})
	return world(created.ExecutionContextID), err
}

// flatten calls flatten.js. The selector is optional.
func (w world) flatten(ctx context.Context, selector *string, given []cdp.BackendNodeID) (*flatTree, error) {
	encoded, err := json.Marshal(selector)
	if err != nil {
		return nil, err
	}
	nodes, err := w.resolve(ctx, given...)
	if err != nil {
		return nil, err
	}
	result, err := w.call(ctx, flattenScript, append([]*runtime.CallArgument{{Value: encoded}}, nodes...)...)
	if err != nil {
		return nil, err
	}
	var text string
	if err := json.Unmarshal(result.Value, &text); err != nil {
		return nil, err
	}
	tree := new(flatTree)
	return tree, json.Unmarshal([]byte(text), tree)
}

// resolve returns nodes as arguments for the world's functions.
func (w world) resolve(ctx context.Context, ids ...cdp.BackendNodeID) (nodes []*runtime.CallArgument, err error) {
	for _, id := range ids {
		node, err := chromedp.Call(ctx, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: id, ExecutionContextID: runtime.ExecutionContextID(w)})
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, &runtime.CallArgument{ObjectID: node.Object.ObjectID})
	}
	return nodes, nil
}

func (w world) call(ctx context.Context, function string, arguments ...*runtime.CallArgument) (*runtime.RemoteObject, error) {
	called, err := chromedp.Call(ctx, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: function,
		Arguments:           arguments,
		ExecutionContextID:  runtime.ExecutionContextID(w),
	})
	if err == nil && called.ExceptionDetails != nil {
		err = fmt.Errorf("reading the page: %s", called.ExceptionDetails.Text)
	}
	return called.Result, err
}

// closedRoots finds the shadow roots that no script can reach. Looking for them
// is slow and few pages have any, so the document's HTML is consulted first.
func (w world) closedRoots(ctx context.Context) ([]cdp.BackendNodeID, error) {
	document, err := w.call(ctx, "() => document")
	if err != nil {
		return nil, err
	}
	source, err := chromedp.Call(ctx, dom.GetOuterHTML, dom.GetOuterHTMLParams{ObjectID: document.ObjectID, IncludeShadowDOM: new(true)})
	switch {
	case err != nil:
		return nil, err
	case len(source.OuterHTML) > page.MaxSize:
		return nil, fmt.Errorf("%w: the limit is %d MB", errTooLarge, page.MaxSize>>20)
	case !strings.Contains(source.OuterHTML, `shadowrootmode="closed"`):
		return nil, nil
	}
	return closedRootsUnder(ctx, dom.DescribeNodeParams{ObjectID: document.ObjectID})
}

func closedRootsUnder(ctx context.Context, top dom.DescribeNodeParams) ([]cdp.BackendNodeID, error) {
	top.Depth, top.Pierce = new(int64(describeDepth)), new(true)
	described, err := chromedp.Call(ctx, dom.DescribeNode, top)
	if err != nil {
		return nil, err
	}
	var roots []cdp.BackendNodeID
	for queue := slices.Concat(described.Node.Children, described.Node.ShadowRoots); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if n.ShadowRootType == cdp.ShadowRootTypeClosed {
			roots = append(roots, n.BackendNodeID)
		}
		if n.ChildNodeCount == 0 || len(n.Children) > 0 {
			queue = append(append(queue, n.Children...), n.ShadowRoots...)
			continue
		}
		deeper, err := closedRootsUnder(ctx, dom.DescribeNodeParams{BackendNodeID: n.BackendNodeID})
		if err != nil {
			return nil, err
		}
		roots = append(roots, deeper...)
	}
	return roots, nil
}
