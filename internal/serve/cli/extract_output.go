package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/format/output/sqlite"
)

// A destination is where results go.
type destination struct {
	output.Writer
	// path is empty for standard output.
	path string
	// stream is the file of a text format, and table that of any other. One at most is set.
	stream *outputFile
	table  output.File
	// earlier is nil unless a run is resumed.
	earlier  *output.Earlier
	terminal bool

	opts output.Options
	// counted has what a stream was given, if that was asked for.
	counted *output.Summary
}

// outputFormat returns the format that the flags ask for, if they fit it.
func (o *Output) outputFormat(cmd *cobra.Command, path string) (string, error) {
	format := o.format
	if o.json {
		if format != "" && format != "json" {
			return "", UsageError(cmd, "--json and --format %s contradict each other", format)
		}
		format = "json"
	}
	format = cmp.Or(format, output.FormatOf(path))
	switch {
	case path == "" && o.resume:
		return "", UsageError(cmd, "--resume needs the file to continue: name it with -o")
	case path == "" && o.summary:
		return "", UsageError(cmd, "--summary takes standard output: name a file for the results with -o")
	case path == "" && (format == output.XLSX || format == output.SQLite):
		return "", UsageError(cmd, "the format %s needs a file: name it with -o", format)
	case len(o.key) > 0 && format != output.SQLite:
		return "", UsageError(cmd, "--key updates the rows of a database: name one, as in -o records.db")
	case o.bom && format != "csv":
		return "", UsageError(cmd, "--bom is for CSV: name a file in .csv with -o, or give --format csv")
	case o.resume && format == output.XLSX:
		return "", UsageError(cmd, "a spreadsheet is written whole and cannot be resumed: for a long run, write a .db or .csv file")
	}
	return format, nil
}

func (o *Output) destination(cmd *cobra.Command, shape Shape) (*destination, error) {
	d := &destination{opts: output.OptionsFor(shape.Recipe)}
	d.opts.Raw, d.opts.BOM, d.opts.Paged, d.opts.Parameters = o.raw, o.bom, shape.Paged, shape.Tabled
	if o.output != "-" {
		d.path = o.output
	}
	format, err := o.outputFormat(cmd, d.path)
	switch {
	case err != nil:
	case format == output.XLSX:
		d.table, err = output.CreateXLSX(d.path, d.opts)
		d.Writer = d.table
	case format == output.SQLite:
		err = d.openDatabase(o.key, o.resume)
	case d.path != "":
		err = d.openStream(format, o.resume)
	default:
		d.terminal = term.IsTerminal(int(os.Stdout.Fd()))
		d.opts.Terminal = d.terminal
		d.Writer, err = output.New(cmd.OutOrStdout(), format, d.opts)
	}
	if o.summary && d.table == nil {
		d.counted = new(output.Summary)
	}
	return d, err
}

func (d *destination) openDatabase(key []string, resume bool) error {
	database, err := sqlite.Open(d.path, d.opts, key)
	if err != nil {
		return err
	}
	d.Writer, d.table = database, database
	if resume {
		if d.earlier, err = database.Resume(); err != nil {
			database.Abandon()
			return resumeError(d.path, err)
		}
	}
	return nil
}

func (d *destination) openStream(format string, resume bool) (err error) {
	d.stream = &outputFile{path: d.path}
	if resume {
		if d.earlier, err = readEarlier(d.path, format, d.opts); err != nil {
			return resumeError(d.path, err)
		}
		d.opts.Continues = d.earlier.Size > 0
		d.stream.keep, d.stream.worthKeeping = d.earlier.Size, d.opts.Continues
	}
	d.Writer, err = output.New(d.stream, format, d.opts)
	return err
}

func (d *destination) add(page output.Page) error {
	if d.stream != nil && page.Status == string(cssleuth.StatusOK) {
		d.stream.worthKeeping = true
	}
	if d.counted != nil {
		d.counted.Count(page.Status, len(d.opts.Rows(page)))
	}
	return d.Write(page)
}

// leave ends the output of a run that is cut short, so that what was written is well formed.
func (d *destination) leave(cmd *cobra.Command, pages int) {
	_, resumable := d.table.(*sqlite.File)
	switch {
	case d.table != nil:
		d.table.Abandon()
		if pages > 0 && resumable {
			Tell(cmd, "notice: the records in %s are as they were; to keep what was read, run this again with --resume", d.path)
		} else if pages > 0 {
			Tell(cmd, "notice: %s was not written", d.path)
		}
	case pages > 0 && (d.stream == nil || d.stream.opened()):
		_ = d.Close() // The reason for leaving is the error to report.
	}
}

// summarize tells what was written, and returns an error if records were left out.
func (d *destination) summarize(cmd *cobra.Command, asJSON, pagesOK bool) error {
	var summary output.Summary
	switch {
	case d.table != nil:
		summary = d.table.Summary()
		TellEach(cmd, d.path, summary.Notices)
		Tell(cmd, "%s: %s", d.path, summary)
	case asJSON:
		summary = *d.counted
		summary.OK = pagesOK // those of an earlier run too
	}
	if asJSON {
		if err := output.JSON(cmd.OutOrStdout(), summary); err != nil {
			return err
		}
	}
	if summary.Changes != nil && summary.Changes.LeftOut > 0 {
		return ExitStatus(ExitNo)
	}
	return nil
}

// readEarlier takes a missing file for an empty one, so that one command both
// starts a run and continues it.
func readEarlier(path, format string, opts output.Options) (*output.Earlier, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return output.ReadEarlier(strings.NewReader(""), format, opts)
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	file, err := os.Open(path) //nolint:gosec // The user names it.
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return output.ReadEarlier(file, format, opts)
}

func resumeError(path string, err error) error {
	return fmt.Errorf("cannot resume %s, which is left as it is: %w", path, err)
}

// Close completes the output.
func (d *destination) Close() error {
	err := d.Writer.Close()
	if d.stream != nil {
		err = errors.Join(err, d.stream.Close())
	}
	return err
}

// An outputFile grows page by page, so it cannot be replaced in one step as other
// files are. Old content goes only once a page is ok, or the run is complete: one
// that is cut short before that leaves it alone.
type outputFile struct {
	path string
	// keep is how much of the old content stays.
	keep         int64
	worthKeeping bool
	// held is what waits for the file to be opened.
	held []byte
	file *os.File
}

func (f *outputFile) opened() bool { return f.file != nil }

func (f *outputFile) Write(data []byte) (int, error) {
	const mostHeld = 16 << 20
	if f.opened() {
		return f.file.Write(data)
	}
	f.held = append(f.held, data...)
	if old, err := os.Stat(f.path); err == nil && old.Size() > 0 && !f.worthKeeping && len(f.held) < mostHeld {
		return len(data), nil
	}
	if err := f.open(); err != nil {
		return 0, err
	}
	_, err := f.file.Write(f.held)
	f.held = nil
	return len(data), err
}

func (f *outputFile) open() (err error) {
	if f.keep == 0 {
		f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666) //nolint:gosec // The umask decides.
		return err
	}
	if f.file, err = os.OpenFile(f.path, os.O_WRONLY, 0); err != nil {
		return err
	}
	if _, err := f.file.Seek(f.keep, io.SeekStart); err != nil {
		return err
	}
	return f.file.Truncate(f.keep)
}

// Close also cuts off a torn line, if nothing was written in its place.
func (f *outputFile) Close() error {
	f.worthKeeping = true
	if _, err := f.Write(nil); err != nil {
		return err
	}
	return f.file.Close()
}
