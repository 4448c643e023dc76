package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/page"
)

type importCommand struct {
	request cssleuth.ImportRequest
	file    string
	json    bool
}

func newImportCommand() *cobra.Command {
	i := new(importCommand)
	cmd := &cobra.Command{
		Use:   "import SOURCE --selectors FILE [-o RECIPE]",
		Short: "Put your own selectors under check, and audit them",
		Long: `Make a recipe of selectors that you already have, and say which are the weakest.

Each line of FILE has a name, a tab and a selector: CSS, Scrapy's CSS with ::text
or ::attr(), XPath, or Playwright's. Selectors are kept as written. A line that
cannot be read or finds nothing is named, and the rest are imported.`,
		Example: `  cssleuth import kettles.html --selectors selectors.tsv -o shop.yaml
  cssleuth check shop.yaml`,
		RunE: i.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&i.file, "selectors", "", "`file` of names and selectors, or - for standard input")
	flags.StringVarP(&i.request.Path, "output", "o", "", "recipe `file` to make or add to; the page is stored beside it")
	flags.BoolVar(&i.json, "json", false, "print the audit, the skipped lines and the recipe as JSON")
	flags.BoolVar(&i.request.StandardCSS, "standard-css", false, "offer only selectors that a browser accepts")
	cli.AddLoadFlags(cmd, &i.request.LoadOptions)
	return cmd
}

func (i *importCommand) run(cmd *cobra.Command, args []string) (err error) {
	switch {
	case len(args) != 1 || i.file == "":
		return cli.UsageError(cmd, "give one SOURCE, and --selectors with a file")
	case args[0] == "-" && i.file == "-":
		return cli.UsageError(cmd, "standard input can hold the page or the selectors, not both")
	}
	if err := cli.SpareInputs("--output", i.request.Path, args[0], i.file); err != nil {
		return err
	}
	if i.request.Selectors, err = i.selectors(cmd.InOrStdin()); err != nil {
		return fmt.Errorf("--selectors: %w", err)
	}
	i.request.Source = cssleuth.ParseSource(args[0])
	imported, err := cssleuth.Import(cmd.Context(), i.request)
	if err != nil {
		return err
	}
	if i.json {
		err = output.JSON(cmd.OutOrStdout(), imported)
	} else {
		_, err = fmt.Fprint(cmd.OutOrStdout(), terminal.Block(describeImported(imported.Fields)))
	}
	cli.TellEach(cmd, "notice", imported.Notices)
	for _, line := range imported.Skipped {
		cli.Tell(cmd, "skipped: %s", line)
	}
	if all := len(imported.Fields) + len(imported.Skipped); i.request.Path == "" {
		cli.Tell(cmd, "%d of %d selectors work; save them as a recipe with --output", len(imported.Fields), all)
	} else {
		cli.Tell(cmd, "imported %d of %d selectors into %s", len(imported.Fields), all, i.request.Path)
	}
	return err
}

func (i *importCommand) selectors(in io.Reader) (string, error) {
	if i.file != "-" {
		file, err := os.Open(i.file)
		if err != nil {
			return "", err
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	data, err := io.ReadAll(io.LimitReader(in, page.MaxSize+1))
	if len(data) > page.MaxSize {
		return "", fmt.Errorf("the file is larger than the limit of %d MB", page.MaxSize>>20)
	}
	return string(data), err
}

func describeImported(fields []cssleuth.ImportedField) string {
	var text strings.Builder
	for _, f := range fields {
		found := fmt.Sprintf("%d found %.40q", len(f.Values), f.Values[:min(len(f.Values), 2)])
		if f.Element != nil {
			found = "the " + f.Element.String()
		}
		fmt.Fprintf(&text, "%s: %s\n  %s; %s\n", f.Name, f.Selector, verdictOn(&f.Appraisal), found)
		var reasons []string
		for _, trial := range f.Trials {
			if !trial.Survived && !slices.Contains(reasons, trial.Why) {
				reasons = append(reasons, trial.Why)
				fmt.Fprintf(&text, "  breaks when %s: %s\n", trial.Change, trial.Why)
			}
		}
		if f.Sturdier != nil {
			fmt.Fprintf(&text, "  sturdier: %s (%s)\n", f.Sturdier.Selector, verdictOn(f.Sturdier))
		}
	}
	return text.String()
}
