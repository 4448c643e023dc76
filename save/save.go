// Package save writes a run's records to an SQLite database or a spreadsheet. It
// stands apart so that programs which only extract do not link SQLite.
package save

import (
	"context"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/format/output/sqlite"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/serve/result"
)

// A Summary says what a run wrote.
type Summary struct {
	// OK is false if a page is not ok, or a record was left out.
	OK                    bool
	Pages, NotOK, Records int
	// Changes is nil without a key.
	Changes *Changes
	// Notices has what is unusual about the file, and not the notices of each page.
	Notices []string
}

// Changes counts the rows of a table by what a run did to them.
type Changes struct {
	Added, Changed, Unchanged, Gone int
	// Unseen rows were not in the run, which does not prove that they are gone.
	Unseen int
	// LeftOut records had no key, or that of another record with other values.
	LeftOut int
}

// SQLite runs a request into the table records of a database, and leaves its other
// tables alone. With the fields of a key it updates the rows, and otherwise it
// replaces them. After an error they are as they were.
func SQLite(ctx context.Context, path string, request cssleuth.BatchRequest, key ...string) (*Summary, error) {
	return run(ctx, request, func(opts output.Options) (output.File, error) { return sqlite.Open(path, opts, key) })
}

// XLSX runs a request into a spreadsheet. After an error the file is as it was.
func XLSX(ctx context.Context, path string, request cssleuth.BatchRequest) (*Summary, error) {
	return run(ctx, request, func(opts output.Options) (output.File, error) { return output.CreateXLSX(path, opts) })
}

func run(ctx context.Context, request cssleuth.BatchRequest, open func(output.Options) (output.File, error)) (*Summary, error) {
	if request.Recipe == nil || request.Sources == nil {
		return nil, fault.Errorf(cssleuth.ErrInput, "the request needs a recipe and sources")
	}
	if err := request.Recipe.Check(); err != nil {
		return nil, fault.Wrap(cssleuth.ErrInput, err)
	}
	opts := output.OptionsFor(request.Recipe)
	opts.Paged, opts.Parameters = request.Pages > 1, len(request.Recipe.Parameters) > 0
	file, err := open(opts)
	if err != nil {
		return nil, fault.Wrap(cssleuth.ErrInput, err)
	}
	defer file.Abandon()
	for found, err := range cssleuth.ExtractAll(ctx, request) {
		if err == nil && load.FailsEveryPage(found.Err) {
			err = found.Err
		}
		if err == nil {
			err = file.Write(result.Page(found))
		}
		if err != nil {
			return nil, err
		}
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	s := file.Summary()
	return &Summary{s.OK, s.Pages, s.NotOK, s.Records, (*Changes)(s.Changes), s.Notices}, nil
}
