package load

import (
	"cmp"
	"slices"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/recipe"
)

// stepsFor returns the steps that a document calls for. The caller's own replace
// those of the recipe, which may be nil.
func (l *Loader) stepsFor(d *Document, r *recipe.Recipe) []recipe.Step {
	switch {
	case !d.Source.Remote() && d.Page.Saved():
		return nil // a fixture was captured after its steps
	case r != nil && (len(l.Steps) > 0 && l.StepsBound || d.Source.Linked):
		return r.Steps
	case len(l.Steps) > 0:
		return l.Steps
	case r == nil, !d.Source.Remote() && (r.URL != "" || !HasScripts(d.Page)):
		return nil // so, presumably, was a saved copy of a live page
	}
	return r.Steps
}

// Plan gives a document its steps, with the values of their secrets.
func (l *Loader) Plan(d *Document, r *recipe.Recipe) error {
	d.Steps = slices.Clone(l.stepsFor(d, r))
	if d.Source.Remote() && !l.Static && !l.Session.Tab {
		if err := l.planLogin(d); err != nil {
			return err
		}
	}
	if borrowed := l.Session.Tab && d.Source.Remote() && !d.Source.Linked; d.Paged || borrowed {
		// The steps that led to the list, such as a search, have been taken. A secret
		// is not for wherever a link leads.
		d.Steps = slices.DeleteFunc(d.Steps, func(s recipe.Step) bool { return s.Secret != "" || !s.EachPage && s.Scroll+s.LoadMore == "" })
		d.Borrowed = borrowed
	}
	for i, step := range d.Steps {
		// The last page of a list may be too short to have more.
		d.Steps[i].Optional = step.Optional || d.Paged && step.LoadMore != ""
	}
	return l.readSecrets(d, d.Steps)
}

// planLogin moves the steps that log in from a document to the login that it is behind.
func (l *Loader) planLogin(d *Document) error {
	steps := LoginOf(d.Steps)
	d.Steps, d.stepsBefore, d.starts = d.Steps[len(steps):], len(steps), len(steps) > 0 && !d.Paged
	door := ""
	if !d.starts {
		steps = nil
	}
	// A page that is worked on apart from its list is behind the login of the list's address.
	if via := d.Source.Via; !d.starts && via != nil && !d.Source.Linked && len(l.Steps) == 0 && browser.Origin(via.URL) == browser.Origin(d.Source.URL) {
		steps, door = slices.Clone(LoginOf(via.Steps)), via.URL
	}
	if err := l.readSecrets(d, steps); err != nil {
		return err
	}
	d.login = l.loginFor(d, steps, door)
	return nil
}

func (l *Loader) readSecrets(d *Document, steps []recipe.Step) (err error) {
	for i, step := range steps {
		if step.Secret != "" {
			if steps[i].Text, err = l.stepSecret(d, step.Secret); err != nil {
				return err
			}
		}
	}
	return nil
}

// stepSecret asks the caller for a secret, or else the environment.
func (l *Loader) stepSecret(d *Document, name string) (string, error) {
	if l.Secrets == nil {
		return l.secret(name, len(l.Steps) == 0 || d.Source.Linked)
	}
	origin := browser.Origin(d.Source.URL)
	value := l.Secrets(name, origin)
	if value == "" {
		return "", setupErrorf("a step types the secret %s, which was not given for %s: give it first", name, cmp.Or(origin, "a saved page"))
	}
	l.secrets.add(value)
	return value, nil
}
