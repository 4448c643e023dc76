package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/internal/output"
	"github.com/cssleuth/cssleuth/internal/terminal"
	"github.com/cssleuth/cssleuth/recipe"
)

type discoverCommand struct {
	// typed[0] stands for the SOURCE argument, and each --page adds one.
	typed         []typedPage
	task          string
	goal          recipe.Goal
	minConfidence float64
	load          cssleuth.LoadOptions
	output        string
	json          bool
	trace         string
}

type typedPage struct {
	source   string
	examples []string
}

func newDiscoverCommand() *cobra.Command {
	d := &discoverCommand{typed: make([]typedPage, 1)}
	cmd := &cobra.Command{
		Use:   "discover {SOURCE -e TEXT... | --task FILE}",
		Short: "Find the selector for example texts",
		Long: `Find a CSS selector for texts that you can see on a page.

One example means that value alone. Two or more mean the whole list they belong
to. Standard output is the selector; the preview and warnings go to standard error.`,
		Example: `  # A list, saved as a recipe for extract
  cssleuth discover https://shop.example/kettles -e "Steel kettle" -e "Glass teapot" -o shop.yaml

  # One value, learned from two pages: each -e belongs to the page before it
  cssleuth discover steel.html -e "£24.00" --page glass.html -e "£18.50"

  # Several named fields
  cssleuth discover --task task.json -o shop.yaml --json`,
		RunE: d.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.VarP(eachFlag(func(text string) {
		last := &d.typed[len(d.typed)-1]
		last.examples = append(last.examples, text)
	}), "example", "e", "a `text` that you want from the page (repeatable)")
	flags.Var(eachFlag(func(source string) {
		d.typed = append(d.typed, typedPage{source: source})
	}), "page", "another `source` to learn from, followed by its own -e (repeatable)")
	flags.StringVar(&d.task, "task", "", "read pages and named fields from this JSON `file`")
	flags.StringVarP(&d.output, "output", "o", "", "save the recipe to this `file`")
	flags.BoolVar(&d.json, "json", false, "print the whole result as JSON")
	addGoalFlags(cmd, &d.goal)
	flags.Float64Var(&d.minConfidence, "min-confidence", 0, "fail, and write nothing, below this `confidence` (0 to 1)")
	flags.StringVar(&d.trace, "trace", "", "show each step on standard error, in this `form`: text or json")
	flags.Lookup("trace").NoOptDefVal = "text"
	completeWith(cmd, "trace", "text", "json")
	addLoadFlags(cmd, &d.load)
	return cmd
}

func (d *discoverCommand) run(cmd *cobra.Command, args []string) error {
	request, err := d.request(cmd, args)
	if err != nil {
		return err
	}
	if err := d.checkOutput(request); err != nil {
		return err
	}
	found, err := cssleuth.Discover(cmd.Context(), request)
	if err != nil {
		return err
	}
	// The result is printed even if it cannot be saved, and the other way round.
	var unsaved error
	if d.output != "" {
		unsaved = found.Recipe.Save(d.output)
	}
	d.report(cmd, found, d.output != "" && unsaved == nil)
	return errors.Join(unsaved, d.print(cmd, found))
}

func (d *discoverCommand) request(cmd *cobra.Command, args []string) (request cssleuth.DiscoverRequest, err error) {
	switch {
	case d.trace == "text" && (slices.Contains(args, "json") || slices.Contains(args, "jsonl")):
		err = usageError(cmd, "write --trace=json, with an equals sign")
	case d.task == "":
		request.Pages, err = d.pages(cmd, args)
	case len(args) > 0 || len(d.typed) > 1 || len(d.typed[0].examples) > 0:
		err = usageError(cmd, "--task names the pages and examples, so it takes no SOURCE, --page or -e")
	default:
		request, err = cssleuth.LoadTask(d.task)
	}
	if err != nil {
		return request, err
	}
	switch d.trace {
	case "":
	case "text":
		request.OnEvent = agent.TraceText(cmd.ErrOrStderr())
	case "json", "jsonl":
		d.trace, request.OnEvent = "json", agent.TraceJSON(cmd.ErrOrStderr())
	default:
		return request, usageError(cmd, "unknown trace form %q: use --trace or --trace=json", d.trace)
	}
	request.All, request.Count, request.Not, request.StandardCSS = d.goal.All, d.goal.Count, d.goal.Not, d.goal.StandardCSS
	request.MinConfidence, request.LoadOptions = d.minConfidence, d.load
	return request, nil
}

func (d *discoverCommand) pages(cmd *cobra.Command, args []string) ([]cssleuth.TrainingPage, error) {
	typed := d.typed
	switch {
	case len(args) > 1:
		return nil, usageError(cmd, "unexpected argument %q: put quotes around an example with spaces, -e before each example, and --page before another source", args[1])
	case len(args) == 1:
		typed[0].source = args[0]
	case len(typed) > 1 && len(typed[0].examples) == 0:
		typed = typed[1:]
	default:
		return nil, usageError(cmd, "give a SOURCE and then its examples, or --task")
	}
	pages := make([]cssleuth.TrainingPage, len(typed))
	for i, p := range typed {
		if len(p.examples) == 0 {
			return nil, usageError(cmd, `each page needs an example: add -e "a text that you want from it"`)
		}
		pages[i] = cssleuth.TrainingPage{
			Source:   cssleuth.ParseSource(p.source),
			Examples: cssleuth.Examples{cssleuth.DefaultField: p.examples},
		}
	}
	return pages, nil
}

// checkOutput keeps a slip in -o from destroying one of the inputs.
func (d *discoverCommand) checkOutput(request cssleuth.DiscoverRequest) error {
	existing, _ := os.Stat(d.output)
	if existing == nil {
		return nil
	}
	inputs := []string{d.task}
	for _, training := range request.Pages {
		inputs = append(inputs, training.Source.Path())
	}
	for _, path := range inputs {
		if input, err := os.Stat(path); err == nil && os.SameFile(existing, input) {
			return fmt.Errorf("-o would overwrite the input %s: name another file", path)
		}
	}
	return nil
}

func (d *discoverCommand) print(cmd *cobra.Command, found *cssleuth.Discovery) error {
	if d.json {
		return output.JSON(cmd.OutOrStdout(), found)
	}
	for _, field := range found.Recipe.Fields {
		line := terminal.Line(field.Selector)
		if len(found.Fields) > 1 {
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
	say, forPeople := tellEach, !d.json
	if d.trace == "json" {
		say, forPeople = traceEach, false
	}
	say(cmd, "notice", found.Notices)
	for _, field := range found.Recipe.Fields {
		finding, label := found.Fields[field.Name], "warning"
		if forPeople {
			preview(cmd, field.Name, finding)
		} else if len(found.Fields) > 1 && d.trace != "json" {
			label += " for " + field.Name
		}
		say(cmd, label, finding.Warnings)
	}
	if saved && forPeople {
		tell(cmd, "saved %s", d.output)
	}
}

func traceEach(cmd *cobra.Command, event string, messages []string) {
	for _, message := range messages {
		_ = output.JSONLine(cmd.ErrOrStderr(), map[string]string{"event": event, "message": message})
	}
}

func preview(cmd *cobra.Command, name string, finding *cssleuth.Finding) {
	const shownValues, shownCharacters = 5, 100
	tell(cmd, "%s: %d found", name, len(finding.Values))
	for _, value := range finding.Values[:min(len(finding.Values), shownValues)] {
		if short := fmt.Sprintf("%.*s", shownCharacters, value); len(short) < len(value) {
			value = short + "…"
		}
		tell(cmd, "  %s", value)
	}
	if more := len(finding.Values) - shownValues; more > 0 {
		tell(cmd, "  … and %d more", more)
	}
	tell(cmd, "confidence: %.2f", finding.Confidence)
	for _, reason := range finding.Reasons {
		tell(cmd, "  %s", reason)
	}
	if finding.BrowserChecked {
		tell(cmd, "checked: the browser's querySelectorAll matches the same elements")
	}
	for _, other := range finding.Alternatives {
		swapped, caveat := finding.Rule, ""
		if swapped.Selector = other.Selector; swapped != other.Rule {
			caveat = "; read another way, which --json shows"
		}
		tell(cmd, "alternative: %s (%d found%s)", other.Selector, other.Count, caveat)
	}
	tellEach(cmd, "hint", finding.Hints)
}
