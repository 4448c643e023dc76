package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/browser"
)

func TestFetchFollowsAPromptRefresh(t *testing.T) {
	meta := func(content string) string { return `<meta http-equiv=Refresh content="` + content + `">` }
	cases := map[string]struct{ html, want string }{
		"/meta":     {meta("0;url=/end"), "/end"},
		"/quoted":   {meta("1, URL = 'end'"), "/end"},
		"/based":    {"<base href=/a/>" + meta("0; end"), "/a/end"},
		"/header":   {"", "/end"},
		"/noscript": {"<noscript>" + meta("0;url=/end") + "</noscript>", "/noscript"},
		"/slow":     {meta("10;url=/end"), "/slow"},
		"/reload":   {meta("1"), "/reload"},
		"/self":     {meta("0;url=/self#top"), "/self"},
		"/file":     {meta("0;url=file:///end"), "/file"},
		"/ping":     {meta("0;url=/pong"), "/ping: it redirects more than 20 times"},
		"/pong":     {meta("0;url=/ping"), "/pong: it redirects more than 20 times"},
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/header" {
			w.Header().Set("Refresh", "0; url=/end")
		}
		_, _ = fmt.Fprint(w, cases[r.URL.Path].html, "<p>Text")
	}))
	defer site.Close()
	for path, c := range cases {
		p, err := browser.Fetch(t.Context(), site.URL+path, 0)
		if err != nil && (!strings.Contains(c.want, ":") || !strings.Contains(err.Error(), c.want)) || err == nil && p.URL() != site.URL+c.want {
			t.Errorf("%s: want %s, got error %v", path, c.want, err)
		}
	}
}
