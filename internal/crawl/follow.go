package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// errNotFollowed marks an address that a record's link must not lead to.
var errNotFollowed = errors.New("it is not followed")

// A follower reads the pages that one field of a recipe links to, for a whole run.
type follower struct {
	recipe.Follow
	// run has the limits and the session of the list's, and the recipe of the linked pages.
	run *run
	top *recipe.Recipe
	// dispatching lets one list page at a time queue its links, so that earlier pages
	// are complete first. window bounds those that are queued.
	dispatching, window semaphore
	read                detailCache
}

// addFollowers prepares a run to follow its recipe's links, and theirs. top is the recipe of the whole run.
func (r *run) addFollowers(top *recipe.Recipe) *run {
	r.followers = nil
	for _, follow := range r.recipe.Follow {
		linked, rules := *r, follow.Recipe
		// Whatever it was learned on, a linked page is fetched plainly before it is rendered.
		rules.URL = cmp.Or(rules.URL, top.URL, "about:blank")
		if linked.recipe = &rules; rules.Rows == nil || rules.Next == nil {
			rules.Next, linked.limit = nil, 1
		}
		r.followers = append(r.followers, &follower{
			Follow: follow, run: linked.addFollowers(top), top: top,
			dispatching: make(semaphore, 1), window: make(semaphore, 32*r.crawl.opts.Concurrency),
		})
	}
	return r
}

// Follow gives what was found on one page the fields of the pages that its links lead to.
// Of the request it heeds the recipe and the limits.
func Follow(ctx context.Context, pages *load.Loader, request Batch, source load.Source, found *extract.Result) {
	if len(request.Recipe.Follow) > 0 {
		runOn(pages, request).addFollowers(request.Recipe).gather(source).finish(ctx, []*extract.Result{found})
		found.Redact(pages, source)
	}
}

// A gathering is the linked pages of one source's list, which load while the list goes on.
type gathering struct {
	*run
	source  load.Source
	started map[*extract.Result]*listing
	running sync.WaitGroup
}

func (r *run) gather(source load.Source) *gathering {
	return &gathering{run: r, source: source, started: map[*extract.Result]*listing{}}
}

// start begins to read the links of the pages that are new to it.
func (g *gathering) start(ctx context.Context, results []*extract.Result) {
	for _, found := range results {
		if len(g.followers) == 0 || g.started[found] != nil {
			continue
		}
		l := newListing(g.recipe, found)
		g.started[found] = l
		site := ""
		if g.source.URL != "" || g.source.Tab != nil {
			site = found.Address
		}
		for i, f := range g.followers {
			links, details := l.links(found, f.Link), l.details[i]
			g.running.Go(func() { f.dispatch(ctx, g, site, links, details) })
		}
	}
}

// finish waits for the linked pages, and merges them into the results.
func (g *gathering) finish(ctx context.Context, results []*extract.Result) []*extract.Result {
	if len(g.followers) == 0 {
		return results
	}
	g.start(ctx, results)
	g.running.Wait()
	for _, found := range results {
		g.started[found].merge(ctx, g.recipe, found)
	}
	return results
}

// dispatch gives each link its detail, and starts to read those that nobody has.
func (f *follower) dispatch(ctx context.Context, g *gathering, site string, links []string, details []*detail) {
	if f.dispatching.acquire(ctx) == nil {
		defer f.dispatching.release()
	}
	for i, link := range links {
		if link == "" {
			continue
		}
		address := withCredentialsOf(g.source.URL, withoutAnchor(link, f.Recipe.Render))
		if err := cmp.Or(ctx.Err(), permit(f.Follow, site, address)); err != nil {
			details[i] = f.refused(link, err)
			continue
		}
		d, isNew := f.read.entry(address)
		if details[i] = d; !isNew {
			continue
		}
		if err := f.window.acquire(ctx); err != nil {
			d.pages = f.refused(link, err).pages
			close(d.done)
			continue
		}
		visit := f.run.crawl.Queue(address)
		g.running.Go(func() {
			defer f.window.release()
			defer close(d.done)
			d.pages = f.load(ctx, visit, site, address)
			f.read.weigh(d)
		})
	}
}

