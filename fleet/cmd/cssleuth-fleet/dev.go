package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cssleuth/cssleuth/fleet/internal/child"
	"github.com/cssleuth/cssleuth/fleet/internal/connect"
	"github.com/cssleuth/cssleuth/fleet/internal/devserver"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

const (
	devPort         = 7233
	devUIPortOffset = 1000
	devStopTime     = 2 * time.Second
)

type devCommand struct {
	workerCommand
	server   devserver.Options
	headless bool
}

func newDevCommand() *cobra.Command {
	d := new(devCommand)
	cmd := &cobra.Command{
		Use:   "dev",
		Short: "Run a Temporal server and a worker on this machine",
		Long: `Run Temporal's development server and one worker on loopback, until stopped. The server's
database is in the store's folder, so jobs and watches go on at the next start.

It needs the temporal command. The server asks for no password: it is for one person's machine.`,
		Example: `  cssleuth-fleet dev
  cssleuth-fleet dev --port 7300 --allow localhost:8000`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return d.run(cmd) },
	}
	flags := cmd.Flags()
	flags.IntVar(&d.server.Port, "port", devPort, "the server's `port`")
	flags.IntVar(&d.server.UIPort, "ui-port", 0, "the web UI's `port` (default: --port plus 1000)")
	flags.BoolVar(&d.headless, "headless", false, "run no web UI")
	cmd.MarkFlagsMutuallyExclusive("ui-port", "headless")
	d.addFlags(cmd)
	for _, name := range otherServerFlags() {
		flags.Lookup(name).Hidden = true
	}
	return cmd
}

// otherServerFlags returns the names of the worker's flags that say how to reach a server.
func otherServerFlags() (names []string) {
	var flags pflag.FlagSet
	new(connect.Flags).Add(&flags)
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "namespace" && flag.Name != "task-queue" {
			names = append(names, flag.Name)
		}
	})
	return names
}

func (d *devCommand) run(cmd *cobra.Command) error {
	if err := d.check(cmd); err != nil {
		return err
	}
	release, err := d.claimDatabase(cmd.Context())
	if err != nil {
		return err
	}
	defer release()
	server, err := devserver.Start(cmd.Context(), d.server)
	if err != nil {
		return err
	}
	defer server.Stop(devStopTime)
	return d.serveBeside(cmd, server)
}

// check completes the server's options, and finds what it can before anything is written or started.
func (d *devCommand) check(cmd *cobra.Command) error {
	for _, name := range otherServerFlags() {
		if cmd.Flags().Changed(name) {
			return cli.UsageError(cmd, "dev starts a server of its own, so it takes no --%s; choose its port with --port, or join a server with `cssleuth-fleet worker`", name)
		}
	}
	d.server.Namespace = cmp.Or(d.Namespace, os.Getenv("TEMPORAL_NAMESPACE"))
	if !d.headless {
		d.server.UIPort = cmp.Or(d.server.UIPort, d.server.Port+devUIPortOffset)
	}
	if port, ui := d.server.Port, d.server.UIPort; port < 1 || ui < 0 || max(port, ui) > math.MaxUint16 || port == ui {
		return cli.UsageError(cmd, "--port and --ui-port must be two ports from 1 to %d", math.MaxUint16)
	}
	if _, err := devserver.Find(); err != nil {
		return err
	}
	if err := devserver.CheckPort(d.server.Port); err != nil {
		return fmt.Errorf("%w; choose another with --port, or if Temporal runs there, join it with `cssleuth-fleet worker`", err)
	}
	if err := devserver.CheckPort(d.server.UIPort); err != nil {
		return fmt.Errorf("the web UI: %w; choose another with --ui-port, or pass --headless", err)
	}
	return nil
}

func (d *devCommand) claimDatabase(ctx context.Context) (release func(), err error) {
	location := d.store
	if store.IsBucket(location) { // a database needs a disk
		location = store.Default
	}
	folder, err := store.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	if err := store.MakeFolder(folder.String()); err != nil {
		return nil, fmt.Errorf("%w; name another folder with --store", err)
	}
	if d.server.Database, release, err = devserver.ClaimDatabase(folder.String()); err != nil {
		return nil, fmt.Errorf("%w; name another folder with --store", err)
	}
	return release, nil
}

// serveBeside runs the worker until the command or the server ends.
func (d *devCommand) serveBeside(cmd *cobra.Command, server *child.Process) error {
	ctx, cancel := context.WithCancelCause(cmd.Context())
	defer cancel(nil)
	go func() {
		err := server.Err()
		cancel(fault.Errorf(fault.ErrUnreachable, "the development server has stopped: %w", err))
	}()
	address := devserver.Address(d.server.Port)
	temporal, err := connect.Local(ctx, address, d.server.Namespace)
	if err == nil {
		defer temporal.Close()
		d.announce(cmd, address)
		err = d.serve(ctx, cmd, temporal)
	}
	if cause := context.Cause(ctx); errors.Is(cause, fault.ErrUnreachable) && cmd.Context().Err() == nil {
		return cause
	}
	return err
}

func (d *devCommand) announce(cmd *cobra.Command, address string) {
	cli.Tell(cmd, "Temporal is at %s, with its database in %s", address, d.server.Database)
	if !d.headless {
		cli.Tell(cmd, "its web UI is at http://%s", devserver.Address(d.server.UIPort))
	}
	next := []string{"cssleuth-fleet extract RECIPE --from urls.txt -o out.csv --temporal", address}
	for _, name := range []string{"namespace", "task-queue", "store"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			next = append(next, "--"+name, shellWord(flag.Value.String()))
		}
	}
	cli.Tell(cmd, "try, from this folder: %s", strings.Join(next, " "))
}

func shellWord(text string) string {
	if text != "" && !strings.ContainsAny(text, " \t!\"#$&'()*;<>?[\\]^`{|}~") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
