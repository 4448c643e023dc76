package workbench

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	extracting "github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/load/sent"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

type applyRequest struct {
	// Recipe is an object or the text of a file. It is raw since it may be half typed.
	// Without one, only the texts are looked for.
	Recipe json.RawMessage `json:"recipe,omitempty"`
	Source cssleuth.Source `json:"source"`
	Texts  []string        `json:"texts,omitempty"`
	// Part, if set, names the link field that leads to the page.
	Part string `json:"part,omitempty"`
	// FindRows gives a recipe without rows those that its fields share.
	FindRows bool `json:"find_rows,omitempty"`
	// Layout names a field whose list gives the recipe more rows, if the page has none.
	Layout string `json:"layout,omitempty"`
	// Place names a field whose place among the recipe's rows is to be found.
	Place string `json:"place,omitempty"`
}

// applied names elements by their indexes in [page.Page.Elements].
type applied struct {
	Recipe     *recipe.Recipe       `json:"recipe,omitempty"`
	YAML       string               `json:"yaml,omitempty"`
	Extraction *cssleuth.Extraction `json:"extraction,omitempty"`
	// Marks has, for each field, the element of each value.
	Marks  map[string][]int `json:"marks"`
	Rows   []int            `json:"rows"`
	Texts  map[string][]int `json:"texts"`
	Errors map[string]fault `json:"errors,omitempty"`
	// Strays are by field, for those whose selector was not learned.
	Strays map[string]strays `json:"strays,omitempty"`
	// NeedsRender is true if the recipe, which lacks render, finds other values before the page's scripts run.
	NeedsRender bool `json:"needs_render,omitempty"`
}

func apply(ctx context.Context, request applyRequest) (*applied, error) {
	p, err := read(request.Source)
	if err != nil {
		return nil, err
	}
	numbers := number(p)
	result := &applied{Marks: map[string][]int{}, Rows: []int{}, Texts: map[string][]int{}, Strays: map[string]strays{}}
	for text, nodes := range showing(p, request.Texts) {
		result.Texts[text] = numbers.of(nodes)
	}
	var text string
	if json.Unmarshal(request.Recipe, &text) != nil {
		text = string(request.Recipe)
	}
	if len(request.Recipe) == 0 || string(request.Recipe) == "null" {
		return result, nil
	}
	var reading sync.WaitGroup
	var unread error
	if result.Recipe, err = recipe.Parse([]byte(text)); err == nil {
		if result.Recipe = partOf(result.Recipe, request.Part); result.Recipe == nil {
			return result, nil
		}
		if request.FindRows {
			learn.AddRows(ctx, result.Recipe, p)
		}
		learn.AddLayout(result.Recipe, p, request.Layout)
		learn.Place(result.Recipe, p, request.Place)
		reading.Go(func() { result.Extraction, unread = extract(ctx, *result.Recipe, request.Source) })
		if err = result.mark(p, numbers); err == nil {
			result.NeedsRender = needsRender(*result.Recipe, p)
		}
		reading.Wait()
	}
	if err != nil {
		if result.Errors = faults(text, p); len(result.Errors) > 0 {
			return result, nil
		}
		return nil, inputError{err}
	}
	written, err := result.Recipe.Marshal()
	if err != nil {
		return nil, inputError{err}
	}
	result.YAML = string(written)
	return result, unread
}

func needsRender(r recipe.Recipe, shown *page.Page) bool {
	if r.Render {
		return false
	}
	raw := sent.Page(shown)
	return raw != nil && extracting.NeedsBrowser(&r, raw, shown)
}

func (a *applied) mark(p *page.Page, numbers numbering) error {
	found, err := a.Recipe.Apply(p)
	if err != nil {
		return err
	}
	for field, matches := range found.Fields {
		a.Marks[field] = make([]int, len(matches))
		for i, match := range matches {
			a.Marks[field][i] = numbers[match.Node]
		}
	}
	for _, field := range a.Recipe.Fields {
		if field.Confidence != 0 {
			continue
		}
		if outside := straysOf(field, p, found.Fields[field.Name]); len(outside.Values) > 0 {
			a.Strays[field.Name] = outside
		}
	}
	if rows := a.Recipe.Rows; rows != nil {
		var nodes []*html.Node
		nodes, err = rows.Within.Select(p, rows.Selector)
		// Only the rows that hold a value are records.
		index, filled := rowindex.New(nodes, rows.Siblings), map[int]bool{}
		for _, field := range a.Recipe.Fields {
			for _, match := range found.Fields[field.Name] {
				row := index.RowOf(match.Node)
				filled[row] = filled[row] || field.InRows()
			}
		}
		a.Rows = numbers.of(slices.DeleteFunc(nodes, func(n *html.Node) bool { return !filled[index[n]] }))
	}
	return err
}

// lastRead spares the requests of a click, and the next clicks, the parsing of their page.
var lastRead atomic.Pointer[parsedSource]

type parsedSource struct {
	html, url string
	page      *page.Page
}

// read parses a source that /ui/open gave.
func read(source cssleuth.Source) (*page.Page, error) {
	if source.HTML == "" {
		return nil, badInput("the source holds no page: send the one that /ui/open gave")
	}
	if known := lastRead.Load(); known != nil && known.html == source.HTML && known.url == source.URL {
		return known.page, nil
	}
	p, err := page.Parse([]byte(source.HTML), page.Origin{URL: source.URL})
	if err != nil {
		return nil, badInput("%s: %w", source.String(), err)
	}
	lastRead.Store(&parsedSource{source.HTML, source.URL, p})
	return p, nil
}

// extract reads an opened page, which needs none of the steps and secrets that lead to it.
func extract(ctx context.Context, r recipe.Recipe, source cssleuth.Source) (*cssleuth.Extraction, error) {
	r.Steps, r.Session, r.Follow = nil, nil, nil
	found, err := cssleuth.Extract(ctx, cssleuth.ExtractRequest{Recipe: &r, Source: source, LoadOptions: cssleuth.LoadOptions{Static: true}})
	if err != nil {
		return nil, err
	}
	for _, field := range r.Fields {
		if slices.ContainsFunc(found.Fields[field.Name], load.Redacted) {
			found.Notices = append(found.Notices, fmt.Sprintf("field %q has a secret, which is REDACTED in the workbench's copy of the page: a run gives the real value", field.Name))
		}
	}
	return found, nil
}

type numbering map[*html.Node]int

func number(p *page.Page) numbering {
	elements := p.Elements()
	numbers := make(numbering, len(elements))
	for i, n := range elements {
		numbers[n] = i
	}
	return numbers
}

func (numbers numbering) of(nodes []*html.Node) []int {
	indexes := make([]int, len(nodes))
	for i, n := range nodes {
		indexes[i] = numbers[n]
	}
	return indexes
}
