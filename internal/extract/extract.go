// Package extract applies a recipe to one page, and says how far to trust the values.
package extract

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/browser"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/load/obstacle"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// The statuses, which the root package documents.
const (
	OK      = "ok"
	Missing = "missing"
	Suspect = "suspect"
	Blocked = "blocked"
	Failed  = "error"
)

// A Result is what a recipe found on one page, as in the root package's Extraction.
type Result struct {
	Source, URL, Status string
	Fields              map[string][]string
	Records             []recipe.Record
	Notices             []string
	Parameters          map[string]string
	Err                 error
	// Typed and TypedRecords are aligned with Fields and Records. Judge fills them.
	Typed        map[string][]any
	TypedRecords []map[string]any
	// RecordStatus has the status of each record, if the recipe follows links.
	RecordStatus []string
	// Address is where the page was found, and Links has the address for each value that is followed.
	Address string
	Links   map[string]string
	// More is true if the list has a next page that was not read.
	More bool
	// Matches holds each field's matches until they are judged.
	Matches map[string][]recipe.Match
	// Order is that of the records' keys.
	Order []string

	// unread has the fields that are not judged, since they wait for content or lack their rows.
	unread []string
}

// Failure is the result for a page that could not be read.
func Failure(r *recipe.Recipe, err error) *Result {
	result := &Result{Fields: make(map[string][]string, len(r.Fields))}
	for _, field := range r.Fields {
		result.Fields[field.Name] = []string{}
	}
	if r.Rows != nil {
		result.Records = []recipe.Record{}
	}
	for _, field := range r.AllFields() {
		if field.Type != "" {
			result.setTyped(field.Name, []any{})
		}
	}
	if refusesAccess(err) {
		result.Status, result.Notices = Blocked, []string{err.Error()}
	} else {
		result.Status, result.Err = Failed, err
	}
	return result
}

// walledOff is the result for a wall, whatever a selector happens to match there.
func walledOff(r *recipe.Recipe) *Result {
	result := Failure(r, nil)
	result.Status, result.Matches = Blocked, map[string][]recipe.Match{}
	for _, field := range r.Fields {
		result.unread = append(result.unread, field.Name)
	}
	return result
}

func refusesAccess(err error) bool {
	answer, answered := errors.AsType[*browser.StatusError](err)
	return answered && (answer.Code == http.StatusUnauthorized || answer.Code == http.StatusForbidden)
}

// Apply reads every field. waiting is true if it met a placeholder. It does not
// judge the values, so that a doubt never makes a page wait for a browser.
func Apply(r *recipe.Recipe, p *page.Page) (result *Result, waiting bool, err error) {
	if obstacle.IsChallenge(p) {
		return walledOff(r), false, nil
	}
	found, err := r.Apply(p)
	if err != nil {
		return nil, false, fault.Wrap(fault.ErrInput, err)
	}
	result = &Result{Status: OK, Fields: map[string][]string{}, Records: found.Records, Matches: map[string][]recipe.Match{}}
	noRows := r.Rows != nil && len(found.Records) == 0 && len(rowsOn(p, r.Rows)) == 0
	if noRows {
		result.miss("no row was found with %s", r.Rows.Selector)
	}
	for _, field := range r.Fields {
		matches := found.Fields[field.Name]
		result.Order = append(result.Order, field.Name)
		values, placeholder := splitPlaceholders(recipe.Values(matches))
		result.Fields[field.Name] = values
		switch {
		case placeholder != "":
			waiting, result.unread = true, append(result.unread, field.Name)
			result.miss("field %q still shows the placeholder %q, which is left out", field.Name, placeholder)
			for _, record := range result.Records {
				if value := record[field.Name]; value != nil && (len(values) == 0 || isPlaceholder(*value)) {
					record[field.Name] = nil
				}
			}
		case noRows && field.InRows():
			result.unread = append(result.unread, field.Name)
		case len(values) == 0 && field.Optional:
		case len(values) == 0 && len(field.Otherwise) > 0:
			result.miss("field %q found nothing with %s, or with its other rules", field.Name, field.Selector)
		case len(values) == 0 && field.In != "":
			result.miss("field %q found nothing with %s in a row or section that has the text %q", field.Name, field.Selector, field.In)
		case len(values) == 0 && field.Column != "":
			result.miss("field %q found nothing with %s in a column that alone has the header %q", field.Name, field.Selector, field.Column)
		case len(values) == 0:
			result.miss("field %q found nothing with %s", field.Name, field.Selector)
		case !field.Optional && inNoRecord(found.Records, field.Name):
			result.Matches[field.Name] = matches
			result.miss("field %q has values on the page, but none belongs to a row of %s, so it is null in every record", field.Name, r.Rows.Selector)
		default:
			result.Matches[field.Name] = matches
		}
	}
	if result.Status == OK && len(result.Matches) == 0 {
		result.miss("every field is optional, and none was found")
	} else if result.Status == OK && r.Rows != nil && len(found.Records) == 0 {
		result.miss("no row of %s holds a value", r.Rows.Selector)
	}
	result.Records = slices.DeleteFunc(result.Records, r.IsBlankRecord) // those that held only placeholders
	return result, waiting, nil
}

// inNoRecord reports whether there are records, and all lack a field.
func inNoRecord(records []recipe.Record, field string) bool {
	return len(records) > 0 && !slices.ContainsFunc(records, func(record recipe.Record) bool { return record[field] != nil })
}

func rowsOn(p *page.Page, rows *recipe.Rows) []*html.Node {
	starts, _ := rows.Within.Select(p, rows.Selector) // the recipe has just been applied
	return starts
}

// Judge notes the recipe's doubts about the values, and lets go of the page.
func (e *Result) Judge(r *recipe.Recipe, p *page.Page) {
	if e.acceptEmpty(r, p) {
		return
	}
	if r.Rows == nil {
		e.realign(r, p)
	}
	for _, field := range r.Fields {
		if slices.Contains(e.unread, field.Name) {
			continue
		}
		for _, doubt := range r.Doubts(field, p, e.Matches[field.Name]) {
			e.Notices = append(e.Notices, fmt.Sprintf("field %q %s", field.Name, doubt))
			if e.Status == OK {
				e.Status = Suspect
			}
		}
	}
	e.readTypes(r, p)
	e.Matches = nil
}

// Conclude gives what was found in a document its last status, and the document's notices.
func (e *Result) Conclude(r *recipe.Recipe, d *load.Document) {
	if e.Matches != nil && d.Walled {
		*e = *walledOff(r)
		e.Matches, e.Notices = nil, []string{"the page is the login form, which logging in did not get past"}
	}
	if e.Matches != nil { // it was read
		e.locate(r, d.Page)
		if e.Judge(r, d.Page); e.Status != OK {
			if wall := obstacle.On(d.Page); wall != "" {
				e.Status = Blocked
				e.Notices = append(e.Notices, "the page is "+wall)
			}
		}
		e.doubtSteps(d)
	}
	e.Source, e.Notices = d.Source.Label(), slices.Concat(d.Notices, e.Notices)
}

// doubtSteps keeps values from being ok if a document's steps fell short.
func (e *Result) doubtSteps(d *load.Document) {
	skipped := len(d.Steps) > 0 && (d.Borrowed || !d.Page.Rendered())
	if skipped {
		e.Notices = append(e.Notices, "the steps were not taken, since they need a browser tab of their own")
	}
	if e.Status == OK && (skipped || len(d.Partial) > 0) {
		e.Status = Suspect
	}
}

func (e *Result) miss(format string, args ...any) {
	e.Status, e.Notices = Missing, append(e.Notices, fmt.Sprintf(format, args...))
}
