package cssleuth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// LoadOptions say how sources become pages. With the zero value, a URL is
// rendered in Chromium, or fetched plainly with a notice if none is installed.
// Any other source is parsed, and rendered with the network off only if its
// scripts make the wanted text.
type LoadOptions struct {
	// Static never starts a browser.
	Static bool `json:"static,omitempty"`
	// Render runs every page's scripts, whether or not that seems needed.
	Render bool `json:"render,omitempty"`
	// Browser is the path of Chromium or Chrome. The default is the installed one.
	Browser string `json:"-"`
	// Timeout limits the loading of each page. The default is [browser.DefaultTimeout].
	Timeout time.Duration `json:"-"`
	// Steps are taken in the browser before a page is read, in place of a recipe's own.
	// They may read any environment variable, so they have no JSON form.
	Steps []recipe.Step `json:"-"`
	// AllowEnv lists the environment variables that a recipe may read.
	AllowEnv []string `json:"-"`
	// Session says who loads the pages, and by what way.
	Session Session `json:"session,omitzero"`
	// Debug is a folder in which each page that fails is saved, with its screenshot.
	Debug string `json:"-"`
	// Screenshot is a file for a PNG of the first page, with the matches outlined.
	Screenshot string `json:"-"`
	// Guard, if set, refuses connections to addresses that are not public.
	Guard *Guard `json:"-"`
	// Shared, if set, saves the call from starting a Chromium of its own.
	Shared *Browser `json:"-"`
}

func (o LoadOptions) check() error {
	switch {
	case o.Static && o.Render:
		return errors.New("static and render contradict each other: choose one")
	case o.Static && (o.Session.needsBrowser() || o.Screenshot != ""):
		return errors.New("--static starts no browser, which --profile, --show-browser, --browser-url and --screenshot need: choose one")
	case o.Session.Tab && len(o.Steps) > 0:
		return errors.New("--tab leaves the tab as it is, so it takes no steps")
	case o.Timeout < 0:
		return fmt.Errorf("the timeout is %v: give a positive one", o.Timeout)
	}
	return cmp.Or(o.checkSteps(), o.Session.check(), o.inherited().checkGuard(), o.inherited().checkShared())
}

// A loader turns sources into pages. Its browser starts when first needed.
type loader struct {
	LoadOptions
	chromium *browser.Browser
	// tabs keeps a machine with many cores from flooding a site.
	tabs chan struct{}
	// secrets are the values that must not be written anywhere.
	secrets  *secrets
	conceals bool
	// unusable says why no page can be loaded: a file or a variable of the session is not in order.
	unusable error

	firstSource, boundOrigin atomic.Pointer[string]
	screenshotTaken          atomic.Bool
}

func newLoader(opts LoadOptions) *loader {
	const parallelURLs = 4
	l := &loader{LoadOptions: opts.inherited(), tabs: make(chan struct{}, parallelURLs), secrets: new(secrets)}
	l.Render = l.Render || opts.Session.needsBrowser()
	options, err := l.browserOptions()
	l.chromium, l.unusable = l.browser(options), err
	return l
}

// close has nothing to report: by now the caller has its answer.
func (l *loader) close() { _ = l.chromium.Close() }

// A document is a source on its way to being a page.
type document struct {
	source  Source
	content []byte // nil for a URL
	page    *page.Page
	// tab is the live page, while a visit to it lasts.
	tab     *browser.Tab
	notices []string

	recipe  *recipe.Recipe // what is applied to it, once that is known
	extends *recipe.Recipe // what a discovery adds to, whose steps it takes
	steps   []recipe.Step  // with the values of their secrets
	partial []string       // why a list that they loaded is not whole
	// paged is true of a page reached by paging, and turns of one that paging may go on from.
	paged, turns bool
	borrowed     bool // its tab is somebody else's, and is only read
}

// parse fills the document from a source that has content. A URL has none yet.
func (d *document) parse(ctx context.Context) (err error) {
	if d.source.remote() {
		return nil
	}
	if d.source.tab != nil {
		return d.glance(ctx)
	}
	if d.content, err = d.source.content(ctx); err == nil {
		d.page, err = page.Parse(d.content, page.Origin{URL: withoutCredentials(d.source.URL)})
	}
	if err != nil && ctx.Err() == nil {
		return failf(ErrInput, "%s: %w", d.source.String(), withoutPath(err))
	}
	return ctx.Err()
}

// showing brings a parsed document to where it shows the examples, if it ever
// does, and calls visit. For a rendered URL, the tab is open during the call.
func (l *loader) showing(ctx context.Context, d *document, examples []string, visit func() error) error {
	ready := func(p *page.Page) bool { return present(p, examples) }
	if err := l.plan(d, d.extends); err != nil {
		return err
	}
	if d.source.remote() || d.source.tab != nil {
		return l.live(ctx, d, ready, visit)
	}
	if parsed := d.page; l.Render || len(d.steps) > 0 || !l.Static && hasScripts(parsed) && !ready(parsed) {
		if err := l.offline(ctx, d, ready); err != nil {
			return err
		}
		if !l.Render && len(d.steps) == 0 && countPresent(d.page, examples) <= countPresent(parsed, examples) {
			d.page = parsed // the scripts did not help, so the recipe must not depend on them
		}
	}
	return visit()
}

