package cssleuth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Status says how far a page's values can be trusted.
type Status string

// The statuses. Treat any but StatusOK, including ones added later, as a failure.
const (
	StatusOK      Status = "ok"      // every required field has values
	StatusMissing Status = "missing" // a required field found nothing, or placeholders
	StatusSuspect Status = "suspect" // values are unlike those learned, or the page contradicts them
	StatusBlocked Status = "blocked" // a login or bot wall stands in the page's place
	StatusError   Status = "error"   // the page could not be loaded or read
)

// An ExtractRequest asks for a recipe's values on one page.
type ExtractRequest struct {
	Recipe *recipe.Recipe `json:"recipe"`
	Source Source         `json:"source"`
	LoadOptions
}

// An Extraction is what a recipe found on one page.
type Extraction struct {
	// Source is the source's name.
	Source string `json:"source"`
	// URL is the address of a page that was reached by paging, and otherwise empty.
	URL    string `json:"url,omitempty"`
	Status Status `json:"status"`
	// Fields has a list for every field of the recipe, whatever the status. Values
	// are in document order, with repeats.
	Fields map[string][]string `json:"fields"`
	// Records has one for each row, if the recipe has rows, and is otherwise nil.
	Records []recipe.Record `json:"records,omitzero"`
	// Notices explains the status, and anything unusual in how the page was loaded.
	Notices []string `json:"notices,omitempty"`
	// Err is the cause of [StatusError], and Error is its message.
	Err   error  `json:"-"`
	Error string `json:"error,omitempty"`

	// matches holds each field's matches until they are judged.
	matches map[string][]recipe.Match
	// order is that of the records' keys.
	order []string
}

// Extract applies a recipe to a page. A page that lacks the values is a result
// with a status that says so; one that cannot be loaded is an error.
//
// Each call that needs a browser starts its own, unless [LoadOptions.Shared]
// gives it one. [ExtractAll] uses one for all its pages.
func Extract(ctx context.Context, request ExtractRequest) (*Extraction, error) {
	if err := checkExtraction(request.Recipe, request.LoadOptions); err != nil {
		return nil, err
	}
	pages := newLoader(request.LoadOptions)
	defer pages.close()
	result := extract(ctx, pages, request.Recipe, request.Source)
	if result.Err != nil {
		return nil, result.Err
	}
	return result, nil
}

func checkExtraction(r *recipe.Recipe, opts LoadOptions) error {
	if r == nil {
		return failf(ErrInput, "the request has no recipe")
	}
	if err := errors.Join(r.Check(), opts.check()); err != nil {
		return kindError{ErrInput, err}
	}
	return nil
}

func extract(ctx context.Context, pages *loader, r *recipe.Recipe, source Source) *Extraction {
	d := &document{source: source}
	var result *Extraction
	err := d.parse(ctx)
	if err == nil {
		result, err = pages.filling(ctx, d, r)
	}
	if err != nil {
		result = failedExtraction(r, err)
	}
	result.conclude(r, d)
	return result
}

// conclude gives what was found in a document its last status, and the document's notices.
func (e *Extraction) conclude(r *recipe.Recipe, d *document) {
	if e.matches != nil { // it was read
		if e.judge(r, d.page); e.Status != StatusOK {
			if obstacle := wall(d.page); obstacle != "" {
				e.Status = StatusBlocked
				e.Notices = append(e.Notices, "the page is "+obstacle)
			}
		}
		e.doubtSteps(d)
	}
	e.Source, e.Notices = d.source.name(), slices.Concat(d.notices, e.Notices)
}

func refusesAccess(err error) bool {
	answer, answered := errors.AsType[*browser.StatusError](err)
	return answered && (answer.Code == http.StatusUnauthorized || answer.Code == http.StatusForbidden)
}

func failedExtraction(r *recipe.Recipe, err error) *Extraction {
	result := &Extraction{Fields: make(map[string][]string, len(r.Fields))}
	for _, field := range r.Fields {
		result.Fields[field.Name] = []string{}
	}
	if r.Rows != nil {
		result.Records = []recipe.Record{}
	}
	if refusesAccess(err) {
		result.Status, result.Notices = StatusBlocked, []string{err.Error()}
	} else {
		result.Status, result.Err, result.Error = StatusError, err, err.Error()
	}
	return result
}

// apply reads every field. waiting is true if it met a placeholder. It does not
// judge the values, so that a doubt never makes a page wait for a browser.
func apply(r *recipe.Recipe, p *page.Page) (result *Extraction, waiting bool, err error) {
	found, err := r.Apply(p)
	if err != nil {
		return nil, false, kindError{ErrInput, err}
	}
	result = &Extraction{Status: StatusOK, Fields: map[string][]string{}, Records: found.Records, matches: map[string][]recipe.Match{}}
	noRows := r.Rows != nil && len(found.Records) == 0
	if noRows {
		result.miss("no row was found with %s", r.Rows.Selector)
	}
	for _, field := range r.Fields {
		matches := found.Fields[field.Name]
		result.order = append(result.order, field.Name)
		values, placeholder := splitPlaceholders(recipe.Values(matches))
		result.Fields[field.Name] = values
		switch {
		case placeholder != "":
			waiting = true
			result.miss("field %q still shows the placeholder %q, which is left out", field.Name, placeholder)
			for _, record := range result.Records {
				if value := record[field.Name]; value != nil && (len(values) == 0 || isPlaceholder(*value)) {
					record[field.Name] = nil
				}
			}
		case len(values) == 0 && (field.Optional || noRows && !field.Page):
		case len(values) == 0:
			result.miss("field %q found nothing with %s", field.Name, field.Selector)
		default:
			result.matches[field.Name] = matches
		}
	}
	if result.Status == StatusOK && len(result.matches) == 0 {
		result.miss("every field is optional, and none was found")
	}
	return result, waiting, nil
}

// judge notes the recipe's doubts about the values, and lets go of the page.
func (e *Extraction) judge(r *recipe.Recipe, p *page.Page) {
	for _, field := range r.Fields {
		for _, doubt := range field.Doubts(p, e.matches[field.Name]) {
			e.Notices = append(e.Notices, fmt.Sprintf("field %q %s", field.Name, doubt))
			if e.Status == StatusOK {
				e.Status = StatusSuspect
			}
		}
	}
	e.matches = nil
}

func (e *Extraction) miss(format string, args ...any) {
	e.Status, e.Notices = StatusMissing, append(e.Notices, fmt.Sprintf(format, args...))
}
