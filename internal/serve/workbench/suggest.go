package workbench

import (
	"context"
	"errors"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/load"
)

type suggestRequest struct {
	Source cssleuth.Source `json:"source"`
}

// suggest lists an opened page's records. It is no error if it has none.
func suggest(ctx context.Context, request suggestRequest) (*cssleuth.Suggestions, error) {
	p, err := read(request.Source)
	if err != nil {
		return nil, err
	}
	found, err := cssleuth.Suggest(ctx, cssleuth.SuggestRequest{Source: request.Source, LoadOptions: cssleuth.LoadOptions{Static: true}})
	if errors.Is(err, cssleuth.ErrNoSelector) {
		return &cssleuth.Suggestions{Lists: []cssleuth.Suggestion{}}, nil
	}
	if err != nil {
		return nil, err
	}
	for _, list := range found.Lists {
		learn.AsOnLiveSite(list.Recipe, load.Source{Name: request.Source.Name, URL: request.Source.URL}, p)
	}
	return found, nil
}
