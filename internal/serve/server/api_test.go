package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/testkit/browsertest"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

// requestsFor has a request for every route that takes a page.
func requestsFor(source object) map[string]object {
	return map[string]object{
		"/v1/discover": {"pages": []object{{"source": source, "examples": object{"title": []string{"Kettles"}}}}},
		"/v1/extract":  {"source": source, "recipe": titleRecipe},
		"/v1/check":    {"pages": []object{{"source": source}}, "recipe": titleRecipe},
		"/v1/repair":   {"source": source, "recipe": titleRecipe},
		"/v1/audit":    {"source": source, "selector": "li:nth-child(n) > a > h2"},
		"/v1/import":   {"source": source, "selectors": "title\t//h1/text()\ngone\t.gone"},
		"/v1/ask":      {"source": source, "question": "h1"},
		"/v1/suggest":  {"source": source},
		"/v1/focus":    {"source": source, "text": "Steel ketle"},
		"/v1/select":   {"source": source, "selector": "h2"},
		"/v1/validate": {"source": source, "selector": "h1", "examples": []string{"Kettles"}},
	}
}

func TestEveryRouteIsAsDescribed(t *testing.T) {
	s := New(Config{Model: parrot(t)})
	c, requests := start(t, s), requestsFor(sample(t, "kettles.html"))
	for _, op := range s.operations {
		c.result(op.path, requests[op.path])
	}
	up := c.send(t.Context(), http.MethodGet, "/health", nil)
	c.conform(up.body, at(c.document, "paths", "/health", "get", "responses", "200", "content", jsonType))
}

func TestARecipesLife(t *testing.T) {
	c := start(t, New(Config{}))
	kettles, later := sample(t, "kettles.html"), sample(t, "kettles-later.html")
	records := []object{{"name": "Steel kettle", "price": "£24.00"}, {"name": "Glass teapot", "price": "£18.50"}}
	learned := c.result("/v1/discover", object{"pages": []object{{"source": kettles, "records": records}}}, "Travel kettle")["recipe"]
	c.result("/v1/extract", object{"recipe": learned, "source": sample(t, "mugs.html")}, `"status":"ok"`, `{"name":"Tin mug"`)
	wrong := object{"source": kettles, "expected": object{"fields": object{"name": []string{"Tin mug"}}}}
	c.result("/v1/check", object{"recipe": learned, "pages": []object{wrong}}, `"ok":false`, `"expected":["Tin mug"]`)

	learned = c.result("/v1/discover", object{"pages": []object{{"source": kettles, "examples": object{"name": []string{"Steel kettle", "Glass teapot"}}}}})["recipe"]
	later["html"] = strings.ReplaceAll(later["html"].(string), "product-name", "heading")
	c.result("/v1/extract", object{"recipe": learned, "source": later}, `"status":"missing"`)
	mended := c.result("/v1/repair", object{"recipe": learned, "source": later}, `"status":"repaired"`)["recipe"]
	c.result("/v1/extract", object{"recipe": mended, "source": later}, `"status":"ok"`, "Steel kettle")
}

func TestSamples(t *testing.T) {
	c := start(t, New(Config{}))
	request := object{
		"pages":   []object{{"source": object{"html": "<h1>Tin</h1><p><b class=price>$4.00</b>"}, "examples": object{"cost": []string{"$4.00"}}}},
		"samples": []object{{}, {"html": "<h1>Clay</h1><p><b class=price>$9.00</b> <b class=price>$6.00</b>"}},
		"prefer":  []string{"itemprop"},
	}
	c.result("/v1/discover", request, "sample 1 is left out", `"ask":{"source":"sample 2"`, "could not be met")
	request["samples"] = slices.Repeat([]object{{"html": "<p>"}}, learn.MaxSamples+1)
	c.problem(c.post("/v1/discover", request), http.StatusBadRequest, "input", "at most 1000")
}

