package browser

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
)

// KeepSession makes one session of Chromium's and that of plain requests, as is needed
// after a login in a tab: from now on each gets the cookies that the other is sent, and
// both have Chromium's user agent. It returns the cookies, and whether there are any or
// the tab's origin has something in localStorage.
func (b *Browser) KeepSession(ctx context.Context, t *Tab) (cookies []*http.Cookie, stored bool, err error) {
	err = t.runFor(ctx, cmp.Or(t.request.Timeout, DefaultTimeout), func(ctx context.Context) error {
		agent, err := chromedp.Run(ctx, chromedp.Evaluate[string](`navigator.userAgent`))
		if err != nil {
			return err
		}
		items, _ := chromedp.Run(ctx, chromedp.Evaluate[int](`localStorage.length`)) // A sandboxed page has none.
		b.jar.share(agent)
		cookies, err = b.jar.takeFrom(ctx, t.process)
		stored = items+len(cookies) > 0
		return err
	})
	return cookies, stored, err
}

type cookieKey struct{ domain, path, name string }

func keyOf(c *http.Cookie) cookieKey { return cookieKey{c.Domain, c.Path, c.Name} }

// A sharedJar is the jar of plain requests. Once it is shared it exchanges changes with
// Chromium, never whole sets, so that neither side's old value replaces the other's new one.
type sharedJar struct {
	http.CookieJar

	exchanging sync.Mutex
	holder     *process
	held       map[cookieKey]*http.Cookie // what holder had at the last exchange

	mu     sync.Mutex
	agent  string
	unsent map[cookieKey]*http.Cookie // nil until the jar is shared
}

func (j *sharedJar) share(agent string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.agent = agent; j.unsent == nil {
		j.unsent = map[cookieKey]*http.Cookie{}
	}
}

// userAgent is "" until the jar is shared. Some sites end a session whose agent changes.
func (j *sharedJar) userAgent() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.agent
}

// SetCookies also notes the cookies for Chromium, which judges their domains itself.
func (j *sharedJar) SetCookies(address *url.URL, cookies []*http.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.CookieJar.SetCookies(address, cookies)
	for _, sent := range cookies {
		c, host := *sent, address.Hostname()
		domain := strings.ToLower(strings.TrimPrefix(c.Domain, "."))
		if j.unsent == nil || domain != "" && !strings.HasSuffix("."+host, "."+domain) {
			continue
		}
		if c.Domain = host; domain != "" {
			c.Domain = "." + domain
		}
		if !strings.HasPrefix(c.Path, "/") {
			c.Path = path.Dir(cmp.Or(address.Path, "/"))
		}
		if c.MaxAge != 0 {
			c.Expires = time.Now().Add(time.Duration(min(c.MaxAge, 1<<30)) * time.Second)
		}
		j.unsent[keyOf(&c)] = &c
	}
}

// giveTo sends Chromium what plain requests have changed, and a new Chromium all there is.
func (j *sharedJar) giveTo(p *process) {
	j.exchanging.Lock()
	defer j.exchanging.Unlock()
	if j.holder == nil {
		return
	}
	if j.holder != p {
		for _, c := range j.held {
			p.setCookie(c)
		}
	}
	j.mu.Lock()
	unsent := j.unsent
	j.holder, j.unsent = p, map[cookieKey]*http.Cookie{}
	j.mu.Unlock()
	for key, c := range unsent {
		p.setCookie(c)
		j.held[key] = c
	}
}

// takeFrom stores what Chromium has changed, and returns all its cookies.
func (j *sharedJar) takeFrom(ctx context.Context, p *process) (all []*http.Cookie, err error) {
	if j.userAgent() == "" {
		return nil, nil
	}
	j.exchanging.Lock()
	defer j.exchanging.Unlock()
	live, cancel := context.WithCancel(p.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	answer, err := chromedp.CallBrowser(live, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: p.private})
	if err != nil {
		return nil, err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	held := map[cookieKey]*http.Cookie{}
	for _, found := range answer.Cookies {
		c := httpCookie(found)
		key := keyOf(c)
		if old := j.held[key]; old == nil || old.Value != c.Value || !old.Expires.Equal(c.Expires) && j.unsent[key] == nil {
			putCookie(j.CookieJar, c)
			delete(j.unsent, key)
		}
		held[key], all = c, append(all, c)
	}
	for key, old := range j.held {
		if held[key] == nil && j.unsent[key] == nil {
			gone := *old
			gone.MaxAge = -1
			putCookie(j.CookieJar, &gone)
		}
	}
	j.holder, j.held = p, held
	return all, nil
}

func httpCookie(c *network.Cookie) *http.Cookie {
	cookie := &http.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HttpOnly: c.HTTPOnly}
	cookie.SameSite = map[network.CookieSameSite]http.SameSite{
		network.CookieSameSiteLax: http.SameSiteLaxMode, network.CookieSameSiteStrict: http.SameSiteStrictMode, network.CookieSameSiteNone: http.SameSiteNoneMode,
	}[c.SameSite]
	if !c.Session {
		cookie.Expires = time.Unix(int64(c.Expires), 0)
	}
	return cookie
}
