// Package server is cssleuth's HTTP door: it decodes the root package's requests,
// calls it, and encodes its results. It keeps nothing between requests.
//
// [Post], [Server.Handle] and [Server.Public] add routes behind the same checks.
package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/llm"
)

// The defaults of a [Config].
const (
	DefaultQueue     = 128
	DefaultBodyLimit = 16 << 20
	DefaultTimeLimit = 5 * time.Minute
)

// transferTime is how long a client may take to send a request, or to read an answer.
const transferTime = time.Minute

// DefaultWorkers is more than the cores, since a worker may wait for a site or a model.
func DefaultWorkers() int { return 4 * runtime.GOMAXPROCS(0) }

// A Config is what the operator decides, and no request can.
type Config struct {
	// Token, if set, has to be sent as a bearer token.
	Token string
	// Hosts are the names, besides localhost, by which clients may call the server.
	Hosts []string
	// Workers is how many requests run at once, and Queue how many more may wait.
	// A negative Queue means none.
	Workers, Queue int
	// BodyLimit is the size of the largest request, in bytes.
	BodyLimit int64
	// TimeLimit is the longest that a request may wait and run.
	TimeLimit time.Duration
	// Load holds for every page. Its Guard decides which addresses are reached.
	Load cssleuth.LoadOptions
	// Model, if set, serves discovery and repair.
	Model *llm.Client
	// Log, if set, gets a line for each request.
	Log *slog.Logger
	// Version is the program's.
	Version string
}

// A Server is an [http.Handler]. Add routes before it serves.
type Server struct {
	config     Config
	routes     *http.ServeMux
	queue      *queue
	operations []operation
}

// New returns a server with the API's routes.
func New(config Config) *Server {
	config.Workers = cmp.Or(config.Workers, DefaultWorkers())
	config.Queue = max(cmp.Or(config.Queue, DefaultQueue), 0)
	config.BodyLimit = cmp.Or(config.BodyLimit, DefaultBodyLimit)
	config.TimeLimit = cmp.Or(config.TimeLimit, DefaultTimeLimit)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	s := &Server{config: config, routes: http.NewServeMux(), queue: newQueue(config.Workers, config.Queue)}
	s.addAPI()
	return s
}

// Handle adds a route, with a pattern of [http.ServeMux], that needs the token.
// It does not wait for a worker, so it is for what takes no work.
func (s *Server) Handle(pattern string, handler http.Handler) {
	s.Public(pattern, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.checkToken(r); err != nil {
			s.fail(w, r, err)
			return
		}
		handler.ServeHTTP(w, r)
	}))
}

// Public adds a route that needs no token, such as a page's static files. Host and
// Origin are still checked.
func (s *Server) Public(pattern string, handler http.Handler) { s.routes.Handle(pattern, handler) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, start := &recorder{ResponseWriter: w, status: http.StatusOK}, time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			s.fail(answer, r, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
		// The query and the body may hold secrets, so they are left out.
		s.config.Log.Info("request", "method", r.Method, "path", r.URL.Path, "status", answer.status,
			"duration", time.Since(start).Round(time.Microsecond), "client", r.RemoteAddr)
	}()
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	if err := cmp.Or(s.checkHost(r), checkOrigin(r), s.checkRoute(w, r)); err != nil {
		s.fail(answer, r, err)
		return
	}
	s.routes.ServeHTTP(answer, r)
}

// checkRoute says as a problem what the mux would say in plain text.
func (s *Server) checkRoute(w http.ResponseWriter, r *http.Request) error {
	probe := *r
	for _, probe.Method = range []string{r.Method, http.MethodPost, http.MethodGet} {
		switch _, pattern := s.routes.Handler(&probe); {
		case pattern == "":
		case probe.Method == r.Method:
			return nil
		default:
			w.Header().Set("Allow", probe.Method)
			return refuse(http.StatusMethodNotAllowed, "method", "this route takes %s", probe.Method)
		}
	}
	return refuse(http.StatusNotFound, "not_found", "there is no such route: /openapi.json lists them")
}

// Serve answers requests until drain is closed, and then finishes those under way.
// The end of ctx cancels them instead.
func (s *Server) Serve(ctx context.Context, listener net.Listener, drain <-chan struct{}) error {
	server := &http.Server{
		Handler:           s,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ErrorLog:          slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       transferTime,
		IdleTimeout:       2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-drain:
		s.config.Log.Info("finishing the requests under way")
	case <-ctx.Done():
	}
	if server.Shutdown(ctx) != nil {
		_ = server.Close() // Its error is the listener's, which is closed already.
		return context.Cause(ctx)
	}
	return err
}

// A recorder notes a response's status, for the log.
type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
