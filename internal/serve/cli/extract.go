package cli

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/recipe"
)

type extractCommand struct {
	rule  recipe.Rule
	from  string
	table string
	Output
	read  Reader
	name  string
	batch cssleuth.BatchRequest
}

// NewExtract returns the extract command, whose pages come from the reader.
func NewExtract(read Reader) *cobra.Command {
	e := &extractCommand{read: read}
	cmd := &cobra.Command{
		Use:   "extract {RECIPE | --selector CSS} SOURCE...",
		Short: "Apply a recipe or a selector to pages",
		Long: `Apply a recipe, or a selector of your own, to pages.

Every source gets a result, in the order given, with a status: ok, missing,
suspect, blocked or error. The exit code is 0 only if all are ok.

Several URLs load at once, within a limit for each host, and are retried if they
fail. For more than one URL, with --pages and for followed links, robots.txt is respected.`,
		Example: `  cssleuth extract shop.yaml https://shop.example/mugs --format csv
  cssleuth extract shop.yaml saved/*.html > values.jsonl
  cssleuth extract shop.yaml --from urls.txt -o values.csv --resume
  cssleuth extract shop.yaml https://shop.example/mugs --pages all -o shop.db --key sku
  cssleuth extract --selector "a.product-link" --attribute href --absolute https://shop.example/mugs`,
		RunE: e.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&e.from, "from", "", "read sources from this `file`, one on each line; or from a sitemap, by path or URL; or URLs from standard input with -")
	flags.StringVar(&e.table, "set-from", "", "read each source once for each row of this CSV `file`, whose header names parameters")
	e.batch.Pages = 1
	flags.Var((*pageLimit)(&e.batch.Pages), "pages", "follow the recipe's next control, for up to `N` pages of each source, or all")
	e.AddFlags(cmd)
	flags.BoolVar(&e.resume, "resume", false, "continue the output file after the sources that it has")
	flags.StringVar(&e.rule.Selector, "selector", "", "use this `CSS` selector instead of a recipe")
	AddRuleFlags(cmd, &e.rule)
	flags.IntVar(&e.batch.Concurrency, "concurrency", cssleuth.DefaultConcurrency, "load up to `N` URLs at once")
	flags.IntVar(&e.batch.PerHost, "per-host", cssleuth.DefaultPerHost, "load up to `N` URLs of one host at once")
	flags.DurationVar(&e.batch.Delay, "delay", 0, "least time between two pages of one host, such as 500ms")
	flags.IntVar(&e.batch.Retries, "retries", cssleuth.DefaultRetries, "ask up to `N` more times for a URL whose failure may pass")
	flags.BoolVar(&e.batch.IgnoreRobots, "ignore-robots", false, "load pages that robots.txt disallows")
	AddLoadFlags(cmd, &e.batch.LoadOptions)
	AddEvidenceFlags(cmd, &e.batch.LoadOptions)
	return cmd
}

func (e *extractCommand) run(cmd *cobra.Command, args []string) error {
	request, list, err := e.request(cmd, args)
	if err != nil {
		return err
	}
	shape := Shape{Recipe: request.Recipe, Paged: request.Pages > 1, Tabled: e.table != "", Batch: list.isBatch(), Total: list.total()}
	return e.Write(cmd, shape, func(ctx context.Context, w *Writing) iter.Seq2[Result, error] {
		return e.read(ctx, Run{w, e.name, request, func(yield func(cssleuth.Source, bool) bool) error { return e.sources(ctx, list, w, yield) }})
	})
}

// sources yields each source, and whether an earlier run has written it.
func (e *extractCommand) sources(ctx context.Context, list *sourceList, w *Writing, yield func(cssleuth.Source, bool) bool) error {
	empty, earlier := true, w.out.earlier
	for source, err := range list.all(ctx) {
		if err != nil {
			return err
		}
		empty = false
		written := false
		if earlier != nil {
			if written, err = earlier.Has(source.Name); err != nil {
				return resumeError(e.output, err)
			}
		}
		if written {
			w.bar.update(false, func(p *progress) { p.skipped++ })
		}
		if !yield(source, written) {
			return nil
		}
	}
	if empty {
		return list.failure(errors.New("the list is empty: give one URL on each line"))
	}
	if earlier != nil && earlier.End() != nil {
		return resumeError(e.output, earlier.End())
	}
	return nil
}

// request returns all of the request but its sources, which are in the list.
func (e *extractCommand) request(cmd *cobra.Command, args []string) (request cssleuth.BatchRequest, list *sourceList, err error) {
	request = e.batch
	var recipePath string
	bySelector := cmd.Flags().Changed("selector")
	if !bySelector && len(args) > 0 {
		recipePath, args = args[0], args[1:]
	}
	switch {
	case !bySelector && recipePath == "", len(args) == 0 && e.from == "" && (bySelector || len(request.Parameters) == 0 && e.table == ""):
		err = UsageError(cmd, "give a RECIPE or --selector, and at least one SOURCE or --from")
	case min(request.Pages, request.Concurrency, request.PerHost) < 1:
		err = UsageError(cmd, "--pages, --concurrency and --per-host must be 1 or more")
	case request.Retries < 0, request.Delay < 0:
		err = UsageError(cmd, "--retries and --delay cannot be negative")
	case bySelector:
		request.Recipe = &recipe.Recipe{Fields: []recipe.Field{{Name: cssleuth.DefaultField, Rule: e.rule}}}
		err = e.rule.Check()
	case e.rule != recipe.Rule{}:
		err = UsageError(cmd, "--attribute, --read and the like go with --selector; a recipe has its own")
	default:
		e.name = filepath.Base(recipePath)
		if request.Recipe, err = recipe.Load(recipePath); err != nil {
			err = OrSwapped(cmd, append([]string{recipePath}, args...), err)
		}
	}
	if err != nil {
		return request, nil, err
	}
	if list, err = newSourceList(args, e.from); err != nil {
		return request, nil, err
	}
	if err := list.readRuns(e.table, request.Parameters); err != nil {
		return request, nil, err
	}
	if err := list.takeParameters(cmd, &request); err != nil {
		return request, nil, err
	}
	list.options = request.LoadOptions
	request.Retries = cmp.Or(request.Retries, -1)
	request.IgnoreRobots = request.IgnoreRobots || !list.isBatch() && request.Pages == 1 && len(request.Recipe.Follow) == 0
	if e.output != "" && e.output != "-" {
		list.named = request.Parameters // so that a run with other values does not resume this one
		err = SpareInputs("-o", e.output, append(list.paths(), recipePath)...)
	}
	return request, list, err
}
