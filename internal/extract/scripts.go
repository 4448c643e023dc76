package extract

import (
	"slices"

	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func turnsByClick(p *page.Page, r *recipe.Recipe) bool {
	button := NextControl(p, r)
	return button != nil && control.Link(p, button) == ""
}

// turnsInBrowser reports whether a document's own HTML is not enough to get to its next
// page. Scripts may add the control that a first page lacks; a later one is just the last.
func turnsInBrowser(d *load.Document, r *recipe.Recipe) bool {
	return turnsByClick(d.Page, r) || !d.Paged && load.HasScripts(d.Page) && NextControl(d.Page, r) == nil
}

// NeedsBrowser reports whether a page was rendered, and its raw HTML would not do.
func NeedsBrowser(r *recipe.Recipe, raw, shown *page.Page) bool {
	return shown.Rendered() && (raw == nil || !sameWithoutScripts(r, raw, shown))
}

func sameWithoutScripts(r *recipe.Recipe, raw, rendered *page.Page) bool {
	plain, _, err := Apply(r, raw)
	full, _, fullErr := Apply(r, rendered)
	if err != nil || fullErr != nil || plain.Status != full.Status || len(plain.Records) != len(full.Records) {
		return false
	}
	if slices.ContainsFunc(r.Fields, func(f recipe.Field) bool { return !slices.Equal(plain.Fields[f.Name], full.Fields[f.Name]) }) {
		return false
	}
	link := func(p *page.Page) string { return control.Link(p, NextControl(p, r)) }
	return r.Next == nil || !turnsByClick(rendered, r) && link(raw) == link(rendered)
}
