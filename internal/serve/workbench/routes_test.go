package workbench

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/serve/server"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/recipe"
)

type members = map[string]any

// routes calls a workbench as its page does.
type routes struct {
	testing.TB
	api *server.Server
}

func newRoutes(t testing.TB, opts Options, load cssleuth.LoadOptions) routes {
	api := server.New(server.Config{Token: "secret", BodyLimit: BodyLimit, Load: load})
	Mount(api, opts)
	return routes{t, api}
}

func (r routes) send(method, path, token string, body any) *httptest.ResponseRecorder {
	encoded, _ := json.Marshal(body)
	request := httptest.NewRequestWithContext(r.Context(), method, "http://localhost"+path, bytes.NewReader(encoded))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+token)
	answer := httptest.NewRecorder()
	r.api.ServeHTTP(answer, request)
	return answer
}

func answerTo[Result any](r routes, path string, body members) (result Result) {
	r.Helper()
	answer := r.send(http.MethodPost, path, "secret", body)
	if err := json.Unmarshal(answer.Body.Bytes(), &result); err != nil || answer.Code != http.StatusOK {
		r.Fatalf("%s: %d %.300s (%v)", path, answer.Code, answer.Body, err)
	}
	return result
}

func (r routes) drop(content string) opened {
	return answerTo[opened](r, "/ui/open", members{"name": "My kettles.html", "data": []byte(content)})
}

func (r routes) learn(source cssleuth.Source, examples cssleuth.Examples) *recipe.Recipe {
	r.Helper()
	found := answerTo[learned](r, "/ui/learn", members{"pages": []members{{"source": source, "examples": examples}}})
	if found.Error != "" || len(found.Events) > 0 {
		r.Fatalf("got the error %q and %d events", found.Error, len(found.Events))
	}
	return found.Discovery.Recipe
}

// listing has five elements for each product.
func listing(products int) string {
	var out strings.Builder
	for i := range products {
		fmt.Fprintf(&out, `<li class=product><h2 class=name><a href="/p/%d">Kettle %d</a></h2><span class=price>£%d.50</span><p>In stock</p></li>`, i, i, i)
	}
	return "<!doctype html><title>Shop</title><ul>" + out.String() + "</ul>"
}

func namesAndPrices() cssleuth.Examples {
	return cssleuth.Examples{"name": {"Kettle 0", "Kettle 1"}, "price": {"£0.50", "£1.50"}}
}

func TestOnlyFilesArePublic(t *testing.T) {
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{})
	if home := r.send(http.MethodGet, "/", "", nil); home.Code != http.StatusOK || home.Header().Get("Content-Security-Policy") != policy {
		t.Errorf("the page: %d %v", home.Code, home.Header())
	}
	for _, path := range []string{"/ui/open", "/ui/learn", "/ui/apply", "/ui/file"} {
		if without, empty := r.send(http.MethodPost, path, "", members{}), r.send(http.MethodPost, path, "secret", members{}); without.Code != 401 || empty.Code != 400 {
			t.Errorf("%s: %d without the token, and %d for an empty request", path, without.Code, empty.Code)
		}
	}
	if got := r.send(http.MethodPost, "/ui/open", "secret", members{"launch": true}).Body.String(); got != "{}\n" {
		t.Errorf("no launch source gives %s", got)
	}
	if got := r.send(http.MethodPost, "/ui/open", "secret", members{"url": "file:///page.html"}); got.Code != http.StatusBadRequest {
		t.Errorf("a file's URL gives %d", got.Code)
	}
}

