package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/placeholder"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/input"
	"github.com/cssleuth/cssleuth/internal/load"
)

// A sourceList is the sources of a run: the arguments, then the lines of --from.
type sourceList struct {
	args []cssleuth.Source
	// lines are those of a file.
	lines packedLines
	// pipe has further lines, which are read as they come. It may be nil.
	pipe *os.File
	from string
	// table is the file of --set-from, which has a value in each of columns for each of runs.
	table   string
	columns []string
	runs    []map[string]string
	// sitemap is true if from is one, which is loaded with the options.
	sitemap bool
	options cssleuth.LoadOptions
	// values are those of all runs, and named those of them that the sources' names show.
	values, named map[string]string
}

func newSourceList(args []string, from string) (*sourceList, error) {
	all := append(slices.Clone(args), from)
	if first := slices.Index(all, "-"); first >= 0 && slices.Contains(all[first+1:], "-") {
		return nil, errors.New("standard input can be read only once")
	}
	list := &sourceList{from: from}
	for _, arg := range args {
		list.args = append(list.args, cssleuth.ParseSource(arg))
	}
	if list.sitemap = cssleuth.ParseSource(from).URL != ""; from == "" || list.sitemap {
		return list, nil
	}
	file := os.Stdin
	if from != "-" {
		var err error
		if file, err = os.Open(from); err != nil { //nolint:gosec // The user names it.
			return nil, fmt.Errorf("--from: %w", err)
		}
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		list.pipe = file
		return list, nil
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, 1024)
	size, _ := file.ReadAt(start, 0) // The reading proper reports an error.
	if list.sitemap = crawl.IsSitemap(start[:size]); list.sitemap {
		return list, nil
	}
	for line, err := range input.FileLines(file, from) {
		if err != nil {
			return nil, list.failure(err)
		}
		list.lines.add(line)
	}
	return list, nil
}

// known yields the sources that are neither in a pipe nor in a sitemap.
func (l *sourceList) known(yield func(cssleuth.Source) bool) {
	for _, source := range l.args {
		if !yield(source) {
			return
		}
	}
	named := !slices.Contains([]string{"-", "/dev/stdin", "/dev/fd/0"}, l.from)
	l.lines.all(func(line string) bool { return yield(listedSource(line, named)) })
}

// takeParameters lets a run with parameters start at the recipe's own address, and
// tells the recipe of those that only the sources have.
func (l *sourceList) takeParameters(cmd *cobra.Command, request *cssleuth.BatchRequest) error {
	if len(request.Parameters)+len(l.runs) == 0 {
		return nil
	}
	r := request.Recipe
	switch {
	case len(l.args) > 0 || l.from != "":
	case r.URL == "":
		return UsageError(cmd, "the recipe has no url: give a SOURCE")
	case load.Session(request.Session).HasCredentials() && request.Session.Origin == "":
		return UsageError(cmd, "the recipe chooses the site here: give a SOURCE, or the --origin that the headers or the password are for")
	default:
		l.args = []cssleuth.Source{{Name: r.URL, URL: r.URL}}
	}
	declared := map[string]string{}
	for source := range l.known {
		for _, name := range placeholder.Names(source.URL) {
			declared[name] = ""
		}
	}
	maps.Copy(declared, r.Parameters)
	r.Parameters, l.values = declared, maps.Clone(declared)
	maps.DeleteFunc(l.values, func(_, value string) bool { return value == "" })
	maps.Copy(l.values, request.Parameters)
	return nil
}

// listedSource takes a line for a file only in a list that the user named, since
// what comes down a pipe may be links that a web page chose.
func listedSource(line string, named bool) cssleuth.Source {
	if named && !input.HasScheme(line) {
		return cssleuth.FromFile(line)
	}
	return cssleuth.Source{Name: line, URL: line}
}

func (l *sourceList) failure(err error) error {
	return fmt.Errorf("--from %s: %w", load.Masked(l.from), err)
}

// isBatch is false for a single URL, which is a visit like one in a browser.
func (l *sourceList) isBatch() bool {
	urls := 0
	for _, source := range l.args {
		if source.URL != "" {
			urls++
		}
	}
	return urls > 1 || l.from != "" || urls > 0 && len(l.runs) > 1
}

// total returns the number of sources, or 0 if that is not known yet.
func (l *sourceList) total() int {
	if l.pipe != nil || l.sitemap {
		return 0
	}
	return (len(l.args) + l.lines.count) * max(len(l.runs), 1)
}

func (l *sourceList) paths() []string {
	paths := []string{l.from, l.table}
	for source := range l.known {
		if path := source.Path(); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// all yields the sources until the context ends. An error is the last thing yielded.
func (l *sourceList) all(ctx context.Context) iter.Seq2[cssleuth.Source, error] {
	return func(yield func(cssleuth.Source, error) bool) {
		yieldRuns := func(source cssleuth.Source) bool {
			return !slices.ContainsFunc(l.runsOf(source), func(run cssleuth.Source) bool { return !yield(run, nil) })
		}
		for source := range l.known {
			if !yieldRuns(source) {
				return
			}
		}
		if l.sitemap {
			for source, err := range cssleuth.Sitemap(ctx, cssleuth.ParseSource(l.from), l.options) {
				if err != nil {
					yield(source, err)
				}
				if err != nil || !yieldRuns(source) {
					return
				}
			}
		}
		if l.pipe == nil {
			return
		}
		// A pipe can stay silent for ever, and its Read cannot be cancelled.
		lines := make(chan string)
		var failed error
		go func() {
			defer close(lines)
			for line, err := range input.Lines(l.pipe) {
				if failed = err; err != nil {
					return
				}
				select {
				case lines <- line:
				case <-ctx.Done():
					return
				}
			}
		}()
		for {
			select {
			case <-ctx.Done():
				return
			case line, open := <-lines:
				if !open && failed != nil {
					yield(cssleuth.Source{}, l.failure(failed))
				}
				if !open || !yieldRuns(listedSource(line, false)) {
					return
				}
			}
		}
	}
}
