package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

func (d *discoverCommand) print(cmd *cobra.Command, found *cssleuth.Discovery) error {
	if d.json {
		return output.JSON(cmd.OutOrStdout(), found)
	}
	if len(found.Fields) == 0 && found.Next != nil {
		_, err := fmt.Fprintln(cmd.OutOrStdout(), terminal.Line(found.Next.Selector))
		return err
	}
	for _, field := range found.Recipe.AllFields() {
		finding := found.Fields[field.Name]
		if finding == nil {
			continue // it was in the recipe before
		}
		line := terminal.Line(finding.Selector)
		if len(found.Recipe.AllFields()) > 1 {
			line = terminal.Line(field.Name) + "\t" + line
		}
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), line); err != nil {
			return err
		}
	}
	return nil
}

// report writes the preview and the warnings to standard error, which a JSON
// trace needs to stay JSON Lines.
func (d *discoverCommand) report(cmd *cobra.Command, found *cssleuth.Discovery, saved bool) {
	forPeople := !d.json && !d.trace.isJSON()
	d.trace.tell(cmd, "notice", found.Notices...)
	for _, field := range found.Recipe.AllFields() {
		finding, label := found.Fields[field.Name], "warning"
		if finding == nil {
			continue
		}
		if forPeople {
			preview(cmd, field.Name, finding)
			d.hintAtQuestion(cmd, field.Name, finding.Ask)
		} else if len(found.Fields) > 1 && !d.trace.isJSON() {
			label += " for " + field.Name
		}
		d.trace.tell(cmd, label, finding.Warnings...)
	}
	learned, _ := crawl.Part(found.Recipe, d.follow) // the link has just been followed
	if rows := learned.Rows; rows != nil && forPeople {
		extent := ""
		if rows.Siblings {
			extent = ", each with the elements that follow it"
		} else if rows.Columns {
			extent = ", each with the rest of its column"
		}
		cli.Tell(cmd, "records: %d rows of %s%s", len(found.Records), rows.Selector, extent)
		_ = output.Preview(cmd.ErrOrStderr(), learned, found.Records) // as with any message, there is nowhere to report its loss
	}
	if forPeople {
		reportTypes(cmd, found)
	}
	if next := learned.Next; next != nil && forPeople {
		which := fmt.Sprintf("%q", next.Text)
		if next.Numbered {
			which = "the number after the current one"
		}
		cli.Tell(cmd, "next page: %s (%s); follow it with extract --pages all", next.Selector, which)
	}
	if empty := learned.Empty; empty != nil && forPeople {
		cli.Tell(cmd, "an empty list: %s says %q", empty.Selector, empty.Text)
	}
	if found.RawHTML && forPeople {
		cli.Tell(cmd, "the raw HTML gives the same values, so the recipe needs no browser")
	}
	if saved && forPeople {
		cli.Tell(cmd, "saved %s", d.output)
	}
}

func shortened(value string) string {
	const shownCharacters = 100
	if short := fmt.Sprintf("%.*s", shownCharacters, value); len(short) < len(value) {
		return short + "…"
	}
	return value
}

func preview(cmd *cobra.Command, name string, finding *cssleuth.Finding) {
	const shownValues = 5
	cli.Tell(cmd, "%s: %d found", name, len(finding.Values))
	for _, value := range finding.Values[:min(len(finding.Values), shownValues)] {
		cli.Tell(cmd, "  %s", shortened(value))
	}
	if more := len(finding.Values) - shownValues; more > 0 {
		cli.Tell(cmd, "  … and %d more", more)
	}
	if locators := finding.Locators; locators != nil {
		if locators.XPath != "" {
			cli.Tell(cmd, "xpath: %s", locators.XPath)
		}
		cli.Tell(cmd, "playwright: %s", locators.Playwright)
	}
	cli.Tell(cmd, "confidence: %.2f", finding.Confidence)
	for _, reason := range finding.Reasons {
		cli.Tell(cmd, "  %s", reason)
	}
	if found := finding.Found; found.Policy != discover.Builtin {
		cli.Tell(cmd, "found by %s (%d steps, %d tokens): %s", found.By, found.Steps, found.Tokens, found.Why)
	}
	if finding.BrowserChecked {
		cli.Tell(cmd, "checked: the browser's querySelectorAll matches the same elements")
	}
	for _, other := range finding.Alternatives {
		swapped, caveat := finding.Rule, ""
		if swapped.Selector = other.Selector; swapped != other.Rule {
			caveat = "; read another way, which --json shows"
		}
		cli.Tell(cmd, "alternative: %s (%d found%s)", other.Selector, other.Count, caveat)
	}
	cli.TellEach(cmd, "hint", finding.Hints)
}
