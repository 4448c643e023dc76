package cssleuth

import (
	"context"

	"github.com/cssleuth/cssleuth/internal/learn"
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
		return nil, err
	}
	bound, err := request.bind(nil, nil, &request.Source)
	if err != nil {
		return nil, err
	}
	found, err := learn.Suggest(ctx, request.Source.internal(), request.internal())
	if err != nil {
		return nil, err
	}
	suggestions := &Suggestions{Notices: found.Notices}
	for _, list := range found.Lists {
		list.Recipe = bound.unbind(list.Recipe)
		suggestions.Lists = append(suggestions.Lists, Suggestion(list))
	}
	return suggestions, nil
}
