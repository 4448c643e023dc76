package main

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/cssleuth/cssleuth/fleet/internal/connect"
	"github.com/cssleuth/cssleuth/fleet/internal/devserver"
	"github.com/cssleuth/cssleuth/fleet/internal/fleettest"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

// newDevFleet returns a fleet that has no server yet.
func newDevFleet(t *testing.T) *fleet {
	return &fleet{TB: t, dir: t.TempDir(), patience: 3 * time.Minute}
}

// dev starts the command on a free port, and waits for its worker.
func (f *fleet) dev(args ...string) (process, int) {
	f.Helper()
	for attempt := 1; ; attempt++ {
		port := fleettest.FreePort(f)
		dev := f.start(append([]string{"dev", "--headless", "--port", strconv.Itoa(port)}, args...)...)
		ctx, cancel := context.WithTimeout(f.Context(), f.patience)
		err := dev.Await(ctx, func() bool { return strings.Contains(dev.Output(), "working on") })
		cancel()
		if err == nil {
			return dev, port
		}
		if !strings.Contains(dev.Output(), "is taken") || attempt == 5 {
			f.Fatal(err)
		}
	}
}

func TestDevKeepsItsJobsAndEndsItsServer(t *testing.T) {
	t.Parallel()
	fleettest.Need(t, "temporal")
	f := newDevFleet(t)
	ctx, cancel := context.WithTimeout(t.Context(), f.patience)
	defer cancel()
	dial := func(port int) client.Client {
		c, err := connect.Local(ctx, devserver.Address(port), "team")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(c.Close)
		return c
	}

	dev, port := f.dev("--store", "my store", "--namespace", "team")
	f.hear(dev, " --temporal "+devserver.Address(port)+" --namespace team --store 'my store'\n")
	run, err := dial(port).ExecuteWorkflow(ctx, client.StartWorkflowOptions{TaskQueue: "idle"}, "Waiting")
	if err != nil {
		t.Fatal(err)
	}
	f.expect(cli.ExitUsage, "another development server has the database", "dev", "--headless", "--port", strconv.Itoa(fleettest.FreePort(t)), "--store", "my store")
	dev.Stop(f.patience)
	f.until("the server outlives the command", func() bool { return devserver.CheckPort(port) == nil })
	if got := f.read("my store/.gitignore"); got != "*\n" {
		t.Errorf("the store's .gitignore is %q", got)
	}

	dev, port = f.dev("--store", "my store", "--namespace", "team")
	if _, err := dial(port).DescribeWorkflow(ctx, run.GetID(), run.GetRunID()); err != nil {
		t.Errorf("the workflow did not outlive the restart: %v", err)
	}
	if runtime.GOOS == "linux" {
		dev.Kill()
		f.until("the server outlives the killed command", func() bool { return devserver.CheckPort(port) == nil })
	}
}

func TestDevSaysWhyItCannotStart(t *testing.T) {
	// Not parallel: a program cannot run while another test's child has inherited it open for writing.
	f, programs := newDevFleet(t), t.TempDir()
	f.env = []string{"PATH=" + programs}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, taken, _ := net.SplitHostPort(listener.Addr().String())
	port, ui := strconv.Itoa(fleettest.FreePort(t)), strconv.Itoa(fleettest.FreePort(t))

	f.expect(cli.ExitUnreachable, "conda-forge temporalio-cli", "dev", "--port", port)

	if err := os.WriteFile(filepath.Join(programs, "temporal"), []byte("#!/bin/sh\necho \"cannot $*\" >&2\nexit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	f.expect(cli.ExitUsage, "port "+taken+" is taken; choose another with --port", "dev", "--port", taken, "--headless")
	f.expect(cli.ExitUsage, "port "+taken+" is taken; choose another with --ui-port", "dev", "--port", port, "--ui-port", taken)
	f.expect(cli.ExitUsage, "from 1 to 65535", "dev", "--port", "70000")
	f.expect(cli.ExitUsage, "takes no --temporal", "dev", "--port", port, "--temporal", listener.Addr().String())
	if _, err := os.Stat(filepath.Join(f.dir, store.Default)); err == nil {
		t.Error("a refused command made the store")
	}
	f.expect(cli.ExitUnreachable, "cannot server start-dev --ip 127.0.0.1 --port "+port+" --log-level error --ui-port "+ui, "dev", "--port", port, "--ui-port", ui)
}
