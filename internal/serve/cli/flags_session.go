package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
)

// AddSessionFlags adds the flags that say who loads pages, and by what way.
func AddSessionFlags(cmd *cobra.Command, s *cssleuth.Session) {
	flags := cmd.Flags()
	flags.Var(pairFlag{&s.Headers, ":", `"Name: value"`}, "header", "send this `header`, as \"Name: value\" (repeatable)")
	flags.Var(pairFlag{&s.HeaderEnv, "=", "Name=VARIABLE"}, "header-env", "send a header whose value is in the environment, as `Name=VARIABLE` (repeatable)")
	flags.StringVar(&s.BasicAuthEnv, "basic-auth-env", "", "log in with the USER:PASSWORD in this environment `variable`")
	flags.StringVar(&s.Origin, "origin", "", "send headers and password only to this `origin` (default: that of the first URL)")
	flags.StringVar(&s.CookieFile, "cookies", "", "read cookies from this `file`: cookies.txt or a Playwright storage state")
	flags.StringVar(&s.Profile, "profile", "", "keep the browser's logins in this `folder`")
	flags.StringVar(&s.Proxy, "proxy", "", "connect through the http, https, socks5 or socks5h proxy at this `URL`")
	flags.StringVar(&s.ProxyAuthEnv, "proxy-auth-env", "", "give the proxy the USER:PASSWORD in this environment `variable`")
	flags.StringVar(&s.UserAgent, "user-agent", "", "send this `text` as the user agent")
	flags.StringVar(&s.Viewport, "viewport", "", "the page's `size`, such as 390x844")
	flags.StringVar(&s.Locale, "locale", "", "ask for this `language`, such as de-CH")
	flags.BoolVar(&s.ShowBrowser, "show-browser", false, "open a window, to watch or to log in by hand")
	flags.StringVar(&s.BrowserURL, "browser-url", "", "use the running Chromium at this debugging `URL`")
	flags.BoolVar(&s.Tab, "tab", false, "with --browser-url, read the open tab whose address begins with SOURCE, and leave it as it is")
}

// AddEvidenceFlags adds the flags that save what was seen.
func AddEvidenceFlags(cmd *cobra.Command, opts *cssleuth.LoadOptions) {
	AddDebugFlag(cmd, opts)
	cmd.Flags().StringVar(&opts.Screenshot, "screenshot", "", "save a PNG of the first page, with the matches outlined, to this `file`")
}

// AddDebugFlag adds the flag that saves the pages that fail.
func AddDebugFlag(cmd *cobra.Command, opts *cssleuth.LoadOptions) {
	cmd.Flags().StringVar(&opts.Debug, "debug", "", "save each page that fails, and its screenshot, in this `folder`")
}

// A pairFlag collects names and values in a map.
type pairFlag struct {
	pairs           *map[string]string
	separator, form string
}

func (pairFlag) Type() string   { return "string" }
func (pairFlag) String() string { return "" }

func (f pairFlag) Set(text string) error {
	name, value, found := strings.Cut(text, f.separator)
	if !found {
		return errors.New("write it as " + f.form)
	}
	if *f.pairs == nil {
		*f.pairs = map[string]string{}
	}
	(*f.pairs)[strings.TrimSpace(name)] = strings.TrimSpace(value)
	return nil
}
