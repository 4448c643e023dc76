package crawl

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// AllPages is the limit of pages that stands for none.
const AllPages = 100_000

// A pager follows one source's list from page to page.
type pager struct {
	pages  *load.Loader
	recipe *recipe.Recipe
	source load.Source
	limit  int
	visit  func(ctx context.Context, url string) error

	results   []*extract.Result
	addresses map[string]bool
	contents  map[digest]bool
	progress  progress
}

type digest [sha256.Size]byte

// extractPages extracts a source and the pages that follow it, up to limit in all.
// It calls visit before each further page; an error from it ends the paging.
func extractPages(ctx context.Context, l *load.Loader, r *recipe.Recipe, source load.Source, limit int, visit func(ctx context.Context, url string) error) []*extract.Result {
	if limit <= 1 && r.Next == nil && r.Empty == nil {
		found := extract.Source(ctx, l, r, source)
		if !source.Linked {
			tell(ctx, l, source, 1, found)
		}
		return []*extract.Result{found}
	}
	p := pager{pages: l, recipe: r, source: source, limit: limit, visit: visit, addresses: map[string]bool{}, contents: map[digest]bool{}}
	for d := (&load.Document{Source: source, Turns: limit > 1}); d != nil; {
		d = p.read(ctx, d)
	}
	return p.results
}

// read extracts a document and the pages that clicks turn it into. It returns the
// document that a link then leads to, if any.
func (p *pager) read(ctx context.Context, d *load.Document) (next *load.Document) {
	link := ""
	err := d.Parse(ctx)
	if err == nil {
		err = extract.Visit(ctx, p.pages, d, p.recipe, func(found *extract.Result) { link = p.turn(ctx, d, found) })
	}
	if err != nil {
		p.add(ctx, d, extract.Failure(p.recipe, err))
	}
	if err != nil || link == "" || !p.permitted(ctx, link) {
		return nil
	}
	if d.Page.Rendered() && !p.recipe.Render && !d.RenderedForLogin() {
		// The next page's own HTML may lack its control too, and so pass for the last.
		rendering := *p.recipe
		rendering.Render = true
		p.recipe = &rendering
	}
	return &load.Document{Source: load.URL(withCredentialsOf(p.source.URL, link)), Turns: true, Paged: true}
}

// turn takes a loaded page's values, and goes on by clicking for as long as it has
// to. It returns the address of the next page, once there is a link to follow.
func (p *pager) turn(ctx context.Context, d *load.Document, found *extract.Result) (link string) {
	for {
		content := digestOf(found)
		if found.Status == extract.OK && p.contents[content] {
			p.stop("the next page repeats an earlier one")
			return ""
		}
		p.contents[content], p.addresses[d.Page.URL()] = true, true
		empty := len(found.Matches) == 0
		button := extract.NextControl(d.Page, p.recipe)
		gap := p.progress.advance(d.Page, found.Items(p.recipe, d.Page), found.Count(), button)
		p.add(ctx, d, found)
		if gap != "" {
			p.doubt(gap)
		}
		link = control.Link(d.Page, button)
		if !p.goesOn(ctx, d, button != nil, link, empty) {
			return ""
		}
		if link != "" || !p.permitted(ctx, d.Page.URL()) {
			return link
		}
		var err error
		if found, err = p.click(ctx, d, button, content); err != nil {
			p.add(ctx, d, extract.Failure(p.recipe, fmt.Errorf("turning the page: %w", err)))
			return ""
		}
	}
}

// goesOn reports whether a next control is followed. If not, it tells what is left of the list.
func (p *pager) goesOn(ctx context.Context, d *load.Document, hasNext bool, link string, empty bool) bool {
	switch {
	case !hasNext:
		p.end(ctx, d)
	case link != "" && p.addresses[link]:
		p.stop("the next link leads back to an earlier page")
	case len(p.results) >= AllPages && p.limit == AllPages:
		p.stop(fmt.Sprintf("the list is still going after %d pages", AllPages))
	case len(p.results) >= p.limit:
		p.leaveRest("paging stopped: there is a next page, but the limit is %d%s; to go on, ask for more pages%s", p.limit, p.soFar(), fault.Cite(ctx, fault.Pages.With("all")))
	case empty:
		p.stop("there is a next page, but this one has no values")
	case !d.Source.Remote():
		p.leaveRest("paging stopped: there is a next page, but a saved page is never followed to the web; give its URL instead")
	case d.Borrowed:
		p.leaveRest("paging stopped: there is a next page, but an open tab is left as it is; to go on, load the page anew%s", fault.Cite(ctx, fault.Tab.Dropped()))
	case link == "" && d.Tab == nil:
		p.stop("the next page takes a click, which needs a browser")
	case link != "" && !isWebAddress(link):
		p.stop("the next link is not an http or https address")
	default:
		return true
	}
	return false
}

