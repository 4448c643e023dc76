// Package devserver runs Temporal's development server on loopback.
package devserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/cssleuth/cssleuth/fleet/internal/child"
	"github.com/cssleuth/cssleuth/fleet/internal/connect"
	"github.com/cssleuth/cssleuth/internal/base/fault"
)

const (
	host         = "127.0.0.1"
	startTimeout = 2 * time.Minute
)

// ErrPortTaken means that another program listens on a port that the server needs.
var ErrPortTaken = errors.New("is taken")

// Options say how to run the server.
type Options struct {
	Port      int
	UIPort    int    // without one there is no web UI
	Database  string // a file; without one the state is in memory
	Namespace string // made beside "default"
}

// Find returns the path of the temporal command.
func Find() (string, error) {
	path, err := exec.LookPath("temporal")
	if err != nil {
		return "", fault.Errorf(fault.ErrUnreachable, "the temporal command is not on PATH; install it with `brew install temporal` or `conda install -c conda-forge temporalio-cli`, or see https://docs.temporal.io/cli")
	}
	return path, nil
}

// Address returns the address of a port on loopback.
func Address(port int) string { return net.JoinHostPort(host, strconv.Itoa(port)) }

// CheckPort returns an error if nothing could listen on a port.
func CheckPort(port int) error {
	listener, err := net.Listen("tcp", Address(port))
	switch {
	case err == nil:
		return listener.Close()
	case IsClash(err.Error()):
		return fmt.Errorf("port %d %w", port, ErrPortTaken)
	}
	return err
}

// IsClash reports whether a program's output tells of a port in use.
func IsClash(output string) bool {
	return strings.Contains(output, "address already in use") || strings.Contains(output, "Only one usage of each socket address")
}

// Start returns a server that is ready for clients.
func Start(ctx context.Context, options Options) (*child.Process, error) {
	path, err := Find()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, errors.New("it was not ready in time"))
	defer cancel()
	for attempt := 1; ; attempt++ {
		if err := errors.Join(CheckPort(options.Port), CheckPort(options.UIPort)); err != nil {
			return nil, err
		}
		server, err := child.Start(options.command(path))
		if err == nil {
			err = server.Await(ctx, func() bool { return options.ready(ctx, server) })
		}
		if err == nil {
			return server, nil
		}
		// The server picks more ports for itself, which another program can take first.
		if server == nil || !IsClash(server.Output()) || attempt == 5 {
			return nil, fault.Errorf(fault.ErrUnreachable, "cannot start Temporal's development server: %w", err)
		}
	}
}

func (o Options) command(path string) *exec.Cmd {
	cmd := exec.Command(path, "server", "start-dev", "--ip", host, "--port", strconv.Itoa(o.Port), "--log-level", "error")
	if o.UIPort == 0 {
		cmd.Args = append(cmd.Args, "--headless")
	} else {
		cmd.Args = append(cmd.Args, "--ui-port", strconv.Itoa(o.UIPort))
	}
	if o.Database != "" {
		cmd.Args = append(cmd.Args, "--db-filename", o.Database)
	}
	if o.Namespace != "" {
		cmd.Args = append(cmd.Args, "--namespace", o.Namespace)
	}
	// The user's settings are for another server.
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "TEMPORAL_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	cmd.Env = append(cmd.Env, "TEMPORAL_VERSION_CHECK_DISABLED=1") // or it reports to its makers
	return cmd
}

// ready waits for the server's banner before it dials, since until then the port may be another program's.
func (o Options) ready(ctx context.Context, server *child.Process) bool {
	if !strings.Contains(strings.ToLower(server.Output()), "server: ") {
		return false
	}
	c, err := connect.Local(ctx, Address(o.Port), o.Namespace)
	if err == nil {
		c.Close()
	}
	return err == nil
}
