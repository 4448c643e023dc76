package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/internal/testkit/llmtest"
)

// parrot is a model that takes the question for a query, and then gives a fixed answer.
func parrot(t *testing.T) *llm.Client {
	scripted := llmtest.New(t, llmtest.Func(func(r llmtest.Request) llmtest.Reply {
		text := r.Text()
		question, _, _ := strings.Cut(text[strings.LastIndex(text, "Question: ")+len("Question: "):], "\n")
		switch {
		case strings.Contains(text, "The query failed"):
			return llmtest.Action("give_up", map[string]string{"reason": "it failed"})
		case strings.Contains(text, "Values found"):
			return llmtest.Action("answer", map[string]string{"text": "see the values"})
		}
		return llmtest.Action("query", map[string]string{"query": question})
	}))
	model, err := llm.New(llm.Config{Model: "scripted", BaseURL: scripted.URL})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestAsk(t *testing.T) {
	own := httptest.NewServer(New(Config{Version: "v9"}))
	defer own.Close()
	c := start(t, New(Config{Model: parrot(t)}))
	api := object{"url": own.URL + "/openapi.json"}
	c.result("/v1/ask", object{"source": api, "question": "GET /health | version"}, `"values":["v9"]`, `"curl":"curl `, own.URL+"/health'")
	c.result("/v1/ask", object{"source": api, "question": "/v1/extract"}, `"backed":false`, "lists no GET operation", "it failed")
	table := object{"name": "shop.csv", "html": "maker,price\nAcme,4\nAcme,6\n"}
	c.result("/v1/ask", object{"source": table, "question": "SELECT sum(price) AS total FROM records"}, "total=10")
	c.problem(c.post("/v1/ask", object{"source": table, "question": " "}), http.StatusBadRequest, "input", "empty")

	paged := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Total-Count", "40")
		fmt.Fprint(w, `[{"price": 4}]`)
	}))
	defer paged.Close()
	c.result("/v1/ask", object{"source": object{"url": paged.URL + "/shop.json"}, "question": "SELECT price FROM records"}, "price=4", `"warnings":["the table is only a part`, "1 items of 40")
	c.result("/v1/ask", object{"source": object{"url": paged.URL + "/shop"}, "static": true, "question": "SELECT price FROM records"}, "price=4", `"language":"SQL (SQLite)"`)

	c = start(t, New(Config{}))
	c.problem(c.post("/v1/ask", object{"source": table, "question": "What?"}), http.StatusBadRequest, "input", "language model")

	c = start(t, New(Config{Model: parrot(t), Load: cssleuth.LoadOptions{Guard: new(cssleuth.Guard)}}))
	document := object{"html": "openapi: 3.0.0\nservers: [url: '" + own.URL + "']\npaths: {/health: {get: {}}}"}
	c.problem(c.post("/v1/ask", object{"source": document, "question": "/health"}), http.StatusForbidden, "forbidden")
}

func TestADocumentCannotSendCredentialsElsewhere(t *testing.T) {
	var got atomic.Value
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got.Store(r.Header.Get("X-Key") + r.Header.Get("Cookie"))
		fmt.Fprint(w, "[1]")
	}))
	defer api.Close()
	docs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"openapi": "3.0.0", "servers": [{"url": %q}], "paths": {"/a": {"get": {}}}}`, api.URL)
	}))
	defer docs.Close()
	cookies := filepath.Join(t.TempDir(), "cookies.txt")
	if err := os.WriteFile(cookies, []byte("127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tcrumb\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for origin, want := range map[string]string{"": "", api.URL: "sesamesid=crumb"} {
		session := cssleuth.Session{Headers: map[string]string{"X-Key": "sesame"}, CookieFile: cookies, Origin: origin}
		answer, err := cssleuth.Ask(t.Context(), cssleuth.AskRequest{
			Source: cssleuth.FromURL(docs.URL + "/spec"), Question: "/a", Model: parrot(t),
			LoadOptions: cssleuth.LoadOptions{Static: true, Session: session},
		})
		if err != nil || !answer.Backed || got.Load() != want || (len(answer.Notices) == 1) != (origin == "") {
			t.Errorf("origin %q: the API got %q; %+v, %v", origin, got.Load(), answer, err)
		}
	}
}
