package cssleuth

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// The third page of an endless list is refused once, and robots.txt forbids the sixth.
func TestPagingRetriesOnlyThePageThatFailed(t *testing.T) {
	for limit, want := range map[int]struct{ asked, values, notice string }{
		3: {"[1 2 3 3]", "[1 2 3]", "the limit is 3"},
		9: {"[1 2 3 3 4 5]", "[1 2 3 4 5]", "robots.txt"},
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
