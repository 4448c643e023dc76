package browser

import (
	"context"
	"errors"
)

// choose picks an option in the control that an agent has taken, and makes sure that it holds.
func (t *Tab) choose(ctx context.Context, a *agent, option string) error {
	var start struct {
		spot
		Done bool `json:"done"`
		Open bool `json:"open"`
	}
	if err := a.ask(ctx, &start, "begin", option); err != nil {
		return err
	}
	if start.Problem != "" {
		return refusal(start.Problem)
	}
	if !start.Done && !start.Open {
		if err := a.clickAt(ctx, start.spot); err != nil {
			return err
		}
		t.settle(ctx, false)
	}
	if !start.Done {
		at, err := t.findOption(ctx, a, option)
		if err != nil {
			return err
		}
		if err := a.clickAt(ctx, at); err != nil {
			return err
		}
	}
	return t.confirmChoice(ctx, a, option)
}

// findOption looks in the open list, then types in its search field, then scrolls through it.
func (t *Tab) findOption(ctx context.Context, a *agent, option string) (spot, error) {
	look := func() (at spot, err error) {
		err = a.ask(ctx, &at, "option", option)
		return at, err
	}
	at, err := look()
	// A list may filter by something other than its labels, so the search is taken back.
	for _, text := range []string{option, ""} {
		var searchable bool
		if err != nil || !at.Absent || a.ask(ctx, &searchable, "search") != nil || !searchable {
			break
		}
		if err := typeText(ctx, text); err != nil {
			return at, err
		}
		t.settle(ctx, false)
		if at, err = look(); err == nil && at.Absent && text != "" {
			t.settle(ctx, true) // Searches are often put off until the typing ends.
			at, err = look()
		}
	}
	for first, more := true, true; err == nil && at.Absent && more; first = false {
		if err = a.ask(ctx, &more, "turn", first); err == nil && !more {
			t.settle(ctx, false) // The end of a list may load more.
			err = a.ask(ctx, &more, "turn", false)
		}
		if err == nil {
			at, err = look()
		}
	}
	if err == nil && at.Absent {
		err = a.do(ctx, "lacks", option)
	}
	return at, err
}

func (t *Tab) confirmChoice(ctx context.Context, a *agent, option string) error {
	var err error
	for _, patient := range []bool{false, true} {
		t.settle(ctx, patient)
		err = a.do(ctx, "verify", option)
		if _, refused := errors.AsType[refusal](err); !refused {
			// Any other error means that the choice has led to another page.
			var open bool
			if err == nil && a.ask(ctx, &open, "isOpen") == nil && open {
				return press(ctx, "Escape")
			}
			return ctx.Err()
		}
	}
	return err
}