func TestApplyNumbersElements(t *testing.T) {
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{})
	source := r.drop(listing(3)).Source
	got := answerTo[applied](r, "/ui/apply", members{
		"recipe": r.learn(source, namesAndPrices()), "source": source, "texts": []string{"kettle 1", "/p/2", "stock", "absent"},
	})
	if got := fmt.Sprint(got.Marks["price"], got.Rows, got.Texts); got != "[8 13 18] [5 10 15] map[/p/2:[17] absent:[] kettle 1:[12] stock:[9 14 19]]" {
		t.Error(got)
	}
	if again := answerTo[applied](r, "/ui/apply", members{"recipe": got.YAML, "source": source}); len(again.Extraction.Records) != 3 {
		t.Errorf("the YAML gives %+v", again.Extraction)
	}
	broken := members{"fields": members{"name": members{"selector": "h2"}, "price": members{"selector": ".é > > b"}}}
	if faults := answerTo[applied](r, "/ui/apply", members{"recipe": broken, "source": source}).Errors; len(faults) != 1 || faults["price"].Position != 5 {
		t.Errorf("got the faults %+v", faults)
	}
}

func TestAClickedPriceIsNotTakenForItsWrapper(t *testing.T) {
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{})
	card := `<li class=card><h3>%s</h3><div class=meta><span class=%s>%s</span></div>`
	source := r.drop(`<meta charset=utf-8><header><span class=price>£0.00</span></header><ul>` +
		fmt.Sprintf(card, "Steel", "price", "£24.00") + fmt.Sprintf(card, "Glass", "price", "£18.50") + fmt.Sprintf(card, "Iron", "stock", "Sold out") +
		fmt.Sprintf(card, "Tin", "price", "£9.00") + `</ul><section><h3>Seen</h3><span class=price>£5.00</span></section>`).Source
	place := answerTo[applied](r, "/ui/apply", members{"source": source, "texts": []string{"£24.00"}}).Texts["£24.00"]
	training := members{"source": source, "examples": cssleuth.Examples{"price": {"£24.00"}}, "places": members{"price": place}}
	found := answerTo[learned](r, "/ui/learn", members{"pages": []members{training}, "all": true})
	if got := found.Discovery.Fields["price"].Values; !slices.Equal(got, []string{"£24.00", "£18.50", "£9.00"}) {
		t.Errorf("the prices are %q", got)
	}
}

func TestHintsNameNoOptions(t *testing.T) {
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{})
	training := members{"source": r.drop(listing(5)).Source, "examples": cssleuth.Examples{"name": {"Kettle 2"}}}
	found := answerTo[learned](r, "/ui/learn", members{"pages": []members{training}})
	if hints := strings.Join(found.Discovery.Fields["name"].Hints, "\n"); !strings.HasSuffix(hints, "or ask for all") {
		t.Errorf("the hints are %q", hints)
	}
}

func TestLearnTellsOfItsRun(t *testing.T) {
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{})
	source := r.drop(listing(3)).Source
	for example, fails := range map[string]bool{"Kettle 1": false, "Teapot": true} {
		pages := []members{{"source": source, "examples": members{"name": []string{example}}}}
		got := answerTo[learned](r, "/ui/learn", members{"pages": pages, "trace": true})
		if (got.Error != "") != fails || !fails && (len(got.Events) < 3 || got.Discovery.Recipe.URL != "") {
			t.Errorf("%s: %+v", example, got)
		}
	}
}

func TestARecipeKeepsItsStepsAndNeedsNoSecret(t *testing.T) {
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{})
	source := r.drop(listing(3)).Source
	got := answerTo[learned](r, "/ui/learn", members{
		"pages":  []members{{"source": source, "examples": members{"price": namesAndPrices()["price"]}}},
		"extend": "version: 1\nsteps: [{fill: Password, secret: SHOP_PASSWORD}]\nfields: {name: {selector: h2}}",
	}).Discovery.Recipe
	if found := answerTo[applied](r, "/ui/apply", members{"recipe": got, "source": source}); len(got.Steps) != 1 || found.Extraction.Status != cssleuth.StatusOK {
		t.Errorf("%+v gives %+v", got, found.Extraction)
	}
}

