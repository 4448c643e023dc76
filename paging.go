package cssleuth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/learn/control"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A pager follows one source's list from page to page.
type pager struct {
	pages  *loader
	recipe *recipe.Recipe
	source Source
	limit  int
	visit  func(ctx context.Context, url string) error

	results   []*Extraction
	addresses map[string]bool
	contents  map[digest]bool
}

type digest [sha256.Size]byte

// extractPages extracts a source and the pages that follow it, up to limit in all.
// It calls visit before each further page; an error from it ends the paging.
func (l *loader) extractPages(ctx context.Context, r *recipe.Recipe, source Source, limit int, visit func(ctx context.Context, url string) error) []*Extraction {
	if limit <= 1 && r.Next == nil {
		return []*Extraction{extract(ctx, l, r, source)}
	}
	p := pager{pages: l, recipe: r, source: source, limit: limit, visit: visit, addresses: map[string]bool{}, contents: map[digest]bool{}}
	for d := (&document{source: source, turns: limit > 1}); d != nil; {
		d = p.load(ctx, d)
	}
	return p.results
}

// load extracts a document and the pages that clicks turn it into. It returns the
// document that a link then leads to, if any.
func (p *pager) load(ctx context.Context, d *document) (next *document) {
	link := ""
	err := d.parse(ctx)
	if err == nil {
		err = p.pages.fill(ctx, d, p.recipe, func(found *Extraction) { link = p.turn(ctx, d, found) })
	}
	if err != nil {
		p.add(d, failedExtraction(p.recipe, err))
	}
	if err != nil || link == "" || !p.permitted(ctx, link) {
		return nil
	}
	if d.page.Rendered() && !p.recipe.Render {
		// The next page's own HTML may lack its control too, and so pass for the last.
		rendering := *p.recipe
		rendering.Render = true
		p.recipe = &rendering
	}
	return &document{source: FromURL(withCredentialsOf(p.source.URL, link)), turns: true, paged: true}
}

// turn takes a loaded page's values, and goes on by clicking for as long as it has
// to. It returns the address of the next page, once there is a link to follow.
func (p *pager) turn(ctx context.Context, d *document, found *Extraction) (link string) {
	for {
		content := digestOf(found)
		if found.Status == StatusOK && p.contents[content] {
			p.note("paging stopped: the next page repeats an earlier one")
			return ""
		}
		p.contents[content], p.addresses[d.page.URL()] = true, true
		empty := len(found.matches) == 0
		p.add(d, found)
		button := nextControl(d.page, p.recipe)
		if button == nil {
			if len(p.results) == 1 && p.limit > 1 {
				p.note("no control for a next page was found; if there is one, name it with discover --next")
			}
			return ""
		}
		link = control.Link(d.page, button)
		if reason := p.obstacle(d, link, empty); reason != "" {
			p.note("paging stopped: %s", reason)
			return ""
		}
		if link != "" || !p.permitted(ctx, d.page.URL()) {
			return link
		}
		var err error
		if found, err = p.click(ctx, d, button, content); err != nil {
			p.add(d, failedExtraction(p.recipe, fmt.Errorf("turning the page: %w", err)))
			return ""
		}
	}
}

// obstacle says why a next control is not followed, if it is not.
func (p *pager) obstacle(d *document, link string, empty bool) string {
	address, err := url.Parse(link)
	switch {
	case p.addresses[link] && link != "":
		return "the next link leads back to an earlier page"
	case len(p.results) >= p.limit:
		return fmt.Sprintf("there is a next page, but the limit is %d; raise it with --pages", p.limit)
	case empty:
		return "there is a next page, but this one has no values"
	case !d.source.remote():
		return "there is a next page, but a saved page is never followed to the web; give its URL instead"
	case d.borrowed:
		return "there is a next page, but --tab leaves the tab as it is"
	case link == "" && d.tab == nil:
		return "the next page takes a click, which needs a browser"
	case link != "" && (err != nil || address.Scheme != "http" && address.Scheme != "https"):
		return "the next link is not an http or https address"
	}
	return ""
}

func (p *pager) permitted(ctx context.Context, address string) bool {
	err := p.visit(ctx, address)
	if err != nil {
		p.note("paging stopped before %s: %v", withoutCredentials(address), err)
	}
	return err == nil
}

// click turns the page in its tab, and waits for values other than those before.
func (p *pager) click(ctx context.Context, d *document, button *html.Node, before digest) (*Extraction, error) {
	d.paged, d.notices = true, nil
	if err := p.pages.plan(d, p.recipe); err != nil {
		return nil, err
	}
	steps := append([]recipe.Step{{Click: pathTo(button)}}, d.steps...)
	err := d.tab.Act(ctx, steps, func(now *page.Page) bool {
		found, _, err := apply(p.recipe, now)
		return err != nil || found.Status == StatusOK && digestOf(found) != before
	})
	if err != nil {
		return nil, loadError(ctx, err)
	}
	d.capture(d.tab)
	found, _, err := apply(p.recipe, d.page)
	return found, err
}

func (p *pager) add(d *document, found *Extraction) {
	found.conclude(p.recipe, d)
	found.Source = p.source.name()
	if d.paged {
		found.URL = withoutCredentials(d.source.URL)
		if d.page != nil {
			found.URL = cmp.Or(d.page.URL(), found.URL)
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
func digestOf(found *Extraction) digest {
	var values []any
	for _, name := range found.order {
		if len(found.Records) <= 1 || len(found.Fields[name]) != 1 {
			values = append(values, found.Fields[name])
		}
	}
	if len(values) == 0 {
		values = append(values, found.Fields)
	}
	return sha256.Sum256(fmt.Appendf(nil, "%q", values))
}

func nextControl(p *page.Page, r *recipe.Recipe) *html.Node {
	known := cmp.Or(r.Next, new(recipe.Next))
	return control.Next(p, known.Selector, known.Text)
}

func turnsByClick(p *page.Page, r *recipe.Recipe) bool {
	button := nextControl(p, r)
	return button != nil && control.Link(p, button) == ""
}

// turnsInBrowser reports whether a document's own HTML is not enough to get to its next
// page. Scripts may add the control that a first page lacks; a later one is just the last.
func turnsInBrowser(d *document, r *recipe.Recipe) bool {
	return turnsByClick(d.page, r) || !d.paged && hasScripts(d.page) && nextControl(d.page, r) == nil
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
	from, err := url.Parse(address)
	to, linkErr := url.Parse(link)
	if err != nil || linkErr != nil || from.Scheme != to.Scheme || from.Host != to.Host {
		return link
	}
	to.User = from.User
	return to.String()
}
