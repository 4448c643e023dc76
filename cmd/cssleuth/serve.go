package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/internal/serve/server"
)

const tokenVariable = "CSSLEUTH_TOKEN"

type serveCommand struct {
	listen       string
	allow        []string
	allowPrivate bool
	config       server.Config
	model        modelFlags
}

func newServeCommand() *cobra.Command {
	s := new(serveCommand)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Offer discover, extract, check, repair and the views over HTTP",
		Long: `Offer discover, extract, check, repair and the views over HTTP. The API describes
itself at /openapi.json.

If ` + tokenVariable + ` is set, clients must send it as a bearer token. Without it, the
server listens only on loopback. Pages at private, loopback and link-local
addresses are refused unless you allow them.

A signal stops the server once the requests under way are answered. A second
one cancels them.`,
		Example: `  cssleuth serve
  ` + tokenVariable + `=$(cat token.txt) cssleuth serve --listen :8547 --allow intranet.example`,
		Args: cobra.NoArgs,
		RunE: s.run,
	}
	flags, config := cmd.Flags(), &s.config
	flags.SortFlags = false
	flags.StringVar(&s.listen, "listen", "127.0.0.1:8547", "`address` to listen on, as HOST:PORT; port 0 takes a free one")
	flags.StringArrayVar(&config.Hosts, "host", nil, "a `name` by which clients may call the server (repeatable)")
	flags.StringArrayVar(&s.allow, "allow", nil, "load pages from this private `target`: a host, HOST:PORT or CIDR range (repeatable)")
	flags.BoolVar(&s.allowPrivate, "allow-private", false, "load pages from any address: turn the guard off")
	cmd.MarkFlagsMutuallyExclusive("allow", "allow-private")
	flags.IntVar(&config.Workers, "workers", server.DefaultWorkers(), "work on up to `N` requests at once")
	flags.IntVar(&config.Queue, "queue", server.DefaultQueue, "let up to `N` more wait; beyond that, answer 429")
	flags.Int64Var(&config.BodyLimit, "body-limit", server.DefaultBodyLimit, "refuse a request of more than `N` bytes")
	config.TimeLimit, config.Load.Timeout = server.DefaultTimeLimit, browser.DefaultTimeout
	flags.Var((*cli.TimeoutFlag)(&config.TimeLimit), "request-timeout", "time limit for each request, with its wait in the queue")
	flags.Var((*cli.TimeoutFlag)(&config.Load.Timeout), "timeout", "time limit for loading each page")
	flags.BoolVar(&config.Load.Static, "static", false, "never start a browser: fetch URLs over plain HTTP")
	flags.StringVar(&config.Load.Browser, "browser", "", "`path` of Chromium or Chrome (default: the installed one)")
	flags.StringVar(&config.Load.Session.BrowserURL, "browser-url", "", "use the running Chromium at this debugging `URL`; needs --allow-private")
	cmd.MarkFlagsMutuallyExclusive("static", "browser-url")
	addModelFlags(cmd, &s.model)
	return cmd
}

func (s *serveCommand) run(cmd *cobra.Command, _ []string) (err error) {
	config, err := s.configure(cmd)
	if err != nil {
		return err
	}
	if config.Model, err = s.model.open(cmd); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeModel(cmd, config.Model, "")) }()
	if config.Load.Shared, err = cssleuth.NewBrowser(config.Load); err != nil {
		return err
	}
	defer config.Load.Shared.Close()

	api := server.New(config)
	listener, err := api.Listen(s.listen)
	if errors.Is(err, server.ErrNeedsToken) {
		return cli.UsageError(cmd, "other machines could reach %s: put a token in %s, or listen on 127.0.0.1", s.listen, tokenVariable)
	} else if err != nil {
		return fmt.Errorf("%w; give --listen a free HOST:PORT, such as 127.0.0.1:8547", err)
	}
	ctx, drain := twoSignals(cmd.Context())
	config.Log.Info("listening", "url", "http://"+listener.Addr().String())
	return api.Serve(ctx, listener, drain)
}

func (s *serveCommand) configure(cmd *cobra.Command) (config server.Config, err error) {
	config = s.config
	switch {
	case config.Workers < 1, config.BodyLimit < 1, config.Queue < 0:
		return config, cli.UsageError(cmd, "--workers and --body-limit must be 1 or more, and --queue 0 or more")
	case config.Load.Session.BrowserURL != "" && !s.allowPrivate:
		return config, cli.UsageError(cmd, "a running browser is outside the guard, so clients could reach any address through it: to accept that, add --allow-private")
	}
	config.Queue = cmp.Or(config.Queue, -1)
	config.Token, config.Version = strings.TrimSpace(os.Getenv(tokenVariable)), cli.Version()
	config.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	if !s.allowPrivate {
		config.Load.Guard, err = cssleuth.NewGuard(s.allow...)
	}
	return config, err
}

// twoSignals closes drain at the first request to stop, and ends the context at the
// second. It takes them over from untilSignal, which would not wait for a slow page.
func twoSignals(parent context.Context) (ctx context.Context, drain <-chan struct{}) {
	stops, first := make(chan os.Signal, 2), make(chan struct{})
	signal.Reset(os.Interrupt, syscall.SIGTERM)
	signal.Notify(stops, os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		<-stops
		close(first)
		number, _ := (<-stops).(syscall.Signal)
		signal.Stop(stops)
		cancel(cli.ExitStatus(cli.ExitSignal + number))
	}()
	return ctx, first
}
