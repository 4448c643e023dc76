package learn

import (
	"cmp"
	"context"
	"slices"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/load/sent"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// FromPreviews is [Discover] for the sources of previews. It loads nothing again,
// yet gives the recipe what it would have learned on the live site: the address, whether
// a browser is needed, and the way to the next page.
func FromPreviews(ctx context.Context, request Request) (*Discovery, error) {
	address := ""
	for _, training := range request.Pages {
		address = cmp.Or(address, askedAt(training.Source))
	}
	request.Session.Origin = cmp.Or(request.Session.Origin, browser.Origin(address))
	found, err := discoverWithoutSteps(ctx, request)
	if err != nil || address == "" {
		return found, err
	}
	learned := found.Recipe
	learned.URL = cmp.Or(learned.URL, address)
	if request.Target {
		return found, nil
	}
	live := search{Request: request, found: found}
	for _, p := range found.Pages {
		live.documents = append(live.documents, &load.Document{Source: load.URL(address), Page: p})
	}
	if err := live.learnNext(); err != nil {
		return nil, err
	}
	needsScripts := func(p *page.Page) bool { return extract.NeedsBrowser(learned, sent.Page(p), p) }
	if live.maySkipBrowser() && !slices.ContainsFunc(found.Pages, needsScripts) {
		learned.Render, found.RawHTML = false, true
	}
	return found, nil
}

// AsOnLiveSite gives a recipe that was made on a preview the preview's address, and says whether it needs a browser.
func AsOnLiveSite(r *recipe.Recipe, preview load.Source, p *page.Page) {
	r.URL, r.Render = askedAt(preview), extract.NeedsBrowser(r, sent.Page(p), p)
}

// discoverWithoutSteps keeps the steps of the recipe to extend, and does not ask for their secrets.
func discoverWithoutSteps(ctx context.Context, request Request) (*Discovery, error) {
	if request.Extend == nil || len(request.Steps) > 0 {
		return Discover(ctx, request)
	}
	steps := request.Extend.Steps
	request.Extend = new(*request.Extend)
	request.Extend.Steps = nil
	found, err := Discover(ctx, request)
	if err == nil {
		found.Recipe.Steps = steps
	}
	return found, err
}

// askedAt returns the address that a preview was asked for at, if any. That is its name:
// its URL is where redirects and steps led.
func askedAt(source load.Source) string {
	if source.URL != "" && browser.Origin(source.Name) != "" {
		return load.WithoutCredentials(source.Name)
	}
	return load.WithoutCredentials(source.URL)
}
