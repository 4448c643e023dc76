package workbench

import (
	"context"
	"slices"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/base/typed"
	"github.com/cssleuth/cssleuth/internal/learn"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

type typeRequest struct {
	Recipe  *recipe.Recipe    `json:"recipe"`
	Field   string            `json:"field"`
	Sources []cssleuth.Source `json:"sources"`
	Type    string            `json:"type,omitempty"`
	Format  string            `json:"format,omitempty"`
}

type typeFound struct {
	// Proposed is the type that all the values plainly have, if any.
	Proposed string `json:"proposed,omitempty"`
	// Format is the one given, completed by what the values on all the pages show.
	Format string `json:"format,omitempty"`
	// Doubt says why some values cannot be read as the type.
	Doubt string `json:"doubt,omitempty"`
}

func tryType(_ context.Context, request typeRequest) (found typeFound, err error) {
	if request.Recipe == nil {
		return found, badInput("give the recipe that has the field")
	}
	at := slices.IndexFunc(request.Recipe.Fields, func(f recipe.Field) bool { return f.Name == request.Field })
	if at < 0 {
		return found, badInput("the recipe has no field %q: teach it first", request.Field)
	}
	if err := typed.Check(request.Type, request.Format); err != nil {
		return found, inputError{err}
	}
	pages := make([]*page.Page, len(request.Sources))
	for i, source := range request.Sources {
		if pages[i], err = read(source); err != nil {
			return found, err
		}
	}
	column := learn.Column(request.Recipe.Fields[at], request.Recipe.Rows, pages)
	column.Type, column.Format = "", ""
	found.Proposed = column.Propose(request.Field)
	if column.Type, column.Format = request.Type, request.Format; column.Type != "" {
		reader := column.Reader()
		found.Format = reader.Format
		_, found.Doubt = reader.Values()
	}
	return found, nil
}
