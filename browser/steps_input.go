package browser

import (
	"context"
	_ "embed" // for the scripts
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

//go:embed steps.js
var stepsScript string

//go:embed scroll.js
var scrollScript string

// An agent is the object that steps.js and scroll.js make in one document.
type agent runtime.RemoteObjectID

// A spot is where in the viewport a target can be clicked, or why it cannot.
type spot struct {
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Origin  string  `json:"origin"`
	Problem string  `json:"problem"`
	// Absent is true if the target is missing, hidden or disabled, and not just covered.
	Absent bool `json:"absent"`
}

func (t *Tab) newAgent(ctx context.Context) (agent, error) {
	world, err := enter(ctx, t.mainFrame())
	if err != nil {
		return "", err
	}
	made, err := world.call(ctx, "() => (\n"+scrollScript+")((\n"+stepsScript+")())")
	if err != nil {
		return "", err
	}
	return agent(made.ObjectID), nil
}

// ask calls one of the agent's methods.
func (a agent) ask(ctx context.Context, answer any, method string, arguments ...any) error {
	encoded, err := json.Marshal(append([]any{method}, arguments...))
	if err != nil {
		return err
	}
	called, err := chromedp.Call(ctx, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "async function ([method, ...rest]) { return (await this[method](...rest)) ?? '' }",
		ObjectID:            runtime.RemoteObjectID(a),
		Arguments:           []*runtime.CallArgument{{Value: encoded}},
		ReturnByValue:       new(true),
		AwaitPromise:        new(true),
	})
	if err != nil {
		return err
	}
	if called.ExceptionDetails != nil {
		return fmt.Errorf("acting on the page: %s", called.ExceptionDetails.Text)
	}
	return json.Unmarshal(called.Result.Value, answer)
}

// do calls a method that answers with its problem, if it has one.
func (a agent) do(ctx context.Context, method string, arguments ...any) error {
	var problem string
	if err := a.ask(ctx, &problem, method, arguments...); err != nil || problem == "" {
		return err
	}
	return refusal(problem)
}

func (a agent) locate(ctx context.Context, target, purpose string) (at spot, err error) {
	err = a.ask(ctx, &at, "locate", target, purpose)
	return at, err
}

func click(ctx context.Context, at spot) error {
	for _, event := range []input.DispatchMouseEventParams{
		{Type: input.DispatchMouseEventTypeMouseMoved},
		{Type: input.DispatchMouseEventTypeMousePressed, Button: input.MouseButtonLeft, Buttons: 1, ClickCount: 1},
		{Type: input.DispatchMouseEventTypeMouseReleased, Button: input.MouseButtonLeft, ClickCount: 1},
	} {
		event.X, event.Y = at.X, at.Y
		if err := send(ctx, input.DispatchMouseEvent, event); err != nil {
			return err
		}
	}
	return nil
}

// typeText replaces the selection, key by key where a keyboard has the key.
func typeText(ctx context.Context, text string) error {
	if text == "" {
		return press(ctx, "Delete")
	}
	for _, r := range text {
		var err error
		if r >= ' ' && r <= '~' {
			err = strike(ctx, r, 0)
		} else {
			err = send(ctx, input.InsertText, input.InsertTextParams{Text: string(r)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// press takes a key's name, after any modifiers: Enter, Shift+Tab, Control+a.
func press(ctx context.Context, chord string) error {
	bits := map[string]int64{"alt": 1, "control": 2, "ctrl": 2, "meta": 4, "shift": 8}
	var modifiers int64
	for {
		first, rest, _ := strings.Cut(chord, "+")
		bit, isModifier := bits[strings.ToLower(first)]
		if !isModifier || rest == "" {
			break
		}
		modifiers, chord = modifiers|bit, rest
	}
	if r, size := utf8.DecodeRuneInString(chord); size == len(chord) {
		return strike(ctx, r, modifiers)
	}
	for r, key := range kb.Keys {
		if strings.EqualFold(key.Key, chord) || r == ' ' && strings.EqualFold(chord, "Space") {
			return strike(ctx, r, modifiers)
		}
	}
	return refusal("there is no such key: try Enter, Tab, Escape, Space, ArrowDown, PageDown or one character")
}

func strike(ctx context.Context, key rune, modifiers int64) error {
	const shift = 8
	events := kb.Encode(key)
	if len(events) == 3 { // Text goes with the key's way down, so that a page can refuse it.
		if modifiers&^shift == 0 {
			events[0].Text = events[1].Text
		}
		events = append(events[:1], events[2])
	}
	for _, event := range events {
		event.Modifiers |= modifiers
		if err := send(ctx, input.DispatchKeyEvent, *event); err != nil {
			return err
		}
	}
	return nil
}
