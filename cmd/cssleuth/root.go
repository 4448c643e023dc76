package main

import (
	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

var commands = map[string]func() *cobra.Command{
	"ask": newAskCommand, "audit": newAuditCommand, "check": newCheckCommand, "discover": newDiscoverCommand,
	"export": newExportCommand, "extract": func() *cobra.Command { return cli.NewExtract(cli.ReadHere) }, "import": newImportCommand, "mcp": newMCPCommand, "play": newPlayCommand,
	"repair": newRepairCommand, "serve": newServeCommand, "snapshot": newSnapshotCommand, "ui": newUICommand,
	"view": newViewCommand,
}

// newRootCommand has only the command that the arguments start with, if they start
// with one: to declare the flags of all takes longer than to read a small page.
func newRootCommand(args ...string) *cobra.Command {
	root := cli.AsRoot(&cobra.Command{
		Use:   "cssleuth",
		Short: "Find the CSS selector for texts on a web page",
		Long: `Show cssleuth a page and a few texts you want from it. It returns a CSS selector
that is proven to find them, and says how far to trust it.

A SOURCE is a URL, an HTML file (gzipped or not), or - for standard input.

Exit codes: 0 success; 1 the answer is no; 2 bad usage or input; 3 the page, the
browser or the model could not be reached.`,
		Example: `  cssleuth discover https://shop.example/kettles -e "Steel kettle" -e "Glass teapot" -o shop.yaml
  cssleuth extract shop.yaml https://shop.example/mugs --format csv`,
	})
	if len(args) > 0 && commands[args[0]] != nil {
		root.AddCommand(commands[args[0]]())
		return root
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}