func TestViews(t *testing.T) {
	c, source := start(t, New(Config{})), sample(t, "kettles.html")
	c.result("/v1/focus", object{"source": source, "text": "Steel kettle", "budget": 200}, `"found":1`)
	c.result("/v1/select", object{"source": source, "selector": ".product h2"}, `"count":4`)
	request := object{"source": source, "selector": ".product h2", "examples": []string{"Steel kettle", "Glass teapot"}}
	c.result("/v1/validate", request, `"passed":true`)
	request["not"] = []string{"Travel kettle"}
	c.result("/v1/validate", request, `"passed":false`)
}

func TestHintsNameMembers(t *testing.T) {
	c, source := start(t, New(Config{})), sample(t, "kettles.html")
	request := object{"pages": []object{{"source": source, "examples": object{"name": []string{"Glass teapot"}}}}}
	c.result("/v1/discover", request, `ask for all (\"all\")`)
	request["count"] = 99
	c.problem(c.post("/v1/discover", request), 422, "no_selector", `(without \"count\")`)
}

func TestBadRequests(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "sesame")
	site := httptest.NewServer(http.NotFoundHandler())
	site.Close()
	c := start(t, New(Config{BodyLimit: 1000, Load: cssleuth.LoadOptions{Static: true, AllowEnv: []string{"SHOP_TOKEN"}}}))
	const page = `"source": {"html": "<h1>Kettles</h1>"}`
	live := fmt.Sprintf(`"source": {"url": %q}`, site.URL)
	withSecret := fmt.Sprintf("%s\nsession: {origin: %q, headers: [{name: Key, env: SHOP_TOKEN}]}", titleRecipe, site.URL)
	for _, test := range []struct {
		path, body string
		status     int
		code, text string
	}{
		{"/v1/extract", `{"source"`, 400, "input", "not JSON"},
		{"/v1/extract", "{\"source\": {\"html\": \"<h1>caf\xe9\"}}", 400, "input", "not UTF-8"},
		{"/v1/extract", "\xff\xfe{\x00}\x00", 400, "input", "not UTF-8"},
		{"/v1/extract", `{} {}`, 400, "input", "not JSON"},
		{"/v1/extract", `[]`, 400, "input", "JSON object"},
		{"/v1/extract", `null`, 400, "input", "recipe"},
		{"/v1/extract", `{"source": "page.html"}`, 400, "input", "/source has the wrong type"},
		{"/v1/extract", `{"recipe": "shop.yaml"}`, 400, "input", "/recipe: "},
		{"/v1/extract", `{"AllowEnv": ["SHOP_TOKEN"]}`, 400, "input", "/AllowEnv is not a member"},
		{"/v1/extract", `{"session": {"CookieFile": "cookies.txt"}}`, 400, "input", "/session/CookieFile is not a member"},
		{"/v1/extract", fmt.Sprintf(`{%s, "recipe": %q}`, live, withSecret), 400, "input", "wants the environment variable"},
		{"/v1/focus", `{}`, 400, "input", "url or html"},
		{"/v1/discover", `{"Model": {}}`, 400, "input", "/Model is not a member"},
		{"/v1/check", `{"Paths": ["."]}`, 400, "input", "/Paths is not a member"},
		{"/v1/check", `{"update": true}`, 400, "input", "recipe"},
		{"/v1/focus", `{"source": {"url": "file:///page.html"}}`, 400, "input", "http"},
		{"/v1/focus", `{` + page + `, "budget": 5}`, 400, "input", "at least 100"},
		{"/v1/focus", `{` + live + `}`, 502, "unreachable", site.URL},
		{"/v1/select", `{` + page + `, "selector": "h1["}`, 400, "input", "h1["},
		{"/v1/select", `{` + page + `, "selector": "h1", "page": 9}`, 400, "input", "page"},
		{"/v1/validate", `{` + page + `, "selector": "h1"}`, 400, "input", "examples"},
		{"/v1/discover", `{"pages": [{` + page + `, "examples": {"a": ["Mugs"]}}]}`, 422, "no_selector", "Mugs"},
		{"/v1/discover", `{"min_confidence": 1, "pages": [{` + page + `, "examples": {"a": ["Kettles"]}}]}`, 422, "low_confidence", "confidence"},
		{"/v1/extract", strings.Repeat(" ", 1001), 413, "too_large", "1000 bytes"},
		{"/v1/nothing", `{}`, 404, "not_found", "/openapi.json"},
		{"/health", `{}`, 405, "method", "GET"},
	} {
		t.Run(test.code, func(t *testing.T) {
			c := client{t, c.url, c.document, c.schemas}
			c.problem(c.send(t.Context(), http.MethodPost, test.path, strings.NewReader(test.body)), test.status, test.code, test.text)
		})
	}
	for path, pages := range map[string]string{"/v1/extract": live, "/v1/repair": live, "/v1/check": `"pages": [{` + live + `}]`} {
		got := string(c.send(t.Context(), http.MethodPost, path, strings.NewReader(fmt.Sprintf(`{%s, "recipe": %q}`, pages, withSecret))).body)
		if strings.Contains(got, "--allow-env") || !strings.Contains(got, "post its html") {
			t.Errorf("%s gives advice that a client cannot take: %s", path, got)
		}
	}
	unsized := struct{ *strings.Reader }{strings.NewReader(strings.Repeat(" ", 1001))}
	c.problem(c.send(t.Context(), http.MethodPost, "/v1/extract", unsized), 413, "too_large")
	c.problem(c.send(t.Context(), http.MethodPost, "/v1/extract", nil, "Content-Type", "text/plain"), 415, "media_type")
}

