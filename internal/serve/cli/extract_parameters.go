package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/placeholder"
	"github.com/cssleuth/cssleuth/internal/input"
	"github.com/cssleuth/cssleuth/internal/load"
)

// readRuns reads the table of --set-from, whose columns --set must leave alone.
func (l *sourceList) readRuns(path string, set map[string]string) error {
	if l.table = path; path == "" {
		return nil
	}
	data, err := load.ReadInput(path)
	if err == nil {
		l.columns, l.runs, err = input.Parameters(data)
	}
	if err != nil {
		return fmt.Errorf("--set-from %s: %w", path, load.WithoutPath(err))
	}
	if i := slices.IndexFunc(l.columns, func(name string) bool { _, has := set[name]; return has }); i >= 0 {
		return fmt.Errorf("%q is both in --set and a column of %s: keep one", l.columns[i], path)
	}
	return nil
}

// runsOf returns a source once for each row of the table, or else once. Each has the
// name that its results will have, by which --resume knows it.
func (l *sourceList) runsOf(source cssleuth.Source) (all []cssleuth.Source) {
	runs := l.runs
	if runs == nil {
		runs = []map[string]string{nil}
	}
	for _, row := range runs {
		run, values := source, map[string]string{}
		maps.Copy(values, l.values)
		maps.Copy(values, row)
		if address, err := placeholder.Address(run.URL, values); err == nil && len(values) > 0 && run.Name == run.URL {
			run.Name = cmp.Or(address, run.Name)
		}
		named := map[string]string{}
		maps.Copy(named, l.named)
		for _, name := range placeholder.Names(source.URL) {
			delete(named, name) // the address shows it
		}
		maps.Copy(named, row)
		all = append(all, run.WithParameters(named))
	}
	return all
}
