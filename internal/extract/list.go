package extract

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// NextControl returns the control that leads to a list's next page, or nil.
func NextControl(p *page.Page, r *recipe.Recipe) *html.Node {
	return control.Next(p, *cmp.Or(r.Next, new(recipe.Next)))
}

// Items returns an element for each item of a page's list: its row, or else its value of
// the longest field. The result has not been judged yet.
func (e *Result) Items(r *recipe.Recipe, p *page.Page) (items []*html.Node) {
	if r.Rows != nil {
		if rows := rowsOn(p, r.Rows); len(rows) == len(e.Records) {
			return rows
		}
	}
	for _, field := range r.Fields {
		if matches := e.Matches[field.Name]; len(matches) > len(items) && (r.Rows == nil || len(matches) <= len(e.Records)) {
			items = nil
			for _, match := range matches {
				if match.Node != nil && match.Node.Parent != nil {
					items = append(items, match.Node)
				}
			}
		}
	}
	return items
}

// Count returns how many items the page's list has.
func (e *Result) Count() (count int) {
	if e.Records != nil {
		return len(e.Records)
	}
	for _, values := range e.Fields {
		count = max(count, len(values))
	}
	return count
}

// noteNextPage says so if a page that is read alone is not its list's last.
func (e *Result) noteNextPage(ctx context.Context, r *recipe.Recipe, d *load.Document) {
	if r.Next != nil && NextControl(d.Page, r) != nil || r.Next == nil && d.Source.Remote() && e.Count() > 1 && control.Certain(d.Page) != nil {
		e.Notices = append(e.Notices, "there is a next page; to read the whole list, ask for all pages of its URL"+fault.Cite(ctx, fault.Pages.With("all")))
	}
}

// acceptEmpty makes a page ok if it says, as the recipe knows, that its list has no items.
// It is for a page that has been waited for, since one that is loading may say the same.
func (e *Result) acceptEmpty(r *recipe.Recipe, p *page.Page) bool {
	if r.Empty == nil || r.Render && !p.Rendered() && !p.Saved() && p.URL() != "" && load.HasScripts(p) {
		return false
	}
	// A rule may read the message itself, where it stands in a row.
	isValue := func(value string) bool { return fold.String(value) != fold.String(r.Empty.Text) }
	listed := slices.DeleteFunc(slices.Clone(r.Fields), func(f recipe.Field) bool { return f.Page })
	if slices.ContainsFunc(listed, func(f recipe.Field) bool { return slices.ContainsFunc(e.Fields[f.Name], isValue) }) || !control.ShowsEmpty(p, *r.Empty) {
		return false
	}
	for _, field := range listed {
		e.Fields[field.Name] = []string{}
	}
	e.Records, e.Matches = e.Records[:0], nil
	e.Status, e.Notices = OK, []string{fmt.Sprintf("the list is empty: the page says %q", r.Empty.Text)}
	return true
}
