package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

type extractCommand struct {
	rule    recipe.Rule
	format  string
	json    bool
	raw     bool
	from    string
	table   string
	output  string
	resume  bool
	key     []string
	bom     bool
	summary bool
	batch   cssleuth.BatchRequest
}

func newExtractCommand() *cobra.Command {
	e := new(extractCommand)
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
	flags.StringVarP(&e.output, "output", "o", "", "write to this `file`; a name in .csv, .json, .xlsx or .db sets the format")
	flags.BoolVar(&e.resume, "resume", false, "continue the output file after the sources that it has")
	flags.StringArrayVar(&e.key, "key", nil, "update the database's rows by this `field`, and report the changes; repeat it for a key of several")
	flags.BoolVar(&e.summary, "summary", false, "print what was written to the file, as JSON")
	flags.StringVar(&e.format, "format", "", "`name` of the format: table, jsonl, json, csv, xlsx or sqlite (default: table on a terminal, else jsonl)")
	completeWith(cmd, "format", append(output.Formats(), output.XLSX, output.SQLite)...)
	flags.BoolVar(&e.json, "json", false, "the same as --format json")
	flags.BoolVar(&e.raw, "raw", false, "in CSV, do not put ' before text that a spreadsheet would run as a formula")
	flags.BoolVar(&e.bom, "bom", false, "start CSV with a byte order mark, so that Excel shows its accents")
	flags.StringVar(&e.rule.Selector, "selector", "", "use this `CSS` selector instead of a recipe")
	addRuleFlags(cmd, &e.rule)
	flags.IntVar(&e.batch.Concurrency, "concurrency", cssleuth.DefaultConcurrency, "load up to `N` URLs at once")
	flags.IntVar(&e.batch.PerHost, "per-host", cssleuth.DefaultPerHost, "load up to `N` URLs of one host at once")
	flags.DurationVar(&e.batch.Delay, "delay", 0, "least time between two pages of one host, such as 500ms")
	flags.IntVar(&e.batch.Retries, "retries", cssleuth.DefaultRetries, "ask up to `N` more times for a URL whose failure may pass")
	flags.BoolVar(&e.batch.IgnoreRobots, "ignore-robots", false, "load pages that robots.txt disallows")
	addLoadFlags(cmd, &e.batch.LoadOptions)
	addEvidenceFlags(cmd, &e.batch.LoadOptions)
	return cmd
}

func (e *extractCommand) run(cmd *cobra.Command, args []string) error {
	request, list, err := e.request(cmd, args)
	if err != nil {
		return err
	}
	out, err := e.destination(cmd, request)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel() // ends a wait for the list's next line
	bar := startProgress(list.total())
	defer bar.close()

	var listErr error
	request.Sources = func(yield func(cssleuth.Source) bool) { listErr = e.remaining(ctx, list, out.earlier, bar, yield) }
	var outcome tally
	for result, err := range cssleuth.ExtractAll(ctx, request) {
		if err == nil && (out.path != "" || list.isBatch()) && load.FailsEveryPage(result.Err) {
			err = result.Err // Written down as failed, the page would never be read again.
		}
		if err == nil {
			outcome.add(result)
			err = report(cmd, out, bar, result)
		}
		if err != nil {
			bar.update(true, func(*progress) { out.leave(cmd, outcome.pages) })
			return err
		}
	}
	if listErr != nil {
		bar.update(true, func(*progress) { out.leave(cmd, outcome.pages) })
		return listErr
	}
	bar.update(true, func(*progress) { err = out.Close() })
	if err != nil {
		return err
	}
	if out.earlier != nil && out.earlier.Size > 0 {
		outcome.addEarlier(out.earlier.AllOK)
		if !out.earlier.AllOK {
			tell(cmd, "notice: %s already held pages that are not ok; they were not read again", e.output)
		}
	}
	return cmp.Or(out.summarize(cmd, e.summary, outcome.ok == outcome.pages), outcome.exit())
}

// remaining yields the sources that an earlier run, if there was one, has left.
func (e *extractCommand) remaining(ctx context.Context, list *sourceList, earlier *output.Earlier, bar *progressBar, yield func(cssleuth.Source) bool) error {
	empty := true
	for source, err := range list.all(ctx) {
		if err != nil {
			return err
		}
		empty = false
		done := false
		if earlier != nil {
			if done, err = earlier.Has(source.Name); err != nil {
				return resumeError(e.output, err)
			}
		}
		if done {
			bar.update(false, func(p *progress) { p.skipped++ })
		} else if !yield(source) {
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

// report writes a result, and tells what is unusual about it.
func report(cmd *cobra.Command, out *destination, bar *progressBar, result *cssleuth.Extraction) (err error) {
	bar.update(out.terminal || len(result.Notices) > 0 || result.Err != nil, func(p *progress) {
		if result.URL == "" {
			p.done++
		}
		if result.Status != cssleuth.StatusOK {
			p.notOK++
		}
		if err = out.add(result); err != nil {
			return
		}
		if len(result.Notices) > 0 {
			tellEach(cmd, cssleuth.ParseSource(cmp.Or(result.URL, result.Source)).String(), result.Notices)
		}
		if result.Err != nil {
			tell(cmd, "cssleuth: %s", result.Error)
		}
	})
	return err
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
		err = usageError(cmd, "give a RECIPE or --selector, and at least one SOURCE or --from")
	case min(request.Pages, request.Concurrency, request.PerHost) < 1:
		err = usageError(cmd, "--pages, --concurrency and --per-host must be 1 or more")
	case request.Retries < 0, request.Delay < 0:
		err = usageError(cmd, "--retries and --delay cannot be negative")
	case bySelector:
		request.Recipe = &recipe.Recipe{Fields: []recipe.Field{{Name: cssleuth.DefaultField, Rule: e.rule}}}
		err = e.rule.Check()
	case e.rule != recipe.Rule{}:
		err = usageError(cmd, "--attribute, --read and the like go with --selector; a recipe has its own")
	default:
		if request.Recipe, err = recipe.Load(recipePath); err != nil {
			err = orSwapped(cmd, append([]string{recipePath}, args...), err)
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
		err = spareInputs("-o", e.output, append(list.paths(), recipePath)...)
	}
	return request, list, err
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

// addEarlier counts what a resumed file had as one page.
func (t *tally) addEarlier(ok bool) {
	t.pages++
	if ok {
		t.ok++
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
