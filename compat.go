package cssleuth

import (
	"context"

	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/recipe"
)

// The names in this file are kept because a release exported them.

// A PortraitRequest asks for a page to show to a person.
type PortraitRequest struct {
	Source Source `json:"source"`
	// Recipe, if set, lends its steps and its session. Via is the recipe whose link led to
	// the page, and lends its login. Their parameters must be filled in.
	Recipe, Via *recipe.Recipe `json:"-"`
	LoadOptions
}

// A Portrait is a page as it was seen once.
type Portrait struct {
	// Source holds the page, and gives the same elements each time it is read. It
	// has a URL only if the page was loaded from one. [DiscoverPortrayed] learns from it.
	Source Source `json:"source"`
	// Picture is one HTML document that looks like the page, runs no script, goes
	// nowhere and asks for no other file. Each element has its index in
	// [page.Page.Elements] as the attribute data-cssleuth.
	Picture string `json:"picture"`
	// Notices says how the page was loaded, and what the picture lacks.
	Notices []string `json:"notices"`
}

// Portray loads a page as [Open] does, and draws it. The picture of a URL has styles,
// images and fonts from the network, that of a file those in the file's own folder
// tree, and that of any other source only those that it holds.
//
// Deprecated: It serves the workbench, and gains nothing new for other callers. Use [Open].
func Portray(ctx context.Context, request PortraitRequest) (*Portrait, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	if _, err := request.bind(nil, nil, &request.Source); err != nil {
		return nil, err
	}
	pages := load.New(request.internal()).Concealing()
	defer pages.Close()
	request.Source.via = request.Via
	preview, err := pages.Preview(ctx, request.Source.internal(), request.Recipe)
	if preview == nil {
		return nil, err
	}
	return &Portrait{sourceOf(preview.Source), preview.Picture, preview.Notices}, err
}

// DiscoverPortrayed is [Discover] for the sources of portraits. It loads nothing again,
// yet gives the recipe what it would have learned on the live site: the address, whether
// a browser is needed, and the way to the next page.
//
// Deprecated: It serves the workbench, and gains nothing new for other callers. Use [Discover].
func DiscoverPortrayed(ctx context.Context, request DiscoverRequest) (*Discovery, error) {
	return request.learnWith(ctx, learn.FromPreviews)
}
