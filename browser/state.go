package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
	"golang.org/x/net/publicsuffix"
)

// storageScript leaves alone what the page has stored since.
const storageScript = `for (const [key, value] of Object.entries((%s)[location.origin] ?? {})) {
	if (localStorage.getItem(key) === null) localStorage.setItem(key, value);
}`

// home returns an address that could have set the cookie, and the Domain attribute
// that it would have had.
func home(c *http.Cookie) (address *url.URL, domain string) {
	host, shared := strings.CutPrefix(c.Domain, ".")
	address = &url.URL{Scheme: "http", Host: host, Path: "/"}
	if c.Secure {
		address.Scheme = "https"
	}
	if shared {
		domain = c.Domain
	}
	return address, domain
}

func newJar(cookies []*http.Cookie) http.CookieJar {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // It never fails.
	for _, c := range cookies {
		putCookie(jar, c)
	}
	return jar
}

func putCookie(jar http.CookieJar, c *http.Cookie) {
	var address *url.URL
	cookie := *c
	address, cookie.Domain = home(c)
	jar.SetCookies(address, []*http.Cookie{&cookie})
}

// setCookies goes one by one, since Chromium refuses a whole list for one odd
// cookie, and an export of a browser has many that no page of this run needs.
func (p *process) setCookies() {
	for _, c := range p.options.Cookies {
		p.setCookie(c)
	}
}

func (p *process) setCookie(c *http.Cookie) {
	sameSite := map[http.SameSite]network.CookieSameSite{
		http.SameSiteLaxMode: network.CookieSameSiteLax, http.SameSiteStrictMode: network.CookieSameSiteStrict,
	}
	address, domain := home(c)
	cookie := &network.CookieParam{
		Name: c.Name, Value: c.Value, URL: address.String(), Domain: domain, Path: c.Path,
		Secure: c.Secure, HTTPOnly: c.HttpOnly, SameSite: sameSite[c.SameSite],
	}
	if c.SameSite == http.SameSiteNoneMode && c.Secure {
		cookie.SameSite = network.CookieSameSiteNone
	}
	if !c.Expires.IsZero() {
		cookie.Expires = cdp.TimeSinceEpoch(max(c.Expires.Unix(), 1))
	}
	_, _ = chromedp.CallBrowser(p.ctx, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{cookie}, BrowserContextID: p.private})
}

// fillStorage runs in a world of its own, where no page can see another origin's items.
func fillStorage(ctx context.Context, items map[string]map[string]string) error {
	if len(items) == 0 {
		return nil
	}
	encoded, err := json.Marshal(items)
	if err != nil {
		return err
	}
	return send(ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{
		Source: fmt.Sprintf(storageScript, encoded), WorldName: "cssleuth storage",
	})
}
