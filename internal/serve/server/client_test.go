package server

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

const titleRecipe = "version: 1\nfields: {title: {selector: h1}}"

// A client calls a server on loopback, and holds what passes to its OpenAPI document.
type client struct {
	*testing.T
	url      string
	document object
	schemas  map[string]*jsonschema.Schema
}

type reply struct {
	*http.Response
	body []byte
}

func start(t *testing.T, s *Server) client {
	listening := httptest.NewServer(s)
	t.Cleanup(listening.Close)
	c := client{T: t, url: listening.URL}
	described := c.send(t.Context(), http.MethodGet, "/openapi.json", nil, "Authorization", "Bearer "+s.config.Token)
	if err := json.Unmarshal(bytes.ReplaceAll(described.body, []byte("#/components/schemas/"), []byte("#/$defs/")), &c.document); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(encode(at(c.document, "components", "schemas")), &c.schemas); err != nil {
		t.Fatal(err)
	}
	// Closed, so that a member which the document lacks is a failure.
	for _, schema := range c.schemas {
		schema.AdditionalProperties = &jsonschema.Schema{Not: new(jsonschema.Schema)}
	}
	return c
}

// send takes headers as names and values. It gives no response if ctx ends.
func (c client) send(ctx context.Context, method, path string, body io.Reader, headers ...string) reply {
	request, _ := http.NewRequestWithContext(ctx, method, c.url+path, body)
	request.Header.Set("Content-Type", jsonType)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{&http.Response{}, []byte(err.Error())}
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return reply{response, answer}
}

func (c client) post(path string, request any) reply {
	return c.send(c.Context(), http.MethodPost, path, bytes.NewReader(encode(request)))
}

// result requires a result that has each of the texts.
func (c client) result(path string, request any, texts ...string) object {
	c.Helper()
	got := c.post(path, request)
	c.expect(got, http.StatusOK, texts...)
	operation := at(c.document, "paths", path, "post")
	c.conform(encode(request), at(operation, "requestBody", "content", jsonType))
	return c.conform(got.body, at(operation, "responses", "200", "content", got.Header.Get("Content-Type")))
}

func (c client) problem(got reply, status int, code string, texts ...string) {
	c.Helper()
	c.expect(got, status, append(texts, `"code":"`+code+`"`)...)
	c.conform(got.body, at(c.document, "components", "responses", "Problem", "content", got.Header.Get("Content-Type")))
}

func (c client) expect(got reply, status int, texts ...string) {
	c.Helper()
	if got.StatusCode != status {
		c.Fatalf("status %d, want %d: %s", got.StatusCode, status, got.body)
	}
	for _, text := range texts {
		if !strings.Contains(string(got.body), text) {
			c.Errorf("the answer lacks %s: %s", text, got.body)
		}
	}
}

func (c client) conform(body []byte, content any) (value object) {
	c.Helper()
	schema := jsonschema.Schema{Ref: at(content, "schema", "$ref").(string), Defs: c.schemas}
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = json.Unmarshal(body, &value)
	}
	if err == nil {
		err = resolved.Validate(value)
	}
	if err != nil {
		c.Fatalf("not as the OpenAPI document says: %v\n%.2000s", err, body)
	}
	return value
}

func at(value any, keys ...string) any {
	for _, key := range keys {
		value = value.(object)[key]
	}
	return value
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func sample(t *testing.T, name string) object {
	html, err := os.ReadFile("../../../fixtures/pages/shop/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return object{"html": string(html), "url": "https://shop.example/" + name}
}
