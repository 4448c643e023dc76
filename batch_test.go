package cssleuth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/internal/testkit/recipetest"
)

// The third page of an endless list is refused once, and robots.txt forbids the sixth.
func TestPagingRetriesOnlyThePageThatFailed(t *testing.T) {
	for limit, want := range map[int]struct{ asked, values, notice string }{
		3: {"[1 2 3 3]", "[1 2 3]", "the limit is 3"},
		9: {"[1 2 3 3 4 5]", "[1 2 3 4 5]", "/6: the site's robots.txt"},
	} {
		var mu sync.Mutex
		var asked []int
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			n, err := strconv.Atoi(r.URL.Path[1:])
			if err != nil {
				_, _ = fmt.Fprint(w, "User-agent: *\nDisallow: /6")
			} else if asked = append(asked, n); len(asked) == 3 {
				w.WriteHeader(http.StatusTooManyRequests)
			} else {
				_, _ = fmt.Fprintf(w, "<h1>%d</h1><a rel=next href=/%d>Next</a>", n, n+1)
			}
		}))
		defer site.Close()
		request := BatchRequest{Recipe: recipeFor("h1"), Sources: slices.Values([]Source{FromURL(site.URL + "/1")}), Pages: limit}
		request.Static = true
		var values, notices []string
		for result, err := range ExtractAll(t.Context(), request) {
			if err != nil || result.Source != site.URL+"/1" || (result.URL == "") != (values == nil) {
				t.Fatalf("%+v, %v", result, err)
			}
			values, notices = append(values, result.Fields[DefaultField]...), append(notices, result.Notices...)
		}
		if fmt.Sprint(asked) != want.asked || fmt.Sprint(values) != want.values || len(notices) != 1 || !strings.Contains(notices[0], want.notice) {
			t.Errorf("asked for %v, got %v and %q, want %v", asked, values, notices, want)
		}
	}
}

func TestPagingFindsALinkThatAScriptAdds(t *testing.T) {
	const linked = `<li>%s</li><script>document.write("<a rel=next href=%s>Next</a>")</script>`
	site := browsertest.Site(t, map[string]string{"/1": fmt.Sprintf(linked, "a", "/2"), "/2": fmt.Sprintf(linked, "b", "/3"), "/3": "<li>c"})
	request := BatchRequest{Recipe: recipetest.Items(t, "url: '"+site+"'"), Sources: slices.Values([]Source{FromURL(site + "/1")}), Pages: 9, IgnoreRobots: true}
	request.Browser = browsertest.Path(t)
	var values []string
	for result, err := range ExtractAll(t.Context(), request) {
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, result.Fields[DefaultField]...)
	}
	if fmt.Sprint(values) != "[a b c]" || request.Recipe.Render {
		t.Errorf("got %v, and the recipe's render is %v", values, request.Recipe.Render)
	}
}

func TestASecretThatIsNotAllowedEndsTheRun(t *testing.T) {
	site := browsertest.Site(t, nil)
	for _, keys := range []string{
		"steps: [{fill: PIN, secret: SHOP_PIN}]",
		"session: {origin: '" + site + "', basic_auth_env: SHOP_PIN}",
	} {
		request := BatchRequest{Recipe: recipetest.Items(t, keys), Sources: slices.Values([]Source{FromURL(site + "/1"), FromURL(site + "/2")})}
		yielded := 0
		for result, err := range ExtractAll(t.Context(), request) {
			if yielded++; !errors.Is(err, ErrInput) || !slices.Contains(fault.Advice(err), fault.AllowEnv.With("SHOP_PIN")) {
				t.Errorf("%s: got %+v, %v", keys, result, err)
			}
		}
		if yielded != 1 {
			t.Errorf("%s: %d things were yielded, want the error alone", keys, yielded)
		}
	}
}

func TestExtractAllDoesNotWaitForBlockedSources(t *testing.T) {
	for _, leave := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		release, wanted := make(chan struct{}), make(chan bool)
		request := BatchRequest{Recipe: recipeFor("h1"), Sources: func(yield func(Source) bool) {
			yield(Source{HTML: "<h1>Kettle</h1>"})
			<-release
			wanted <- yield(Source{HTML: "<h1>Urn</h1>"})
		}}
		var last error
		for _, err := range ExtractAll(ctx, request) {
			if last = err; leave {
				break
			}
			cancel()
		}
		close(release)
		if <-wanted || errors.Is(last, context.Canceled) == leave {
			t.Errorf("leaving %v: ended with %v, or took a source after that", leave, last)
		}
		cancel()
	}
}
