package cssleuth

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/cssleuth/cssleuth/fixtures"
)

// A CheckRequest asks whether recipes still work.
type CheckRequest struct {
	// Paths are recipe files, or folders to search for them. They have no JSON form,
	// so a decoded request never reads from the disk.
	Paths []string `json:"-"`
	// Update accepts the values that differ from a fixture's.
	Update bool `json:"update,omitempty"`
	// Live loads each recipe's URL instead of its fixtures, and judges the values as
	// [Extract] does. Only then do the LoadOptions apply.
	Live bool `json:"live,omitempty"`
	LoadOptions
}

// Check applies recipes to their fixtures, offline and in parallel. A failed check
// or a broken file is a result in the report. Finding no recipe is an error.
func Check(ctx context.Context, request CheckRequest) (*fixtures.Report, error) {
	if request.Live && request.Update {
		return nil, failf(ErrInput, "update changes fixtures, which a live check does not use: store a live page with snapshot")
	}
	files, err := fixtures.Find(request.Paths...)
	if err = errors.Join(err, request.check()); err != nil {
		return nil, kindError{ErrInput, err}
	}
	if !request.Live {
		return fixtures.Check(ctx, files, fixtures.Options{Update: request.Update})
	}
	if request.Session.hasCredentials() && request.Session.Origin == "" {
		return nil, failf(ErrInput, "the recipes choose the sites here, so say with --origin which one the headers or the password are for")
	}
	pages := newLoader(request.LoadOptions) // which limits how many load at once
	defer pages.close()
	results := make([]fixtures.Result, len(files))
	var running sync.WaitGroup
	for i, file := range files {
		running.Go(func() { results[i] = checkLive(ctx, pages, file) })
	}
	if running.Wait(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return fixtures.NewReport(results), nil
}

func checkLive(ctx context.Context, pages *loader, file fixtures.File) fixtures.Result {
	if file.Err != nil {
		return fixtures.Result{Recipe: file.Path, Status: fixtures.Unreadable, Err: file.Err, Notices: []string{file.Err.Error()}}
	}
	if file.Recipe.URL == "" {
		return fixtures.Result{Recipe: file.Path, Status: fixtures.Skipped, Notices: []string{"the recipe has no url to load"}}
	}
	source := FromURL(file.Recipe.URL)
	found := extract(ctx, pages, file.Recipe, source)
	result := fixtures.Result{Recipe: file.Path, Page: source.String(), Notices: found.Notices, Err: found.Err}
	switch found.Status {
	case StatusOK:
		result.Status = fixtures.Passed
		for _, field := range file.Recipe.Fields {
			if len(found.Fields[field.Name]) == 0 {
				result.Status = fixtures.Absent
				result.Notices = append(result.Notices, fmt.Sprintf("the optional field %q is absent", field.Name))
			}
		}
	case StatusMissing:
		result.Status = fixtures.Missing
	case StatusSuspect:
		result.Status = fixtures.Suspect
	case StatusBlocked:
		result.Status = fixtures.Blocked
	default:
		result.Status, result.Notices = fixtures.Unreachable, append(result.Notices, found.Error)
		if errors.Is(found.Err, ErrInput) {
			result.Status = fixtures.Unreadable
		}
	}
	return result
}
