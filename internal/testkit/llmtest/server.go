// Package llmtest is a scripted OpenAI server on the loopback interface, for
// testing how code handles a model's answers through the real client.
//
//	server := llmtest.New(t, llmtest.Status(429), llmtest.Action("open", nil))
//	client, err := llm.New(llm.Config{Model: "scripted", BaseURL: server.URL})
package llmtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// Server gives its replies in order, and then repeats the last.
type Server struct {
	// URL is the base URL for a client.
	URL string

	mu       sync.Mutex
	requests []Request
}

// Request is what a client sent.
type Request struct {
	// Mode is "tool", "json_schema" or "responses", or "text" for a plain chat.
	Mode string
	// Messages are the texts of the messages, the system's first.
	Messages []string
	// Actions are the names that the schema allows.
	Actions []string
	Schema  string
	Body    string
	Target  string // path and query
	Header  http.Header
}

// Text returns all the messages as one text.
func (r Request) Text() string { return strings.Join(r.Messages, "\n") }

// Last returns the last message, which holds the newest observation.
func (r Request) Last() string { return r.Messages[len(r.Messages)-1] }

// New starts a server that stops with the test.
func New(t testing.TB, replies ...Reply) *Server {
	t.Helper()
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := read(r)
		s.mu.Lock()
		n := len(s.requests)
		s.requests = append(s.requests, request)
		s.mu.Unlock()
		if len(replies) == 0 {
			t.Errorf("llmtest: no request was expected, got %s", request.Body)
			Status(http.StatusBadRequest)(w, r, request)
			return
		}
		replies[min(n, len(replies)-1)](w, r, request)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Requests returns the requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func read(r *http.Request) Request {
	body, _ := io.ReadAll(r.Body) // a cut body shows as an empty request
	get := gjson.ParseBytes(body).Get
	request := Request{Mode: "text", Body: string(body), Target: r.RequestURI, Header: r.Header}
	messages := get("messages.#.content")
	switch {
	case strings.HasSuffix(r.URL.Path, "/responses"):
		request.Mode, request.Schema = "responses", get("tools.0.parameters").Raw
		messages = get("input.#.content")
	case get("tools").Exists():
		request.Mode, request.Schema = "tool", get("tools.0.function.parameters").Raw
	case get("response_format").Exists():
		request.Mode, request.Schema = "json_schema", get("response_format.json_schema.schema").Raw
	}
	for _, message := range messages.Array() {
		request.Messages = append(request.Messages, message.String())
	}
	for _, path := range []string{"properties.action.enum", "anyOf.#.properties.action.enum.0"} {
		for _, name := range gjson.Get(request.Schema, path).Array() {
			request.Actions = append(request.Actions, name.String())
		}
	}
	return request
}

func encode(v any) string {
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}
