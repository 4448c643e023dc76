package server

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestAccess(t *testing.T) {
	open := start(t, New(Config{Hosts: []string{"Robots.example"}}))
	for header, statuses := range map[string]map[string]int{
		"Host": {
			"localhost:1": 200, "[::1]:1": 200, "robots.example:1": 200,
			"other.example": 403, "localhost.other.example": 403, "192.0.2.1": 403,
		},
		"Origin": {open.url: 200, "https://other.example": 403, "null": 403, "http://127.0.0.1:1": 403},
	} {
		for value, status := range statuses {
			if got := open.send(t.Context(), http.MethodGet, "/health", nil, header, value); got.StatusCode != status {
				t.Errorf("%s: %s gave %d, want %d", header, value, got.StatusCode, status)
			}
		}
	}

	s := New(Config{Token: "sesame"})
	closed := start(t, s)
	closed.problem(closed.send(t.Context(), http.MethodGet, "/openapi.json", nil), http.StatusUnauthorized, "token")
	for _, op := range s.operations {
		for _, given := range []string{"", "Bearer", "Bearer sesam", "Basic sesame"} {
			closed.expect(closed.send(t.Context(), http.MethodPost, op.path, nil, "Authorization", given), http.StatusUnauthorized)
		}
	}
	closed.expect(closed.send(t.Context(), http.MethodGet, "/health", nil, "Host", "192.0.2.1"), http.StatusOK, `"ok"`)
	closed.expect(closed.send(t.Context(), http.MethodGet, "/openapi.json", nil, "Authorization", "bearer sesame"), http.StatusOK)
	closed.problem(closed.send(t.Context(), http.MethodGet, "/health", nil, "Host", "other.example"), http.StatusForbidden, "host")
}

func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", "192.0.2.1:0"} {
		if _, err := New(Config{}).Listen(address); !errors.Is(err, ErrNeedsToken) {
			t.Errorf("%s: %v", address, err)
		}
	}
}

type nothing struct{}

// withWait adds a route that works until release is closed or its context ends.
func withWait(s *Server) (started, release, cancelled chan nothing) {
	started, release, cancelled = make(chan nothing, 9), make(chan nothing), make(chan nothing, 9)
	Post(s, "/wait", "Wait", func(ctx context.Context, _ nothing) (nothing, error) {
		started <- nothing{}
		select {
		case <-release:
			return nothing{}, nil
		case <-ctx.Done():
			cancelled <- nothing{}
			return nothing{}, ctx.Err()
		}
	})
	return started, release, cancelled
}

func TestWorkIsBounded(t *testing.T) {
	s := New(Config{Workers: 1, Queue: 1})
	started, release, cancelled := withWait(s)
	c := start(t, s)
	first, leave := context.WithCancel(t.Context())
	defer leave()
	go c.send(first, http.MethodPost, "/wait", strings.NewReader("{}"))
	<-started

	replies := make(chan reply, 2)
	for range 2 {
		go func() { replies <- c.post("/wait", nothing{}) }()
	}
	refused := <-replies
	c.problem(refused, http.StatusTooManyRequests, "busy")
	if refused.Header.Get("Retry-After") == "" || len(started) > 0 {
		t.Errorf("headers %v; %d more requests started", refused.Header, len(started))
	}
	c.expect(c.send(t.Context(), http.MethodGet, "/health", nil), http.StatusOK)

	leave()
	<-cancelled
	<-started
	close(release)
	c.expect(<-replies, http.StatusOK)
}

func TestTimeLimit(t *testing.T) {
	s := New(Config{TimeLimit: time.Millisecond})
	withWait(s)
	c := start(t, s)
	c.problem(c.post("/wait", nothing{}), http.StatusGatewayTimeout, "time_limit")
}

func TestAPanicCostsNoWorker(t *testing.T) {
	s := New(Config{Workers: 1, Queue: -1})
	Post(s, "/panic", "Panic", func(context.Context, nothing) (nothing, error) { panic("a fault") })
	c := start(t, s)
	for range 2 {
		c.problem(c.post("/panic", nothing{}), http.StatusInternalServerError, "internal")
	}
}

func TestTheEndOfTheContextCancelsWork(t *testing.T) {
	s := New(Config{})
	started, _, cancelled := withWait(s)
	listener, err := s.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	go client{T: t, url: "http://" + listener.Addr().String()}.post("/wait", nothing{})
	go func() {
		<-started
		stop()
	}()
	if err := s.Serve(ctx, listener, nil); err != nil && !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	<-cancelled
}
