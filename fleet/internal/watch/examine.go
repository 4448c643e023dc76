package watch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// A finding is the outcome of one live check.
type finding struct {
	status Status
	// check is the status that check --live gives.
	check   fixtures.Status
	url     string
	notices []string
	// fields has those that are broken.
	fields []string
	// pages has what was seen, by the link field that led there. The recipe's own is under "".
	pages  map[string]seenPage
	repair *repair
	// redact takes the secrets of the check out of a text.
	redact func(string) string
}

type seenPage struct {
	address, extension string
	data               []byte
}

// signature leaves out values, counts and times, which vary while a break stays the same.
func (f *finding) signature() string {
	parts := []any{f.status, f.fields}
	if f.repair != nil {
		parts = append(parts, f.repair.base, f.repair.rules)
	}
	data, _ := json.Marshal(parts) // These are plain values.
	return digest(data)
}

// examine checks a recipe live, and repairs it on the pages that the check saw. An error is the worker's.
func examine(ctx context.Context, name string, b *bundle, options cssleuth.LoadOptions, limits Limits) (*finding, error) {
	folder, err := os.MkdirTemp("", "cssleuth-watch-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	file, err := b.unpack(folder, name)
	if err != nil {
		return nil, err
	}
	r, err := recipe.Parse(b.Recipe)
	if err != nil {
		return nil, fmt.Errorf("this worker cannot read the recipe: %w", err)
	}
	f, err := check(ctx, file, r, options, limits)
	if err != nil {
		return nil, err
	}
	if f.status == Broken {
		var notices []string
		f.repair, notices = propose(ctx, name, b.Recipe, cssleuth.RepairRequest{Recipe: r, RecipePath: file, LoadOptions: options}, f.pages)
		if f.notices = append(f.notices, notices...); f.repair != nil {
			f.repair.diff = f.redact(f.repair.diff) // Its context may be an address with a key.
		}
	}
	for i, notice := range f.notices {
		f.notices[i] = strings.ReplaceAll(notice, filepath.Dir(file)+string(filepath.Separator), "")
	}
	return f, ctx.Err()
}

func check(ctx context.Context, file string, r *recipe.Recipe, options cssleuth.LoadOptions, limits Limits) (*finding, error) {
	o := &observation{recipe: r, pages: map[string]seenPage{}, verdicts: map[string]verdict{}, redact: func(text string) string { return text }}
	ctx = crawl.WithWatcher(load.WithObserver(ctx, o.keep), o.note)
	ctx = crawl.WithLimits(ctx, crawl.Batch{
		Concurrency: cssleuth.DefaultPerHost, PerHost: max(limits.PerHost, 1),
		Delay: limits.Delay, Retries: limits.Retries, IgnoreRobots: limits.IgnoreRobots,
	})
	report, err := cssleuth.Check(ctx, cssleuth.CheckRequest{Paths: []string{file}, Live: true, LoadOptions: options})
	if errors.Is(err, cssleuth.ErrInput) {
		return &finding{status: Unreadable, check: fixtures.Unreadable, notices: []string{fault.Explain(ctx, err)}}, nil
	} else if err != nil {
		return nil, err
	}
	result := report.Results[0]
	if load.FailsEveryPage(result.Err) && !errors.Is(result.Err, cssleuth.ErrInput) {
		return nil, result.Err
	}
	for _, change := range result.Changes {
		for _, values := range [][]string{change.Expected, change.Found} {
			for i := range values {
				values[i] = o.redact(values[i])
			}
		}
	}
	f := &finding{check: result.Status, url: load.Masked(result.Page), notices: append(result.Details(), o.unsaved...), pages: o.pages, redact: o.redact}
	if f.status = o.status(result); f.status == Broken {
		f.fields = o.brokenFields(result)
	}
	return f, nil
}

// An observation is what passes by during a check.
type observation struct {
	recipe *recipe.Recipe

	mu      sync.Mutex
	pages   map[string]seenPage
	unsaved []string
	// verdicts has the last one for each page.
	verdicts map[string]verdict
	redact   func(string) string
}

type verdict struct {
	status  string
	notices []string
}

// keep copies the recipe's own page, and for each link one page that fails. Of several it
// takes the first by address, so that the repair does not depend on which loaded first.
func (o *observation) keep(l *load.Loader, d *load.Document, failed func() bool) {
	link := ""
	if d.Source.Linked {
		if link = linkTo(o.recipe, d.Recipe); link == "" || !failed() {
			return
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.redact = l.Redact
	if kept, ok := o.pages[link]; ok && kept.address < d.Source.URL {
		return
	}
	data, err := l.Copy(d)
	if err != nil {
		o.unsaved = append(o.unsaved, fmt.Sprintf("%s could not be kept: %v", d.Source, err))
		return
	}
	extension := ".html"
	if d.Page.Rendered() {
		extension = ".page"
	}
	o.pages[link] = seenPage{d.Source.URL, extension, data}
}

// linkTo returns the link field that leads to a part of a recipe, which its fields' names tell.
func linkTo(whole, part *recipe.Recipe) string {
	for _, follow := range whole.Follow {
		if slices.EqualFunc(follow.Recipe.Fields, part.Fields, func(a, b recipe.Field) bool { return a.Name == b.Name }) {
			return follow.Link
		}
		if link := linkTo(&follow.Recipe, part); link != "" {
			return link
		}
	}
	return ""
}

func (o *observation) note(number int, found *extract.Result) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.verdicts[fmt.Sprint(number, found.Source)] = verdict{found.Status, found.Notices}
}

func (o *observation) status(result fixtures.Result) Status {
	some := func(statuses ...string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(o.verdicts)), func(v verdict) bool { return slices.Contains(statuses, v.status) })
	}
	// A list is also suspect if a page that it links to was not read.
	unread := result.Status == fixtures.Suspect && !some(extract.Missing, extract.Suspect)
	switch {
	case !result.Status.Failed():
		return OK
	case result.Status == fixtures.Unreadable:
		return Unreadable
	case result.Status == fixtures.Unreachable, unread && some(extract.Failed):
		return Unreachable
	case result.Status == fixtures.Blocked, unread && some(extract.Blocked):
		return Blocked
	}
	return Broken
}

// brokenFields goes by the notices of the pages that failed, each of which begins with its field.
func (o *observation) brokenFields(result fixtures.Result) (broken []string) {
	for _, field := range o.recipe.AllFields() {
		isBroken := slices.ContainsFunc(result.Changes, func(c fixtures.Change) bool { return c.Field == field.Name })
		for _, v := range o.verdicts {
			isBroken = isBroken || v.status != extract.OK && slices.ContainsFunc(v.notices, func(notice string) bool {
				return strings.HasPrefix(notice, fmt.Sprintf("field %q", field.Name))
			})
		}
		if isBroken {
			broken = append(broken, field.Name)
		}
	}
	return broken
}
