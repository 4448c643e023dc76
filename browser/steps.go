package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/emulation"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// ErrStep means that a step could not be taken. The error says which, and why.
var ErrStep = errors.New("a step failed")

// progress is what a tab's steps have left behind.
type progress struct {
	begun          bool
	lists          []*agent // each holds the rows that one step collected
	partial        []string
	foundByPurpose []string
	secrets        []string

	requests dataRequests
}

// Partial says why a list that the latest steps loaded is not whole, if it is not.
func (t *Tab) Partial() []string { return t.progress.partial }

// FoundByPurpose says which of the latest steps' targets were found by their purpose, and as what.
func (t *Tab) FoundByPurpose() []string { return t.progress.foundByPurpose }

// Act takes more steps, waits as Load does, and replaces the tab's Page. A blank
// step does nothing, but counts where an error numbers them.
func (t *Tab) Act(ctx context.Context, steps []recipe.Step, ready func(*page.Page) bool) error {
	t.request.Steps, t.request.Ready = steps, ready
	return t.takeSteps(ctx)
}

// stepsAhead reports whether it is too early to expect the page to be Ready.
func (t *Tab) stepsAhead() bool { return len(t.request.Steps) > 0 && !t.progress.begun }

// takeSteps gives each step, and the wait after the last, the request's Timeout anew.
func (t *Tab) takeSteps(ctx context.Context) error {
	if len(t.request.Steps) == 0 {
		return nil
	}
	if t.request.Open {
		return fmt.Errorf("%w: a tab that was open already is only read", ErrStep)
	}
	timeout := cmp.Or(t.request.Timeout, DefaultTimeout)
	err := t.runFor(ctx, timeout, func(ctx context.Context) error {
		t.putListsBack(ctx)
		// A tab in the background draws no frames, and input waits for one.
		return send(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	})
	if err != nil {
		return err
	}
	t.progress.begun, t.progress.partial, t.progress.foundByPurpose = true, nil, nil
	for i, step := range t.request.Steps {
		if step == (recipe.Step{}) {
			continue
		}
		limit := 2 * timeout // to find the target, then to act
		if step.Scroll+step.LoadMore != "" {
			limit += gatherTime
		}
		err := t.runFor(ctx, limit, func(inTab context.Context) error {
			return t.take(fault.WithWording(inTab, fault.WordingOf(ctx)), step, timeout)
		})
		if refused, ok := errors.AsType[refusal](err); ok {
			return fmt.Errorf("%w: step %d, %v: %w", ErrStep, i+1, step, fault.Advise(refused, fault.Advice(err)...))
		} else if err != nil {
			return fmt.Errorf("step %d, %v: %w", i+1, step, err)
		}
	}
	return t.runFor(ctx, timeout, func(ctx context.Context) error {
		t.showLists(ctx)
		if err := t.wait(ctx); err != nil {
			return err
		}
		return t.progress.conceal(t.page)
	})
}

func (t *Tab) runFor(ctx context.Context, limit time.Duration, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, timeoutError(t.request.name(), limit))
	defer cancel()
	return t.run(ctx, work)
}

// A refusal is why a step cannot be taken on a page that is otherwise in order.
type refusal string

func (r refusal) Error() string { return string(r) }

func (t *Tab) take(ctx context.Context, step recipe.Step, patience time.Duration) error {
	switch {
	case step.Scroll+step.LoadMore != "":
		return t.gather(ctx, step, patience)
	case step.Press != "":
		if err := press(ctx, step.Press); err != nil {
			return err
		}
	default:
		found, at, err := t.await(ctx, step, patience)
		if _, refused := errors.AsType[refusal](err); refused && step.Optional && !at.ambiguous {
			return nil
		}
		if err == nil {
			err = t.operate(ctx, step, found, at)
		}
		if err != nil {
			return err
		}
	}
	t.settle(ctx, false)
	return ctx.Err()
}

// await looks for a step's target until it can be used. Only wait_for goes on
// looking in a page that has come to rest.
func (t *Tab) await(ctx context.Context, step recipe.Step, patience time.Duration) (*agent, spot, error) {
	rest := t.newLull(!step.Optional)
	for began := time.Now(); ; {
		found, at, err := t.locate(ctx, step) // An error comes from a document that was just replaced.
		if err == nil && at.Problem == "" {
			return found, at, nil
		}
		if !pause(ctx) {
			return found, at, ctx.Err()
		}
		if time.Since(began) > patience || step.WaitFor == "" && rest.reached(ctx) {
			if err == nil && at.unknown {
				found, at, err = t.guess(ctx, step, at)
			}
			if err == nil && at.Problem != "" {
				err = refusal(at.Problem)
			}
			return found, at, err
		}
	}
}

func (t *Tab) operate(ctx context.Context, step recipe.Step, found *agent, at spot) error {
	switch {
	case step.Click != "":
		return click(ctx, at)
	case step.Select != "":
		return t.choose(ctx, found, step.Option)
	case step.Fill == "":
		return nil
	case step.Secret != "":
		if t.request.HTML == nil && !atOrigin(t.request.URL, at.Origin) {
			return refusal(fmt.Sprintf("the field is at %s, and a secret is typed only at the origin of the address given", at.Origin))
		}
		t.progress.secrets = append(t.progress.secrets, step.Text)
	}
	if err := found.do(ctx, "selectContent"); err != nil {
		return err
	}
	return typeText(ctx, step.Text)
}

// atOrigin reports whether an address has the origin that a page states.
func atOrigin(address, origin string) bool {
	key := func(text string) string {
		u, err := weburl.Parse(text)
		if err != nil || u.Host == "" {
			return ""
		}
		return u.Scheme + " " + u.Hostname() + " " + cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return key(origin) != "" && key(address) == key(origin)
}

// conceal keeps typed secrets out of a capture. Some pages copy what is typed to
// an attribute, and a form may send it in the address.
func (p *progress) conceal(captured *page.Page) error {
	if len(p.secrets) == 0 {
		return nil
	}
	isSecret := func(text string) bool { return text != "" && slices.Contains(p.secrets, text) }
	holdsSecret := func(text string) bool {
		return slices.ContainsFunc(p.secrets, func(secret string) bool { return secret != "" && strings.Contains(text, secret) })
	}
	for n := range captured.Root().Descendants() {
		for i := range n.Attr {
			if a := n.Attr[i]; a.Key == "value" && isSecret(a.Val) || a.Key == node.LiveValue && holdsSecret(a.Val) {
				n.Attr[i].Val = ""
			}
		}
	}
	if address, err := weburl.Parse(captured.URL()); err == nil {
		for name, values := range address.Query() {
			if slices.ContainsFunc(values, isSecret) {
				return fmt.Errorf("%w: the page put a secret in its address, as %q, where it would be stored; log in with cookies instead", ErrStep, name)
			}
		}
	}
	for _, inner := range captured.Inner() {
		if err := p.conceal(inner); err != nil {
			return err
		}
	}
	return nil
}