func (r routes) assertFixturePasses(learned *recipe.Recipe, sources ...cssleuth.Source) *download {
	r.Helper()
	got := answerTo[*download](r, "/ui/file", members{"recipe": learned, "sources": sources, "as": "fixture"})
	packed, err := zip.NewReader(bytes.NewReader(got.Data), int64(len(got.Data)))
	if err != nil {
		r.Fatal(err)
	}
	folder := r.TempDir()
	if err := os.CopyFS(folder, packed); err != nil {
		r.Fatal(err)
	}
	if report, err := cssleuth.Check(r.Context(), cssleuth.CheckRequest{Paths: []string{folder}}); err != nil || !report.OK {
		r.Errorf("check: %+v, %v", report, err)
	}
	return got
}

func TestFiles(t *testing.T) {
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{})
	source := r.drop(listing(3)).Source
	learned := r.learn(source, namesAndPrices())
	for as, part := range map[string]string{"recipe": "rows:", "csv": "Kettle 2,£2.50", "playwright": "playwright", "scrapy": "scrapy", "js": "price", "xpath": "price"} {
		got := answerTo[download](r, "/ui/file", members{"recipe": learned, "sources": []any{source}, "as": as})
		if !strings.HasPrefix(got.Name, "My-kettles") || !strings.Contains(string(got.Data), part) {
			t.Errorf("%s: %s has %s", as, got.Name, got.Data)
		}
	}
	if got := r.assertFixturePasses(learned, source, r.drop("<p>Nothing").Source); len(got.Notes) != 1 {
		t.Errorf("a page without the values gives the notes %q", got.Notes)
	}
	following := members{
		"version": 1, "fields": members{"link": members{"selector": "h1"}},
		"follow": []any{members{"link": "link", "fields": members{"sku": members{"selector": ".sku"}}}},
	}
	got := answerTo[download](r, "/ui/file", members{"recipe": following, "sources": []any{source}, "as": "csv"})
	if !strings.HasPrefix(string(got.Data), "source,status,link") || strings.Contains(string(got.Data), "sku") || !strings.Contains(strings.Join(got.Notes, ""), "linked pages") {
		t.Errorf("a recipe that follows links gives %s, with the notes %q", got.Data, got.Notes)
	}
}

