package machine

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// Options are the [cssleuth.LoadOptions] that travel to workers, by way of the store.
// They name secrets, and hold none.
type Options struct {
	Static     bool              `json:"static,omitempty"`
	Render     bool              `json:"render,omitempty"`
	Timeout    time.Duration     `json:"timeout,omitempty"`
	Steps      []recipe.Step     `json:"steps,omitempty"`
	Parameters map[string]string `json:"parameters,omitempty"`
	AllowEnv   []string          `json:"allow_env,omitempty"`

	UserAgent    string            `json:"user_agent,omitempty"`
	Viewport     string            `json:"viewport,omitempty"`
	Locale       string            `json:"locale,omitempty"`
	Headers      map[string]string `json:"headers,omitempty"`
	HeaderEnv    map[string]string `json:"header_env,omitempty"`
	BasicAuthEnv string            `json:"basic_auth_env,omitempty"`
	Origin       string            `json:"origin,omitempty"`
	CookieFile   string            `json:"cookie_file,omitempty"`
	Proxy        string            `json:"proxy,omitempty"`
	ProxyAuthEnv string            `json:"proxy_auth_env,omitempty"`
}

// LocalFlags are those of loading that need the user's own computer.
var LocalFlags = []string{"profile", "show-browser", "browser-url", "tab", "debug", "screenshot"}

// OptionsOf refuses what cannot go to a worker.
func OptionsOf(o cssleuth.LoadOptions) (_ Options, err error) {
	s := o.Session
	if s.Profile != "" || s.ShowBrowser || s.BrowserURL != "" || s.Tab || o.Debug != "" || o.Screenshot != "" {
		return Options{}, fault.Errorf(fault.ErrInput, "--%s need a browser on this computer: leave them out, or run cssleuth itself", strings.Join(LocalFlags, ", --"))
	}
	for name := range s.Headers {
		if load.NamesSecret(name) || strings.EqualFold(name, "Cookie") {
			return Options{}, fault.Errorf(fault.ErrInput, "the header %s is a secret, which only workers may hold: export it there, and give --header-env %s=VARIABLE", name, name)
		}
	}
	if strings.Contains(s.Proxy, "@") {
		return Options{}, fault.Errorf(fault.ErrInput, "the proxy's password is a secret, which only workers may hold: export it there, and give --proxy-auth-env")
	}
	if s.CookieFile != "" {
		s.CookieFile, err = filepath.Abs(s.CookieFile)
	}
	return Options{
		Static: o.Static, Render: o.Render, Timeout: o.Timeout, Steps: o.Steps, Parameters: o.Parameters, AllowEnv: o.AllowEnv,
		UserAgent: s.UserAgent, Viewport: s.Viewport, Locale: s.Locale, Headers: s.Headers, HeaderEnv: s.HeaderEnv,
		BasicAuthEnv: s.BasicAuthEnv, Origin: s.Origin, CookieFile: s.CookieFile, Proxy: s.Proxy, ProxyAuthEnv: s.ProxyAuthEnv,
	}, err
}

func (o Options) load() cssleuth.LoadOptions {
	return cssleuth.LoadOptions{
		Static: o.Static, Render: o.Render, Timeout: o.Timeout, Steps: o.Steps, Parameters: o.Parameters, AllowEnv: o.AllowEnv,
		Session: cssleuth.Session{
			UserAgent: o.UserAgent, Viewport: o.Viewport, Locale: o.Locale, Headers: o.Headers, HeaderEnv: o.HeaderEnv,
			BasicAuthEnv: o.BasicAuthEnv, Origin: o.Origin, CookieFile: o.CookieFile, Proxy: o.Proxy, ProxyAuthEnv: o.ProxyAuthEnv,
		},
	}
}

// variables returns all that the options would have a worker read.
func (o Options) variables() []string {
	names := slices.Concat(o.AllowEnv, slices.Collect(maps.Values(o.HeaderEnv)), []string{o.BasicAuthEnv, o.ProxyAuthEnv})
	for _, step := range o.Steps {
		names = append(names, step.Secret)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
