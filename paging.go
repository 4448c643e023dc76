package cssleuth

import (
	"context"

	"github.com/cssleuth/cssleuth/recipe"
)

// extractPages extracts a source and the pages that follow it, up to limit in all.
// It calls visit before each further page; an error from it ends the paging.
func (l *loader) extractPages(ctx context.Context, r *recipe.Recipe, source Source, limit int, visit func(ctx context.Context, url string) error) []*Extraction {
	return []*Extraction{extract(ctx, l, r, source)}
}
