package load

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/stop"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Document is a source on its way to being a page.
type Document struct {
	Source  Source
	content []byte // nil for a URL
	Page    *page.Page
	// Tab is the live page, while a visit to it lasts.
	Tab     *browser.Tab
	Notices []string

	Recipe  *recipe.Recipe // what is applied to it, once that is known
	Extends *recipe.Recipe // what a discovery adds to, whose steps it takes
	Steps   []recipe.Step  // with the values of their secrets
	Partial []string       // why a list that they loaded is not whole
	// Paged is true of a page reached by paging, and Turns of one that paging may go on from.
	Paged, Turns bool
	Borrowed     bool // its tab is somebody else's, and is only read
	// Walled is true if the page is the form of the run's login, which did not get past it.
	Walled bool

	login       *login // that it is behind, whose steps are not among Steps
	starts      bool   // it may be logged in at
	stepsBefore int    // those of the login
	fetched     bool   // its own HTML was tried, behind a login
}

// Parse fills the document from a source that has content. A URL has none yet.
func (d *Document) Parse(ctx context.Context) (err error) {
	if d.Source.Remote() {
		return nil
	}
	if d.Source.Tab != nil {
		return d.glance(ctx)
	}
	if d.content, err = d.Source.Content(ctx); err == nil {
		content, origin := d.content, page.Origin{URL: WithoutCredentials(d.Source.URL)}
		d.Page, err = stop.Run(ctx, func() (*page.Page, error) { return page.Parse(content, origin) })
	}
	if err != nil && ctx.Err() == nil {
		return fault.Errorf(fault.ErrInput, "%s: %w", d.Source.String(), WithoutPath(err))
	}
	return ctx.Err()
}

// Identity is the same for two documents with the same content, or that were loaded
// from the same address after any redirects.
func (d *Document) Identity() [sha256.Size]byte {
	if d.content != nil {
		return sha256.Sum256(d.content)
	}
	return sha256.Sum256([]byte(WithoutCredentials(d.Page.URL())))
}

// glance gives a document what its tab shows now.
func (d *Document) glance(ctx context.Context) (err error) {
	if d.Page, err = browser.ReadTab(ctx, d.Source.Tab, browser.Request{}); err != nil {
		return Classify(ctx, err)
	}
	if d.Borrowed = true; browser.Origin(d.Page.URL()) != "" {
		d.Source.URL = d.Page.URL()
	}
	return nil
}

// Capture takes what a tab shows for the document's page.
func (d *Document) Capture(tab *browser.Tab) {
	d.Page, d.Partial = tab.Page(), tab.Partial()
	d.Notices = slices.Concat(d.Notices, tab.FoundByPurpose(), d.Partial)
	if !tab.Settled() {
		d.Notices = append(d.Notices, "the page was still changing when the wait ended, so a list may be incomplete")
	}
}

// HasScripts reports whether a page has code, as opposed to data in a script element.
func HasScripts(p *page.Page) bool {
	for n := range p.Root().Descendants() {
		if n.DataAtom == atom.Script && isCode(n) || n.DataAtom == atom.Body && page.Attr(n, "onload") != "" {
			return true
		}
	}
	return false
}

func isCode(script *html.Node) bool {
	kind := strings.ToLower(strings.TrimSpace(page.Attr(script, "type")))
	return slices.Contains([]string{"", "module"}, kind) || strings.HasSuffix(kind, "script")
}
