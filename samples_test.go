package cssleuth

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

// A mugShop is a site whose first mug links to one other, and whose list has them all.
type mugShop struct {
	*httptest.Server
	mu    sync.Mutex
	asked []string
}

func newMugShop(t *testing.T, elsewhere string) *mugShop {
	const menu = `<nav><a href="/mugs/">Mugs</a> <a href="/help/returns">Returns</a></nav>`
	pages := map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /mugs/secret",
		"/mugs/": menu + `<ul><li><a href="tin">Tin</a><li><a href="secret">Secret</a><li><a href="care">Care</a>
			<li><a href="glass#top">Glass</a><li><a href="members">Members</a><li><a href="gone">Gone</a><li><a href="stone">Stone</a></ul>`,
		"/mugs/care":    menu + `<h2>Care</h2><p>Wash by hand.<ol><li>Rinse<li>Dry</ol>`,
		"/mugs/members": `<form><input type="password"></form>`,
		"/help/returns": menu + `<h2>Returns</h2><p>Within a month.`,
	}
	for i, name := range []string{"tin", "clay", "glass", "stone", "secret"} {
		pages["/mugs/"+name] = fmt.Sprintf(`%s<main><h1>The %s mug</h1><b class="price">£%d.00</b><p class="about">Made of %[2]s.</p>
			<a href="clay">Clay</a> <a href="logout">Bye</a> <a href="x1">Sign out</a> <a href="x2" hidden>Trap</a> <a href="tin.pdf">Leaflet</a>
			<a href="x3" data-method="delete">×</a> <a href="%[4]s/mugs/steel">Steel</a></main>`, menu, name, i+4, elsewhere)
	}
	shop := new(mugShop)
	shop.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		shop.mu.Lock()
		defer shop.mu.Unlock()
		if r.URL.Path != "/favicon.ico" {
			shop.asked = append(shop.asked, r.URL.Path)
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if pages[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, pages[r.URL.Path])
	}))
	t.Cleanup(shop.Close)
	return shop
}

func (s *mugShop) requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(slices.Values(s.asked))
}

func (s *mugShop) discover(t *testing.T, request DiscoverRequest) (notices string) {
	t.Helper()
	request.Pages = []TrainingPage{{Source: FromURL(s.URL + "/mugs/tin"), Examples: Examples{"price": {"£4.00"}}}}
	found, err := Discover(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if found.Recipe.Render {
		t.Error("the recipe renders, though the server sends the values")
	}
	return strings.ReplaceAll(strings.Join(found.Notices, "\n"), s.URL, "")
}

func TestSamplesAreFoundPolitely(t *testing.T) {
	other := newMugShop(t, "")
	shop := newMugShop(t, other.URL)
	notices := shop.discover(t, DiscoverRequest{FindSamples: 5, LoadOptions: LoadOptions{Static: true}})
	const want = "took the sample /mugs/clay\ntook the sample /mugs/glass\ntook the sample /mugs/stone\n" +
		"found 3 of the 5 pages like /mugs/tin that were asked for; robots.txt disallows 1; 2 had other markup; " +
		"not all could be used (/mugs/members: it is a login form)"
	if !strings.HasPrefix(notices, want) {
		t.Errorf("the notices are:\n%s\nwant:\n%s", notices, want)
	}
	asked := strings.Fields("/help/returns /mugs/ /mugs/care /mugs/clay /mugs/glass /mugs/gone /mugs/members /mugs/stone /mugs/tin /robots.txt")
	if got := shop.requests(); !slices.Equal(got, asked) || len(other.requests()) > 0 {
		t.Errorf("asked for %v and, of another site, %v; want %v", got, other.requests(), asked)
	}
}

func TestNoMoreSamplesAreLoadedThanWanted(t *testing.T) {
	shop := newMugShop(t, "/shop")
	notices := shop.discover(t, DiscoverRequest{FindSamples: 1, LoadOptions: LoadOptions{Browser: browsertest.Path(t)}})
	if got := shop.requests(); notices != "took the sample /mugs/clay" || !slices.Equal(slices.Compact(got), []string{"/mugs/clay", "/mugs/tin", "/robots.txt"}) {
		t.Errorf("asked for %v, with the notices %q", got, notices)
	}
}

func TestTheGuardCoversSamples(t *testing.T) {
	private := newMugShop(t, "")
	shop := newMugShop(t, private.URL)
	guard, err := NewGuard(shop.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	address := strings.Replace(private.URL, "//", "//ann:hunter2@", 1) + "/mugs/clay"
	notices := shop.discover(t, DiscoverRequest{Samples: []Source{ParseSource(address)}, LoadOptions: LoadOptions{Static: true, Guard: guard}})
	if !strings.Contains(notices, private.URL+"/mugs/clay is left out") || strings.Contains(notices, "hunter2") || len(private.requests()) > 0 {
		t.Errorf("the private site was asked for %v, and the notices are %q", private.requests(), notices)
	}
}
