package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

type checkCommand struct {
	request     cssleuth.CheckRequest
	junit, html string
	json        bool
}

func newCheckCommand() *cobra.Command {
	c := new(checkCommand)
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Check recipes against their saved pages",
		Long: `Apply recipes, or folders of them, to their fixtures, and show what changed. This
needs no network, browser or model. The exit code is 1 if a check fails.`,
		Example: `  cssleuth check recipes/ --junit report.xml
  cssleuth check recipes/shop.yaml --update
  cssleuth check recipes/ --live`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&c.request.Update, "update", false, "accept the values that differ")
	flags.BoolVar(&c.request.Live, "live", false, "load each recipe's URL instead, and judge by the learned profile")
	flags.StringVar(&c.junit, "junit", "", "also write the results as JUnit XML to this `file`")
	flags.StringVar(&c.html, "html", "", "also write a page that shows old values beside new to this `file`")
	flags.BoolVar(&c.json, "json", false, "print the results as JSON")
	cli.AddLoadFlags(cmd, &c.request.LoadOptions)
	cli.AddDebugFlag(cmd, &c.request.LoadOptions)
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	if c.request.Paths = args; len(args) == 0 {
		return cli.UsageError(cmd, "give a recipe, or a folder of them")
	}
	if err := cmp.Or(cli.SpareInputs("--junit", c.junit, args...), cli.SpareInputs("--html", c.html, args...), cli.SpareInputs("--html", c.html, c.junit)); err != nil {
		return err
	}
	report, err := cssleuth.Check(cmd.Context(), c.request)
	if err != nil {
		return err
	}
	if c.json {
		err = output.JSON(cmd.OutOrStdout(), report)
	} else {
		_, err = fmt.Fprint(cmd.OutOrStdout(), formatCheck(report))
	}
	switch err = errors.Join(err, writeReport(report, "--junit", c.junit, report.JUnit), writeReport(report, "--html", c.html, report.HTML)); {
	case err != nil, report.OK:
		return err
	case wasUnreachable(report):
		return cli.ExitStatus(cli.ExitUnreachable)
	}
	return cli.ExitStatus(cli.ExitNo)
}

func writeReport(report *fixtures.Report, flag, path string, format func() ([]byte, error)) error {
	if path == "" {
		return nil
	}
	for _, result := range report.Results {
		if err := cli.SpareInputs(flag, path, result.Recipe, filepath.Join(filepath.Dir(result.Recipe), result.Page)); err != nil {
			return err
		}
	}
	data, err := format()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

// wasUnreachable reports whether no live page at all, or the browser, was reached.
func wasUnreachable(report *fixtures.Report) bool {
	lost := report.Counts[fixtures.Unreachable]
	return lost > 0 && lost+report.Counts[fixtures.Skipped] == len(report.Results) ||
		slices.ContainsFunc(report.Results, func(r fixtures.Result) bool { return errors.Is(r.Err, cssleuth.ErrBrowser) })
}

// formatCheck shows each result that has something to say, then the counts.
func formatCheck(report *fixtures.Report) string {
	var b strings.Builder
	for _, result := range report.Results {
		details := result.Details()
		if len(details) == 0 {
			continue
		}
		fmt.Fprintf(&b, "%s: %s", result.Status, terminal.Line(result.Recipe))
		if result.Page != "" {
			fmt.Fprintf(&b, " on %s", terminal.Line(result.Page))
		}
		fmt.Fprintf(&b, "\n  %s\n", strings.Join(details, "\n  "))
	}
	var counts []string
	for _, status := range slices.Sorted(maps.Keys(report.Counts)) {
		counts = append(counts, fmt.Sprintf("%d %s", report.Counts[status], status))
	}
	verdict := "ok"
	if report.Counts[fixtures.Skipped] == len(report.Results) {
		verdict = "FAIL, since nothing was checked"
	} else if !report.OK {
		verdict = "FAIL"
	}
	fmt.Fprintf(&b, "%s: %s\n", verdict, strings.Join(counts, ", "))
	return b.String()
}
