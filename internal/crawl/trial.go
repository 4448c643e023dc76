package crawl

import (
	"context"
	"errors"

	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// TryNext follows a recipe's "next" control once, from an open page that has it, and reports
// whether that gives other values of the recipe. An error means that it could not be tried.
func TryNext(ctx context.Context, l *load.Loader, r *recipe.Recipe, open *load.Document) (leadsOn bool, err error) {
	d := *open
	before, _, err := extract.Apply(r, d.Page)
	if err != nil {
		return false, err
	}
	var after *extract.Result
	button := extract.NextControl(d.Page, r)
	link := control.Link(d.Page, button)
	switch {
	case link != "" && !isWebAddress(link), link == "" && d.Tab == nil:
		return false, errors.New("it is no link to a web page, and there is no browser to click it in")
	case link == "":
		after, err = (&pager{pages: l, recipe: r}).click(ctx, &d, button, digestOf(before))
	default:
		if err = New(Options{Concurrency: 1, PerHost: 1, GetRobots: l.Get}).Follow(ctx, link); err == nil {
			after, err = extract.Document(ctx, l, &load.Document{Source: load.URL(withCredentialsOf(d.Source.URL, link)), Paged: true}, r)
		}
	}
	return err == nil && after.Count() > 0 && digestOf(after) != digestOf(before), err
}
