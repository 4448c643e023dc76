package main

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/export"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/recipe"
)

type exportCommand struct {
	target string
	json   bool
}

func newExportCommand() *cobra.Command {
	e := new(exportCommand)
	cmd := &cobra.Command{
		Use:   "export RECIPE --to TARGET",
		Short: "Print a recipe as code for Playwright, Selenium, Scrapy, JavaScript or XPath",
		Long: `Print code that gives the same values as the recipe, without cssleuth.

  playwright  a Python script
  selenium    a Python script, for Chrome or Chromium
  scrapy      a spider, for "scrapy runspider"
  js          an expression to paste into a browser's console
  xpath       XPath 1.0 expressions

If the target cannot express the recipe, the command says why and exits with 1.`,
		Example: `  cssleuth export shop.yaml --to scrapy > shop_spider.py
  cssleuth export shop.yaml --to xpath --json`,
		RunE: e.run,
	}
	cmd.Flags().StringVar(&e.target, "to", "", "the `target`: "+strings.Join(export.Targets(), ", "))
	cli.CompleteWith(cmd, "to", export.Targets()...)
	cmd.Flags().BoolVar(&e.json, "json", false, "print the code and any notices as JSON")
	return cmd
}

func (e *exportCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) != 1 || e.target == "" {
		return cli.UsageError(cmd, "give one RECIPE, and --to with one of %s", strings.Join(export.Targets(), ", "))
	}
	r, err := recipe.Load(args[0])
	if err != nil {
		return err
	}
	program, err := export.Write(r, e.target)
	if errors.Is(err, export.ErrInexpressible) {
		cmd.PrintErrln("cssleuth:", terminal.Block(fault.Explain(cmd.Context(), err)))
		return cli.ExitStatus(cli.ExitNo)
	}
	if err != nil {
		return err
	}
	if e.json {
		return output.JSON(cmd.OutOrStdout(), program)
	}
	cli.TellEach(cmd, "note", program.Notices)
	_, err = io.WriteString(cmd.OutOrStdout(), program.Code)
	return err
}