// present is [discover.Present], which indexes the page, with a short cut for
// the usual example: one that is all the text of an element.
func present(p *page.Page, examples []string) bool {
	unclear := slices.DeleteFunc(slices.Clone(examples), func(example string) bool {
		folded := fold.String(example)
		return folded != "" && hasWholeText(p.Root(), folded)
	})
	return len(unclear) == 0 || discover.Present(p, unclear)
}

func hasWholeText(n *html.Node, folded string) bool {
	if only := n.FirstChild; only != nil && only == n.LastChild && only.Type == html.TextNode {
		var room [256]byte
		return len(only.Data) >= len(folded) && !page.Unread(n) && string(fold.Append(room[:0], only.Data)) == folded
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if hasWholeText(child, folded) {
			return true
		}
	}
	return false
}

func countPresent(p *page.Page, examples []string) int {
	count := 0
	for _, example := range examples {
		if present(p, []string{example}) {
			count++
		}
	}
	return count
}

// live loads a URL and calls visit.
func (l *loader) live(ctx context.Context, d *document, ready func(*page.Page) bool, visit func() error) error {
	if !l.Static || d.source.tab != nil {
		var visited error
		err := l.load(ctx, d, ready, func(tab *browser.Tab) {
			d.capture(tab)
			d.tab = tab
			if visited = l.conceal(d); visited == nil {
				visited = visit()
			}
			d.tab = nil
		})
		if err == nil {
			return visited
		}
		if !errors.Is(err, browser.ErrNoChromium) || l.Render {
			return loadError(ctx, err)
		}
		d.notices = append(d.notices, "no Chromium or Chrome was found, so the page was fetched over plain HTTP "+
			"and its scripts did not run; install one, or name it with --browser")
	}
	if err := l.fetch(ctx, d); err != nil {
		return err
	}
	return visit()
}

// load renders a document in the session, and calls inspect while its tab is open.
func (l *loader) load(ctx context.Context, d *document, ready func(*page.Page) bool, inspect func(*browser.Tab)) error {
	return l.witness(d, func(request browser.Request) error {
		request.Ready = ready
		request.Inspect = func(_ context.Context, tab *browser.Tab) error {
			inspect(tab)
			return nil
		}
		return l.render(ctx, d, request)
	})
}

func (l *loader) fetch(ctx context.Context, d *document) error {
	return loadError(ctx, l.witness(d, func(request browser.Request) (err error) {
		if d.page, err = l.chromium.Fetch(ctx, request); err != nil {
			return err
		}
		return l.conceal(d)
	}))
}

// get makes a plain request in the session, and returns whatever is answered.
func (l *loader) get(ctx context.Context, url string) (status int, body []byte, err error) {
	if l.unusable != nil {
		return 0, nil, l.unusable
	}
	status, body, err = l.chromium.Get(ctx, browser.Request{URL: url, Timeout: l.Timeout, Identity: l.appearance(new(recipe.Session))})
	return status, body, loadError(ctx, err)
}

// offline runs the scripts of a parsed document with the network off. If they
// cannot be run, the parsed page stays, with a notice.
func (l *loader) offline(ctx context.Context, d *document, ready func(*page.Page) bool) error {
	if d.page.Saved() {
		return nil // its scripts have had their say
	}
	err := l.load(ctx, d, ready, d.capture)
	if err == nil {
		return l.conceal(d)
	}
	if l.Render || len(d.steps) > 0 || ctx.Err() != nil || errors.Is(err, browser.ErrLaunch) {
		return loadError(ctx, err)
	}
	d.notices = append(d.notices, fmt.Sprintf("the page's scripts did not run: %v", err))
	return nil
}

func (d *document) capture(tab *browser.Tab) {
	d.page, d.partial = tab.Page(), tab.Partial()
	d.notices = append(d.notices, d.partial...)
	if !tab.Settled() {
		d.notices = append(d.notices, "the page was still changing when the wait ended, so a list may be incomplete")
	}
}

// loadError gives an error of the browser package its kind.
func loadError(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, ErrForbidden):
		return err
	case errors.Is(err, browser.ErrStep):
		return kindError{ErrNoSelector, err}
	case errors.Is(err, ErrInput), errors.Is(err, browser.ErrAddress), errors.Is(err, browser.ErrNoTab):
		return kindError{ErrInput, err}
	case errors.Is(err, browser.ErrLaunch), errors.Is(err, browser.ErrNoChromium):
		return kindError{ErrBrowser, err}
	}
	return kindError{ErrUnreachable, err}
}

// hasScripts reports whether a page has code, as opposed to data in a script element.
func hasScripts(p *page.Page) bool {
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
