package crawl

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

const anyone = "User-agent: *\n"

func TestRobotsByRFC9309(t *testing.T) {
	padding := strings.Repeat("#\n", (robotsLimit-len(anyone+"Disallow: /a\nAllow: /a"))/2)
	for _, test := range []struct{ text, allowed, disallowed string }{
		{anyone + "Allow: /$\nDisallow: /", "/ /robots.txt", "/private/ /?a"},
		{anyone + "Disallow: /search*q=", "/products/search?q=1 /search", "/search?q=1 /search/a?x=1&q="},
		{anyone + "Allow: /*.php\nDisallow: /admin/", "/a.php", "/admin/a.php /x/../admin/ /x/%2e%2E/admin/"},
		{anyone + "Disallow: /a\nAllow: /a\nAllow: /b\nDisallow: /b\nDisallow: /b/c", "/a /b/", "/b/c"},
		{anyone + "Disallow: *.gif$\nDisallow: /a*a$", "/a.gif?x /a.GIF /a", "/a.gif /a.gif.gif /aa"},
		{anyone + "Disallow: /%7Ea\nDisallow: /~b\nDisallow: /%62%61%7A", "/a", "/~a /%7ea /%7Eb /baz"},
		{anyone + "Disallow: /ツ\nDisallow: /a|b\nDisallow: /c%2Fd\nDisallow: /e/f", "/c/d /e%2Ff /e%2Ff|", "/%E3%83%84 /ツ /a%7Cb /c%2fd"},
		{anyone + "Disallow: /a-%2A.html\nDisallow: /b-%24\nDisallow: /c$d", "/a-x.html /b- /c", "/a-*.html /b-$ /c$d"},
		{anyone + "Disallow: /a?u=https://b\nDisallow: /c?u=https%3A%2F%2Fb", "/a?u=", "/a?u=https%3A%2F%2Fb /c?u=https://b"},
		{anyone + "Disallow: /50%-off\nDisallow: /b/", "/50", `/50%-off /50%25-off /b\c`},
		{anyone + "Disallow: /*?", "/a", "/a? /a?b"},
		{"User-agent: css\nUser-agent: cssleuth-news\nDisallow: /", "/a", ""},
		{"User-agent: css\nAllow: /\n" + anyone + "Disallow: /", "", "/a"},
		{"User-agent: CSSleuth/1.0\nDisallow: /a\n" + anyone + "Disallow: /\nuser-agent: b\nUSER-AGENT : cssleuth\n\ndisallow:/b", "/c", "/a /b"},
		{anyone + "Disallow: /a\nUser-agent: b\nDisallow: /b\n" + anyone + "Disallow: /c", "/b", "/a /c"},
		{anyone + "Disallow: /\nUser-agent: cssleuth", "/a", ""},
		{"\ufeffUser-agent: *\rSitemap: /s.xml\rUser-agent: b\rDisallow: /a # why\r", "/b", "/a"},
		{anyone + padding + "Disallow: /a\nAllow: /a/open\nDisallow: /b", "/b", "/a"},
	} {
		rules := parseRobots([]byte(test.text))
		for want, paths := range map[bool]string{true: test.allowed, false: test.disallowed} {
			for path := range strings.FieldsSeq(paths) {
				address, err := weburl.Parse("http://a.test" + path)
				if err != nil || rules.allows(requestTarget(address)) != want {
					t.Errorf("%.200q allows %s: want %t (%v)", test.text, path, want, err)
				}
			}
		}
	}
}

func TestCrawlDelayIsForTheAgentsAboveIt(t *testing.T) {
	for text, want := range map[string]time.Duration{
		anyone + "Crawl-delay: 0.5\nUser-agent: b\nCrawl-delay: 60":   500 * time.Millisecond,
		"User-agent: b\nCrawl-delay: 60\n" + anyone + "Disallow: /a":  0,
		anyone + "Disallow: /a\nCrawl-delay: 3\nCrawl-delay: NaN":     3 * time.Second,
		anyone + "Crawl-delay: 9\nUser-agent: cssleuth\nDisallow: /a": 0,
	} {
		if got := parseRobots([]byte(text)).delay; got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestRobotsAsServed(t *testing.T) {
	redirects := func(hops int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if len(r.URL.RawQuery) < hops {
				http.Redirect(w, r, "/moved?x"+r.URL.RawQuery, http.StatusMovedPermanently)
			} else {
				fmt.Fprint(w, anyone+"Disallow: /")
			}
		}
	}
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, anyone+"Disallow: /", code) }
	}
	for name, test := range map[string]struct {
		serve http.HandlerFunc
		want  string
	}{
		"five redirects":    {redirects(5), "disallows"},
		"endless redirects": {redirects(99), "<nil>"},
		"forbidden":         {status(http.StatusForbidden), "<nil>"},
		"501":               {status(http.StatusNotImplemented), "is unknown"},
		"hangs up":          {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "is unknown"},
		"cut short":         {func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99") }, "is unknown"},
	} {
		site, client := httptest.NewServer(test.serve), browser.New(browser.Options{})
		opts := limits()
		opts.Retries, opts.GetRobots = 0, func(ctx context.Context, address string) (int, []byte, error) {
			return client.Get(ctx, browser.Request{URL: address})
		}
		if got := fmt.Sprint(New(opts).Follow(t.Context(), site.URL+"/a")); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
		site.Close()
	}
}

func TestAServerThatComesUpIsAskedForRobots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts, down := limits(), fmt.Errorf("%w: %w", browser.ErrUnreachable, &net.OpError{Op: "dial", Err: errors.New("refused")})
		opts.GetRobots = func(context.Context, string) (int, []byte, error) {
			if down != nil {
				return 0, nil, down
			}
			return 200, []byte(anyone + "Disallow: /"), nil
		}
		c := New(opts)
		first := c.Follow(t.Context(), "http://a.test/a")
		down = nil
		if second := c.Follow(t.Context(), "http://a.test/a"); first != nil || !errors.Is(second, ErrDisallowed) {
			t.Errorf("got %v, then %v", first, second)
		}
	})
}

// The first line is a path, and the rest a robots.txt.
func FuzzRobots(f *testing.F) {
	fuzz.Text(f, []string{
		"/a/b.php?q=1\n" + anyone + "Allow: /*.php$\nDisallow: /a/*?q=\nCrawl-delay: 2",
		"/%7Eé/aa\nUser-agent: cssleuth\nDisallow: /~%C3%A9*a*a$ # no\n" + anyone + "Allow: /",
	}, func(t *testing.T, text string) {
		path, file, _ := strings.Cut(text, "\n")
		rules, target := parseRobots([]byte(file)), canonical(path)
		if canonical(target) != target || rules.delay < 0 {
			t.Fatalf("%q is not settled, or the delay is %v", target, rules.delay)
		}
		for _, rule := range rules.rules {
			expression := strings.NewReplacer(`\*`, ".*", `\$`, "$").Replace(regexp.QuoteMeta(rule.pattern))
			if want := regexp.MustCompile("^" + expression).MatchString(target); matches(rule.pattern, target) != want {
				t.Fatalf("%q matches %q: want %t", rule.pattern, target, want)
			}
		}
		if parseRobots([]byte(file+"\nAllow: /\nUser-agent: b\nDisallow: /")).allows(path) != parseRobots([]byte(file+"\nAllow: /")).allows(path) {
			t.Error("another agent's group changes the answer")
		}
	})
}
