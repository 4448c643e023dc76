package cssleuth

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
	"github.com/cssleuth/cssleuth/recipe"
)

// byHandTimeout is the default limit for a page in a window, where somebody may log in.
const byHandTimeout = 5 * time.Minute

// A Session says who loads pages, and by what way. It holds for Chromium and for
// plain HTTP, and what it sets overrides a recipe's session. Whatever names a file,
// a variable or an endpoint has no JSON form, so a decoded request cannot set it.
type Session struct {
	UserAgent string `json:"user_agent,omitempty"`
	// Viewport is a width and a height in CSS pixels, such as 1280x900.
	Viewport string `json:"viewport,omitempty"`
	// Locale is a language tag, such as de-CH.
	Locale string `json:"locale,omitempty"`

	// Headers has values by name. A recipe never keeps them.
	Headers map[string]string `json:"-"`
	// HeaderEnv has, by header name, the environment variable with its value.
	HeaderEnv map[string]string `json:"-"`
	// BasicAuthEnv names the variable that holds USER:PASSWORD.
	BasicAuthEnv string `json:"-"`
	// Origin is the only one that is sent the headers and the password. The default
	// is that of the first URL among the sources.
	Origin string `json:"-"`

	// CookieFile is a Netscape cookies.txt or a Playwright storage state.
	CookieFile string `json:"-"`
	// Profile is a folder in which Chromium keeps logins between runs.
	Profile string `json:"-"`
	// Proxy is an http, https or socks5 URL.
	Proxy string `json:"-"`
	// ProxyAuthEnv names the variable that holds the proxy's USER:PASSWORD.
	ProxyAuthEnv string `json:"-"`

	// ShowBrowser opens a window, and at a login wall waits for somebody to log in.
	ShowBrowser bool `json:"-"`
	// BrowserURL is the debugging address of a running Chromium to use.
	BrowserURL string `json:"-"`
	// Tab reads the tab of that Chromium whose address is the source's URL, or begins
	// with it, and leaves the tab as it is.
	Tab bool `json:"-"`
}

func (s Session) hasCredentials() bool {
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
		return errors.New("--tab reads a tab of a running browser: name that with --browser-url")
	case s.BrowserURL != "" && (s.Profile != "" || s.ShowBrowser):
		return errors.New("a running browser has its own profile and windows: drop --profile and --show-browser, or --browser-url")
	case s.Tab && (s.hasCredentials() || s.CookieFile+s.Proxy+s.UserAgent+s.Viewport+s.Locale != ""):
		return errors.New("--tab leaves the tab as it is, so it takes no headers, cookies, proxy, user agent, viewport or locale")
	case s.ProxyAuthEnv != "" && s.Proxy == "":
		return errors.New("--proxy-auth-env goes with --proxy")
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
	case err != nil || proxy.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme):
		return nil, errors.New("the proxy is not an http, https or socks5 URL: give one such as http://proxy.example:3128")
	case proxy.Scheme == "socks5" && (proxy.User != nil || s.ProxyAuthEnv != ""):
		return nil, errors.New("a SOCKS proxy cannot be given a password by Chromium: use an HTTP proxy")
	}
	return proxy, nil
}

// browserOptions reads the files and variables that hold for the whole run.
func (l *loader) browserOptions() (options browser.Options, err error) {
	s := l.Session
	options = browser.Options{Path: l.Browser, Show: s.ShowBrowser, Profile: s.Profile, Endpoint: s.BrowserURL}
	if options.Proxy, err = s.proxy(); err != nil {
		return options, kindError{ErrInput, err}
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
			return options, kindError{ErrInput, fmt.Errorf("%s: %w", s.CookieFile, withoutPath(err))}
		}
		l.secrets.addStored(options)
	}
	_, err = l.ownHeaders()
	return options, err
}

// remember gives a new recipe what it may keep of the session, over what it has.
func (l *loader) remember(r *recipe.Recipe) {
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
