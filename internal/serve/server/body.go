package server

import (
	"bytes"
	"errors"
	"mime"
	"net/http"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/recipe"
)

const jsonType = "application/json"

var bodies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// readBody returns a buffer for releaseBody.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) (*bytes.Buffer, error) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != jsonType {
		return nil, refuse(http.StatusUnsupportedMediaType, "media_type", "send JSON, with Content-Type: %s", jsonType)
	}
	if r.ContentLength <= limit {
		body := bodies.Get().(*bytes.Buffer)
		_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, limit))
		if err == nil {
			return body, nil
		}
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); !tooLarge {
			return nil, badInput("the body could not be read: %v", err)
		}
	}
	return nil, refuse(http.StatusRequestEntityTooLarge, "too_large", "the body has more than %d bytes: the server's operator can raise the limit%s", limit, fault.Cite(r.Context(), fault.BodyLimit))
}

func releaseBody(body *bytes.Buffer) {
	const largestKept = 1 << 20
	if body.Cap() <= largestKept {
		body.Reset()
		bodies.Put(body)
	}
}

// decodeOptions let an escaped lone surrogate pass, which a browser's page source may have.
var decodeOptions = sync.OnceValue(func() json.Options {
	return json.JoinOptions(json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true),
		json.WithUnmarshalers(json.UnmarshalFunc(decodeRecipe)))
})

// decode uses this package because encoding/json takes several times as long on a
// page, and cannot say where in the body a fault is.
func decode(body []byte, request any) error {
	if !utf8.Valid(body) {
		return badInput("the body is not UTF-8: convert it, and any page in it, to UTF-8")
	}
	err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), request, decodeOptions())
	fault, understood := errors.AsType[*json.SemanticError](err)
	switch {
	case err == nil:
		return nil
	case !understood:
		return badInput("the body is not JSON: %v", err)
	case errors.Is(err, json.ErrUnknownName):
		return badInput("%s is not a member of this request: /openapi.json lists them", fault.JSONPointer)
	case fault.JSONPointer == "":
		return badInput("the body has to be a JSON object")
	case fault.Err != nil:
		return badInput("%s: %v", fault.JSONPointer, fault.Err)
	}
	return badInput("%s has the wrong type: /openapi.json gives the right one", fault.JSONPointer)
}

// decodeRecipe takes a recipe as an object, or as a string with the text of its file.
func decodeRecipe(data []byte, r *recipe.Recipe) error {
	var text string
	if data[0] == '"' && json.Unmarshal(data, &text) == nil {
		data = []byte(text)
	}
	return r.UnmarshalJSON(data)
}
