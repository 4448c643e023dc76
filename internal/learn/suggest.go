package learn

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/base/stop"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/internal/learn/rows"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/internal/synth/repeats"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// Suggestions are a page's repeating structures, those with the most content first.
type Suggestions struct {
	Lists   []Suggestion
	Notices []string
}

// A Suggestion is a recipe for one list, its number of records and the first few.
type Suggestion struct {
	Recipe  *recipe.Recipe
	Count   int
	Samples []recipe.Record
}

// Suggest lists a page's repeating structures, without examples. A page that has
// none is a [fault.ErrNoSelector].
func Suggest(ctx context.Context, source load.Source, options load.Options) (*Suggestions, error) {
	pages, d := load.New(options).Concealing(), &load.Document{Source: source}
	defer pages.Close()
	if err := d.Parse(ctx); err != nil {
		return nil, err
	}
	err := pages.Plan(d, nil)
	if err != nil {
		return nil, err
	}
	var raw *page.Page
	if d.Source.Remote() {
		hasList := func(p *page.Page) bool { return len(repeats.Find(ctx, p)) > 0 }
		err = pages.Live(ctx, d, hasList, func() error {
			raw = pages.Raw(ctx, d)
			return nil
		})
	} else {
		err = pages.Showing(ctx, d, load.Wanted{}, func() error { return nil })
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	lists, err := stop.Run(ctx, func() (lists []Suggestion, _ error) {
		for _, list := range repeats.Find(ctx, d.Page) {
			if suggestion, ok := suggestion(ctx, d, list); ok {
				suggestion.Recipe.Steps = options.Steps
				suggestion.Recipe.Render = extract.NeedsBrowser(suggestion.Recipe, raw, d.Page)
				lists = append(lists, suggestion)
			}
		}
		return lists, nil
	})
	if err != nil {
		return nil, err
	}
	found := &Suggestions{Lists: lists, Notices: d.Notices}
	for _, list := range lists {
		pages.Remember(list.Recipe)
	}
	if len(found.Lists) == 0 {
		return nil, fault.Advise(fault.Errorf(fault.ErrNoSelector, "nothing repeats three times on %s: give examples, or render the page if scripts make it", d.Source.String()), options.Rendering())
	}
	return found, nil
}

func suggestion(ctx context.Context, d *load.Document, list repeats.List) (Suggestion, bool) {
	const mostSamples = 3
	layout := rows.BelowHeader([]rows.Sample{{Page: d.Page}}, recipe.Rows{Selector: list.Selector, Siblings: list.Siblings})
	r := &recipe.Recipe{Rows: &layout}
	if d.Source.Remote() {
		r.URL = load.WithoutCredentials(d.Source.URL)
	}
	for _, column := range list.Columns {
		if ctx.Err() != nil {
			return Suggestion{}, false
		}
		field := recipe.Field{Name: column.Name, Rule: recipe.Rule{
			Selector: layout.Selector, Attribute: column.Attribute, Absolute: column.Attribute != "",
		}}
		if column.Beside {
			field.Selector = column.Selector
		} else if column.Selector != "" {
			field.Selector += " " + column.Selector
		}
		if column.Many {
			field.Join = listSeparator
		}
		field.Rule = synth.BindSuggested(asSeen(field, d.Page), d.Page)
		matches, err := field.Apply(d.Page)
		if err == nil && len(matches) > 0 && field.Learn([]recipe.Sample{{Page: d.Page}}) == nil {
			field.Optional, field.Remembered = len(matches) < list.Count, memory.Remember(d.Page, matches)
			r.Fields = append(r.Fields, field)
		}
	}
	found, err := r.Apply(d.Page)
	if err != nil || len(r.Fields) == 0 {
		return Suggestion{}, false
	}
	return Suggestion{r, len(found.Records), found.Records[:min(len(found.Records), mostSamples)]}, true
}

// asSeen returns a column's rule, changed if the page has lazy images or struck prices in it.
func asSeen(column recipe.Field, p *page.Page) recipe.Rule {
	seen := column.Rule
	switch {
	case seen.Attribute == "src":
		seen.Attribute, seen.Read = "", recipe.Image
	case seen.Attribute == "" && strings.Contains(column.Name, "price"):
		seen.Unstruck = true
	default:
		return seen
	}
	if values := ValuesOn(p, seen); len(values) == 0 || slices.Equal(values, ValuesOn(p, column.Rule)) {
		return column.Rule
	}
	return seen
}
