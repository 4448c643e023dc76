package workbench

import (
	"context"
	"errors"

	"github.com/cssleuth/cssleuth"
)

type suggestRequest struct {
	Source cssleuth.Source `json:"source"`
}

// suggest lists an opened page's records. It is no error if it has none.
func suggest(ctx context.Context, request suggestRequest) (*cssleuth.Suggestions, error) {
	if _, err := read(request.Source); err != nil {
		return nil, err
	}
	found, err := cssleuth.Suggest(ctx, cssleuth.SuggestRequest{Source: request.Source, LoadOptions: cssleuth.LoadOptions{Static: true}})
	if errors.Is(err, cssleuth.ErrNoSelector) {
		return &cssleuth.Suggestions{Lists: []cssleuth.Suggestion{}}, nil
	}
	return found, err
}
