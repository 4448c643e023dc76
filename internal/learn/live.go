package learn

import (
	"context"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// learnNext notes the control that leads to the next page: the one named, or else
// the evident one of a live list.
func (s *search) learnNext() error {
	learned := s.found.Recipe
	if s.Next == "" && (learned.Next != nil || !s.documents[0].Source.Remote() || !s.foundList()) {
		return nil
	}
	for _, d := range s.documents {
		button, label := control.Next(d.Page, "", s.Next), s.Next
		if button == nil && s.Next != "" {
			button, label = control.Next(d.Page, s.Next, ""), ""
		}
		if button == nil {
			continue
		}
		if label == "" {
			label = control.Label(button)
		}
		learned.Next = &recipe.Next{Text: label}
		goal := s.exact()
		goal.Samples = []recipe.Sample{{Page: d.Page, Pointed: []*html.Node{button}}}
		if pinned := s.pinAsAsked(goal, synth.Pin(goal, recipe.Rule{}, goal.Samples[0].Pointed)); len(pinned) > 0 {
			learned.Next.Selector = pinned[0].Rule.Selector
		}
		return nil
	}
	if s.Next != "" {
		return fault.Advise(fault.Errorf(fault.ErrNoSelector, "no enabled link or button has the label %q or matches it as a selector: give the text of the control that leads to the next page", s.Next), fault.Next)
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
