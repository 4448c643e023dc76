package fleettest

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"testing"

	"go.temporal.io/sdk/client"

	"github.com/cssleuth/cssleuth/fleet/internal/child"
	"github.com/cssleuth/cssleuth/fleet/internal/connect"
	"github.com/cssleuth/cssleuth/fleet/internal/devserver"
)

// A Server is Temporal's development server.
type Server struct {
	Address string

	t       testing.TB // nil for the shared server
	options devserver.Options
	process *child.Process
	client  client.Client
}

// Temporal starts a server for one test and its subtests, which may stop and restart it.
func Temporal(t testing.TB) *Server {
	t.Helper()
	s := start(t, filepath.Join(t.TempDir(), "temporal.db"))
	s.t = t
	t.Cleanup(s.close)
	return s
}

var shared struct {
	sync.Mutex
	server *Server
}

// Shared returns the one server of a package's tests, in which each takes a task queue
// of its own. It cannot be stopped. The package's TestMain defers [CloseShared].
func Shared(t testing.TB) *Server {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.server == nil {
		shared.server = start(t, "")
	}
	return shared.server
}

// CloseShared ends the shared server, if a test has started it.
func CloseShared() {
	shared.Lock()
	defer shared.Unlock()
	if shared.server != nil {
		shared.server.close()
		shared.server = nil
	}
}

func start(t testing.TB, database string) *Server {
	t.Helper()
	Need(t, "temporal")
	s := &Server{options: devserver.Options{Database: database}}
	var err error
	for range attempts {
		s.options.Port = FreePort(t)
		if s.process, err = devserver.Start(context.Background(), s.options); !errors.Is(err, devserver.ErrPortTaken) {
			break
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	s.Address = devserver.Address(s.options.Port)
	if s.client, err = connect.Local(context.Background(), s.Address, ""); err != nil {
		s.process.Kill()
		t.Fatal(err)
	}
	return s
}

// Client returns a client that outlasts restarts, and is closed with the server.
func (s *Server) Client() client.Client { return s.client }

// Stop kills the server, as a crash would.
func (s *Server) Stop() {
	if s.t == nil {
		panic("fleettest: the shared server cannot be stopped; use Temporal")
	}
	s.process.Kill()
}

// Restart kills the server if it runs, and starts it again with its address and its database.
func (s *Server) Restart() {
	s.Stop()
	s.t.Helper()
	process, err := devserver.Start(context.Background(), s.options)
	if err != nil {
		s.t.Fatal(err)
	}
	s.process = process
}

func (s *Server) close() {
	s.client.Close()
	s.process.Kill()
}
