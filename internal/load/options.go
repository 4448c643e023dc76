package load

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/netguard"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// Options say how sources become pages. The root package's LoadOptions documents each.
type Options struct {
	Static     bool
	Render     bool
	Browser    string
	Timeout    time.Duration
	Steps      []recipe.Step
	AllowEnv   []string
	Secrets    func(name, origin string) string
	Session    Session
	Debug      string
	Screenshot string
	Guard      *netguard.Guard
	Shared     *Shared
	// StepsBound says that each recipe carries Steps as its own, with the values of its run.
	StepsBound bool
	// FindByPurpose is as in [browser.Request].
	FindByPurpose func(*page.Page, []*html.Node, string) ([]*html.Node, string)
}

// Rendering returns what to change so that a page's scripts run.
func (o Options) Rendering() fault.Option {
	if o.Static {
		return fault.Static.Dropped()
	}
	return fault.Render
}

// Check reports what is wrong with the options, if anything.
func (o Options) Check() error {
	switch {
	case o.Static && o.Render:
		return errors.New("static and render contradict each other: choose one")
	case o.Static && (o.Session.needsBrowser() || o.Screenshot != ""):
		return fault.Advise(errors.New("a static load starts no browser, which a profile, a window, a running browser and a screenshot need: leave those out, or allow a browser"), fault.Static.Dropped())
	case o.Session.Tab && len(o.Steps) > 0:
		return fault.Advise(errors.New("an open tab is left as it is, so it takes no steps: leave them out, or load the page anew"), fault.Tab.Dropped())
	case o.Timeout < 0:
		return fmt.Errorf("the timeout is %v: give a positive one", o.Timeout)
	}
	return cmp.Or(o.checkSteps(), o.Session.check(), o.inherited().checkGuard(), o.inherited().checkShared())
}

func (o Options) checkSteps() error {
	if o.Static && len(o.Steps) > 0 {
		return errors.New("steps need a browser, which static rules out: choose one")
	}
	for i, step := range o.Steps {
		if err := step.Check(); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

func (o Options) checkGuard() error {
	switch {
	case o.Guard == nil:
	case o.Session.BrowserURL != "":
		return errors.New("a remote browser makes its own connections, which cannot be guarded: drop it, or turn the guard off")
	case o.Session.Proxy != "":
		return errors.New("a proxy makes its own connections, which cannot be guarded: drop it, or turn the guard off")
	}
	return nil
}