func TestAFileKeepsToItsFolder(t *testing.T) {
	var requests atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer site.Close()
	above := t.TempDir()
	folder, outside := filepath.Join(above, "saved"), filepath.Join(above, "outside.css")
	links := []string{"files/own.css", "../outside.css", "%2e%2e/outside.css", "linked.css", "file://" + outside, site.URL}
	content := `<p>Kettle</p><link rel=stylesheet href="` + strings.Join(links, `"><link rel=stylesheet href="`) + `">`
	for _, err := range []error{
		os.MkdirAll(filepath.Join(folder, "files"), 0o700),
		os.WriteFile(filepath.Join(folder, "page.html"), []byte(content), 0o600),
		os.WriteFile(filepath.Join(folder, "files", "own.css"), []byte("p{color:teal}"), 0o600),
		os.WriteFile(outside, []byte("p{color:plum}"), 0o600),
		os.Symlink(outside, filepath.Join(folder, "linked.css")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	r := newRoutes(t, Options{Launch: new(cssleuth.FromFile(filepath.Join(folder, "page.html")))}, cssleuth.LoadOptions{})
	launched, dropped := answerTo[opened](r, "/ui/open", members{"launch": true}).Picture, r.drop(content).Picture
	if !strings.Contains(launched, "teal") || strings.Contains(launched+dropped, "plum") || strings.Contains(dropped, "teal") || requests.Load() > 0 {
		t.Errorf("%d requests, and the pictures\n%s\n%s", requests.Load(), launched, dropped)
	}
}

func TestALivePage(t *testing.T) {
	const (
		gif      = "GIF89a\x01\x00\x01\x00\x80\x00\xff"
		scripted = `<a rel=next href="?page=2">Next</a><link rel=stylesheet href=/members.css><img src=/dot.gif><style id=s></style><div id=host></div><script>
			s.sheet.insertRule("h2 { color: teal }")
			const root = host.attachShadow({mode: "closed"}), sheet = new CSSStyleSheet()
			sheet.replaceSync("b { color: plum }")
			root.adoptedStyleSheets = [sheet]
			root.innerHTML = "<b>Shadow</b>"
			document.body.insertAdjacentHTML("beforeend", "<h1 class=offer>Made by a script</h1>")</script>`
	)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, err := r.Cookie("member"); {
		case r.URL.Path == "/":
			http.SetCookie(w, &http.Cookie{Name: "member", Value: "1", HttpOnly: true, SameSite: http.SameSiteLaxMode})
			http.Redirect(w, r, "/shop/", http.StatusFound)
		case r.URL.Path == "/shop/":
			_, _ = io.WriteString(w, listing(3)+scripted)
		case err != nil:
			w.WriteHeader(http.StatusForbidden)
		case r.URL.Path == "/dot.gif":
			_, _ = io.WriteString(w, gif)
		default:
			w.Header().Set("Content-Type", "text/css")
			_, _ = io.WriteString(w, "p{color:navy}")
		}
	}))
	defer site.Close()
	r := newRoutes(t, Options{}, cssleuth.LoadOptions{Browser: browsertest.Path(t)})
	got := answerTo[opened](r, "/ui/open", members{"url": site.URL + "/"})
	for _, part := range []string{"color: teal", "color: plum", "color:navy", ">Shadow</b>", base64.StdEncoding.EncodeToString([]byte(gif))} {
		if !strings.Contains(got.Picture, part) {
			t.Errorf("%q is not in\n%s", part, got.Picture)
		}
	}
	if offer := r.learn(got.Source, cssleuth.Examples{"offer": {"Made by a script"}}); !offer.Render {
		t.Error("a script's value needs no browser")
	}
	learned := r.learn(got.Source, namesAndPrices())
	if learned.Render || learned.URL != site.URL+"/" || learned.Next == nil {
		t.Errorf("got the recipe %+v", learned)
	}
	live, err := cssleuth.Extract(t.Context(), cssleuth.ExtractRequest{Recipe: learned, Source: cssleuth.FromURL(learned.URL)})
	if err != nil || !slices.Equal(live.Fields["name"], []string{"Kettle 0", "Kettle 1", "Kettle 2"}) {
		t.Errorf("extract: %+v, %v", live, err)
	}
	r.assertFixturePasses(learned, got.Source)
}

// BenchmarkClick is what a click costs on a page of 5,000 elements: learn and apply, with
// the JSON of both sides.
func BenchmarkClick(b *testing.B) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, listing(1000)) }))
	defer site.Close()
	r := newRoutes(b, Options{}, cssleuth.LoadOptions{Browser: browsertest.Path(b)})
	for name, source := range map[string]cssleuth.Source{
		"file": r.drop(listing(1000)).Source, "live": answerTo[opened](r, "/ui/open", members{"url": site.URL}).Source,
	} {
		for fields, examples := range []cssleuth.Examples{{"name": namesAndPrices()["name"]}, namesAndPrices()} {
			b.Run(fmt.Sprintf("%s/fields=%d", name, fields+1), func(b *testing.B) {
				r := routes{b, r.api}
				last, earlier := "name", (*recipe.Recipe)(nil)
				if fields > 0 {
					last, earlier = "price", r.learn(source, cssleuth.Examples{"name": examples["name"]})
				}
				shown := answerTo[applied](r, "/ui/apply", members{"source": source, "texts": examples[last]}).Texts
				places := slices.Concat(shown[examples[last][0]], shown[examples[last][1]])
				for b.Loop() {
					request := members{"pages": []members{{"source": source, "examples": cssleuth.Examples{last: examples[last]}, "places": members{last: places}}}, "extend": earlier}
					written := answerTo[document](r, "/ui/document", members{"recipe": answerTo[learned](r, "/ui/learn", request).Discovery.Recipe})
					got := answerTo[applied](r, "/ui/apply", members{"recipe": written.YAML, "source": source})
					if len(got.Marks["name"]) != 1000 {
						b.Fatalf("%d marks", len(got.Marks["name"]))
					}
				}
			})
		}
	}
}
