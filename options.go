package cssleuth

import (
	"time"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/netguard"
	"github.com/cssleuth/cssleuth/internal/extract/control/purpose"
	"github.com/cssleuth/cssleuth/internal/load"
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
	// Parameters has the value for each {{name}} in the recipe, the steps and the sources'
	// addresses, as in [recipe.Recipe.Bind]. A recipe that is learned keeps them as defaults.
	Parameters map[string]string `json:"parameters,omitempty"`
	// AllowEnv lists the environment variables that a recipe may read.
	AllowEnv []string `json:"-"`
	// Secrets, if set, gives steps their secrets in place of the environment. It is asked
	// for a variable's value at an origin, such as https://shop.example, and answers ""
	// if it has none to be typed there. It may be called concurrently.
	Secrets func(name, origin string) string `json:"-"`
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

func (o LoadOptions) internal() load.Options {
	options := load.Options{
		Static: o.Static, Render: o.Render, Browser: o.Browser, Timeout: o.Timeout, Steps: o.Steps,
		AllowEnv: o.AllowEnv, Session: load.Session(o.Session), Debug: o.Debug, Screenshot: o.Screenshot,
		Secrets: o.Secrets, FindByPurpose: purpose.Among,
	}
	if o.Guard != nil {
		options.Guard = &o.Guard.rules
	}
	if o.Shared != nil {
		options.Shared = o.Shared.shared
	}
	return options
}

func (o LoadOptions) check() error {
	if err := o.internal().Check(); err != nil {
		return fault.Wrap(ErrInput, err)
	}
	return nil
}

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
	// Proxy is an http, https, socks5 or socks5h URL.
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

// A Guard keeps loads to the public internet, for URLs that come from strangers.
// It refuses private, loopback, link-local and other reserved addresses at
// connection time, so it covers redirects, DNS answers and all that a page sends.
// A nil Guard allows everything. It is safe for concurrent use.
type Guard struct{ rules netguard.Guard }

// NewGuard returns a guard with exceptions: host names, host:port pairs, addresses
// and CIDR ranges. A name is allowed whatever it resolves to.
func NewGuard(allow ...string) (*Guard, error) {
	rules, err := netguard.New(allow...)
	if err != nil {
		return nil, fault.Wrap(ErrInput, err)
	}
	return &Guard{*rules}, nil
}

// A Browser is one Chromium for many calls, given to them as [LoadOptions.Shared].
// It starts when first needed, and again if it dies. Each call has its own cookies,
// storage and cache. It is safe for concurrent use.
type Browser struct{ shared *load.Shared }

// NewBrowser returns a browser to share. Of the options it heeds Browser and the
// session's BrowserURL, and Guard and the session's proxy for calls that name none.
func NewBrowser(options LoadOptions) (*Browser, error) {
	shared, err := load.Share(options.internal())
	if err != nil {
		return nil, err
	}
	return &Browser{shared}, nil
}

// Close ends Chromium. Calls that still need it fail. Closing twice does no harm.
func (b *Browser) Close() error { return b.shared.Close() }