func TestTheGuardHoldsOnEveryRoute(t *testing.T) {
	var visits atomic.Int64
	private := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer private.Close()
	guard, err := cssleuth.NewGuard()
	if err != nil {
		t.Fatal(err)
	}
	c := start(t, New(Config{Model: parrot(t), Load: cssleuth.LoadOptions{Guard: guard, Static: true}}))
	for path, request := range requestsFor(object{"url": private.URL}) {
		if path == "/v1/check" { // where a page that fails is a result
			c.result(path, request, `"ok":false`)
		} else {
			c.problem(c.post(path, request), http.StatusForbidden, "forbidden")
		}
	}
	if visits.Load() > 0 {
		t.Error("the private site was reached")
	}
}

func TestRenderedRequestsShareNoCookies(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><body><script>document.write("<h1>" + (document.cookie || "new")); document.cookie = "seen=1"</script>`)
	}))
	defer site.Close()
	load := cssleuth.LoadOptions{Browser: browsertest.Path(t)}
	var err error
	if load.Guard, err = cssleuth.NewGuard(site.Listener.Addr().String()); err != nil {
		t.Fatal(err)
	}
	if load.Shared, err = cssleuth.NewBrowser(load); err != nil {
		t.Fatal(err)
	}
	defer load.Shared.Close()
	c := start(t, New(Config{Load: load}))
	for range 2 {
		c.result("/v1/extract", object{"recipe": titleRecipe, "source": object{"url": site.URL}, "render": true}, `"title":["new"]`)
	}
}

func TestAFailingModelIsNotNamed(t *testing.T) {
	scripted := llmtest.New(t, llmtest.Error(http.StatusUnauthorized, "no such key"))
	model, err := llm.New(llm.Config{Model: "scripted", BaseURL: scripted.URL})
	if err != nil {
		t.Fatal(err)
	}
	c := start(t, New(Config{Model: model}))
	got := c.post("/v1/discover", object{"describe": "the names", "pages": []object{{"source": sample(t, "kettles.html")}}})
	c.problem(got, http.StatusBadGateway, "model", "its log says why")
}

func TestValidateHasAViewWithoutABudget(t *testing.T) {
	start(t, New(Config{})).result("/v1/validate",
		object{"source": object{"html": "<h1>Kettles</h1>"}, "selector": "h1", "examples": []string{"Kettles"}}, `"view":"passed with 1 value`)
}
