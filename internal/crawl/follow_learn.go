package crawl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// linkedSamples is how many of a list's other links are samples, unless a number is asked for.
const linkedSamples = 5

// A Lesson is the learning of the pages that one of a recipe's links leads to.
type Lesson struct {
	// Written is the whole recipe as it is saved, and Bound has its parameters filled in.
	Written, Bound *recipe.Recipe
	Link           string
	// Samples is how many of the list's links to take for samples, or 0 for the default.
	Samples, PerHost int
}

// Check reports what stands in the way of following the link.
func (l Lesson) Check() error {
	var names []string
	for _, field := range l.Written.AllFields() {
		names = append(names, field.Name)
	}
	if !slices.Contains(names, l.Link) {
		return fault.Errorf(fault.ErrInput, "the recipe has no field %q to follow, only %s: add the field with the link first", l.Link, strings.Join(names, ", "))
	}
	owner, _ := ownerOf(l.Written, l.Link)
	field := owner.Fields[slices.IndexFunc(owner.Fields, func(f recipe.Field) bool { return f.Name == l.Link })]
	if field.Attribute+field.JSON == "" && !field.Absolute && field.Remembered != nil && !slices.ContainsFunc(field.Remembered.Values, func(v string) bool { return strings.ContainsAny(v, "/.?") }) {
		return fault.Errorf(fault.ErrInput, "the field %q reads a text, not an address: add a field whose example is the link's address, and follow that", l.Link)
	}
	return nil
}

// Discover learns in the list's session. If a training page is live, the list is
// loaded first, which logs in and gives its other links as samples.
func (l Lesson) Discover(ctx context.Context, request learn.Request) (*learn.Discovery, error) {
	request.Pages, request.Samples = slices.Clone(request.Pages), slices.Clone(request.Samples)
	live := false
	for i := range request.Pages {
		request.Pages[i].Source.Via, live = l.Bound, live || request.Pages[i].Source.Remote()
	}
	for i := range request.Samples {
		request.Samples[i].Via = l.Bound
	}
	if live && l.Bound.URL != "" && !request.Session.Tab {
		var links []string
		var failure error
		request.Before = func(ctx context.Context, pages *load.Loader) { links, failure = l.links(ctx, pages) }
		request.FindSamples = func(ctx context.Context, site learn.Site) ([]*load.Document, []string) {
			if failure != nil {
				return nil, []string{"the list's other links were not taken as samples: " + fault.Explain(ctx, failure)}
			}
			return l.sample(ctx, site, links)
		}
	}
	return learn.Discover(ctx, request)
}

// links loads the page that has the link, and returns where it leads there.
func (l Lesson) links(ctx context.Context, pages *load.Loader) ([]string, error) {
	owner, follow := ownerOf(l.Bound, l.Link)
	d := &load.Document{Source: load.Source{URL: l.Bound.URL, Linked: true}}
	_, err := extract.Document(ctx, pages, d, l.Bound)
	if err == nil && owner != l.Bound {
		if owner.URL == "" {
			return nil, fmt.Errorf("the recipe has no url for the page with %q", l.Link)
		}
		d = &load.Document{Source: load.Source{URL: owner.URL, Via: l.Bound, Linked: true}}
		_, err = extract.Document(ctx, pages, d, owner)
	}
	if err != nil {
		return nil, err
	}
	links := linksOn(d.Page, owner, *cmp.Or(follow, &recipe.Follow{Link: l.Link}))
	if len(links) == 0 {
		return nil, fmt.Errorf("%q has no address of the same site on %s", l.Link, d.Source)
	}
	return links, nil
}

// sample loads links from all over the list, since its first items are often alike.
func (l Lesson) sample(ctx context.Context, site learn.Site, links []string) ([]*load.Document, []string) {
	links = slices.DeleteFunc(links, func(link string) bool { return slices.Contains(site.Known, link) })
	loadSample := site.Load
	site.Load = func(ctx context.Context, d *load.Document) error {
		d.Source.Via = l.Bound
		return loadSample(ctx, d)
	}
	s, err := newSampler(site, min(cmp.Or(l.Samples, linkedSamples), len(links)), l.PerHost)
	if err != nil || s.wanted == 0 {
		return nil, nil
	}
	s.listed = true
	stride := len(links) / s.wanted
	for first := range stride {
		for i := first; i < len(links); i += stride {
			if parsed, err := weburl.Parse(links[i]); err == nil {
				s.candidates = append(s.candidates, link{URL: parsed, address: links[i]})
			}
		}
	}
	s.tryCandidates(ctx, unlike)
	return s.taken, s.notices(ctx)
}

// Conclude returns the whole recipe with what was learned. A host that an example came from is allowed.
func (l Lesson) Conclude(part *recipe.Recipe) (whole *recipe.Recipe, notices []string, err error) {
	whole = WithPart(l.Written, l.Link, part)
	owner, follow := ownerOf(whole, l.Link)
	if follow.Recipe.Rows == nil {
		follow.Recipe.Next = nil // it leads to the next item
	}
	if list := cmp.Or(owner.URL, l.Bound.URL); weburl.New(list).IsWeb() && weburl.New(part.URL).IsWeb() && permit(*follow, list, part.URL) != nil {
		host := weburl.New(part.URL).Parts().Host
		follow.Hosts = append(slices.Clip(follow.Hosts), host)
		notices = []string{fmt.Sprintf("the page is not on the list's site, so %q may now lead to %s too", l.Link, host)}
	}
	if err := whole.Check(); err != nil {
		return nil, nil, fault.Wrap(fault.ErrInput, err)
	}
	return whole, notices, nil
}
