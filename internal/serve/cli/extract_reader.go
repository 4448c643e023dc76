package cli

import (
	"context"
	"iter"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/format/output"
	"github.com/cssleuth/cssleuth/internal/serve/result"
)

// A Reader yields the pages of a run's sources, in their order. An error ends the run.
type Reader func(context.Context, Run) iter.Seq2[Result, error]

// A Run is what the extract command was asked for.
type Run struct {
	*Writing
	// Name is that of the recipe's file, or empty for a selector.
	Name string
	// Request has all but the sources.
	Request cssleuth.BatchRequest
	// Sources yields them, once, with whether the output has their pages already.
	Sources func(yield func(source cssleuth.Source, written bool) bool) error
}

// A Result is one page, as it is written and told of.
type Result struct {
	output.Page
	Notices []string
	// Err gives a page that failed its exit code.
	Err error
}

// ResultOf returns an extraction as the command needs it.
func ResultOf(found *cssleuth.Extraction) Result {
	return Result{result.Page(found), found.Notices, found.Err}
}

// ReadHere is the reader that loads pages on this computer.
func ReadHere(ctx context.Context, run Run) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		var listErr error
		run.Request.Sources = func(next func(cssleuth.Source) bool) {
			listErr = run.Sources(func(source cssleuth.Source, written bool) bool { return written || next(source) })
		}
		for found, err := range cssleuth.ExtractAll(ctx, run.Request) {
			if err != nil {
				yield(Result{}, err)
				return
			}
			if !yield(ResultOf(found), nil) {
				return
			}
		}
		if listErr != nil {
			yield(Result{}, listErr)
		}
	}
}
