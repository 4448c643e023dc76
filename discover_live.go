package cssleuth

import (
	"context"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/learn/control"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// learnNext notes the control that leads to the next page: the one named, or else
// the evident one of a live list.
func (s *search) learnNext() error {
	learned := s.found.Recipe
	if s.Next == "" && (learned.Next != nil || !s.documents[0].source.remote() || !s.foundList()) {
		return nil
	}
	for _, d := range s.documents {
		button, label := control.Next(d.page, "", s.Next), s.Next
		if button == nil && s.Next != "" {
			button, label = control.Next(d.page, s.Next, ""), ""
		}
		if button == nil {
			continue
		}
		if label == "" {
			label = control.Label(button)
		}
		learned.Next = &recipe.Next{Text: label}
		goal := recipe.Goal{Samples: []recipe.Sample{{Page: d.page}}, StandardCSS: true}
		if pinned := synth.Pin(goal, recipe.Rule{}, []*html.Node{button}); len(pinned) > 0 {
			learned.Next.Selector = pinned[0].Rule.Selector
		}
		return nil
	}
	if s.Next != "" {
		return failf(ErrNoSelector, "no enabled link or button has the label %q or matches it as a selector: give --next the text of the control that leads to the next page", s.Next)
	}
	return nil
}

func (s *search) foundList() bool {
	for _, finding := range s.found.Fields {
		if len(finding.Values) > 1 {
			return true
		}
	}
	return false
}

// tryRawHTML lets the recipe skip the browser if, on every live page, what the
// server sent gives the same values and the same way on.
func (s *search) tryRawHTML(ctx context.Context) {
	learned := s.found.Recipe
	if !s.maySkipBrowser() {
		return
	}
	for _, d := range s.documents {
		if needsBrowser(learned, s.pages.raw(ctx, d), d.page) {
			return
		}
	}
	learned.Render, s.found.RawHTML = false, true
}

// maySkipBrowser reports whether the recipe renders only because its pages were rendered.
func (s *search) maySkipBrowser() bool {
	learned := s.found.Recipe
	insists := s.Render || len(learned.Steps) > 0 || s.Extend != nil && s.Extend.Render
	return learned.Render && !insists
}

// raw returns what the server sent for a page whose tab is open, or nil if that
// could not stand in for it.
func (l *loader) raw(ctx context.Context, d *document) *page.Page {
	if l.Render || len(d.steps) > 0 || d.tab == nil || !d.tab.Settled() {
		return nil
	}
	raw, err := d.tab.Raw(ctx)
	if err != nil {
		return nil
	}
	return raw
}

// needsBrowser reports whether a page was rendered, and its raw HTML would not do.
func needsBrowser(r *recipe.Recipe, raw, shown *page.Page) bool {
	return shown.Rendered() && (raw == nil || !sameWithoutScripts(r, raw, shown))
}

func sameWithoutScripts(r *recipe.Recipe, raw, rendered *page.Page) bool {
	plain, _, err := apply(r, raw)
	full, _, fullErr := apply(r, rendered)
	if err != nil || fullErr != nil || plain.Status != full.Status || len(plain.Records) != len(full.Records) {
		return false
	}
	if slices.ContainsFunc(r.Fields, func(f recipe.Field) bool { return !slices.Equal(plain.Fields[f.Name], full.Fields[f.Name]) }) {
		return false
	}
	link := func(p *page.Page) string { return control.Link(p, nextControl(p, r)) }
	return r.Next == nil || !turnsByClick(rendered, r) && link(raw) == link(rendered)
}
