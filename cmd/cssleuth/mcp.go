package main

import (
	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/internal/serve/mcpserver"
)

func newMCPCommand() *cobra.Command {
	var (
		options    mcpserver.Options
		publicOnly bool
		allowed    []string
	)
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer cssleuth to a coding assistant, over the Model Context Protocol",
		Long: `Serve the tools open, focus, select, validate, discover and extract on standard
input and output. An MCP client starts this command; it is not for typing at.`,
		Example: `  cssleuth mcp
  cssleuth mcp --no-files --public-only --allow localhost:3000`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			load, session := &options.Load, options.Load.Session
			if session.Origin == "" && (len(session.Headers)+len(session.HeaderEnv) > 0 || session.BasicAuthEnv != "") {
				return cli.UsageError(cmd, "the assistant chooses the URLs, so say with --origin which site may have the headers and password")
			}
			if publicOnly || len(allowed) > 0 {
				if load.Guard, err = cssleuth.NewGuard(allowed...); err != nil {
					return err
				}
			}
			// These are asked for because of their logins, which a shared browser keeps from its calls.
			if session.Profile == "" && session.BrowserURL == "" && !session.ShowBrowser {
				if load.Shared, err = cssleuth.NewBrowser(*load); err != nil {
					return err
				}
				defer func() { _ = load.Shared.Close() }()
			}
			options.Version = cli.Version()
			return mcpserver.Run(cmd.Context(), options)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&options.NoFiles, "no-files", false, "let no tool read this computer's files")
	flags.BoolVar(&publicOnly, "public-only", false, "refuse private, loopback and link-local addresses")
	flags.StringArrayVar(&allowed, "allow", nil, "as --public-only, but allow this `target`: a host, HOST:PORT or CIDR range (repeatable)")
	flags.BoolVar(&options.Load.Static, "static", false, "never start a browser: fetch URLs over plain HTTP")
	flags.StringVar(&options.Load.Browser, "browser", "", "`path` of Chromium or Chrome (default: the installed one)")
	flags.Var((*cli.TimeoutFlag)(&options.Load.Timeout), "timeout", "time limit for loading each page")
	flags.Lookup("timeout").DefValue = browser.DefaultTimeout.String()
	cli.AddSessionFlags(cmd, &options.Load.Session)
	return cmd
}
