package crawl

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/extract/control"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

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
}

type digest [sha256.Size]byte

// extractPages extracts a source and the pages that follow it, up to limit in all.
// It calls visit before each further page; an error from it ends the paging.
func extractPages(ctx context.Context, l *load.Loader, r *recipe.Recipe, source load.Source, limit int, visit func(ctx context.Context, url string) error) []*extract.Result {
	if limit <= 1 && r.Next == nil {
		return []*extract.Result{extract.Source(ctx, l, r, source)}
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
		p.add(d, extract.Failure(p.recipe, err))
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
			p.note("paging stopped: the next page repeats an earlier one")
			return ""
		}
		p.contents[content], p.addresses[d.Page.URL()] = true, true
		empty := len(found.Matches) == 0
		p.add(d, found)
		button := extract.NextControl(d.Page, p.recipe)
		if button == nil {
			if len(p.results) == 1 && p.limit > 1 {
				p.note("no control for a next page was found; if there is one, name it when the recipe is learned%s", fault.Cite(ctx, fault.Next))
			}
			return ""
		}
		link = control.Link(d.Page, button)
		if reason := p.obstacle(ctx, d, link, empty); reason != "" {
			p.note("paging stopped: %s", reason)
			return ""
		}
		if link != "" || !p.permitted(ctx, d.Page.URL()) {
			return link
		}
		var err error
		if found, err = p.click(ctx, d, button, content); err != nil {
			p.add(d, extract.Failure(p.recipe, fmt.Errorf("turning the page: %w", err)))
			return ""
		}
	}
}

// obstacle says why a next control is not followed, if it is not.
func (p *pager) obstacle(ctx context.Context, d *load.Document, link string, empty bool) string {
	address, err := weburl.Parse(link)
	switch {
	case p.addresses[link] && link != "":
		return "the next link leads back to an earlier page"
	case len(p.results) >= p.limit:
		return fmt.Sprintf("there is a next page, but the limit is %d; to go on, ask for more pages%s", p.limit, fault.Cite(ctx, fault.Pages.With("N")))
	case empty:
		return "there is a next page, but this one has no values"
	case !d.Source.Remote():
		return "there is a next page, but a saved page is never followed to the web; give its URL instead"
	case d.Borrowed:
		return "there is a next page, but an open tab is left as it is; to go on, load the page anew" + fault.Cite(ctx, fault.Tab.Dropped())
	case link == "" && d.Tab == nil:
		return "the next page takes a click, which needs a browser"
	case link != "" && (err != nil || address.Scheme != "http" && address.Scheme != "https"):
		return "the next link is not an http or https address"
	}
	return ""
}

func (p *pager) permitted(ctx context.Context, address string) bool {
	err := p.visit(ctx, address)
	if err != nil {
		p.note("paging stopped before %s: %s", load.WithoutCredentials(address), fault.Explain(ctx, err))
	}
	return err == nil
}

// click turns the page in its tab, and waits for values other than those before.
func (p *pager) click(ctx context.Context, d *load.Document, button *html.Node, before digest) (*extract.Result, error) {
	d.Paged, d.Notices = true, nil
	if err := p.pages.Plan(d, p.recipe); err != nil {
		return nil, err
	}
	steps := append([]recipe.Step{{Click: pathTo(button)}}, d.Steps...)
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

func (p *pager) add(d *load.Document, found *extract.Result) {
	found.Conclude(p.recipe, d)
	found.Source = p.source.Label()
	if d.Paged {
		found.URL = load.WithoutCredentials(d.Source.URL)
		if d.Page != nil {
			found.URL = cmp.Or(d.Page.URL(), found.URL)
		}
	}
	p.results = append(p.results, found)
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

// pathTo selects an element by its place, which holds for as long as the page is unchanged.
func pathTo(n *html.Node) string {
	if n.Parent == nil || n.Parent.Type != html.ElementNode {
		return ":root"
	}
	place := 1
	for before := n.PrevSibling; before != nil; before = before.PrevSibling {
		if before.Type == html.ElementNode && before.Data == n.Data {
			place++
		}
	}
	return fmt.Sprintf("%s > %s:nth-of-type(%d)", pathTo(n.Parent), selector.Ident(n.Data), place)
}

// withCredentialsOf gives a link the user and password of an address at the same origin, and no others.
func withCredentialsOf(address, link string) string {
	if origin := browser.Origin(address); origin == "" || origin != browser.Origin(link) {
		return link
	}
	return weburl.New(link).WithUserOf(weburl.New(address))
}
