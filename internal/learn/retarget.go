package learn

import (
	"context"
	"sync"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// Retarget learns a control's field anew, for the one of some like-named controls that is in
// the field's row. It fails if that leaves several.
func Retarget(ctx context.Context, old recipe.Field, p *page.Page, name string, controls []*html.Node, standardCSS bool) (recipe.Field, error) {
	s := search{
		Request: Request{Target: true, In: old.In, StandardCSS: standardCSS}, documents: []*load.Document{{Page: p}},
		found: &Discovery{Fields: map[string]*Finding{}, Recipe: new(recipe.Recipe)}, reaching: new(sync.Mutex),
	}
	field := recipe.Field{Name: old.Name}
	err := s.learnTarget(ctx, &field, recipe.Goal{Samples: []recipe.Sample{{Name: "the page", Page: p, Examples: []string{name}, Pointed: controls}}})
	field.Optional, field.Fixed, field.Page, field.Element = old.Optional, old.Fixed, old.Page, old.Element
	return field, err
}
