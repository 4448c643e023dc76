package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
	"github.com/cssleuth/cssleuth/recipe"
)

type discoverCommand struct {
	// typed[0] stands for the SOURCE argument, and each --page adds one.
	typed         []typedPage
	task          string
	samples       []string
	findSamples   int
	goal          recipe.Goal
	minConfidence float64
	load          cssleuth.LoadOptions
	output        string
	json          bool
	trace         traceFlag
	describe      string
	policy        string
	maxSteps      int
	model         modelFlags
	optional      []string
	types         []string
	next          string
	empty         string
	addTo         string
	follow        string
	saveFixture   bool
	suggest       bool
	target        bool
	in            string
	pick          int
}

func newDiscoverCommand() *cobra.Command {
	d := &discoverCommand{typed: make([]typedPage, 1)}
	cmd := &cobra.Command{
		Use:   "discover {SOURCE -e TEXT... | SOURCE -f NAME=TEXT... | SOURCE --suggest | SOURCE --describe TEXT | --task FILE}",
		Short: "Find the selector for example texts",
		Long: `Find a CSS selector for texts that you can see on a page.

One example means that value alone. Two or more mean the whole list they belong
to. Standard output is the selector; the preview and warnings go to standard error.`,
		Example: `  # A list, saved as a recipe for extract
  cssleuth discover https://shop.example/kettles -e "Steel kettle" -e "Glass teapot" -o shop.yaml

  # One value, learned from two pages: each -e belongs to the page before it
  cssleuth discover steel.html -e "£24.00" --page glass.html -e "£18.50"

  # One page with an example, and ten like it to try the selectors on
  cssleuth discover https://shop.example/kettles/steel -e "£24.00" --samples 10

  # Records: a row for each product, with null where one lacks a field
  cssleuth discover kettles.html -f name="Steel kettle" -f price="£24.00" --all -o shop.yaml
  cssleuth discover kettles.html --examples rows.csv -o shop.yaml

  # Each record gains the fields of the page that its link leads to
  cssleuth discover https://shop.example/kettles/steel -f sku=K1 --add-to shop.yaml --follow link

  # A button, link or field to act on
  cssleuth discover login.html --target "Sign in"
  cssleuth discover toys.html --target Delete --in "Glass train"

  # What repeats on this page?
  cssleuth discover kettles.html --suggest

  # Several named fields
  cssleuth discover --task task.json -o shop.yaml --json

  # No examples: say what the page calls the values
  cssleuth discover kettles.html --describe "each product's price"`,
		RunE: d.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	d.addExampleFlags(cmd)
	flags.StringVar(&d.task, "task", "", "read pages and named fields from this JSON `file`")
	flags.StringArrayVar(&d.samples, "sample", nil, "a `source` of the same kind without examples, to try selectors on (repeatable)")
	flags.IntVar(&d.findSamples, "samples", 0, "take `N` such pages from the links of the SOURCE, which is a URL")
	flags.StringVarP(&d.output, "output", "o", "", "save the recipe to this `file`")
	flags.BoolVar(&d.saveFixture, "save-fixture", false, "store each page and its values beside the recipe, for check")
	flags.StringVar(&d.addTo, "add-to", "", "add the fields to this `recipe`, in place unless -o names another file")
	flags.StringVar(&d.follow, "follow", "", "with --add-to: the page is one that the link `field` leads to, and adds its fields to each record")
	flags.StringArrayVar(&d.optional, "optional", nil, "the `name` of a field that a page may lack (repeatable)")
	flags.StringArrayVar(&d.types, "type", nil, "`NAME=TYPE[:FORMAT]`: number, integer, money, date, datetime, time or boolean; or just auto (repeatable)")
	flags.StringVar(&d.next, "next", "", "the `label` or selector of the control for the next page, or auto, which needs no examples (default: the evident one)")
	flags.StringVar(&d.empty, "empty", "", "a `source` with the same list and no items, such as a search without hits")
	flags.BoolVar(&d.suggest, "suggest", false, "instead of taking examples, list what repeats on the page")
	flags.IntVar(&d.pick, "pick", 1, "with --suggest and -o, save list number `N`")
	flags.BoolVar(&d.json, "json", false, "print the whole result as JSON")
	addGoalFlags(cmd, &d.goal)
	flags.StringArrayVar(&d.goal.Prefer, "prefer", nil, "test for this attribute, .class or #id if possible; the `name` may have * (repeatable)")
	flags.StringArrayVar(&d.goal.Avoid, "avoid", nil, "never test for this attribute, .class or #id; the `name` may have * (repeatable)")
	flags.Float64Var(&d.minConfidence, "min-confidence", 0, "fail, and write nothing, below this `confidence` (0 to 1)")
	addTraceFlag(cmd, &d.trace)
	cli.AddLoadFlags(cmd, &d.load)
	cli.AddEvidenceFlags(cmd, &d.load)
	flags.StringVar(&d.describe, "describe", "", "instead of examples, a `text` that says which values you want")
	flags.StringVar(&d.policy, "policy", "", "`who` proposes selectors: builtin, model or hybrid (default: hybrid with --model, else builtin)")
	cli.CompleteWith(cmd, "policy", string(discover.Builtin), string(discover.Model), string(discover.Hybrid))
	flags.IntVar(&d.maxSteps, "max-steps", 0, fmt.Sprintf("give the model at most `N` steps for each field or description (default %d)", discover.DefaultModelSteps))
	addModelFlags(cmd, &d.model)
	return cmd
}

func (d *discoverCommand) run(cmd *cobra.Command, args []string) (err error) {
	if d.suggest {
		return d.runSuggest(cmd, args)
	}
	d.output = cmp.Or(d.output, d.addTo)
	request, err := d.request(cmd, args)
	if err != nil {
		return err
	}
	if err := d.checkOutputs(request); err != nil {
		return err
	}
	if request.Model, err = d.model.open(cmd); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeModel(cmd, request.Model, d.trace)) }()
	found, err := cssleuth.Discover(cmd.Context(), request)
	if err == nil {
		err = d.checkHeaders(found)
	}
	if err != nil {
		return err
	}
	if d.output != "" && len(found.Recipe.Fields) == 0 {
		return cli.UsageError(cmd, "a recipe needs a field: give examples too, or use --add-to")
	}
	// The result is printed even if it cannot be saved, and the other way round.
	var unsaved error
	if d.output != "" {
		unsaved = d.save(cmd, found)
	}
	d.report(cmd, found, d.output != "" && unsaved == nil)
	return errors.Join(unsaved, d.print(cmd, found))
}

