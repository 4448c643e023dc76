package learn

import (
	"context"
	"slices"

	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
)

// tryRawHTML lets the recipe skip the browser if, on every live page, what the
// server sent gives the same values and the same way on.
func (s *search) tryRawHTML(ctx context.Context) {
	learned := s.found.Recipe
	if !s.maySkipBrowser() {
		return
	}
	plain := *learned
	plain.Fields = slices.Clone(plain.Fields)
	for _, d := range s.documents {
		var raw *page.Page
		s.reachOut(ctx, func() { raw = s.pages.Raw(ctx, d) })
		// A sample that was asked about has no tab left to tell what the server sent.
		if !slices.Contains(s.unlabelled, d) && extract.NeedsBrowser(learned, raw, d.Page) {
			return
		}
		if raw != nil {
			dropScriptedWitnesses(&plain, raw, d.Page)
		}
	}
	learned.Fields = plain.Fields
	learned.Render, s.found.RawHTML = false, true
}

// maySkipBrowser reports whether the recipe renders only because its pages were rendered.
func (s *search) maySkipBrowser() bool {
	learned := s.found.Recipe
	insists := s.Render || len(learned.Steps) > 0 && len(load.LoginOf(learned.Steps)) == 0 || s.Extend != nil && s.Extend.Render
	return learned.Render && !insists
}
