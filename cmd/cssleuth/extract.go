package main

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/output"
	"github.com/cssleuth/cssleuth/recipe"
)

type extractCommand struct {
	rule   recipe.Rule
	format string
	json   bool
	raw    bool
	load   cssleuth.LoadOptions
}

func newExtractCommand() *cobra.Command {
	e := new(extractCommand)
	cmd := &cobra.Command{
		Use:   "extract {RECIPE | --selector CSS} SOURCE...",
		Short: "Apply a recipe or a selector to pages",
		Long: `Apply a recipe, or a selector of your own, to pages.

Every source gets a result, in the order given, with a status: ok, missing,
suspect, blocked or error. The exit code is 0 only if all are ok.`,
		Example: `  cssleuth extract shop.yaml https://shop.example/mugs --format csv
  cssleuth extract shop.yaml saved/*.html > values.jsonl
  cssleuth extract --selector "a.product-link" --attribute href --absolute https://shop.example/mugs`,
		RunE: e.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&e.format, "format", "", "`name` of the format: table, jsonl, json or csv (default: table on a terminal, else jsonl)")
	completeWith(cmd, "format", output.Formats()...)
	flags.BoolVar(&e.json, "json", false, "the same as --format json")
	flags.BoolVar(&e.raw, "raw", false, "in CSV, do not put ' before text that a spreadsheet would run as a formula")
	flags.StringVar(&e.rule.Selector, "selector", "", "use this `CSS` selector instead of a recipe")
	addRuleFlags(cmd, &e.rule)
	addLoadFlags(cmd, &e.load)
	return cmd
}

func (e *extractCommand) run(cmd *cobra.Command, args []string) error {
	r, sources, err := e.arguments(cmd, args)
	if err != nil {
		return err
	}
	out, err := e.writer(cmd, r)
	if err != nil {
		return err
	}
	request := cssleuth.BatchRequest{Recipe: r, Sources: slices.Values(sources), LoadOptions: e.load}
	var outcome tally
	for result, err := range cssleuth.ExtractAll(cmd.Context(), request) {
		if err != nil {
			if outcome.pages > 0 {
				_ = out.Close() // what was written stays well formed
			}
			return err
		}
		if err := out.Write(result); err != nil {
			return err
		}
		tellEach(cmd, sources[outcome.pages].String(), result.Notices)
		if result.Err != nil {
			tell(cmd, "cssleuth: %v", result.Err)
		}
		outcome.add(result)
	}
	if err := out.Close(); err != nil {
		return err
	}
	return outcome.exit()
}

func (e *extractCommand) arguments(cmd *cobra.Command, args []string) (r *recipe.Recipe, sources []cssleuth.Source, err error) {
	switch bySelector := cmd.Flags().Changed("selector"); {
	case bySelector && len(args) > 0:
		r = &recipe.Recipe{Fields: []recipe.Field{{Name: cssleuth.DefaultField, Rule: e.rule}}}
		err = e.rule.Check()
	case bySelector || len(args) < 2:
		err = usageError(cmd, "give a RECIPE or --selector, and at least one SOURCE")
	case e.rule != recipe.Rule{}:
		err = usageError(cmd, "--attribute, --read and the like go with --selector; a recipe has its own")
	default:
		r, err = recipe.Load(args[0])
		args = args[1:]
	}
	if err != nil {
		return nil, nil, err
	}
	if first := slices.Index(args, "-"); first >= 0 && slices.Contains(args[first+1:], "-") {
		return nil, nil, usageError(cmd, "standard input can be read only once")
	}
	for _, arg := range args {
		sources = append(sources, cssleuth.ParseSource(arg))
	}
	return r, sources, nil
}

func (e *extractCommand) writer(cmd *cobra.Command, r *recipe.Recipe) (output.Writer, error) {
	format := e.format
	if e.json {
		if format != "" && format != "json" {
			return nil, usageError(cmd, "--json and --format %s contradict each other", format)
		}
		format = "json"
	}
	opts := output.Options{Raw: e.raw, Terminal: term.IsTerminal(int(os.Stdout.Fd()))}
	for _, field := range r.Fields {
		opts.Fields = append(opts.Fields, field.Name)
	}
	return output.New(cmd.OutOrStdout(), format, opts)
}

// A tally turns the pages' statuses into an exit code.
type tally struct {
	pages, ok, failed int
	// worstFailure is the highest exit code among the pages that failed.
	worstFailure int
	noBrowser    bool
}

func (t *tally) add(result *cssleuth.Extraction) {
	t.pages++
	if result.Status == cssleuth.StatusOK {
		t.ok++
	}
	if result.Err != nil {
		t.failed++
		t.worstFailure = max(t.worstFailure, exitCode(result.Err))
		t.noBrowser = t.noBrowser || errors.Is(result.Err, cssleuth.ErrBrowser)
	}
}

func (t *tally) exit() error {
	switch {
	case t.ok == t.pages:
		return nil
	case t.failed == t.pages, t.noBrowser:
		return exitStatus(t.worstFailure)
	}
	return exitStatus(exitNo)
}
