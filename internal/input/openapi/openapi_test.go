package openapi

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cssleuth/cssleuth/agent/ask"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/internal/load"
)

const pets = `openapi: 3.0
servers: [{url: "/{v}", variables: {v: {default: v1}}}]
paths:
  /pets:
    parameters: [$ref: "#/components/parameters/limit"]
    get:
      summary: List pets
      parameters: [{name: kind, in: query, required: true, schema: {enum: [cat, dog]}}]
      responses:
        200: {content: {application/json: {schema: {items: {$ref: "#/components/schemas/Pet"}}}}}
  /pets/{id}: {get: {}}
  /pets/reset: {post: {}}
  /far: {get: {servers: [url: "https://other.invalid"]}}
components:
  parameters:
    limit: {name: limit, in: query, schema: {type: integer}}
  schemas:
    Pet: {properties: {name: {}, parent: {$ref: "#/components/schemas/Pet"}}}
`

func serve(t *testing.T, session load.Session, handler http.HandlerFunc) *Source {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	loader := load.New(load.Options{Session: session})
	t.Cleanup(loader.Close)
	s, err := Read([]byte(pets), server.URL+"/openapi.yaml", loader)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOutline(t *testing.T) {
	s := serve(t, load.Session{}, http.NotFound)
	want := "GET /pets - List pets\n  parameters: kind (one of cat, dog; required), limit (integer)\n  returns: [{name, parent{name, parent}}]\nGET /pets/{id}\n"
	if got := outline(s.operations, 500); got != want {
		t.Errorf("got %q", got)
	}
	many := make([]operation, 900)
	for i := range many {
		many[i] = operation{path: fmt.Sprintf("/things/%d", i), summary: "A thing"}
	}
	many[800].summary = "Invoices"
	if got := outline(many, 200); tokens.Count(got) > 200 || !strings.Contains(got, "more are not shown") {
		t.Errorf("got %s", got)
	}
	if got := nearest(many, "invoice"); !strings.HasPrefix(got, "GET /things/800 - Invoices") {
		t.Errorf("got %s", got)
	}
}

func TestServers(t *testing.T) {
	const home = "http://docs.example/a/spec.json"
	for _, test := range []struct{ members, home, want string }{
		{`"openapi": "3.1.0"`, home, "http://docs.example"},
		{`"openapi": "3.1.0", "servers": [{"url": "https://x.example"}, {"url": "v2/"}]`, home, "http://docs.example/a/v2"},
		{`"openapi": "3.1.0", "servers": [{"url": "file:///"}, {"url": "https://me:pw@x.example/api"}]`, "", "https://x.example/api"},
		{`"openapi": "3.1.0", "servers": [{"url": "/api"}]`, "", `add "servers:`},
		{`"swagger": "2.0", "host": "x.example", "basePath": "/v2", "schemes": ["http", "https"]`, "", "https://x.example/v2"},
		{`"swagger": "2.0", "basePath": "/v2"`, home, "http://docs.example/v2"},
		{`"swagger": "2.0"`, "", `add "host:`},
	} {
		data := []byte("\ufeff" + `{"paths": {"/a": {"get": {}}}, ` + test.members + "}")
		s, err := Read(data, test.home, nil)
		if !Recognise(data) || err == nil && s.server.String() != test.want || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %+v, %v", test.members, s, err)
		}
	}
	for _, other := range []string{"<pre>\nopenapi: 3.0.0\n</pre>", `{"name": "openapi"}`, "openapi,paths\n1,2"} {
		if Recognise([]byte(other)) {
			t.Errorf("%q is taken for a document", other)
		}
	}
}

