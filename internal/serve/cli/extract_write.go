package cli

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// Output is the flags that say where results go, and in what form.
type Output struct {
	output, format  string
	json, raw, bom  bool
	resume, summary bool
	key             []string
}

// AddFlags adds all but --resume, which needs the sources.
func (o *Output) AddFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&o.output, "output", "o", "", "write to this `file`; a name in .csv, .json, .xlsx or .db sets the format")
	flags.StringArrayVar(&o.key, "key", nil, "update the database's rows by this `field`, and report the changes; repeat it for a key of several")
	flags.BoolVar(&o.summary, "summary", false, "print what was written to the file, as JSON")
	flags.StringVar(&o.format, "format", "", "`name` of the format: table, jsonl, json, csv, xlsx or sqlite (default: table on a terminal, else jsonl)")
	CompleteWith(cmd, "format", append(output.Formats(), output.XLSX, output.SQLite)...)
	flags.BoolVar(&o.json, "json", false, "the same as --format json")
	flags.BoolVar(&o.raw, "raw", false, "in CSV, do not put ' before text that a spreadsheet would run as a formula")
	flags.BoolVar(&o.bom, "bom", false, "start CSV with a byte order mark, so that Excel shows its accents")
}

// A Shape is what must be known of a run to write its results.
type Shape struct {
	Recipe *recipe.Recipe `json:"-"`
	// Paged is true if a source can have several pages, Tabled if parameters differ by
	// source, and Batch if there is more than a single visit.
	Paged  bool `json:"paged,omitempty"`
	Tabled bool `json:"tabled,omitempty"`
	Batch  bool `json:"batch,omitempty"`
	// Total is the number of sources, or 0 if that is not known.
	Total int `json:"total,omitempty"`
}

// A Writing is an output that is under way.
type Writing struct {
	Shape
	// Path is the output's file, or empty.
	Path string
	// Completed, if a reader sets it, is called once all is safely written.
	Completed func()

	cmd *cobra.Command
	out *destination
	bar *progressBar
}

// Tell prints a line on standard error, out of the progress bar's way.
func (w *Writing) Tell(format string, args ...any) {
	w.bar.update(true, func(*progress) { Tell(w.cmd, format, args...) })
}

// ShowsProgress reports whether there is a progress bar.
func (w *Writing) ShowsProgress() bool { return w.bar != nil }

// Write writes the results, and returns the command's error.
func (o *Output) Write(cmd *cobra.Command, shape Shape, read func(context.Context, *Writing) iter.Seq2[Result, error]) error {
	out, err := o.destination(cmd, shape)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel() // ends a wait for the list's next line
	w := &Writing{Shape: shape, Path: out.path, cmd: cmd, out: out, bar: startProgress(shape.Total)}
	defer w.bar.close()

	var outcome tally
	for result, err := range read(ctx, w) {
		if err == nil && (out.path != "" || shape.Batch) && load.FailsEveryPage(result.Err) {
			err = result.Err // Written down as failed, the page would never be read again.
		}
		if err == nil {
			outcome.add(result)
			err = w.report(result)
		}
		if err != nil {
			w.bar.update(true, func(*progress) { out.leave(cmd, outcome.pages) })
			return err
		}
	}
	w.bar.update(true, func(*progress) { err = out.Close() })
	if err != nil {
		return err
	}
	if w.Completed != nil {
		w.Completed()
	}
	if out.earlier != nil && out.earlier.Size > 0 {
		outcome.addEarlier(out.earlier.AllOK)
		if !out.earlier.AllOK {
			Tell(cmd, "notice: %s already held pages that are not ok; they were not read again", o.output)
		}
	}
	return cmp.Or(out.summarize(cmd, o.summary, outcome.ok == outcome.pages), outcome.exit())
}

// report writes a result, and tells what is unusual about it.
func (w *Writing) report(result Result) (err error) {
	cmd, out, bar := w.cmd, w.out, w.bar
	bar.update(out.terminal || len(result.Notices) > 0 || result.Err != nil, func(p *progress) {
		if result.URL == "" {
			p.done++
		}
		if result.Status != string(cssleuth.StatusOK) {
			p.notOK++
		}
		if err = out.add(result.Page); err != nil {
			return
		}
		if len(result.Notices) > 0 {
			TellEach(cmd, cssleuth.ParseSource(cmp.Or(result.URL, result.Source)).String(), result.Notices)
		}
		if result.Err != nil {
			Tell(cmd, "%s: %s", cmd.Root().Name(), result.Error)
		}
	})
	return err
}

// A tally turns the pages' statuses into an exit code.
type tally struct {
	pages, ok, failed int
	// worstFailure is the highest exit code among the pages that failed.
	worstFailure int
	noBrowser    bool
}

func (t *tally) add(result Result) {
	t.pages++
	if result.Status == string(cssleuth.StatusOK) {
		t.ok++
	}
	if result.Err != nil {
		t.failed++
		t.worstFailure = max(t.worstFailure, ExitCode(result.Err))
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
		return ExitStatus(t.worstFailure)
	}
	return ExitStatus(ExitNo)
}
