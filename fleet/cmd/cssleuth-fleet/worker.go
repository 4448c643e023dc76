package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"time"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fleet/internal/hosts"
	"github.com/cssleuth/cssleuth/fleet/internal/job"
	"github.com/cssleuth/cssleuth/fleet/internal/machine"
	"github.com/cssleuth/cssleuth/fleet/internal/watch"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

type workerCommand struct {
	common
	config      machine.Config
	concurrency int
	metrics     string
}

func newWorkerCommand() *cobra.Command {
	w := new(workerCommand)
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Load pages for the fleet's jobs and watches",
		Long: `Load pages for the fleet's jobs and watches, with one browser that stays open. Run one
on each machine. Pages at private, loopback and link-local addresses are refused unless
you allow them. Secrets come from the worker's environment.

Without --store, a worker uses the store that each job names.`,
		Example: `  cssleuth-fleet worker --temporal temporal.example:7233 --store s3://crawls/fleet --metrics :9464`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			temporal, err := w.Dial(cmd.Context())
			if err != nil {
				return err
			}
			defer temporal.Close()
			return w.serve(cmd.Context(), cmd, temporal)
		},
	}
	w.addFlags(cmd)
	return cmd
}

func (w *workerCommand) addFlags(cmd *cobra.Command) {
	w.add(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&w.config.Allow, "allow", nil, "load pages from this private `target`: a host, HOST:PORT or CIDR range (repeatable)")
	flags.BoolVar(&w.config.AllowPrivate, "allow-private", false, "load pages from any address: turn the guard off")
	cmd.MarkFlagsMutuallyExclusive("allow", "allow-private")
	flags.StringArrayVar(&w.config.AllowEnv, "allow-env", nil, "lend jobs the environment variable with this `name`, and none that is not named (repeatable)")
	flags.IntVar(&w.concurrency, "concurrency", cssleuth.DefaultConcurrency, "take more work while loading fewer than `N` pages at once")
	flags.StringVar(&w.config.Browser, "browser", "", "`path` of Chromium or Chrome (default: the installed one)")
	flags.StringVar(&w.metrics, "metrics", "", "serve Prometheus metrics at /metrics on this `address`, as HOST:PORT")
}

// serve works until the context ends, which is no error.
func (w *workerCommand) serve(ctx context.Context, cmd *cobra.Command, temporal client.Client) error {
	if w.concurrency < 1 {
		return cli.UsageError(cmd, "--concurrency must be 1 or more")
	}
	if _, err := exec.LookPath(w.config.Browser); err != nil && w.config.Browser != "" {
		return fault.Errorf(fault.ErrBrowser, "--browser: %w; give the path of Chromium or Chrome", err)
	}
	if cmd.Flags().Changed("store") {
		w.config.Store = w.store
	}
	gate := hosts.NewGate(temporal, w.TaskQueue)
	defer gate.Close()
	w.config.Gate = gate
	m, err := machine.New(w.config)
	if err != nil {
		return err
	}
	defer func() { _ = m.Close() }() // The process is ending.
	if w.config.Store != "" {
		_, err = m.Store(ctx, "")
	}
	options, optionsErr := machine.WorkerOptions(w.concurrency)
	if err = errors.Join(err, optionsErr, w.serveMetrics(ctx, cmd, m.Metrics.Handler())); err != nil {
		return err
	}
	fatal := make(chan error, 1)
	options.OnFatalError = func(err error) { fatal <- err }
	tasks := worker.New(temporal, w.TaskQueue, options)
	hosts.Register(tasks)
	watch.Register(tasks, m)
	defer job.Register(tasks, m)()
	if err = tasks.Start(); err == nil {
		cli.Tell(cmd, "working on the task queue %q", w.TaskQueue)
		select {
		case <-ctx.Done():
		case err = <-fatal:
		}
		gate.Close() // Giving its hosts back may need this very worker.
		tasks.Stop()
	}
	if err != nil {
		return fault.Errorf(fault.ErrUnreachable, "the worker cannot go on: %w", err)
	}
	return nil
}

func (w *workerCommand) serveMetrics(ctx context.Context, cmd *cobra.Command, metrics http.Handler) error {
	if w.metrics == "" {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", w.metrics)
	if err != nil {
		return fmt.Errorf("--metrics: %w; give a free HOST:PORT", err)
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", metrics)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // It ends when it is closed.
	context.AfterFunc(ctx, func() { _ = server.Close() })
	cli.Tell(cmd, "metrics are at http://%s/metrics", listener.Addr())
	return nil
}
