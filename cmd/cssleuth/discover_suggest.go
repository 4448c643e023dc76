package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

func (d *discoverCommand) runSuggest(cmd *cobra.Command, args []string) error {
	if err := d.checkSuggest(cmd, args); err != nil {
		return err
	}
	source := cssleuth.ParseSource(args[0])
	if err := cli.SpareInputs("-o", d.output, source.Path()); err != nil {
		return err
	}
	found, err := cssleuth.Suggest(cmd.Context(), cssleuth.SuggestRequest{Source: source, LoadOptions: d.load})
	if err != nil {
		return err
	}
	cli.TellEach(cmd, "notice", found.Notices)
	if d.json {
		err = output.JSON(cmd.OutOrStdout(), found)
	} else {
		err = printSuggestions(cmd.OutOrStdout(), found.Lists)
	}
	switch {
	case d.pick > len(found.Lists):
		return cli.UsageError(cmd, "--pick is %d, but the last list is number %d", d.pick, len(found.Lists))
	case d.output != "":
		if unsaved := found.Lists[d.pick-1].Recipe.Save(d.output); unsaved != nil {
			return errors.Join(unsaved, err)
		}
		cli.Tell(cmd, "saved list %d as %s; rename or remove its fields as you like", d.pick, d.output)
	case !d.json:
		cli.Tell(cmd, "to save one as a recipe, add --pick N -o FILE")
	}
	return err
}

func (d *discoverCommand) checkSuggest(cmd *cobra.Command, args []string) (err error) {
	allowed := []string{"suggest", "pick", "output", "json", "static", "render", "browser", "timeout"}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains(allowed, flag.Name) {
			err = cli.UsageError(cmd, "--suggest works without examples, and takes no --%s", flag.Name)
		}
	})
	switch {
	case len(args) != 1:
		return cli.UsageError(cmd, "--suggest takes one SOURCE")
	case d.pick < 1:
		return cli.UsageError(cmd, "--pick is %d: the lists are numbered from 1", d.pick)
	case cmd.Flags().Changed("pick") && d.output == "":
		return cli.UsageError(cmd, "--pick chooses the list to save: add -o FILE")
	}
	return err
}

func printSuggestions(w io.Writer, lists []cssleuth.Suggestion) error {
	gap := ""
	for i, list := range lists {
		_, err := fmt.Fprintf(w, "%s%d. %d rows of %s\n", gap, i+1, list.Count, terminal.Line(list.Recipe.Rows.Selector))
		if err = errors.Join(err, output.Preview(w, list.Recipe, list.Samples)); err != nil {
			return err
		}
		gap = "\n"
	}
	return nil
}