func (f *follower) load(ctx context.Context, visit *Visit, site, address string) []*extract.Result {
	source := load.Source{URL: address, Via: f.top, Linked: true}
	pages := f.run.remote(weburl.WithRedirectCheck(ctx, func(target string) error {
		if err := permit(f.Follow, site, target); err != nil {
			return fmt.Errorf("it redirects to %s, and %w", target, err)
		}
		return visit.redirect(ctx, target)
	}), visit, source)
	for i, found := range pages {
		if errors.Is(found.Err, errNotFollowed) || errors.Is(found.Err, ErrDisallowed) {
			found.Status = extract.Blocked
		} else if err := permit(f.Follow, site, found.Address); found.Address != "" && err != nil {
			// A browser follows redirects by itself.
			pages[i] = f.refused(address, fmt.Errorf("it leads to %s, and %w", found.Address, err)).pages[0]
		} else if i == 0 && found.Status == extract.OK && isAnotherItem(address, found.Address) {
			found.Status, found.Notices = extract.Suspect, append(found.Notices, "it redirects to "+found.Address+", which seems to be another item's page")
			found.RecordStatus = slices.Repeat([]string{extract.Suspect}, len(found.RecordStatus))
		}
		found.Redact(f.run.pages, source)
		tell(ctx, f.run.pages, source, 0, pages[i])
	}
	return pages
}

// isAnotherItem reports whether two addresses differ in their numbers alone. Shops lead
// from an item that they no longer have to a like one.
func isAnotherItem(asked, reached string) bool {
	from, to := weburl.New(asked), weburl.New(reached)
	if asked == reached || !from.IsWeb() || !to.IsWeb() {
		return false
	}
	a, b := from.Parts().RequestURI(), to.Parts().RequestURI()
	return a != b && slices.Equal(strings.FieldsFunc(a, unicode.IsDigit), strings.FieldsFunc(b, unicode.IsDigit)) &&
		strings.ContainsFunc(a, unicode.IsDigit) && strings.ContainsFunc(b, unicode.IsDigit)
}

func (f *follower) refused(address string, why error) *detail {
	d := &detail{address: address, done: make(chan struct{}), pages: []*extract.Result{{Status: extract.Blocked, Err: why}}}
	close(d.done)
	return d
}

// withoutAnchor drops a fragment, unless it may be the route of a page that scripts make.
func withoutAnchor(link string, rendered bool) string {
	address, fragment, _ := strings.Cut(link, "#")
	if fragment != "" && (rendered || fragment[0] == '/' || fragment[0] == '!') {
		return link
	}
	return address
}

// permit says why a link is not followed from a list, if it is not. A saved list has no address.
func permit(follow recipe.Follow, list, link string) error {
	target := weburl.New(link)
	if !target.IsWeb() {
		if list == "" {
			return fmt.Errorf("%w, since the list is a saved page and no link is read as a file: give the list's URL", errNotFollowed)
		}
		return fmt.Errorf("%w, since it is not an http or https address", errNotFollowed)
	}
	to := target.Parts()
	switch {
	case sameSite(list, to), slices.ContainsFunc(follow.Hosts, func(host string) bool { return isHost(host, to) }):
		return nil
	case list == "":
		return fmt.Errorf("%w, since the list is a saved page: give its URL, or add %s to hosts under follow in the recipe", errNotFollowed, to.Host)
	}
	return fmt.Errorf("%w, since it is on another site: to allow that, add %s to hosts under follow in the recipe", errNotFollowed, to.Host)
}

// sameSite is true whatever the scheme, and with or without "www.".
func sameSite(address string, other *url.URL) bool {
	own := weburl.New(address)
	return own.IsWeb() && strings.TrimPrefix(own.Parts().Host, "www.") == strings.TrimPrefix(other.Host, "www.")
}

// isHost is true for any port if the host names none.
func isHost(host string, address *url.URL) bool {
	named := weburl.New(address.Scheme + "://" + host)
	if !named.IsWeb() {
		return false
	}
	return named.Parts().Host == address.Host || (&url.URL{Host: host}).Port() == "" && named.Parts().Hostname() == address.Hostname()
}
