package crawl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// ownerOf returns the recipe, at any depth, that has a field, and how it follows that field if it does.
func ownerOf(r *recipe.Recipe, link string) (owner *recipe.Recipe, follow *recipe.Follow) {
	if slices.ContainsFunc(r.Fields, func(f recipe.Field) bool { return f.Name == link }) {
		if i := slices.IndexFunc(r.Follow, func(f recipe.Follow) bool { return f.Link == link }); i >= 0 {
			follow = &r.Follow[i]
		}
		return r, follow
	}
	for i := range r.Follow {
		if owner, follow = ownerOf(&r.Follow[i].Recipe, link); owner != nil {
			break
		}
	}
	return owner, follow
}

// Part returns the recipe of the pages that a link leads to, with the session and the
// parameters of the whole, so that it can be worked on as any other. Without a link, that is the whole.
func Part(whole *recipe.Recipe, link string) (*recipe.Recipe, error) {
	if link == "" {
		return whole, nil
	}
	_, follow := ownerOf(whole, link)
	if follow == nil {
		return nil, fault.Errorf(fault.ErrInput, "the recipe follows no link named %q: name a field that stands under follow", link)
	}
	part := follow.Recipe
	part.Session, part.Parameters = whole.Session, whole.Parameters
	return &part, nil
}

// WithPart returns a copy of a recipe in which a link leads to pages of another. It undoes [Part].
func WithPart(whole *recipe.Recipe, link string, part *recipe.Recipe) *recipe.Recipe {
	if link == "" || part == nil {
		return part
	}
	joined := cloneFollow(*whole)
	owner, follow := ownerOf(&joined, link)
	if follow == nil {
		owner.Follow = append(owner.Follow, recipe.Follow{Link: link})
		follow = &owner.Follow[len(owner.Follow)-1]
	}
	follow.Recipe = *part
	follow.Recipe.Session, follow.Recipe.Parameters = nil, nil
	joined.Session = cmp.Or(whole.Session, part.Session)
	return &joined
}

func cloneFollow(r recipe.Recipe) recipe.Recipe {
	r.Follow = slices.Clone(r.Follow)
	for i := range r.Follow {
		r.Follow[i].Recipe = cloneFollow(r.Follow[i].Recipe)
	}
	return r
}

// linksOn returns the different addresses that may be followed from a page.
func linksOn(p *page.Page, r *recipe.Recipe, follow recipe.Follow) (links []string) {
	found, _, err := extract.Apply(r, p)
	if err != nil {
		return nil
	}
	seen := map[string]bool{}
	for _, value := range found.Fields[follow.Link] {
		if link := withoutAnchor(p.Resolve(value), follow.Recipe.Render); !seen[link] && permit(follow, p.URL(), link) == nil {
			seen[link], links = true, append(links, link)
		}
	}
	return links
}

// TryLinked calls try with one after another of the first few pages that a list leads to
// and robots.txt allows, until one is of use. The error has what was wrong with each.
func TryLinked(ctx context.Context, options load.Options, list *load.Document, r *recipe.Recipe, follow recipe.Follow, try func(address string) error) error {
	const mostTries = 3
	if list.Source.URL == "" {
		return fmt.Errorf("the pages of %q were not loaded, since the list is a saved page: give its URL, or one of those pages with the link's name%s", follow.Link, fault.Cite(ctx, fault.Follow))
	}
	pages := load.New(options)
	defer pages.Close()
	limits := New(Options{Concurrency: 1, PerHost: 1, GetRobots: pages.Get})
	links := linksOn(list.Page, r, follow)
	var failures []string
	for _, link := range links[:min(len(links), mostTries)] {
		err := limits.Follow(ctx, link)
		if err == nil {
			err = try(withCredentialsOf(list.Source.URL, link))
		}
		if err == nil {
			return nil
		}
		failures = append(failures, load.Masked(link)+": "+fault.Explain(ctx, err))
	}
	return fmt.Errorf("no page of %q was of use: %s", follow.Link, cmp.Or(strings.Join(failures, "; "), "the list has no link that is followed"))
}

// Leads returns the different addresses that a link field has on a page of the recipe
// that owns it: those that are followed, and those that lack only the consent to their host.
func Leads(p *page.Page, whole *recipe.Recipe, link string) (followed, elsewhere []string) {
	owner, follow := ownerOf(whole, link)
	if owner == nil {
		return nil, nil
	}
	follow = cmp.Or(follow, &recipe.Follow{Link: link})
	found, _, err := extract.Apply(owner, p)
	if err != nil {
		return nil, nil
	}
	followed = linksOn(p, owner, *follow)
	for _, value := range found.Fields[link] {
		if address := p.Resolve(value); isWebAddress(address) && permit(*follow, p.URL(), address) != nil {
			elsewhere = append(elsewhere, address)
		}
	}
	return followed, elsewhere
}
