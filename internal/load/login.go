package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/load/obstacle"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A login is the steps that open a session at one origin, and what came of them.
type login struct {
	origin string
	// door is where it is taken for a page that is no start address.
	door  string
	steps []recipe.Step // with the values of their secrets
	// busy is held while the steps are taken, and until their tab has shown the outcome.
	busy    sync.Mutex
	current atomic.Pointer[signedIn] // nil before the first time
	failure atomic.Pointer[error]
	// interrupted is true if the last run was cancelled: it may have opened a session, and is no sign of a wrong password.
	interrupted atomic.Bool
}

// signedIn is what one run of a login has left.
type signedIn struct {
	// start is the address that was loaded for it, formAt where it then typed, and form what into.
	start, formAt, form string
	// landing is where it led, if that stands for start from now on.
	landing string
	// tabOnly is true if nothing was stored that another tab could use.
	tabOnly bool
	// proven is true once a page had what was wanted. Only then is the password sent again.
	proven atomic.Bool
}

// ErrLogin marks a login that the site did not accept.
var ErrLogin = errors.New("the login failed")

// errWall and errNoForm end a load early. Neither leaves this file.
var (
	errWall   = errors.New("the site asks for a login")
	errNoForm = errors.New("the page has no login form")
)

func (g *login) failed() error { return *cmp.Or(g.failure.Load(), new(error)) }

// fail ends all loads behind the login. It wraps no cause, which might be taken for one worth a retry.
func (g *login) fail(cause string) error {
	var names []string
	for _, step := range g.steps {
		if step.Secret != "" {
			names = append(names, step.Secret)
		}
	}
	err := setupErrorf("the login at %s failed, and is not tried again: %s; check the user name and the value of %s", g.origin, cause, strings.Join(names, " and "))
	err = fault.Wrap(ErrLogin, err)
	g.failure.CompareAndSwap(nil, &err)
	return err
}

// session waits for a login that is under way.
func (g *login) session() *signedIn {
	g.busy.Lock()
	defer g.busy.Unlock()
	return g.current.Load()
}

// asksAgain reports whether the page that an address gave is this very login's.
func (s *signedIn) asksAgain(address string, p *page.Page) bool {
	if s.form != "" && obstacle.PasswordForm(p) == s.form {
		return true
	}
	return !samePlace(s.start, s.formAt) && samePlace(p.URL(), s.formAt) && !samePlace(address, s.formAt)
}

// samePlace compares two addresses without their queries and a last slash. A route after "#/" counts.
func samePlace(a, b string) bool {
	place := func(address string) string {
		address, fragment, _ := strings.Cut(WithoutCredentials(address), "#")
		address, _, _ = strings.Cut(address, "?")
		if route, _, _ := strings.Cut(fragment, "?"); strings.Contains(route, "/") {
			address += "#" + route
		}
		return strings.TrimRight(address, "/#")
	}
	return place(a) == place(b)
}

// loginFor returns the login that a document is behind, or nil. Only a start address
// brings one about: a secret is not for wherever a link leads.
func (l *Loader) loginFor(d *Document, steps []recipe.Step, door string) *login {
	l.mu.Lock()
	defer l.mu.Unlock()
	origin := browser.Origin(d.Source.URL)
	for _, g := range l.logins {
		if g.origin == origin && (slices.Equal(g.steps, steps) || len(steps) == 0 && g.current.Load() != nil) {
			return g
		}
	}
	if len(steps) == 0 {
		return nil
	}
	l.logins = append(l.logins, &login{origin: origin, door: cmp.Or(door, d.Source.URL), steps: steps})
	return l.logins[len(l.logins)-1]
}

// LoginFailure returns why a login has failed, if one has. That ends a run.
func (l *Loader) LoginFailure() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, g := range l.logins {
		err = cmp.Or(err, g.failed())
	}
	for _, other := range l.others {
		err = cmp.Or(err, other.LoginFailure())
	}
	return err
}

