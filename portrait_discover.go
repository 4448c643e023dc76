package cssleuth

import (
	"cmp"
	"context"
	"slices"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/load/sent"
	"github.com/cssleuth/cssleuth/page"
)

// DiscoverPortrayed is [Discover] for the sources of portraits. It loads nothing again,
// yet gives the recipe what it would have learned on the live site: the address, whether
// a browser is needed, and the way to the next page.
func DiscoverPortrayed(ctx context.Context, request DiscoverRequest) (*Discovery, error) {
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
	live := search{DiscoverRequest: request, found: found}
	for _, p := range found.pages {
		live.documents = append(live.documents, &document{source: FromURL(address), page: p})
	}
	if err := live.learnNext(); err != nil {
		return nil, err
	}
	needsScripts := func(p *page.Page) bool { return needsBrowser(learned, sent.Page(p), p) }
	if live.maySkipBrowser() && !slices.ContainsFunc(found.pages, needsScripts) {
		learned.Render, found.RawHTML = false, true
	}
	return found, nil
}

// discoverWithoutSteps keeps the steps of the recipe to extend, and does not ask for their secrets.
func discoverWithoutSteps(ctx context.Context, request DiscoverRequest) (*Discovery, error) {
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

// askedAt returns the address that a portrait was asked for at, if any. That is its name:
// its URL is where redirects and steps led.
func askedAt(source Source) string {
	if source.URL != "" && browser.Origin(source.Name) != "" {
		return withoutCredentials(source.Name)
	}
	return withoutCredentials(source.URL)
}

// withRawHTML adds to a live page's saved form what the server sent, if that may do instead.
func (l *loader) withRawHTML(ctx context.Context, d *document, saved string) string {
	raw := l.raw(ctx, d)
	if raw == nil {
		return saved
	}
	content, err := raw.Save(withoutCredentials)
	if err != nil {
		return saved
	}
	return sent.Attach(saved, []byte(l.secrets.redact(string(content))))
}
