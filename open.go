package cssleuth

import (
	"context"

	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/internal/extract"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/internal/load"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// An OpenRequest asks for a page to look at.
type OpenRequest struct {
	Source Source `json:"source"`
	// Examples are texts to wait for, as [Discover] does.
	Examples []string `json:"examples,omitempty"`
	// Selector, if there are no examples, is waited for as [Extract] does.
	Selector string `json:"selector,omitempty"`
	LoadOptions
}

// Opened is a loaded page.
type Opened struct {
	Page *page.Page `json:"-"`
	// Notices says how the page was loaded, where that was not as usual.
	Notices []string `json:"notices,omitempty"`
}

// Open loads a page as [Discover] or [Extract] would see it, for use with the
// views package. It is no error if what it waits for never comes.
func Open(ctx context.Context, request OpenRequest) (*Opened, error) {
	if err := request.check(); err != nil {
		return nil, fault.Wrap(ErrInput, err)
	}
	if _, err := request.bind(nil, nil, &request.Source); err != nil {
		return nil, err
	}
	pages := load.New(request.internal()).Concealing()
	defer pages.Close()
	d := &load.Document{Source: request.Source.internal()}
	err := d.Parse(ctx)
	switch {
	case err != nil:
	case request.Selector != "" && len(request.Examples) == 0:
		field := recipe.Field{Name: DefaultField, Rule: recipe.Rule{Selector: request.Selector}}
		_, err = extract.Document(ctx, pages, d, &recipe.Recipe{Fields: []recipe.Field{field}})
	default:
		err = pages.Showing(ctx, d, learn.Wanted(request.Examples), func() error { return nil })
	}
	if err != nil {
		return nil, err
	}
	return &Opened{d.Page, d.Notices}, nil
}

func (r OpenRequest) check() error {
	if r.Selector != "" {
		if _, err := dialect.Parse(r.Selector); err != nil {
			return err
		}
	}
	return r.LoadOptions.check()
}
