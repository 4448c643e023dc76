package views

import (
	"context"
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/internal/synth/repeats"
	"github.com/cssleuth/cssleuth/page"
)

// Outline shows a page to someone who has no text to look for yet: its
// repeating structures, each with a selector, a count and sample values, and
// then its skeleton. It never exceeds the budget.
func Outline(p *page.Page, budget int) string {
	budget = spendable(budget)
	lines := listLines(repeats.Find(context.Background(), p))
	render := func(n int) string { return strings.Join(lines[:n], "") }
	lists := ""
	// The skeleton keeps a share, since what does not repeat is only there.
	if n := tokens.Most(len(lines), budget*3/5, render); n > 1 {
		lists = render(n) + "\n"
	}
	skeleton := Focus(p, "", max(1, budget-tokens.Count(lists))).View
	return tokens.Truncate(lists+skeleton, budget)
}

func listLines(lists []repeats.List) []string {
	lines := []string{"Repeating structures, with a selector and samples for each column:\n"}
	for _, list := range lists {
		lines = append(lines, fmt.Sprintf("%d rows: %s\n", list.Count, terminal.Line(list.Selector)))
		for _, column := range list.Columns {
			words := []string{terminal.Line(strings.TrimSpace(list.Selector + " " + column.Selector))}
			samples := column.Samples
			if column.Attribute != "" {
				words = append(words, "(attribute "+column.Attribute+")")
				samples = []string{withoutDataURI(samples[0])}
			}
			for _, sample := range samples {
				words = append(words, quote(sample, brief.limits().value))
			}
			lines = append(lines, " "+strings.Join(words, " ")+"\n")
		}
	}
	return lines
}
