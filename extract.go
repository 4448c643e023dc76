package cssleuth

import (
	"cmp"
	"context"
	"errors"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/typed"
	"github.com/cssleuth/cssleuth/internal/crawl"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Status says how far a page's values can be trusted.
type Status string

// The statuses. Treat any but StatusOK, including ones added later, as a failure.
const (
	StatusOK      Status = extract.OK      // every required field has values
	StatusMissing Status = extract.Missing // a required field found nothing, or placeholders
	StatusSuspect Status = extract.Suspect // values are unlike those learned, or the page contradicts them
	StatusBlocked Status = extract.Blocked // a login or bot wall stands in the page's place
	StatusError   Status = extract.Failed  // the page could not be loaded or read
)

// Money is a value of a field of that type. It has an Amount, and a Currency: an
// ISO 4217 code, the page's own sign where several currencies share it, or "".
type Money = typed.Amount

// An ExtractRequest asks for a recipe's values on one page.
type ExtractRequest struct {
	Recipe *recipe.Recipe `json:"recipe"`
	Source Source         `json:"source"`
	// AllPages follows the list to its end, within robots.txt, and joins the pages' values.
	// A list that is not whole is [StatusSuspect].
	AllPages bool `json:"all_pages,omitempty"`
	LoadOptions
}

// An Extraction is what a recipe found on one page.
type Extraction struct {
	// Source is the source's name. In an address, credentials are masked.
	Source string `json:"source"`
	// URL is the address of a page that was reached by paging, and otherwise empty.
	URL    string `json:"url,omitempty"`
	Status Status `json:"status"`
	// Fields has a list for every field of the recipe, whatever the status. Values
	// are in document order, with repeats.
	Fields map[string][]string `json:"fields"`
	// Records has one for each row, if the recipe has rows or follows links, and is otherwise nil.
	Records []recipe.Record `json:"records,omitzero"`
	// Typed has, for each field with a type, what each value in Fields stands for: nil,
	// a float64, an int64, a bool, a [Money], or a date or time as an ISO 8601 string.
	Typed map[string][]any `json:"typed,omitempty"`
	// TypedRecords has the same for each of Records.
	TypedRecords []map[string]any `json:"typed_records,omitzero"`
	// RecordStatus has the status of each record, if the recipe follows links: the page's own,
	// or else that of a followed page that is not ok. Such a record makes the page suspect.
	RecordStatus []string `json:"record_status,omitempty"`
	// Parameters has the values that the page was read with, defaults included.
	Parameters map[string]string `json:"parameters,omitempty"`
	// More is true if the list has a next page that was not read.
	More bool `json:"-"`
	// Notices explains the status, and anything unusual in how the page was loaded.
	Notices []string `json:"notices,omitempty"`
	// Err is the cause of [StatusError], and Error is its message.
	Err   error  `json:"-"`
	Error string `json:"error,omitempty"`

	// order is that of the records' keys.
	order []string
}

// Extract applies a recipe to a page. A page that lacks the values is a result
// with a status that says so; one that cannot be loaded is an error.
//
// Links that the recipe follows are read too, within robots.txt and the default limits.
//
// Each call that needs a browser starts its own, unless [LoadOptions.Shared]
// gives it one. [ExtractAll] uses one for all its pages.
func Extract(ctx context.Context, request ExtractRequest) (*Extraction, error) {
	if err := checkExtraction(request.Recipe, request.LoadOptions); err != nil {
		return nil, err
	}
	if request.AllPages {
		return extractAllPages(ctx, request)
	}
	bound, err := request.bind(request.Recipe, nil, &request.Source)
	if err != nil {
		return nil, err
	}
	pages := load.New(request.internal())
	defer pages.Close()
	result := extract.Source(ctx, pages, bound.recipe, request.Source.internal())
	crawl.Follow(ctx, pages, followLimits(bound.recipe), request.Source.internal(), result)
	if err := cmp.Or(result.Err, ctx.Err()); err != nil {
		return nil, err
	}
	result.Notices, result.Parameters = append(result.Notices, bound.notices...), bound.values
	return extractionOf(ctx, result), nil
}

func extractionOf(ctx context.Context, r *extract.Result) *Extraction {
	if r == nil {
		return nil
	}
	e := &Extraction{
		Source: r.Source, URL: r.URL, Status: Status(r.Status), Fields: r.Fields, Records: r.Records,
		Typed: r.Typed, TypedRecords: r.TypedRecords, RecordStatus: r.RecordStatus, More: r.More, Notices: r.Notices, Parameters: r.Parameters, Err: r.Err, order: r.Order,
	}
	if r.Err != nil {
		e.Error = fault.Explain(ctx, r.Err)
	}
	return e
}

func checkExtraction(r *recipe.Recipe, opts LoadOptions) error {
	if r == nil {
		return fault.Errorf(ErrInput, "the request has no recipe")
	}
	if err := errors.Join(r.Check(), opts.check()); err != nil {
		return fault.Wrap(ErrInput, err)
	}
	return nil
}