func TestOnlyListedOperationsAreRequested(t *testing.T) {
	var strays atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer other.Close()
	s := serve(t, load.Session{}, func(w http.ResponseWriter, r *http.Request) {
		to := map[string]string{"/v1/pets/away": other.URL + "/v1/pets", "/v1/pets/up": "/admin", "/v1/pets/old": "/v1/pets/7"}[r.URL.Path]
		if to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		fmt.Fprintf(w, "[%q]", r.Method+" "+r.RequestURI)
	})
	for query, want := range map[string]string{
		"GET /pets?kind=a b#c&limit=5":  "/v1/pets?kind=a%20b%23c&limit=5",
		s.Origin() + "/v1/pets/7":       "/v1/pets/7",
		"v1/pets/caf%C3%A9":             "/v1/pets/caf%C3%A9",
		"/pets?kind=a || b+1&limit=1+2": "/v1/pets?kind=a%20%7C%7C%20b%2B1&limit=1%202",
		"/pets/old":                     "/v1/pets/7",
	} {
		if q, err := ask.Run(t.Context(), s, query); err != nil || q.Values[0] != "GET "+want || !strings.HasSuffix(q.Curl, want+"'") {
			t.Errorf("%s: got %+v", query, q)
		}
	}
	host := strings.TrimPrefix(other.URL, "http://")
	for _, query := range []string{
		"DELETE /pets/7", "/pets/reset", "/far", "/admin", "/pets/{id}", "/pets?colour=red", "/pets/7?_method=DELETE", "/pets/away", "/pets/up",
		other.URL + "/v1/pets", "//" + host + "/v1/pets", "@" + host + "/v1/pets", s.Origin() + "@" + host + "/v1/pets", `/\` + host,
		"/pets/..", "/pets/%2e%2E", "/pets/%252e%252e", "/pets/..;", "/pets/7%2fdelete", "/pets/7%252Fdelete", "/pets/.%09.", "/pets/7%0d%0aX",
	} {
		if q, err := ask.Run(t.Context(), s, query); err == nil {
			t.Errorf("%s: got %+v", query, q)
		}
	}
	if strays.Load() > 0 {
		t.Error("another origin was reached")
	}
}

func TestAnswers(t *testing.T) {
	for _, test := range []struct{ body, link, query, want string }{
		{`[{"name": "Zo\u00eb", "kg": 4.50}]`, "", "", `[{"name":"Zoë","kg":4.50}]||`},
		{`{"items": [{"n": 1}, {"n": 2}], "total": 2, "next": null}`, "", " | .items[].n", "[1 2]||"},
		{`{"items": [{"n": 1}], "meta": {"total_count": 9}}`, "", " | items", `[{"n":1}]|the API gave one page of several: it has 1 items of 9|`},
		{`{"rows": [[1, "a"]], "next": "1"}`, "", " | rows", `[[1,"a"]]|the API gave one page of several: the next is 1|`},
		{`{"data": [1], "has_more": true}`, "", "", "has_more is true"},
		{`[1]`, `</a?p=0>; rel="prev", </a?p=2>; rel="next"`, "", "the next is /a?p=2|"},
		{`[1, 2]`, "", "?limit=2", "there may be more"},
		{`{"total": 30}`, "", "", "[total: 30]||"},
		{`{"items": [], "total": 0}`, "", " | items.n", "[]||"},
		{`{"items": [{"n": 1}]}`, "", " | name", "It has: items.n"},
		{`<!DOCTYPE html><p>Log in`, "", "", "a web page"},
		{`"` + strings.Repeat("a", largestAnswer), "", "", "larger than 8 MB"},
		{"", "", "/404", "[]||HTTP 404 Not Found: no such pet"},
	} {
		s := serve(t, load.Session{}, func(w http.ResponseWriter, _ *http.Request) {
			if w.Header().Set("Link", test.link); test.body == "" {
				http.Error(w, "no such pet", http.StatusNotFound)
			}
			fmt.Fprint(w, test.body)
		})
		q, _ := ask.Run(t.Context(), s, "/pets"+test.query)
		if got := fmt.Sprintf("%v|%s|%s", q.Values, q.Partial, q.Error); !strings.Contains(got, test.want) {
			t.Errorf("%.60s: got %s, want %s", test.body, got, test.want)
		}
	}
}

func TestCurlRunsAndHoldsNoSecret(t *testing.T) {
	t.Setenv("PETS_KEY", "sesame-0123")
	t.Setenv("X_TENANT", "north")
	session := load.Session{HeaderEnv: map[string]string{"X-Key": "PETS_KEY"}, Headers: map[string]string{"X-Tenant": "north"}}
	s := serve(t, session, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.URL.Path, " ", r.URL.Query().Get("kind"), " ", r.Header.Get("X-Key"), " ", r.Header.Get("X-Tenant"))
	})
	const echoed = "/v1/pets/it's $(echo x)`echo y`[1-2] "
	q, err := ask.Run(t.Context(), s, "/pets/it's $(echo x)`echo y`[1-2]")
	if err != nil || q.Values[0] != echoed+" REDACTED north" || strings.Contains(q.Curl, "sesame") || strings.Contains(q.Curl, "north") {
		t.Fatalf("got %+v", q)
	}
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl is not installed")
	}
	if got, err := exec.CommandContext(t.Context(), "sh", "-c", q.Curl+" --noproxy '*' -m 60").Output(); string(got) != echoed+" sesame-0123 north" {
		t.Errorf("%s gave %q, %v", q.Curl, got, err)
	}
}

func TestARoundListIsDoubted(t *testing.T) {
	hundred := "[" + strings.Repeat("1,", 99) + "1]"
	for body, want := range map[string]bool{hundred: true, "[1]": false, `{"next": null, "a": ` + hundred + "}": false, `{"total": 100, "a": ` + hundred + "}": false} {
		s := serve(t, load.Session{}, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
		if _, err := s.Query(t.Context(), "/pets"); err != nil || (len(s.Warnings()) == 1) != want {
			t.Errorf("%.20s: got %q, %v", body, s.Warnings(), err)
		}
	}
	if got := Doubt(load.Reply{Body: "a,b"}, 1000); !strings.Contains(got, "exactly 1000 rows") {
		t.Errorf("got %q for CSV", got)
	}
}
