package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"

	desktop "github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/internal/serve/server"
	"github.com/cssleuth/cssleuth/internal/serve/workbench"
	"github.com/cssleuth/cssleuth/page"
)

type uiCommand struct {
	listen string
	noOpen bool
	load   cssleuth.LoadOptions
	model  modelFlags
}

func newUICommand() *cobra.Command {
	u := new(uiCommand)
	cmd := &cobra.Command{
		Use:   "ui [SOURCE]",
		Short: "Open the workbench: see a page, click what you want, get a recipe",
		Long: `Open the workbench in your browser: see a page, click what you want, get a recipe.

The address that is printed holds a token, made anew at each launch. Whoever has it
can load any page that this computer can, in the session that the flags describe.
Ctrl+C stops the workbench. Your work is saved, and is back at the next launch.`,
		Example: `  cssleuth ui https://shop.example/kettles
  cssleuth ui recipes/
  cssleuth ui saved.html --listen 127.0.0.1:8548 --no-open`,
		Args: cobra.MaximumNArgs(1),
		RunE: u.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&u.listen, "listen", "127.0.0.1:0", "`address` to listen on, as HOST:PORT; port 0 takes a free one")
	flags.BoolVar(&u.noOpen, "no-open", false, "only print the address: do not open it in your browser")
	cli.AddLoadFlags(cmd, &u.load)
	cobra.CheckErr(flags.MarkHidden("allow-env")) // The workbench asks for a recipe's passwords.
	addModelFlags(cmd, &u.model)
	return cmd
}

func (u *uiCommand) run(cmd *cobra.Command, args []string) (err error) {
	var opts workbench.Options
	if len(args) > 0 && isFolder(args[0]) {
		opts.Folder = args[0]
	} else if len(args) > 0 {
		if opts.Launch, err = launchSource(cmd, args[0]); err != nil {
			return err
		}
		opts.Topic = topicOf(*opts.Launch, args[0])
	}
	if opts.WorkFolder, err = workFolder(); err != nil {
		cli.Tell(cmd, "note: your work will not be saved (%v): set XDG_STATE_HOME to a folder for it", err)
	}
	if opts.Model, err = u.model.open(cmd); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeModel(cmd, opts.Model, "")) }()
	if session := u.load.Session; session.Profile == "" && !session.ShowBrowser && !session.Tab {
		if u.load.Shared, err = cssleuth.NewBrowser(u.load); err != nil {
			return err
		}
		defer u.load.Shared.Close()
	}
	config := server.Config{
		Token: rand.Text(), BodyLimit: workbench.BodyLimit, Load: u.load, Model: opts.Model, Version: cli.Version(),
		Log: slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	if opts.Launch != nil && config.Load.Session.Origin == "" {
		// Otherwise each page that is opened would be sent the headers and the password.
		config.Load.Session.Origin = browser.Origin(opts.Launch.URL)
	}
	if s := config.Load.Session; s.Origin == "" && (len(s.Headers)+len(s.HeaderEnv) > 0 || s.BasicAuthEnv != "") {
		return cli.UsageError(cmd, "say which site the headers and the password are for: give its URL as SOURCE, or --origin")
	}
	api := server.New(config)
	workbench.Mount(api, opts)
	listener, err := api.Listen(u.listen)
	if err != nil {
		return fmt.Errorf("%w; give --listen a free HOST:PORT, such as 127.0.0.1:8548", err)
	}
	ctx, drain := twoSignals(fault.WithWording(cmd.Context(), nil)) // The workbench shows no flags.
	u.announce(cmd, "http://"+reachable(listener.Addr())+"/#token="+config.Token)
	return api.Serve(ctx, listener, drain)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// launchSource fails early for a file that is not there, and keeps standard input,
// since the page is opened again at each reload.
func launchSource(cmd *cobra.Command, text string) (*cssleuth.Source, error) {
	source := cssleuth.ParseSource(text)
	if text == "-" {
		data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), page.MaxSize+1))
		if err != nil {
			return nil, err
		}
		source = cssleuth.FromBytes(data)
		source.Name = text
	}
	if source.URL != "" {
		return &source, nil
	}
	_, err := cssleuth.Open(cmd.Context(), cssleuth.OpenRequest{Source: source, LoadOptions: cssleuth.LoadOptions{Static: true}})
	return &source, err
}

// topicOf is the same for two launches on one page. Standard input is never the same twice.
func topicOf(source cssleuth.Source, text string) string {
	switch {
	case text == "-":
		return rand.Text()
	case source.URL != "":
		return load.WithoutCredentials(source.URL)
	}
	if path, err := filepath.Abs(text); err == nil {
		return path
	}
	return text
}

// workFolder is in the user's state folder, since a cache may be emptied at any time.
func workFolder() (folder string, err error) {
	switch folder = os.Getenv("XDG_STATE_HOME"); {
	case filepath.IsAbs(folder):
	case runtime.GOOS == "windows":
		folder, err = os.UserCacheDir() // It is LocalAppData, which does not roam.
	default:
		folder, err = os.UserHomeDir()
		folder = filepath.Join(folder, ".local", "state")
	}
	if err != nil {
		return "", err
	}
	return filepath.Join(folder, "cssleuth", "work"), nil
}

func (u *uiCommand) announce(cmd *cobra.Command, address string) {
	_, _ = fmt.Fprintln(cmd.OutOrStdout(), address)
	cli.Tell(cmd, "The workbench is at this address until you press Ctrl+C.")
	if u.noOpen {
		return
	}
	desktop.Stdout = os.Stderr // Standard output is the address alone.
	go func() {                // Some openers last as long as the browser.
		if err := desktop.OpenURL(address); err != nil {
			cli.Tell(cmd, "note: no browser could be opened (%v): open the address yourself", err)
		}
	}()
}

// reachable is a listener's HOST:PORT, with loopback standing for "every address".
func reachable(address net.Addr) string {
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("127.0.0.1:%d", tcp.Port)
	}
	return address.String()
}
