package load

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/recipe"
)

// byHandTimeout is the default limit for a page in a window, where somebody may log in.
const byHandTimeout = 5 * time.Minute

// A Session says who loads pages, and by what way. The root package's Session documents each member.
type Session struct {
	UserAgent    string
	Viewport     string
	Locale       string
	Headers      map[string]string
	HeaderEnv    map[string]string
	BasicAuthEnv string
	Origin       string
	CookieFile   string
	Profile      string
	Proxy        string
	ProxyAuthEnv string
	ShowBrowser  bool
	BrowserURL   string
	Tab          bool
}

// HasCredentials reports whether the session sends headers or a password.
func (s Session) HasCredentials() bool {
	return len(s.Headers)+len(s.HeaderEnv) > 0 || s.BasicAuthEnv != ""
}

// needsBrowser reports whether plain HTTP would miss what the session is for.
func (s Session) needsBrowser() bool { return s.Profile != "" || s.ShowBrowser || s.BrowserURL != "" }

// kept returns what a recipe may hold of the session.
func (s Session) kept(origin string) *recipe.Session {
	kept := &recipe.Session{UserAgent: s.UserAgent, Viewport: s.Viewport, Locale: s.Locale, Origin: origin, BasicAuthEnv: s.BasicAuthEnv}
	for _, name := range slices.Sorted(maps.Keys(s.HeaderEnv)) {
		kept.Headers = append(kept.Headers, recipe.Header{Name: name, Env: s.HeaderEnv[name]})
	}
	return kept
}

func (s Session) check() error {
	switch {
	case s.Tab && s.BrowserURL == "":
		return fault.Advise(errors.New("an open tab is read from a running browser: give its address"), fault.BrowserURL)
	case s.BrowserURL != "" && (s.Profile != "" || s.ShowBrowser):
		return fault.Advise(errors.New("a running browser has its own profile and windows: ask for neither"), fault.Profile.Dropped(), fault.ShowBrowser.Dropped())
	case s.Tab && (s.HasCredentials() || s.CookieFile+s.Proxy+s.UserAgent+s.Viewport+s.Locale != ""):
		return fault.Advise(errors.New("an open tab is left as it is, so it takes no headers, cookies, proxy, user agent, viewport or locale: leave those out, or load the page anew"), fault.Tab.Dropped())
	case s.ProxyAuthEnv != "" && s.Proxy == "":
		return fault.Advise(errors.New("a proxy's password goes with a proxy: name one"), fault.Proxy)
	}
	for name, value := range s.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return errors.New(`a header has a character that HTTP does not allow: write it as "Name: value", on one line`)
		}
	}
	if _, err := s.proxy(); err != nil {
		return err
	}
	return s.kept(cmp.Or(s.Origin, "https://any.invalid")).Check()
}

func (s Session) proxy() (proxy *url.URL, err error) {
	if s.Proxy == "" {
		return nil, nil //nolint:nilnil // No proxy is no failure.
	}
	if !strings.Contains(s.Proxy, "://") {
		s.Proxy = "http://" + s.Proxy
	}
	switch proxy, err = url.Parse(s.Proxy); {
	case err != nil || proxy.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, proxy.Scheme):
		return nil, errors.New("the proxy is not an http, https, socks5 or socks5h URL: give one such as http://proxy.example:3128")
	case strings.HasPrefix(proxy.Scheme, "socks") && (proxy.User != nil || s.ProxyAuthEnv != ""):
		return nil, errors.New("a SOCKS proxy cannot be given a password by Chromium: use an HTTP proxy")
	}
	return proxy, nil
}

// browserOptions reads the files and variables that hold for the whole run.
func (l *Loader) browserOptions() (options browser.Options, err error) {
	s := l.Session
	options = browser.Options{Path: l.Browser, Show: s.ShowBrowser, Profile: s.Profile, Endpoint: s.BrowserURL}
	if options.Proxy, err = s.proxy(); err != nil {
		return options, fault.Wrap(fault.ErrInput, err)
	}
	if s.ProxyAuthEnv != "" && options.Proxy != nil {
		user, password, err := l.login(s.ProxyAuthEnv, false)
		if err != nil {
			return options, err
		}
		options.Proxy.User = url.UserPassword(user, password)
	}
	if options.Proxy != nil {
		password, _ := options.Proxy.User.Password()
		l.secrets.add(password)
	}
	if s.CookieFile != "" {
		if err := readCookies(s.CookieFile, &options); err != nil {
			return options, fault.Wrap(fault.ErrInput, fmt.Errorf("%s: %w", s.CookieFile, WithoutPath(err)))
		}
		l.secrets.addStored(options)
	}
	_, err = l.ownHeaders()
	return options, err
}

// Remember gives a new recipe what it may keep of the session, over what it has.
func (l *Loader) Remember(r *recipe.Recipe) {
	kept := l.Session.kept(l.origin(""))
	old := cmp.Or(r.Session, new(recipe.Session))
	if kept.Origin == "" || len(kept.Headers) == 0 && kept.BasicAuthEnv == "" {
		kept.Origin, kept.Headers, kept.BasicAuthEnv = old.Origin, old.Headers, old.BasicAuthEnv
	}
	kept.UserAgent, kept.Viewport, kept.Locale = cmp.Or(kept.UserAgent, old.UserAgent), cmp.Or(kept.Viewport, old.Viewport), cmp.Or(kept.Locale, old.Locale)
	if kept.Origin+kept.UserAgent+kept.Viewport+kept.Locale != "" {
		r.Session = kept
	}
}
