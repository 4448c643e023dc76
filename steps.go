package cssleuth

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cssleuth/cssleuth/recipe"
)

func (o LoadOptions) checkSteps() error {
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

// stepsFor returns the steps that a document calls for. The caller's own replace
// those of the recipe, which may be nil.
func (l *loader) stepsFor(d *document, r *recipe.Recipe) []recipe.Step {
	switch {
	case !d.source.remote() && d.page.Saved():
		return nil // a fixture was captured after its steps
	case len(l.Steps) > 0:
		return l.Steps
	case r == nil, !d.source.remote() && (r.URL != "" || !hasScripts(d.page)):
		return nil // so, presumably, was a saved copy of a live page
	}
	return r.Steps
}

// plan gives a document its steps, with the values of their secrets.
func (l *loader) plan(d *document, r *recipe.Recipe) (err error) {
	d.steps = slices.Clone(l.stepsFor(d, r))
	if borrowed := l.Session.Tab && d.source.remote(); d.paged || borrowed {
		// The steps that led to the list, such as a search, have been taken. A secret
		// is not for wherever a link leads.
		d.steps = slices.DeleteFunc(d.steps, func(s recipe.Step) bool { return s.Secret != "" || !s.EachPage && s.Scroll+s.LoadMore == "" })
		d.borrowed = borrowed
	}
	for i, step := range d.steps {
		// The last page of a list may be too short to have more.
		d.steps[i].Optional = step.Optional || d.paged && step.LoadMore != ""
		if step.Secret != "" {
			if d.steps[i].Text, err = l.secret(step.Secret, len(l.Steps) == 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// doubtSteps keeps values from being ok if a document's steps fell short.
func (e *Extraction) doubtSteps(d *document) {
	skipped := len(d.steps) > 0 && (d.borrowed || !d.page.Rendered())
	if skipped {
		e.Notices = append(e.Notices, "the steps were not taken, since they need a browser tab of their own")
	}
	if e.Status == StatusOK && (skipped || len(d.partial) > 0) {
		e.Status = StatusSuspect
	}
}
