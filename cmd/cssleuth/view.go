package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

// viewCommand holds what the three views have in common.
type viewCommand struct {
	budget int
	json   bool
	load   cssleuth.LoadOptions
}

func newViewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "view {focus | select | validate}",
		Short: "Look at a page as the agent does, within a token budget",
		Example: `  cssleuth view focus kettles.html "Steel kettle"
  cssleuth view select kettles.html ".product h2"
  cssleuth view validate kettles.html ".product h2" -e "Steel kettle" -e "Glass teapot"`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return cli.UsageError(cmd, "name a view: focus, select or validate")
		},
	}
	v := new(viewCommand)
	for _, view := range []*cobra.Command{v.focus(), v.selection(), v.validate()} {
		view.Flags().SortFlags = false
		view.Flags().IntVar(&v.budget, "budget", views.DefaultBudget, "the most `tokens` that the view may take")
		view.Flags().BoolVar(&v.json, "json", false, "print the result as JSON")
		cli.AddLoadFlags(view, &v.load)
		cmd.AddCommand(view)
	}
	return cmd
}

func (v *viewCommand) focus() *cobra.Command {
	return &cobra.Command{
		Use:     "focus SOURCE TEXT",
		Short:   "Show the page's skeleton, opened along the paths to a text",
		Example: `  cssleuth view focus kettles.html "Steel kettle" --budget 400`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return cli.UsageError(cmd, "give a SOURCE and one TEXT, in quotes")
			}
			p, err := v.open(cmd, args[0], cssleuth.OpenRequest{Examples: args[1:]})
			if err != nil {
				return err
			}
			view := views.Focus(p, args[1], v.budget)
			return v.print(cmd, view, view.View, view.Found > 0 || args[1] == "")
		},
	}
}

func (v *viewCommand) selection() *cobra.Command {
	var pageNumber int
	cmd := &cobra.Command{
		Use:     "select SOURCE SELECTOR",
		Short:   "Count and list a selector's matches",
		Example: `  cssleuth view select kettles.html ".product h2" --page 2`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return cli.UsageError(cmd, "give a SOURCE and one SELECTOR, in quotes")
			}
			p, err := v.open(cmd, args[0], cssleuth.OpenRequest{Selector: args[1]})
			if err != nil {
				return err
			}
			view, err := views.Select(p, args[1], pageNumber, v.budget)
			if err != nil {
				return err
			}
			return v.print(cmd, view, view.View, view.Count > 0)
		},
	}
	cmd.Flags().IntVar(&pageNumber, "page", 1, "`number` of the page of the list to show")
	return cmd
}

func (v *viewCommand) validate() *cobra.Command {
	var (
		examples []string
		goal     recipe.Goal
		rule     recipe.Rule
	)
	cmd := &cobra.Command{
		Use:     "validate SOURCE SELECTOR -e TEXT...",
		Short:   "Judge whether a selector finds the examples and only their like",
		Example: `  cssleuth view validate kettles.html ".product h2" -e "Steel kettle" -e "Glass teapot"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 || len(examples) == 0 {
				return cli.UsageError(cmd, "give a SOURCE, one SELECTOR in quotes, and at least one example with -e")
			}
			rule.Selector = args[1]
			p, err := v.open(cmd, args[0], cssleuth.OpenRequest{Examples: examples, Selector: rule.Selector})
			if err != nil {
				return err
			}
			goal.Samples = []recipe.Sample{{Page: p, Examples: examples}}
			verdict, err := views.Validate(goal, rule)
			if err != nil {
				return err
			}
			if !verdict.Passed && !goal.Many() {
				goal.All = true
				if asList, err := views.Validate(goal, rule); err == nil && asList.Passed {
					cli.Tell(cmd, "hint: the selector passes as a list: add --all, or a second example")
				}
			}
			return v.print(cmd, verdict, verdict.Render(v.budget), verdict.Passed)
		},
	}
	cmd.Flags().StringArrayVarP(&examples, "example", "e", nil, "a `text` that the selector must find (repeatable)")
	addGoalFlags(cmd, &goal)
	cli.AddRuleFlags(cmd, &rule)
	return cmd
}

func (v *viewCommand) open(cmd *cobra.Command, source string, request cssleuth.OpenRequest) (*page.Page, error) {
	if v.budget < views.MinBudget {
		return nil, cli.UsageError(cmd, "--budget is %d: a view needs at least %d tokens", v.budget, views.MinBudget)
	}
	request.Source, request.LoadOptions = cssleuth.ParseSource(source), v.load
	opened, err := cssleuth.Open(cmd.Context(), request)
	if err != nil {
		return nil, err
	}
	cli.TellEach(cmd, "notice", opened.Notices)
	return opened.Page, nil
}

// print writes a view, and exits with 1 if its answer is no.
func (v *viewCommand) print(cmd *cobra.Command, result any, text string, yes bool) (err error) {
	if v.json {
		err = output.JSON(cmd.OutOrStdout(), result)
	} else {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), terminal.Block(strings.TrimRight(text, "\n")))
	}
	if err == nil && !yes {
		return cli.ExitStatus(cli.ExitNo)
	}
	return err
}
