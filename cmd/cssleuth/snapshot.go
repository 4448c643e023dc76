package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/recipe"
)

type snapshotCommand struct {
	request cssleuth.SnapshotRequest
	field   recipe.Field
	json    bool
}

func newSnapshotCommand() *cobra.Command {
	s := new(snapshotCommand)
	cmd := &cobra.Command{
		Use:   "snapshot RECIPE SOURCE [--selector CSS]",
		Short: "Store a page and its values, for check",
		Long: `Store a page as it was seen, with the recipe's values on it, beside the recipe.

With --selector, a selector of your own becomes a field of the recipe, which is
made if it does not exist. Standard output is the path of the stored page.`,
		Example: `  cssleuth snapshot shop.yaml https://shop.example/mugs
  cssleuth snapshot prices.yaml https://shop.example/mugs --selector ".product .price" --field price`,
		RunE: s.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&s.request.Name, "name", "", "`name` of the fixture's files (default: from the source)")
	flags.StringVar(&s.request.Follow, "follow", "", "the page is one that this link `field` leads to")
	flags.BoolVar(&s.json, "json", false, "print the files and values as JSON")
	flags.StringVar(&s.field.Selector, "selector", "", "add a field with this `CSS` selector")
	flags.StringVar(&s.field.Name, "field", "", "`name` of that field (default: "+cssleuth.DefaultField+")")
	flags.BoolVar(&s.field.Fixed, "fixed", false, "its values never change, so check --live compares them too")
	cli.AddRuleFlags(cmd, &s.field.Rule)
	cli.AddLoadFlags(cmd, &s.request.LoadOptions)
	return cmd
}

func (s *snapshotCommand) run(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) != 2:
		return cli.UsageError(cmd, "give a RECIPE and one SOURCE")
	case cmd.Flags().Changed("selector"):
		s.request.Field = &s.field
	case s.field.Name != "" || s.field.Fixed || s.field.Rule != recipe.Rule{}:
		return cli.UsageError(cmd, "--field, --attribute and the like go with --selector")
	}
	s.request.Path, s.request.Source = args[0], cssleuth.ParseSource(args[1])
	saved, err := cssleuth.Snapshot(cmd.Context(), s.request)
	if err != nil {
		return cli.OrSwapped(cmd, args, err)
	}
	cli.TellEach(cmd, "notice", saved.Notices)
	if s.json {
		return output.JSON(cmd.OutOrStdout(), saved)
	}
	for _, name := range slices.Sorted(maps.Keys(saved.Fields)) {
		values := saved.Fields[name]
		cli.Tell(cmd, "%s: %d found %.60q", name, len(values), values[:min(len(values), 3)])
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), terminal.Line(filepath.Join(filepath.Dir(args[0]), filepath.FromSlash(saved.Page))))
	return err
}
