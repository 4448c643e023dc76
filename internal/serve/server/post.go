package server

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"time"

	"github.com/cssleuth/cssleuth"
)

// Post adds a route that takes one struct as JSON and answers with another. It needs
// the token, waits its turn in the queue, and is described in /openapi.json. An error
// of one of the root package's kinds becomes the problem for that kind.
//
// If Request embeds [cssleuth.LoadOptions], call gets them with the operator's in force.
func Post[Request, Result any](s *Server, path, summary string, call func(context.Context, Request) (Result, error)) {
	s.operations = append(s.operations, operation{path, summary, reflect.TypeFor[Request](), reflect.TypeFor[Result]()})
	s.Handle("POST "+path, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		s.work(w, r, &request, func(ctx context.Context) (any, error) { return call(ctx, request) })
	}))
}

// work fills in request, which call uses, and answers with the result.
func (s *Server) work(w http.ResponseWriter, r *http.Request, request any, call func(context.Context) (any, error)) {
	if !s.queue.enter() {
		s.fail(w, r, refuse(http.StatusTooManyRequests, "busy", "every worker is busy and the queue is full: try again"))
		return
	}
	defer s.queue.leave()
	ctx, cancel := context.WithTimeout(clientContext(r), s.config.TimeLimit)
	defer cancel()
	body, err := readBody(w, r, s.config.BodyLimit)
	var result any
	if err == nil {
		defer releaseBody(body)
		err = s.queue.run(ctx, func() (err error) {
			if err = decode(body.Bytes(), request); err == nil {
				s.impose(request)
				result, err = call(ctx)
			}
			return err
		})
	}
	switch {
	case err == nil:
		s.answer(w, r, result)
	case r.Context().Err() != nil:
		s.fail(w, r, refuse(statusClientLeft, "cancelled", "the request was cancelled"))
	case ctx.Err() != nil:
		s.fail(w, r, refuse(http.StatusGatewayTimeout, "time_limit", "the request took more than the server's limit of %v", s.config.TimeLimit))
	default:
		s.fail(w, r, err)
	}
}

// impose puts the operator's options in a request's, but for the few that a client
// may choose. It is done here so that no route can forget the guard.
func (s *Server) impose(request any) {
	field := reflect.ValueOf(request).Elem().FieldByName("LoadOptions")
	if !field.IsValid() {
		return
	}
	asked, load := field.Interface().(cssleuth.LoadOptions), s.config.Load
	load.Static, load.Render = load.Static || asked.Static, load.Render || asked.Render
	load.Session.UserAgent = cmp.Or(asked.Session.UserAgent, load.Session.UserAgent)
	load.Session.Viewport = cmp.Or(asked.Session.Viewport, load.Session.Viewport)
	load.Session.Locale = cmp.Or(asked.Session.Locale, load.Session.Locale)
	load.Parameters = asked.Parameters
	load.AllowEnv = nil // a posted recipe is a stranger's
	field.Set(reflect.ValueOf(load))
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request, result any) {
	body, err := json.Marshal(result)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	write(w, http.StatusOK, jsonType, body)
}

// write ignores its errors, which only say that the client has left.
func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTime))
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n'))
}
