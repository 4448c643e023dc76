package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/recipe"
)

// A destination is where results go.
type destination struct {
	output.Writer
	// file is nil for standard output.
	file *outputFile
	// earlier is nil unless a run is resumed.
	earlier  *output.Earlier
	terminal bool
}

func (e *extractCommand) destination(cmd *cobra.Command, r *recipe.Recipe) (d *destination, err error) {
	format := e.format
	if e.json {
		if format != "" && format != "json" {
			return nil, usageError(cmd, "--json and --format %s contradict each other", format)
		}
		format = "json"
	}
	opts := output.Options{Raw: e.raw, Paged: e.batch.Pages > 1}
	for _, field := range r.Fields {
		opts.Fields = append(opts.Fields, field.Name)
	}
	d, to := new(destination), cmd.OutOrStdout()
	switch {
	case e.output != "" && e.output != "-":
		if extension := strings.ToLower(filepath.Ext(e.output)); format == "" && (extension == ".csv" || extension == ".json") {
			format = extension[1:]
		}
		d.file = &outputFile{path: e.output}
		to = d.file
	case e.resume:
		return nil, usageError(cmd, "--resume needs the file to continue: name it with -o")
	default:
		d.terminal = term.IsTerminal(int(os.Stdout.Fd()))
	}
	if e.resume {
		if d.earlier, err = readEarlier(e.output, format, opts); err != nil {
			return nil, resumeError(e.output, err)
		}
		d.file.keep, d.file.worthKeeping = d.earlier.Size, d.earlier.Size > 0
	}
	opts.Terminal, opts.Continues = d.terminal, e.resume && d.earlier.Size > 0
	d.Writer, err = output.New(to, format, opts)
	return d, err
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
	if d.file != nil {
		err = errors.Join(err, d.file.Close())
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
