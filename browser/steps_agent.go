package browser

import (
	"cmp"
	"context"
	_ "embed" // for the scripts
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

var (
	//go:embed steps.js
	stepsScript string
	//go:embed scroll.js
	scrollScript string
	//go:embed select.js
	selectScript string
)

// An agent is the object that steps.js, scroll.js and select.js make in one frame.
type agent struct {
	object runtime.RemoteObjectID
	world  world
	// session is nil unless the frame runs in another process than the tab.
	session context.Context
	// parent is the agent of the frame around, and owner the element there that holds this one.
	parent *agent
	owner  runtime.RemoteObjectID
}

// A spot is where in a viewport a target can be clicked, or why it cannot.
type spot struct {
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Origin  string  `json:"origin"`
	Problem string  `json:"problem"`
	// Absent is true if the target is missing, hidden or disabled, and not just covered.
	Absent bool `json:"absent"`
	// ambiguous is true if several elements fit, and unknown if none does.
	ambiguous, unknown bool
}

func newAgent(ctx context.Context, frame cdp.FrameID) (*agent, error) {
	world, err := enter(ctx, frame)
	if err != nil {
		return nil, err
	}
	closed, err := world.closedRoots(ctx)
	if err != nil {
		return nil, err
	}
	roots, err := world.resolve(ctx, closed...)
	if err != nil {
		return nil, err
	}
	script := fmt.Sprintf("(...closed) => (\n%s)((\n%s)((\n%s)((\n%s), closed)))", selectScript, scrollScript, stepsScript, flattenScript)
	made, err := world.call(ctx, script, roots...)
	if err != nil {
		return nil, err
	}
	return &agent{object: made.ObjectID, world: world}, nil
}

// agents returns an agent for the tab's document and for each frame that it displays.
func (t *Tab) agents(ctx context.Context) ([]*agent, error) {
	remote, err := remoteChildren(ctx)
	if err != nil {
		return nil, err
	}
	frames, err := chromedp.Call(ctx, cdppage.GetFrameTree, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	return t.agentsUnder(ctx, frames.FrameTree, agent{}, remote)
}

// agentsUnder takes the session, parent and owner of a frame's agent from place. An inner
// frame that failed to load, or has just gone, is left out.
func (t *Tab) agentsUnder(ctx context.Context, frame *cdppage.FrameTree, place agent, remote map[cdp.FrameID][]target.ID) ([]*agent, error) {
	a, err := newAgent(ctx, frame.Frame.ID)
	if err != nil {
		return nil, err
	}
	a.session, a.parent, a.owner = place.session, place.parent, place.owner
	all := []*agent{a}
	for _, child := range frame.ChildFrames {
		if owner := a.ownerOf(ctx, child.Frame.ID); owner != "" {
			inner, _ := t.agentsUnder(ctx, child, agent{session: a.session, parent: a, owner: owner}, remote)
			all = append(all, inner...)
		}
	}
	for _, id := range remote[frame.Frame.ID] {
		owner := a.ownerOf(ctx, cdp.FrameID(id))
		if owner == "" {
			continue
		}
		_ = t.inRemote(ctx, id, func(ctx context.Context) error {
			frames, err := chromedp.Call(ctx, cdppage.GetFrameTree, cdp.Empty{})
			if err != nil {
				return err
			}
			inner, err := t.agentsUnder(ctx, frames.FrameTree, agent{session: t.remoteFrame(id).ctx, parent: a, owner: owner}, remote)
			all = append(all, inner...)
			return err
		})
	}
	return all, nil
}

// ownerOf returns the element that holds an inner frame, if it is displayed.
func (a *agent) ownerOf(ctx context.Context, frame cdp.FrameID) runtime.RemoteObjectID {
	owner, err := chromedp.Call(ctx, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: frame})
	if err != nil {
		return ""
	}
	resolved, err := a.world.resolve(ctx, owner.BackendNodeID)
	var displayed bool
	if err != nil || a.ask(ctx, &displayed, "displays", resolved[0].ObjectID) != nil || !displayed {
		return ""
	}
	return resolved[0].ObjectID
}

// ask calls one of the agent's methods.
func (a *agent) ask(ctx context.Context, answer any, method string, arguments ...any) error {
	if a.session != nil {
		inFrame, cancel := context.WithCancel(a.session)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		ctx = inFrame
	}
	var passed []*runtime.CallArgument
	for _, argument := range append([]any{method}, arguments...) {
		if object, isObject := argument.(runtime.RemoteObjectID); isObject {
			passed = append(passed, &runtime.CallArgument{ObjectID: object})
			continue
		}
		encoded, err := json.Marshal(argument)
		if err != nil {
			return err
		}
		passed = append(passed, &runtime.CallArgument{Value: encoded})
	}
	called, err := chromedp.Call(ctx, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "async function (method, ...rest) { return JSON.stringify((await this[method](...rest)) ?? '') }",
		ObjectID:            a.object,
		Arguments:           passed,
		AwaitPromise:        new(true),
	})
	if err != nil {
		return err
	}
	if called.ExceptionDetails != nil {
		return fmt.Errorf("acting on the page: %s", called.ExceptionDetails.Text)
	}
	var text string
	if err := json.Unmarshal(called.Result.Value, &text); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), answer)
}

// do calls a method that answers with its problem, if it has one.
func (a *agent) do(ctx context.Context, method string, arguments ...any) error {
	var problem string
	if err := a.ask(ctx, &problem, method, arguments...); err != nil || problem == "" {
		return err
	}
	return refusal(problem)
}

// inTab turns a spot of the agent's frame into one of the tab.
func (a *agent) inTab(ctx context.Context, at spot) (spot, error) {
	for ; a.parent != nil; a = a.parent {
		inner := at.Problem
		if err := a.parent.ask(ctx, &at, "through", a.owner, at.X, at.Y); err != nil {
			return at, err
		}
		at.Problem = cmp.Or(inner, at.Problem)
	}
	return at, nil
}

// clickAt clicks a spot of the agent's frame.
func (a *agent) clickAt(ctx context.Context, at spot) error {
	at, err := a.inTab(ctx, at)
	switch {
	case err != nil:
		return err
	case at.Problem != "":
		return refusal(at.Problem)
	}
	return click(ctx, at)
}
