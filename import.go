package cssleuth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/internal/input"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// An ImportRequest asks for a recipe of selectors that a person already has.
type ImportRequest struct {
	// Source is a page on which the selectors work.
	Source Source `json:"source"`
	// Selectors has lines of a name, a tab and a selector: CSS, Scrapy's CSS, XPath or Playwright's.
	Selectors string `json:"selectors"`
	// Path, if set, is the recipe file to make or add to. The page is stored beside it. It
	// has no JSON form, so a decoded request never writes to the disk.
	Path string `json:"-"`
	// StandardCSS forbids an offer that a browser would reject.
	StandardCSS bool `json:"standard_css,omitempty"`
	LoadOptions
}

// Imported is a recipe of a person's selectors, and their audit.
type Imported struct {
	Recipe *recipe.Recipe `json:"recipe"`
	// Fields has the lines that are in the recipe, the most brittle first.
	Fields []ImportedField `json:"fields"`
	// Skipped has the others, in their order.
	Skipped []SkippedLine `json:"skipped"`
	// Page is the stored page, relative to the recipe's folder, if there is a Path.
	Page    string   `json:"page,omitempty"`
	Notices []string `json:"notices,omitempty"`
}

// An ImportedField is a line that became a field, and how its selector fared in an [Audit].
type ImportedField struct {
	Line int    `json:"line"`
	Name string `json:"name"`
	// Dialect is css, scrapy, xpath or playwright.
	Dialect string `json:"dialect"`
	// Element is set if the field asserts an element rather than a text.
	Element *recipe.Element `json:"element,omitempty"`
	Values  []string        `json:"values"`
	Appraisal
}

// A SkippedLine could not be read, or found nothing.
type SkippedLine struct {
	Line     int    `json:"line"`
	Name     string `json:"name,omitempty"`
	Selector string `json:"selector"`
	Reason   string `json:"reason"`
}

// String gives the line's number, name and reason.
func (s SkippedLine) String() string {
	return fmt.Sprintf("line %d, %s: %s", s.Line, cmp.Or(s.Name, s.Selector), s.Reason)
}

// Import makes a field of each selector, as it is written, and audits them all. Lines that
// cannot be read or find nothing are skipped. If all are, the error is [ErrNoSelector], or
// [ErrInput] if none could be read, and nothing is written.
func Import(ctx context.Context, request ImportRequest) (*Imported, error) {
	lines, err := input.Selectors([]byte(request.Selectors))
	r, old, loadErr := request.recipe()
	if err := cmp.Or(err, loadErr); err != nil {
		return nil, fault.Wrap(ErrInput, err)
	}
	learn.Draft(r, lines)
	if err := cmp.Or(noneLeft(ErrInput, lines), checkExtraction(r, request.LoadOptions)); err != nil {
		return nil, fault.Wrap(ErrInput, err)
	}
	bound, err := request.bind(r, nil, &request.Source)
	if err != nil {
		return nil, err
	}
	r = bound.recipe
	var added []string
	snapshot := SnapshotRequest{Path: request.Path, Source: request.Source, LoadOptions: request.LoadOptions}
	d, err := snapshot.open(ctx, r, true, func(p *page.Page) error {
		added = learn.Settle(r, lines, p)
		return noneLeft(ErrNoSelector, lines)
	})
	if err != nil {
		return nil, err
	}
	if err := learnWritten(r, d, added); err != nil {
		return nil, fault.Wrap(ErrInput, err)
	}
	result := &Imported{Recipe: bound.unbind(r), Skipped: skipped(lines)}
	if result.Fields, err = request.audit(ctx, r, lines, d.Page); err != nil {
		return nil, err
	}
	if request.Path != "" && len(added) > 0 {
		f, _, err := snapshot.store(nil, result.Recipe, bound.values, old, d, added)
		if err != nil {
			return nil, fault.Wrap(ErrInput, err)
		}
		result.Page = f.Page
	}
	result.Notices = d.Notices
	return result, nil
}

// recipe returns the recipe to add to and its file's content, or an empty one and nil.
func (i ImportRequest) recipe() (*recipe.Recipe, []byte, error) {
	file, err := os.ReadFile(i.Path)
	if i.Path == "" || errors.Is(err, fs.ErrNotExist) || err == nil && len(file) == 0 {
		return new(recipe.Recipe), nil, nil
	}
	r, err := recipe.Load(i.Path)
	return r, file, err
}

func (i ImportRequest) audit(ctx context.Context, r *recipe.Recipe, lines []learn.Line, p *page.Page) (fields []ImportedField, err error) {
	for _, line := range lines {
		if line.Problem != "" {
			continue
		}
		field := r.Fields[slices.IndexFunc(r.Fields, func(f recipe.Field) bool { return f.Name == line.Name })]
		matches, _ := field.Apply(p) // it has just been applied
		found, err := learn.Audit(p, i.Source.String(), line.Selector, i.StandardCSS)
		if line.Known && errors.Is(err, ErrNoSelector) { // it is optional, or has other rules
			continue
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		fields = append(fields, ImportedField{line.Number, line.Name, string(dialect.Of(line.Selector)), field.Element, recipe.Values(matches), *appraisalOf(found)})
	}
	slices.SortStableFunc(fields, func(a, b ImportedField) int { return cmp.Compare(b.Brittleness, a.Brittleness) })
	return fields, nil
}

func skipped(lines []learn.Line) []SkippedLine {
	all := []SkippedLine{}
	for _, line := range lines {
		if line.Problem != "" {
			all = append(all, SkippedLine{line.Number, line.Name, line.Selector, line.Problem})
		}
	}
	return all
}

// noneLeft returns an error of a kind, which names each line, if no line can be imported.
func noneLeft(kind error, lines []learn.Line) error {
	if len(lines) == 0 {
		return fault.Errorf(kind, "there are no selectors: write a name, a tab and a selector on each line")
	}
	all := skipped(lines)
	if len(all) < len(lines) {
		return nil
	}
	var reasons strings.Builder
	for _, line := range all {
		reasons.WriteString("\n  " + line.String())
	}
	return fault.Errorf(kind, "no selector is imported:%s", reasons.String())
}