// Apart returns the loader for a recipe's login, which has cookies of its own: two users
// of one site cannot share them. It is closed with l.
func (l *Loader) Apart(r *recipe.Recipe) *Loader {
	if r == nil || len(LoginOf(r.Steps)) == 0 || len(l.Steps) > 0 && !l.StepsBound || l.Session.needsBrowser() || l.Unusable != nil {
		return l
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	key := fmt.Sprintf("%#v", LoginOf(r.Steps))
	if l.others[key] == nil {
		options := l.Options
		options.Shared, options.Session.Origin = cmp.Or(l.Shared, &Shared{l.Options, l.chromium}), l.origin("")
		other := New(options)
		other.Tabs, other.secrets, other.conceals = l.Tabs, l.secrets, l.conceals
		other.firstSource.Store(l.firstSource.Load())
		l.others[key] = other
	}
	return l.others[key]
}

// AwaitsLogin reports whether a planned document needs a tab to log in first.
func (d *Document) AwaitsLogin() bool {
	if d.login == nil {
		return false
	}
	s := d.login.session()
	return s == nil || d.login.failed() != nil || d.starts && (s.tabOnly || s.landing != "" && s.start == d.Source.URL)
}

// LoggedOut reports whether a fetched page is a login wall, which takes a browser to pass.
func (d *Document) LoggedOut(hasValues bool) bool {
	if d.login == nil {
		return false
	}
	s := d.login.current.Load()
	walled := d.meetsWall(s, d.Page, hasValues)
	if d.fetched = !walled; !walled && hasValues {
		s.proven.Store(true)
	}
	return walled
}

// towardsLogin lets a fetch be redirected to the login's form, whatever else is asked of
// redirects: robots.txt often disallows it, and the wall would go unseen.
func (d *Document) towardsLogin(ctx context.Context) context.Context {
	if d.login == nil {
		return ctx
	}
	return weburl.WithRedirectCheck(ctx, func(address string) error {
		if s := d.login.current.Load(); s != nil && samePlace(address, s.formAt) {
			return nil
		}
		return weburl.CheckRedirect(ctx, address)
	})
}

// BehindLogin reports whether a document is loaded in the session of a login.
func (d *Document) BehindLogin() bool { return d.login != nil }

// RenderedForLogin reports whether a document's own HTML was never tried, because of a login.
func (d *Document) RenderedForLogin() bool { return d.login != nil && !d.fetched }

func (d *Document) meetsWall(s *signedIn, p *page.Page, hasValues bool) bool {
	return s.asksAgain(d.Source.URL, p) || !hasValues && obstacle.On(p) == obstacle.LoginForm
}

// A passage is one document's way past a login.
type passage struct {
	*login
	l       *Loader
	d       *Document
	request browser.Request
	// unlock lets other tabs go on. It may be called twice.
	unlock func()
}

// behindLogin renders a document in the login's session, which it opens or renews if need be.
func (l *Loader) behindLogin(ctx context.Context, d *Document, request browser.Request) error {
	p := &passage{d.login, l, d, request, func() {}}
	defer func() { p.unlock() }()
	for waited := 0; ; waited++ {
		s := p.session()
		if err := p.failed(); err != nil {
			return err
		}
		if s != nil && (!s.tabOnly || !d.starts) {
			if err := p.load(ctx, s, true); !errors.Is(err, errWall) {
				return err
			}
		}
		p.busy.Lock()
		p.unlock = sync.OnceFunc(p.busy.Unlock)
		const patience = 2 // for sites where one tab's login does nothing for another
		if p.failed() == nil && (p.current.Load() == s || waited >= patience) {
			return p.renew(ctx, p.current.Load())
		}
		p.unlock()
	}
}

// load reads the document in a session. If wary, a wall is errWall and not the result.
func (p *passage) load(ctx context.Context, s *signedIn, wary bool) error {
	request := p.request
	if p.d.starts && s.start == request.URL {
		request.URL = cmp.Or(s.landing, request.URL)
	}
	request.Steps, request.Ready = nil, nil
	if len(p.request.Steps) == 0 {
		request.Ready = func(shown *page.Page) bool { return p.hasValues(shown) || s.asksAgain(request.URL, shown) }
	}
	request.Inspect = func(ctx context.Context, tab *browser.Tab) error {
		found := len(p.request.Steps) == 0 && p.hasValues(tab.Page())
		unknownForm := p.d.starts && s.form == "" && len(p.request.Steps) == 0 && !found && s.proven.Load()
		if wary && (unknownForm || p.d.meetsWall(s, tab.Page(), found)) {
			return errWall
		}
		p.d.Walled = s.asksAgain(request.URL, tab.Page())
		return p.goOn(ctx, s, tab)
	}
	_, err := p.l.chromium.Load(ctx, request)
	if answer, ok := errors.AsType[*browser.StatusError](err); ok && wary && answer.Code == http.StatusUnauthorized {
		return errWall
	}
	return err
}

func (p *passage) hasValues(shown *page.Page) bool {
	return p.request.Ready == nil || p.request.Ready(shown)
}

// goOn takes the steps after the login, and hands the tab to the caller.
func (p *passage) goOn(ctx context.Context, s *signedIn, tab *browser.Tab) error {
	if len(p.request.Steps) > 0 && !p.d.Walled {
		if err := tab.Act(ctx, numberedFrom(p.d.stepsBefore, p.request.Steps), p.request.Ready); err != nil {
			return err
		}
	}
	if !p.d.Walled && p.hasValues(tab.Page()) {
		s.proven.Store(true)
	}
	p.unlock()
	return p.request.Inspect(ctx, tab)
}

// renew logs in, with the lock held, and reads the document. old is nil the first time.
func (p *passage) renew(ctx context.Context, old *signedIn) error {
	interrupted := p.interrupted.Load()
	defer func() {
		if ctx.Err() != nil {
			p.interrupted.Store(true)
		}
	}()
	switch {
	case old == nil || old.proven.Load() || interrupted:
	case p.d.starts:
		return p.fail("it led to no page with values, and the site asks for it again")
	default:
		return p.load(ctx, old, false)
	}
	request, s := p.request, new(signedIn)
	if request.Steps, request.Ready = nil, nil; !p.d.starts {
		if request.URL = p.door; old != nil {
			request.URL, s.landing = old.start, old.landing
		}
	}
	done, walled := false, false
	request.Inspect = func(ctx context.Context, tab *browser.Tab) error {
		first := tab.Page()
		s.start, walled = request.URL, obstacle.On(first) == obstacle.LoginForm
		if err := p.signIn(ctx, s, tab, old != nil || interrupted || p.l.Session.CookieFile != "" || p.l.Session.needsBrowser()); err != nil {
			return err
		}
		p.interrupted.Store(false)
		landing := tab.Page().URL()
		arrived := landing == WithoutCredentials(s.start) || s.tabOnly
		// The start address is the login page, or a public page that leads to it.
		isDoor := p.d.starts && samePlace(first.URL(), s.start) && !arrived
		if isDoor && (walled || len(p.request.Steps) > 0 || p.hasValues(tab.Page())) {
			s.landing, arrived = landing, !walled
		}
		if p.current.Store(s); !arrived || !p.d.starts {
			return nil
		}
		if done = true; len(p.request.Steps) == 0 {
			if err := tab.Act(ctx, numberedFrom(1, nil), p.request.Ready); err != nil {
				return err
			}
		}
		return p.goOn(ctx, s, tab)
	}
	_, err := p.l.chromium.Load(ctx, request)
	switch {
	case errors.Is(err, errNoForm): // The session is alive.
		if s.formAt = s.start; old == nil {
			p.current.Store(s)
		}
		return p.load(ctx, cmp.Or(old, s), false)
	case err != nil || done:
		return err
	case !p.d.starts:
		return p.load(ctx, s, false)
	}
	return p.returnToStart(ctx, s)
}

// returnToStart reads a start address after a login that led elsewhere. Where the form
// was at that very address, the landing stands for it only if it has no page of its own.
func (p *passage) returnToStart(ctx context.Context, s *signedIn) error {
	if s.landing != "" {
		probe := p.request
		probe.Steps, probe.Ready, probe.Inspect, probe.Failed = nil, nil, nil, nil
		if shown, err := p.l.chromium.Load(ctx, probe); err == nil && samePlace(shown.URL(), s.start) && !s.asksAgain(s.start, shown) {
			s.landing = ""
		}
	}
	if err := p.load(ctx, s, true); !errors.Is(err, errWall) {
		return err
	}
	return p.fail("the site asks for it again")
}

// signIn takes the login's steps in a tab, and shares the session that they open.
func (p *passage) signIn(ctx context.Context, s *signedIn, tab *browser.Tab, mayBeIn bool) error {
	filling, _ := splitLogin(p.steps)
	if p.interrupted.Load() { // The browser may be in already, and plain requests must be too.
		if _, err := p.keepSession(ctx, tab); err != nil {
			return err
		}
	}
	first := tab.Page() // A step that fails leaves none.
	err := tab.Act(ctx, p.steps[:filling], nil)
	if errors.Is(err, browser.ErrStep) && mayBeIn && (p.current.Load() != nil || obstacle.PasswordForm(first) == "") {
		err = errNoForm
	}
	if err != nil {
		return err
	}
	s.formAt, s.form = tab.Page().URL(), obstacle.PasswordForm(tab.Page())
	passed := func(shown *page.Page) bool { return s.form == "" || obstacle.PasswordForm(shown) != s.form }
	switch err := tab.Act(ctx, numberedFrom(filling, p.steps[filling:]), passed); {
	case ctx.Err() != nil, errors.Is(err, browser.ErrCrashed):
		return cmp.Or(err, ctx.Err())
	case err != nil:
		return p.fail(p.l.Redact(err.Error()))
	case !passed(tab.Page()):
		if p.request.Failed != nil {
			p.request.Failed(tab.Page(), nil)
		}
		return p.fail("the form is still there after it was sent")
	}
	stored, err := p.keepSession(ctx, tab)
	s.tabOnly = !stored
	return err
}

// keepSession shares a tab's cookies with plain requests, and reports whether it has stored anything.
func (p *passage) keepSession(ctx context.Context, tab *browser.Tab) (bool, error) {
	cookies, stored, err := p.l.chromium.KeepSession(ctx, tab)
	const shortestToken = 16 // A shorter value may be the user's name, which pages show.
	p.l.secrets.addStored(browser.Options{Cookies: slices.DeleteFunc(cookies, func(c *http.Cookie) bool { return len(c.Value) < shortestToken })})
	return stored, err
}

// rawBehindLogin asks for a page again without the browser, which also shows whether
// the session serves plain requests.
func (l *Loader) rawBehindLogin(ctx context.Context, d *Document) (*page.Page, error) {
	request, err := l.Request(ctx, d)
	if err != nil {
		return nil, err
	}
	request.URL = d.Page.URL()
	return l.chromium.Fetch(ctx, request)
}
