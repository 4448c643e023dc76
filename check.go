package cssleuth

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// A CheckRequest asks whether recipes still work.
type CheckRequest struct {
	// Paths are recipe files, or folders to search for them. They have no JSON form,
	// so a decoded request never reads from the disk.
	Paths []string `json:"-"`
	// Recipe is checked on Pages, in place of Paths. Its own fixtures are not read.
	Recipe *recipe.Recipe `json:"recipe,omitempty"`
	Pages  []CheckPage    `json:"pages,omitempty"`
	// Update accepts the values that differ from a fixture's.
	Update bool `json:"update,omitempty"`
	// Live loads each recipe's URL instead of its fixtures, and judges the values as
	// [Extract] does. Fixed fields must have a fixture's values. The LoadOptions apply
	// only then, and to Pages.
	Live bool `json:"live,omitempty"`
	LoadOptions
}

// A CheckPage is a page and what a recipe should find on it.
type CheckPage struct {
	Source Source `json:"source"`
	// Expected has the fields, the records or both. With neither, the values are
	// judged as [Extract] does, by what the recipe learned.
	Expected fixtures.Expected `json:"expected,omitzero"`
}

// Check applies recipes to their fixtures, offline and in parallel, or one recipe
// to the request's pages. A failed check or a broken file is a result in the
// report. Finding no recipe is an error.
func Check(ctx context.Context, request CheckRequest) (*fixtures.Report, error) {
	if request.Recipe != nil || len(request.Pages) > 0 || len(request.Paths) == 0 {
		return checkPages(ctx, request)
	}
	if request.Live && request.Update {
		return nil, fault.Errorf(ErrInput, "update changes fixtures, which a live check does not use: store a live page with snapshot")
	}
	files, err := fixtures.Find(request.Paths...)
	if err = errors.Join(err, request.check()); err != nil {
		return nil, fault.Wrap(ErrInput, err)
	}
	if !request.Live && len(request.Parameters) > 0 {
		return nil, fault.Errorf(ErrInput, "a fixture keeps the parameters that it was taken with: give others to a live check")
	}
	if !request.Live {
		return fixtures.Check(ctx, files, fixtures.Options{Update: request.Update})
	}
	if load.Session(request.Session).HasCredentials() && request.Session.Origin == "" {
		return nil, fault.Advise(fault.Errorf(ErrInput, "the recipes choose the sites here, so say which origin the headers or the password are for"), fault.Origin)
	}
	options := request.LoadOptions
	for i, file := range files {
		if file.Err != nil || file.Recipe.URL == "" {
			continue
		}
		options = request.LoadOptions
		bound, err := options.bind(file.Recipe, nil)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		files[i].Recipe = bound.recipe
	}
	return checkEach(ctx, options, files, checkLive)
}

func checkPages(ctx context.Context, request CheckRequest) (*fixtures.Report, error) {
	if err := checkExtraction(request.Recipe, request.LoadOptions); err != nil {
		return nil, err
	}
	switch {
	case len(request.Paths) > 0 || request.Update || request.Live:
		return nil, fault.Errorf(ErrInput, "a recipe and its pages are checked without files: leave out paths, update and live")
	case len(request.Pages) == 0:
		return nil, fault.Errorf(ErrInput, "the request has no pages to check the recipe on")
	}
	if load.Session(request.Session).HasCredentials() && request.Session.Origin == "" && len(request.Pages) > 1 {
		return nil, fault.Errorf(ErrInput, "the pages are loaded in any order, so give the session the origin that its headers or password are for")
	}
	request.Pages = slices.Clone(request.Pages)
	var sources []*Source
	for i := range request.Pages {
		sources = append(sources, &request.Pages[i].Source)
	}
	bound, err := request.bind(request.Recipe, nil, sources...)
	if err != nil {
		return nil, err
	}
	return checkEach(ctx, request.LoadOptions, request.Pages, func(ctx context.Context, pages *load.Loader, p CheckPage) fixtures.Result {
		return p.check(ctx, pages, fixtures.File{Recipe: bound.recipe})
	})
}

// checkEach runs checks in parallel, with one browser for them all.
func checkEach[T any](ctx context.Context, opts LoadOptions, items []T, check func(context.Context, *load.Loader, T) fixtures.Result) (*fixtures.Report, error) {
	pages := load.New(opts.internal())
	defer pages.Close()
	results := make([]fixtures.Result, len(items))
	slots := make(chan struct{}, max(runtime.GOMAXPROCS(0), cap(pages.Tabs)))
	var running sync.WaitGroup
	for i := 0; i < len(items) && ctx.Err() == nil; i++ {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			results[i] = check(ctx, pages, items[i])
		})
	}
	if running.Wait(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return fixtures.NewReport(results), nil
}

func checkLive(ctx context.Context, pages *load.Loader, file fixtures.File) fixtures.Result {
	if file.Err != nil {
		return fixtures.Result{Recipe: file.Path, Status: fixtures.Unreadable, Err: file.Err, Notices: []string{file.Err.Error()}}
	}
	if file.Recipe.URL == "" {
		return fixtures.Result{Recipe: file.Path, Status: fixtures.Skipped, Notices: []string{"the recipe has no url to load"}}
	}
	result := CheckPage{Source: FromURL(file.Recipe.URL)}.check(ctx, pages.Apart(file.Recipe), file)
	result.Recipe = file.Path
	return result
}

func (p CheckPage) check(ctx context.Context, pages *load.Loader, file fixtures.File) fixtures.Result {
	r := file.Recipe
	found := crawl.Single(ctx, pages, followLimits(r), p.Source.internal())
	if len(r.Follow) > 0 {
		r = new(*r)
		r.Fields, r.Follow = r.AllFields(), nil
	}
	result := resultOf(ctx, r, found)
	result.Page = p.Source.String()
	if found.Status == extract.Failed || found.Status == extract.Blocked {
		return result
	}
	if p.Expected.Fields == nil && p.Expected.Records == nil {
		return file.CompareLive(result, found.Fields)
	}
	compared := fixtures.Compare(r, p.Expected, fixtures.Expected{Fields: found.Fields, Records: found.Records})
	if result.Changes = compared.Changes; found.Status != extract.Missing {
		result.Status = compared.Status // values that were expected are not suspect
	}
	return result
}

func resultOf(ctx context.Context, r *recipe.Recipe, found *extract.Result) fixtures.Result {
	result := fixtures.Result{Notices: found.Notices, Err: found.Err}
	switch found.Status {
	case extract.OK:
		result.Status = fixtures.Passed
		for _, field := range r.Fields {
			if len(found.Fields[field.Name]) == 0 {
				result.Status = fixtures.Absent
				result.Notices = append(result.Notices, fmt.Sprintf("the optional field %q is absent", field.Name))
			}
		}
	case extract.Missing:
		result.Status = fixtures.Missing
	case extract.Suspect:
		result.Status = fixtures.Suspect
	case extract.Blocked:
		result.Status = fixtures.Blocked
	default:
		result.Status, result.Notices = fixtures.Unreachable, append(result.Notices, fault.Explain(ctx, found.Err))
		if errors.Is(found.Err, ErrInput) {
			result.Status = fixtures.Unreadable
		}
	}
	return result
}
