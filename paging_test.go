package cssleuth_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
)

// numberedShop lists 23 products, 5 to a page, under numbers alone. Its paths are what can go wrong.
func numberedShop(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		at, _ := strconv.Atoi(r.FormValue("p"))
		at, total := max(at, 1), 23
		if r.URL.Path == "/none" || r.URL.Path == "/message" {
			total = 0
		}
		shown := at
		if r.URL.Path == "/stuck" {
			shown = min(at, 2)
		}
		fmt.Fprint(w, `<!doctype html><header><p class=cart>0 products</p></header><main><ul class=goods>`)
		for i := shown*5 - 4; i <= min(shown*5, total) && r.URL.Path != "/broken"; i++ {
			fmt.Fprintf(w, "<li>Kettle %d</li>", i)
		}
		if r.URL.Path == "/message" {
			fmt.Fprint(w, `</ul><p class=hint>Nothing found for "zzz"</p>`)
			return
		}
		fmt.Fprint(w, `</ul><p class=paginator>`)
		for i := 1; i <= (total+4)/5 && (r.URL.Path != "/cut" || at < 3); i++ {
			if i == shown {
				fmt.Fprintf(w, "<span class=this-page>%d</span> ", i)
			} else {
				fmt.Fprintf(w, `<a href="?p=%d">%d</a> `, i, i)
			}
		}
		fmt.Fprintf(w, "%d products</p></main>", total)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func kettlesAt(address string) cssleuth.DiscoverRequest {
	return cssleuth.DiscoverRequest{
		Pages:       []cssleuth.TrainingPage{{Source: cssleuth.FromURL(address), Examples: cssleuth.Examples{"name": {"Kettle 1", "Kettle 2"}}}},
		LoadOptions: cssleuth.LoadOptions{Static: true},
	}
}

func TestEveryPageIsReadOrTheRunSaysSo(t *testing.T) {
	site := numberedShop(t)
	for _, next := range []string{"", "auto", "2"} {
		request := kettlesAt(site)
		request.Next = next
		found, err := cssleuth.Discover(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range []struct {
			path   string
			all    bool
			count  int
			status cssleuth.Status
			says   string
		}{
			{"/", true, 23, cssleuth.StatusOK, ""},
			{"/?p=4", true, 8, cssleuth.StatusOK, ""},
			{"/", false, 5, cssleuth.StatusOK, "there is a next page"},
			{"/cut", true, 15, cssleuth.StatusSuspect, "15 of 23"},
			{"/stuck", true, 10, cssleuth.StatusSuspect, "10 of 23"},
			{"/none", true, 0, cssleuth.StatusOK, "the list is empty"},
			{"/none", false, 0, cssleuth.StatusOK, "the list is empty"},
			{"/broken", false, 0, cssleuth.StatusMissing, "found nothing"},
			{"/message", false, 0, cssleuth.StatusMissing, "found nothing"},
		} {
			got, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: found.Recipe, Source: cssleuth.FromURL(site + test.path), AllPages: test.all, LoadOptions: request.LoadOptions})
			if err != nil {
				t.Fatal(err)
			}
			said := strings.Join(got.Notices, "\n")
			if len(got.Fields["name"]) != test.count || got.Status != test.status || !strings.Contains(said, test.says) || test.says == "" && said != "" {
				t.Errorf("next %q, %+v: %d values, %s, %q", next, test, len(got.Fields["name"]), got.Status, said)
			}
		}
	}
}

func TestAnEmptyListIsLearnedFromAPage(t *testing.T) {
	site := numberedShop(t)
	request := kettlesAt(site)
	request.Empty = new(cssleuth.FromURL(site + "/message"))
	found, err := cssleuth.Discover(t.Context(), request)
	if err != nil || found.Recipe.Empty.Text != "Nothing found for" {
		t.Fatalf("%+v, %v", found, err)
	}
	request.Empty = new(cssleuth.FromURL(site + "/?p=2"))
	if _, err := cssleuth.Discover(t.Context(), request); !errors.Is(err, cssleuth.ErrNoSelector) {
		t.Errorf("a page with values passes for an empty one: %v", err)
	}
}

func TestALearnedControlHasToLeadOn(t *testing.T) {
	const list = `<ul><li>Kettle 1<li>Kettle 2<li>Kettle 3</ul>`
	site := browsertest.Site(t, map[string]string{"/robots.txt": "", "/list": list + `<a href=/story>Next</a> <a href=/rest>Onward</a>`, "/story": `<p>Prose`, "/rest": `<ul><li>Kettle 4</ul>`})
	request := kettlesAt(site + "/list")
	if found, err := cssleuth.Discover(t.Context(), request); err != nil || found.Next != nil || !strings.Contains(fmt.Sprint(found.Notices), "does not lead") {
		t.Errorf("the evident control: %+v, %v", found, err)
	}
	for next, want := range map[string]error{"Next": cssleuth.ErrNoSelector, "Onward": nil} {
		request.Next = next
		if _, err := cssleuth.Discover(t.Context(), request); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", next, err, want)
		}
	}
}

func TestAListThatGrowsOnScrollingIsNoticed(t *testing.T) {
	browser := browsertest.Path(t)
	site := browsertest.Site(t, map[string]string{"/feed": `<style>li { height: 400px }</style><ul></ul><script>
		let n = 0
		const more = () => { for (let i = 0; i < 4 && n < 12; i++) document.querySelector('ul').insertAdjacentHTML('beforeend', '<li>Kettle ' + ++n) }
		more()
		onscroll = () => scrollY + innerHeight > document.body.offsetHeight - 50 && more()</script>`})
	request := kettlesAt(site + "/feed")
	request.Static, request.Browser = false, browser
	if found, err := cssleuth.Discover(t.Context(), request); err != nil || !strings.Contains(fmt.Sprint(found.Notices), "grows on scrolling") {
		t.Errorf("%+v, %v", found, err)
	}
}