// end holds a list that has no way on against its total.
func (p *pager) end(ctx context.Context, d *load.Document) {
	short := p.progress.shortfall()
	advice := "no control for a next page was found; if there is one, name it when the recipe is learned" + fault.Cite(ctx, fault.Next)
	loadsAll := slices.ContainsFunc(d.Steps, func(s recipe.Step) bool { return s.Scroll+s.LoadMore != "" })
	switch {
	case short != "" && d.Source.Remote() && !d.Borrowed && (p.limit > 1 || loadsAll):
		p.doubt("the list is not whole: " + short + ", and " + advice)
	case short != "" && d.Source.Remote():
		p.leaveRest("the list has more: %s; to go on, ask for more pages%s", short, fault.Cite(ctx, fault.Pages.With("all")))
	case len(p.results) == 1 && p.limit > 1 && !p.progress.isComplete() && p.progress.items > 0:
		p.note("%s", advice)
	}
}

// stop tells why a next control was not followed. That is a doubt, unless the pages say
// that the list is whole, or only one of them was asked for.
func (p *pager) stop(reason string) {
	if reason = "paging stopped: " + reason; p.limit == 1 || p.progress.isComplete() {
		p.note("%s", reason)
	} else {
		p.doubt(reason + p.soFar())
	}
}

func (p *pager) soFar() string {
	if short := p.progress.shortfall(); short != "" {
		return " (" + short + ")"
	}
	return ""
}

// leaveRest tells of pages that were not asked for.
func (p *pager) leaveRest(format string, args ...any) {
	p.note(format, args...)
	p.results[len(p.results)-1].More = true
}

// doubt keeps the latest page from being ok.
func (p *pager) doubt(notice string) {
	p.note("%s", notice)
	if last := p.results[len(p.results)-1]; last.Status == extract.OK {
		last.Status = extract.Suspect
	}
}

func isWebAddress(link string) bool {
	address, err := weburl.Parse(link)
	return err == nil && (address.Scheme == "http" || address.Scheme == "https")
}

func (p *pager) permitted(ctx context.Context, address string) bool {
	err := p.visit(ctx, address)
	if errors.Is(err, context.Canceled) {
		p.doubt("paging stopped: the run was cancelled")
	} else if err != nil {
		p.doubt(fmt.Sprintf("paging stopped before %s: %s", load.WithoutCredentials(address), fault.Explain(ctx, err)))
	}
	return err == nil
}

// click turns the page in its tab, and waits for values other than those before.
func (p *pager) click(ctx context.Context, d *load.Document, button *html.Node, before digest) (*extract.Result, error) {
	d.Paged, d.Notices = true, nil
	if err := p.pages.Plan(d, p.recipe); err != nil {
		return nil, err
	}
	steps := append([]recipe.Step{{Click: control.PathTo(button)}}, d.Steps...)
	err := d.Tab.Act(ctx, steps, func(now *page.Page) bool {
		found, _, err := extract.Apply(p.recipe, now)
		return err != nil || found.Status == extract.OK && digestOf(found) != before
	})
	if err != nil {
		return nil, load.Classify(ctx, err)
	}
	d.Capture(d.Tab)
	found, _, err := extract.Apply(p.recipe, d.Page)
	return found, err
}

func (p *pager) add(ctx context.Context, d *load.Document, found *extract.Result) {
	found.Conclude(p.recipe, d)
	found.Source = p.source.Label()
	if d.Paged {
		found.URL = load.WithoutCredentials(d.Source.URL)
		if d.Page != nil {
			found.URL = cmp.Or(d.Page.URL(), found.URL)
		}
	}
	if p.results = append(p.results, found); !p.source.Linked {
		tell(ctx, p.pages, p.source, len(p.results), found)
	}
}

// note adds a notice to the latest page.
func (p *pager) note(format string, args ...any) {
	last := p.results[len(p.results)-1]
	last.Notices = append(last.Notices, fmt.Sprintf(format, args...))
}

// digestOf stands for a page's list. Fields of the whole page, such as its number, are no part of that.
func digestOf(found *extract.Result) digest {
	var values []any
	for _, name := range found.Order {
		if len(found.Records) <= 1 || len(found.Fields[name]) != 1 {
			values = append(values, found.Fields[name])
		}
	}
	if len(values) == 0 {
		values = append(values, found.Fields)
	}
	return sha256.Sum256(fmt.Appendf(nil, "%q", values))
}

// withCredentialsOf gives a link the user and password of an address at the same origin, and no others.
func withCredentialsOf(address, link string) string {
	if origin := browser.Origin(address); origin == "" || origin != browser.Origin(link) {
		return link
	}
	return weburl.New(link).WithUserOf(weburl.New(address))
}
