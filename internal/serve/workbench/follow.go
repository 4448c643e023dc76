package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

type followRequest struct {
	Recipe *recipe.Recipe `json:"recipe"`
	// Link names the field, at any depth, and Source is an opened page that has it.
	Link   string          `json:"link"`
	Source cssleuth.Source `json:"source"`
	// Skip has the addresses that were opened before.
	Skip []string `json:"skip,omitempty"`
	cssleuth.LoadOptions
}

type followed struct {
	Page opened `json:"page"`
	// Address is the link as the list has it, before any redirect.
	Address string `json:"address"`
	// Host is set if a run will follow the link only once the recipe allows that host.
	Host string `json:"host,omitempty"`
}

// follow opens the first page of a link field that loads, as a run would load it.
func (o Options) follow(ctx context.Context, request followRequest) (*followed, error) {
	const mostTries = 3
	links, elsewhere, err := request.links()
	if err != nil {
		return nil, err
	}
	via, err := json.Marshal(request.Recipe)
	if err != nil {
		return nil, err
	}
	var failure error
	for _, link := range links[:min(len(links), mostTries)] {
		address := link
		if load.Redacted(link) { // A site that has the session's cookie does without its token.
			address = load.WithoutCredentials(link)
		}
		linked, err := o.open(ctx, openRequest{URL: address, Via: via, LoadOptions: request.LoadOptions})
		if failure = cmp.Or(failure, err); err != nil {
			continue
		}
		answer := &followed{Page: linked, Address: link}
		if elsewhere {
			answer.Host = weburl.New(link).Parts().Host
		}
		return answer, nil
	}
	return nil, failure
}

// links returns the addresses to try. They are on other sites only if the field has no others.
func (r followRequest) links() (links []string, elsewhere bool, err error) {
	if r.Recipe == nil {
		return nil, false, badInput("the request has no recipe")
	}
	if err := (crawl.Lesson{Written: r.Recipe, Link: r.Link}).Check(); err != nil {
		return nil, false, err
	}
	bound, err := r.Recipe.Bind(r.Parameters)
	if err != nil {
		return nil, false, inputError{err}
	}
	p, err := read(r.Source)
	if err != nil {
		return nil, false, err
	}
	links, others := crawl.Leads(p, bound, r.Link)
	if elsewhere = len(links) == 0; elsewhere {
		links = others
	}
	switch {
	case len(links) == 0 && r.Source.URL == "":
		return nil, false, badInput("the links of a saved page lead nowhere: open the list by its address")
	case len(links) == 0:
		return nil, false, badInput("%q has no web address on this page: click a link for it first", r.Link)
	}
	if links = slices.DeleteFunc(links, func(link string) bool { return slices.Contains(r.Skip, link) }); len(links) == 0 {
		return nil, false, badInput("every page that %q leads to from here is open already", r.Link)
	}
	return links, elsewhere, nil
}
