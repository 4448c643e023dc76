package crawl

import (
	"context"
	"reflect"
	"slices"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/load"
)

// bound returns the run as it is for one source: with the recipe that has its values, and
// in a session of its own if those make it another login than the first source's.
func (r *run) bound(ctx context.Context, source load.Source) (*run, error) {
	if source.Run == nil {
		return r, r.admit(ctx, source)
	}
	if source.Run.Err != nil {
		return nil, source.Run.Err
	}
	own := *r
	own.recipe = source.Run.Recipe
	r.firstRecipe.CompareAndSwap(nil, own.recipe)
	if !slices.Equal(load.LoginOf(own.recipe.Steps), load.LoginOf(r.firstRecipe.Load().Steps)) {
		if own.pages = r.pages.Apart(own.recipe); own.pages == r.pages {
			return nil, fault.Errorf(fault.ErrInput, "the runs log in with different values, but a profile, a window or a running browser has one session: leave that out, or make one run for each login")
		}
	}
	if own.pages != r.pages || !reflect.DeepEqual(own.recipe.Follow, r.recipe.Follow) {
		own.addFollowers(own.recipe) // What was read for other values, or as another user, does not hold.
	}
	return &own, own.admit(ctx, source)
}
