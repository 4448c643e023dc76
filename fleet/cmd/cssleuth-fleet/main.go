// Command cssleuth-fleet runs cssleuth's recipes on many machines, through Temporal.
package main

import (
	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/fleet/internal/connect"
	"github.com/cssleuth/cssleuth/fleet/internal/store"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

func main() { cli.Main(newRootCommand()) }

func newRootCommand() *cobra.Command {
	root := cli.AsRoot(&cobra.Command{
		Use:   "cssleuth-fleet",
		Short: "Run recipes on many machines, through Temporal",
		Long: `Run cssleuth's recipes on many machines. Workers load the pages, Temporal gives them
their work, and a store that all can reach holds the results.

Exit codes: 0 success; 1 the answer is no; 2 bad usage or input; 3 Temporal, the store,
the pages or the browser could not be reached.`,
		Example: `  cssleuth-fleet dev &
  cssleuth-fleet extract shop.yaml --from urls.txt -o shop.csv`,
	})
	root.AddCommand(
		newDevCommand(),
		newWorkerCommand(),
		newExtractCommand(),
		newAttachCommand(),
		newStatusCommand(),
		newCancelCommand(),
		newWatchCommand(),
	)
	return root
}

// common is the flags of every command.
type common struct {
	connect.Flags
	store string
}

func (c *common) add(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	c.Add(cmd.Flags())
	cmd.Flags().StringVar(&c.store, "store", store.Default, "the `folder` or s3://bucket/prefix that clients and workers share")
}
