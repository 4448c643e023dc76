package cssleuth

import (
	"cmp"
	"context"

	"github.com/cssleuth/cssleuth/internal/repair/relocate"
	"github.com/cssleuth/cssleuth/internal/synth/repeats"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A SuggestRequest asks what repeats on a page.
type SuggestRequest struct {
	Source Source `json:"source"`
	LoadOptions
}

// Suggestions are a page's repeating structures.
type Suggestions struct {
	// Lists has those with the most content first.
	Lists []Suggestion `json:"lists"`
	// Notices says how the page was loaded, where that was not as usual.
	Notices []string `json:"notices,omitempty"`
}

// A Suggestion is a recipe for one list, grid or table. No example vouches for
// it, so it has no confidence.
type Suggestion struct {
	Recipe *recipe.Recipe `json:"recipe"`
	// Count is the number of its records on the page, and Samples the first few.
	Count   int             `json:"count"`
	Samples []recipe.Record `json:"samples"`
}

// Suggest lists a page's repeating structures, without examples. A page that has
// none is an [ErrNoSelector].
func Suggest(ctx context.Context, request SuggestRequest) (*Suggestions, error) {
	if err := request.check(); err != nil {
		return nil, kindError{ErrInput, err}
	}
	pages, d := newLoader(request.LoadOptions).concealing(), &document{source: request.Source}
	defer pages.close()
	if err := d.parse(ctx); err != nil {
		return nil, err
	}
	err := pages.plan(d, nil)
	if err != nil {
		return nil, err
	}
	var raw *page.Page
	if d.source.remote() {
		hasList := func(p *page.Page) bool { return len(repeats.Find(p)) > 0 }
		err = pages.live(ctx, d, hasList, func() error {
			raw = pages.raw(ctx, d)
			return nil
		})
	} else {
		err = pages.showing(ctx, d, nil, func() error { return nil })
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	found := &Suggestions{Notices: d.notices}
	for _, list := range repeats.Find(d.page) {
		if suggestion, ok := suggestion(d, list); ok {
			pages.remember(suggestion.Recipe)
			suggestion.Recipe.Steps = request.Steps
			suggestion.Recipe.Render = needsBrowser(suggestion.Recipe, raw, d.page)
			found.Lists = append(found.Lists, suggestion)
		}
	}
	if len(found.Lists) == 0 {
		return nil, failf(ErrNoSelector, "nothing repeats three times on %s: give examples, or try --render if scripts make the page", d.source.String())
	}
	return found, nil
}

func suggestion(d *document, list repeats.List) (Suggestion, bool) {
	const mostSamples = 3
	r := &recipe.Recipe{Rows: &recipe.Rows{Selector: list.Selector}}
	if d.source.remote() {
		r.URL = withoutCredentials(d.source.URL)
	}
	for _, column := range list.Columns {
		field := recipe.Field{Name: column.Name, Rule: recipe.Rule{
			Selector: list.Selector, Attribute: column.Attribute, Absolute: column.Attribute != "",
		}}
		if column.Selector != "" {
			field.Selector += " " + column.Selector
		}
		matches, err := field.Apply(d.page)
		if err == nil && len(matches) > 0 && field.Learn([]recipe.Sample{{Page: d.page}}) == nil {
			field.Optional, field.Remembered = len(matches) < list.Count, relocate.Remember(d.page, matches)
			r.Fields = append(r.Fields, field)
		}
	}
	found, err := r.Apply(d.page)
	if err != nil || len(r.Fields) == 0 {
		return Suggestion{}, false
	}
	return Suggestion{r, len(found.Records), found.Records[:min(len(found.Records), mostSamples)]}, true
}
