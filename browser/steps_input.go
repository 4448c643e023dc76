package browser

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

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
