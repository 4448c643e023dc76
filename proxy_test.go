package cssleuth

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/recipe"
)

func TestAProxyThatRefusesWith401FailsTheRun(t *testing.T) {
	for _, header := range []string{"Proxy-Authenticate", "WWW-Authenticate"} {
		t.Run(header, func(t *testing.T) { expectProxyRefusal(t, header) })
	}
}

func expectProxyRefusal(t *testing.T, header string) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set(header, `Basic realm="proxy"`)
		http.Error(w, "no", http.StatusUnauthorized)
	}))
	defer proxy.Close()
	host := proxy.Listener.Addr().String()
	for _, scheme := range []string{"http://", "https://"} {
		for _, render := range []bool{false, true} {
			r, err := recipe.Parse([]byte("version: 1\nfields:\n  title:\n    selector: h1\n"))
			if err != nil {
				t.Fatal(err)
			}
			request := BatchRequest{Retries: -1, Recipe: r, Sources: func(yield func(Source) bool) { yield(FromURL(scheme + host)) }}
			request.Session.Proxy = "http://ann:wrong@" + host
			if render {
				r.Render, request.IgnoreRobots, request.Browser = true, true, browsertest.Path(t)
			}
			for result, err := range ExtractAll(t.Context(), request) {
				if err != nil {
					t.Fatal(err)
				}
				if !load.FailsEveryPage(result.Err) || !strings.Contains(result.Err.Error(), "refused by the proxy "+host) {
					t.Errorf("%s, render %v: got %v", scheme, render, result.Err)
				}
			}
		}
	}
}
