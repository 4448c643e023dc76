package extract

import (
	"context"

	"github.com/cssleuth/cssleuth/internal/base/stop"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// Source loads a source and applies a recipe to it. A failure is a result too.
func Source(ctx context.Context, pages *load.Loader, r *recipe.Recipe, source load.Source) *Result {
	d := &load.Document{Source: source}
	var result *Result
	err := d.Parse(ctx)
	if err == nil {
		result, err = Document(ctx, pages, d, r)
	}
	if err == nil {
		found := result
		result, err = stop.Run(ctx, func() (*Result, error) {
			found.Conclude(r, d)
			found.noteNextPage(ctx, r, d)
			return found, nil
		})
	}
	if err != nil {
		result = Failure(r, err)
		result.Conclude(r, d)
	}
	result.Redact(pages, source)
	return result
}

// Redact takes the secrets out of all but the values, which must be what the page says.
func (e *Result) Redact(l *load.Loader, source load.Source) {
	e.URL, e.Err = l.Redact(load.Masked(e.URL)), l.RedactError(source, e.Err)
	for i, notice := range e.Notices {
		e.Notices[i] = l.Redact(notice)
	}
}

// Document brings a parsed document to where the recipe finds its values, if it
// ever does, and returns what it finds.
func Document(ctx context.Context, l *load.Loader, d *load.Document, r *recipe.Recipe) (result *Result, err error) {
	err = Visit(ctx, l, d, r, func(found *Result) { result = found })
	return result, err
}

// Visit is [Document] that hands over what it finds while the tab, if any, is still open.
func Visit(ctx context.Context, l *load.Loader, d *load.Document, r *recipe.Recipe, visit func(*Result)) error {
	if err := l.Plan(d, r); err != nil {
		return err
	}
	d.Recipe = r
	hand := visit
	visit = func(found *Result) {
		d.Notices = append(d.Notices, l.LeaveEvidence(ctx, d, func() bool { return disappoints(d) })...)
		hand(found)
	}
	remote := d.Source.Remote()
	if remote {
		select {
		case l.Tabs <- struct{}{}:
			defer func() { <-l.Tabs }()
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if triesWithoutScripts(l, d, r) {
		result, err := withoutScripts(ctx, l, d, r)
		if result != nil {
			visit(result)
		}
		if result != nil || err != nil {
			return err
		}
	}
	read := func() error {
		result, _, err := applyUntilCancelled(ctx, r, d.Page)
		if err == nil {
			visit(result)
		}
		return err
	}
	if remote {
		return l.Live(ctx, d, hasValues(r), read)
	}
	if err := l.Offline(ctx, d, hasValues(r)); err != nil {
		return err
	}
	return read()
}

// applyUntilCancelled is [Apply], which it does not wait for once the context ends.
func applyUntilCancelled(ctx context.Context, r *recipe.Recipe, p *page.Page) (*Result, bool, error) {
	var waiting bool
	result, err := stop.Run(ctx, func() (result *Result, err error) {
		result, waiting, err = Apply(r, p)
		return result, err
	})
	return result, err == nil && waiting, err
}

// hasValues reports whether a page has a recipe's values.
func hasValues(r *recipe.Recipe) func(*page.Page) bool {
	return func(p *page.Page) bool {
		result, _, err := Apply(r, p)
		return err != nil || result.Status == OK // waiting does not cure an error
	}
}

// triesWithoutScripts reports whether values in a source's own HTML can be taken
// as they are. A recipe knows this only for the kind of source it was learned
// on: a saved file may be a copy of the page after its scripts ran.
func triesWithoutScripts(l *load.Loader, d *load.Document, r *recipe.Recipe) bool {
	learnedLive := r.URL != ""
	switch {
	case l.Static || l.Render || len(d.Steps) > 0 || d.AwaitsLogin():
		return l.Static
	case d.Source.Remote():
		return learnedLive && !r.Render
	default:
		return learnedLive || !r.Render || !load.HasScripts(d.Page)
	}
}

// withoutScripts reads a source's own HTML. It returns nothing if a browser may do better.
func withoutScripts(ctx context.Context, l *load.Loader, d *load.Document, r *recipe.Recipe) (*Result, error) {
	remote := d.Source.Remote()
	if remote {
		if err := l.Fetch(ctx, d); refusesAccess(err) && !l.Static {
			return nil, nil // the recipe was learned in a browser, which the site did serve
		} else if err != nil {
			return nil, err
		}
	}
	result, waiting, err := applyUntilCancelled(ctx, r, d.Page)
	if err != nil || l.Static {
		return result, err
	}
	if d.LoggedOut(result.Status == OK) {
		return nil, nil
	}
	scriptsMayHelp := result.Status != OK && (remote || r.Render || waiting) && load.HasScripts(d.Page)
	if scriptsMayHelp || remote && d.Turns && turnsInBrowser(d, r) {
		return nil, nil
	}
	return result, nil
}

// disappoints reports whether the document's recipe gives a status other than ok.
func disappoints(d *load.Document) bool {
	result, _, err := Apply(d.Recipe, d.Page)
	if err == nil {
		result.Judge(d.Recipe, d.Page)
	}
	return err != nil || result.Status != OK || len(d.Partial) > 0
}
