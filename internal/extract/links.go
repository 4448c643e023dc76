package extract

import (
	"context"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// locate notes where a page is and where the links that are followed lead, while it is at hand.
func (e *Result) locate(r *recipe.Recipe, p *page.Page) {
	e.Address = p.URL()
	for _, follow := range r.Follow {
		if e.Links == nil {
			e.Links = map[string]string{}
		}
		for _, value := range e.Fields[follow.Link] {
			e.Links[value] = p.Resolve(value)
		}
	}
}

// LogInFor takes the login of the list that leads to a source, for a page that is loaded without that list.
func LogInFor(ctx context.Context, pages *load.Loader, source load.Source) error {
	list := source.Via
	if list == nil || !source.Remote() || len(load.LoginOf(list.Steps)) == 0 || browser.Origin(list.URL) != browser.Origin(source.URL) {
		return nil
	}
	_, err := Document(ctx, pages, &load.Document{Source: load.Source{URL: list.URL, Linked: true}}, list)
	return err
}
