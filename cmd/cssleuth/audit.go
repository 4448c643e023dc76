package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

func newAuditCommand() *cobra.Command {
	var request cssleuth.AuditRequest
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "audit SOURCE SELECTOR",
		Short: "Say how brittle a selector is, and offer a sturdier one",
		Long: `Try a selector on copies of its page that are changed as sites change, say which
changes break it and why, and offer a sturdier selector for the same elements.`,
		Example: `  cssleuth audit kettles.html "main > ul > li:nth-child(2) > span"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return cli.UsageError(cmd, "give a SOURCE and one SELECTOR, in quotes")
			}
			request.Source, request.Selector = cssleuth.ParseSource(args[0]), args[1]
			appraisal, err := cssleuth.Audit(cmd.Context(), request)
			if err != nil {
				return err
			}
			if cli.TellEach(cmd, "notice", appraisal.Notices); asJSON {
				return output.JSON(cmd.OutOrStdout(), appraisal)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), terminal.Block(describeAppraisal(appraisal)))
			return err
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	cmd.Flags().BoolVar(&request.StandardCSS, "standard-css", false, "offer only a selector that a browser accepts")
	cli.AddLoadFlags(cmd, &request.LoadOptions)
	return cmd
}

func describeAppraisal(a *cssleuth.Appraisal) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\nmatches: %d\n%s\n", a.Selector, a.Matches, verdictOn(a))
	for _, trial := range a.Trials {
		if trial.Survived {
			fmt.Fprintf(&text, "  holds   when %s\n", trial.Change)
		} else {
			fmt.Fprintf(&text, "  BREAKS  when %s: %s\n", trial.Change, trial.Why)
		}
	}
	if a.Sturdier != nil {
		fmt.Fprintf(&text, "\nfor the same elements: %s\n%s\n", a.Sturdier.Selector, verdictOn(a.Sturdier))
	} else if a.Brittleness > 0 {
		text.WriteString("\nthe page offers no sturdier selector for these elements\n")
	}
	return text.String()
}

func verdictOn(a *cssleuth.Appraisal) string {
	broken := 0
	for _, trial := range a.Trials {
		if !trial.Survived {
			broken++
		}
	}
	return fmt.Sprintf("%s: %d of %d changes break it", [...]string{"sturdy", "fair", "brittle"}[min(broken, 2)], broken, len(a.Trials))
}