func (d *discoverCommand) request(cmd *cobra.Command, args []string) (request cssleuth.DiscoverRequest, err error) {
	onEvent, err := d.trace.open(cmd)
	switch {
	case err != nil:
	case d.in != "" && !d.target:
		err = cli.UsageError(cmd, `--in takes a text, and goes with --target, as in --target Delete --in "Glass train"`)
	case cmd.Flags().Changed("pick"):
		err = cli.UsageError(cmd, "--pick goes with --suggest")
	case d.saveFixture && (d.output == "" || d.addTo != ""):
		err = cli.UsageError(cmd, "--save-fixture goes with -o and a new recipe; for one that exists, use cssleuth snapshot")
	case d.follow != "" && d.addTo == "":
		err = cli.UsageError(cmd, "--follow names a field of the list's recipe: give that with --add-to")
	case d.task == "":
		err = d.addPages(cmd, args, &request)
	case len(args) > 0 || len(d.typed) > 1 || d.typed[0].hasExamples() || d.describe != "":
		err = cli.UsageError(cmd, "--task names the pages and examples, so it takes no SOURCE, --page, -e, -f, --examples or --describe")
	default:
		request, err = cssleuth.LoadTask(d.task)
	}
	if err == nil && d.addTo != "" {
		request.Extend, err = recipe.Load(d.addTo)
	}
	if err != nil {
		return request, err
	}
	request.OnEvent, request.Optional = onEvent, append(request.Optional, d.optional...)
	request.All, request.Count, request.Not, request.StandardCSS = d.goal.All, d.goal.Count, d.goal.Not, d.goal.StandardCSS
	request.MinConfidence, request.LoadOptions, request.Next, request.Target = d.minConfidence, d.load, d.next, d.target
	request.Types = typesOf(d.types)
	request.In, request.Follow = d.in, d.follow
	if d.empty != "" {
		request.Empty = new(cssleuth.ParseSource(d.empty))
	}
	request.Describe, request.Policy, request.MaxSteps = d.describe, discover.Policy(d.policy), d.maxSteps
	request.Prefer, request.Avoid = append(request.Prefer, d.goal.Prefer...), append(request.Avoid, d.goal.Avoid...)
	err = d.addSamples(cmd, &request)
	return request, err
}

// save writes the recipe. One that was added to keeps its comments.
func (d *discoverCommand) save(cmd *cobra.Command, found *cssleuth.Discovery) error {
	if old, err := recipe.Load(d.output); err == nil && d.addTo == "" && len(old.Fields) > len(found.Recipe.Fields) {
		cli.Tell(cmd, "notice: this replaces a recipe of %d fields; to add to one, use --add-to in place of -o", len(old.Fields))
	}
	switch {
	case d.saveFixture:
		return found.SaveWithFixtures(d.output)
	case d.addTo == "":
		return found.Recipe.Save(d.output)
	}
	file, err := os.ReadFile(d.addTo)
	if err == nil {
		file, err = found.Recipe.Rewrite(file)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(d.output, file)
}

// checkOutputs refuses an -o or --record that names an input, or the other.
func (d *discoverCommand) checkOutputs(request cssleuth.DiscoverRequest) error {
	if cli.SameFile(d.output, d.model.config.Record) {
		return fmt.Errorf("-o and --record both name %s: give each its own file", d.output)
	}
	inputs := []string{d.task, d.empty, d.model.prompts, d.model.config.Replay}
	for _, typed := range d.typed {
		inputs = append(inputs, typed.tables...)
	}
	for _, training := range request.Pages {
		inputs = append(inputs, training.Source.Path())
	}
	for _, sample := range request.Samples {
		inputs = append(inputs, sample.Path())
	}
	return errors.Join(cli.SpareInputs("-o", d.output, inputs...), cli.SpareInputs("--record", d.model.config.Record, inputs...))
}
