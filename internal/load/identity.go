package load

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/load/obstacle"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// Begin notes a source. It is called in the order of the sources, since the first
// is the one to take a screenshot of, and the first URL says whom credentials are for.
func (l *Loader) Begin(source Source) {
	l.firstSource.CompareAndSwap(nil, new(source.Label()))
	if source.Remote() {
		l.origin(source.URL)
	}
}

// origin returns the origin that the caller's credentials are for. If none is
// known yet, it is that of the address from now on.
func (l *Loader) origin(address string) string {
	if origin := browser.Origin(cmp.Or(l.Session.Origin, address)); origin != "" {
		l.boundOrigin.CompareAndSwap(nil, &origin)
	}
	return *cmp.Or(l.boundOrigin.Load(), new(""))
}

// Request returns how to load a document in the session, and in that of its recipe.
func (l *Loader) Request(ctx context.Context, d *Document) (browser.Request, error) {
	l.Begin(d.Source)
	kept := new(recipe.Session)
	if r := cmp.Or(d.Source.Via, d.Recipe, d.Extends); r != nil {
		kept = cmp.Or(r.Session, kept)
	}
	request := browser.Request{
		URL: d.Source.URL, Timeout: l.Timeout, Steps: d.Steps, FindByPurpose: l.FindByPurpose, Identity: l.appearance(kept),
		Pictures: l.Screenshot != "" || l.Debug != "" || l.Session.ShowBrowser,
	}
	if l.Session.ShowBrowser && d.Source.Remote() {
		request.Timeout = cmp.Or(l.Timeout, byHandTimeout)
		request.HandOver = func(p *page.Page) bool { return obstacle.On(p) != "" }
	}
	var err error
	switch {
	case !d.Source.Remote():
		request.URL, request.HTML = WithoutCredentials(d.Source.URL), d.content
	case l.Session.Tab && !d.Source.Linked:
		request.Open, request.Steps = true, nil // its owner has brought it to where it is
	default:
		request.Identity.Headers, err = l.headers(ctx, d, kept)
	}
	return request, cmp.Or(l.Unusable, err)
}

func (l *Loader) appearance(kept *recipe.Session) browser.Identity {
	id := browser.Identity{UserAgent: cmp.Or(l.Session.UserAgent, kept.UserAgent), Locale: cmp.Or(l.Session.Locale, kept.Locale)}
	id.Width, id.Height = (&recipe.Session{Viewport: cmp.Or(l.Session.Viewport, kept.Viewport)}).Size()
	return id
}

// headers returns the caller's credentials and the recipe's, each under its origin.
func (l *Loader) headers(ctx context.Context, d *Document, kept *recipe.Session) (map[string]http.Header, error) {
	own, err := l.ownHeaders()
	if err != nil {
		return nil, err
	}
	byOrigin := map[string]http.Header{}
	if origin := l.origin(""); len(own) > 0 && origin != "" {
		byOrigin[origin] = own
		notice := fmt.Sprintf("no headers or password were sent, since they are for %s; name another origin to send them there%s", origin, fault.Cite(ctx, fault.Origin))
		if l.Session.Origin == "" && origin != browser.Origin(d.Source.URL) && !slices.Contains(d.Notices, notice) {
			d.Notices = append(d.Notices, notice)
		}
	}
	if origin := browser.Origin(kept.Origin); origin != "" {
		if byOrigin[origin] == nil {
			byOrigin[origin] = http.Header{}
		}
		if err := l.addHeaders(byOrigin[origin], kept, true); err != nil {
			return nil, fmt.Errorf("credentials for %s: %w", origin, err)
		}
	}
	maps.DeleteFunc(byOrigin, func(_ string, header http.Header) bool { return len(header) == 0 })
	return byOrigin, nil
}

func (l *Loader) ownHeaders() (http.Header, error) {
	header := http.Header{}
	for name, value := range l.Session.Headers {
		header.Set(name, value)
		if soundsSecret(name) {
			l.secrets.addHeader(value)
		}
	}
	return header, l.addHeaders(header, l.Session.kept(""), false)
}

// addHeaders reads the variables of the headers that are not set yet.
func (l *Loader) addHeaders(to http.Header, s *recipe.Session, fromRecipe bool) error {
	for _, header := range s.Headers {
		if to.Get(header.Name) != "" {
			continue
		}
		value, err := l.secret(header.Env, fromRecipe)
		if err != nil {
			return err
		}
		if value = strings.TrimSpace(value); !httpguts.ValidHeaderFieldValue(value) {
			return fault.Errorf(fault.ErrInput, "the variable %s has a line break or a control character, which a header cannot hold", header.Env)
		}
		l.secrets.addHeader(value)
		to.Set(header.Name, value)
	}
	if s.BasicAuthEnv == "" || to.Get("Authorization") != "" {
		return nil
	}
	user, password, err := l.login(s.BasicAuthEnv, fromRecipe)
	if err == nil {
		to.Set("Authorization", "Basic "+basicToken(user, password))
	}
	return err
}

func (l *Loader) login(variable string, fromRecipe bool) (user, password string, err error) {
	value, err := l.secret(variable, fromRecipe)
	if err != nil {
		return "", "", err
	}
	user, password, found := strings.Cut(value, ":")
	if !found {
		return "", "", fault.Errorf(fault.ErrInput, "the variable %s has no colon: set it to USER:PASSWORD", variable)
	}
	l.secrets.add(cmp.Or(password, user), basicToken(user, password)) // Some sites take a key as the user.
	return user, password, nil
}

func basicToken(user, password string) string {
	return base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
}
