package cssleuth

import (
	"context"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// filling brings a parsed document to where the recipe finds its values, if it
// ever does, and returns what it finds.
func (l *loader) filling(ctx context.Context, d *document, r *recipe.Recipe) (result *Extraction, err error) {
	err = l.fill(ctx, d, r, func(found *Extraction) { result = found })
	return result, err
}

// fill is filling that hands over what it finds while the tab, if any, is still open.
func (l *loader) fill(ctx context.Context, d *document, r *recipe.Recipe, visit func(*Extraction)) error {
	if err := l.plan(d, r); err != nil {
		return err
	}
	d.recipe = r
	hand := visit
	visit = func(found *Extraction) {
		d.notices = append(d.notices, l.leaveEvidence(ctx, d, d.disappoints)...)
		hand(found)
	}
	remote := d.source.remote()
	if remote {
		if !send(ctx, l.tabs, struct{}{}) {
			return ctx.Err()
		}
		defer func() { <-l.tabs }()
	}
	if l.triesWithoutScripts(d, r) {
		result, err := l.withoutScripts(ctx, d, r)
		if result != nil {
			visit(result)
		}
		if result != nil || err != nil {
			return err
		}
	}
	read := func() error {
		result, _, err := apply(r, d.page)
		if err == nil {
			visit(result)
		}
		return err
	}
	if remote {
		return l.live(ctx, d, filled(r), read)
	}
	if err := l.offline(ctx, d, filled(r)); err != nil {
		return err
	}
	return read()
}

// filled reports whether a page has a recipe's values.
func filled(r *recipe.Recipe) func(*page.Page) bool {
	return func(p *page.Page) bool {
		result, _, err := apply(r, p)
		return err != nil || result.Status == StatusOK // waiting does not cure an error
	}
}

// triesWithoutScripts reports whether values in a source's own HTML can be taken
// as they are. A recipe knows this only for the kind of source it was learned
// on: a saved file may be a copy of the page after its scripts ran.
func (l *loader) triesWithoutScripts(d *document, r *recipe.Recipe) bool {
	learnedLive := r.URL != ""
	switch {
	case l.Static || l.Render || len(d.steps) > 0:
		return l.Static
	case d.source.remote():
		return learnedLive && !r.Render
	default:
		return learnedLive || !r.Render || !hasScripts(d.page)
	}
}

// withoutScripts reads a source's own HTML. It returns nothing if a browser may do better.
func (l *loader) withoutScripts(ctx context.Context, d *document, r *recipe.Recipe) (*Extraction, error) {
	remote := d.source.remote()
	if remote {
		if err := l.fetch(ctx, d); refusesAccess(err) && !l.Static {
			return nil, nil // the recipe was learned in a browser, which the site did serve
		} else if err != nil {
			return nil, err
		}
	}
	result, waiting, err := apply(r, d.page)
	if err != nil || l.Static {
		return result, err
	}
	scriptsMayHelp := result.Status != StatusOK && (remote || r.Render || waiting) && hasScripts(d.page)
	if scriptsMayHelp || remote && d.turns && turnsInBrowser(d, r) {
		return nil, nil
	}
	return result, nil
}
