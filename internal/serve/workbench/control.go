package workbench

import (
	"context"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/internal/learn"
)

type controlRequest struct {
	Source cssleuth.Source `json:"source"`
	Place  int             `json:"place"`
	// In is a text of the control's row. Without it, one is looked for if the control needs it.
	In string `json:"in,omitempty"`
}

// controlFound has a recipe with the one field [cssleuth.DefaultField].
type controlFound struct {
	*cssleuth.Discovery
	// Name is what the control is called.
	Name string `json:"name"`
}

func findControl(ctx context.Context, request controlRequest) (*controlFound, error) {
	p, err := read(request.Source)
	if err != nil {
		return nil, err
	}
	clicked, err := pointedAt(p, request.Place)
	if err != nil {
		return nil, err
	}
	n, name, err := learn.ControlAt(p, clicked)
	if err != nil {
		return nil, err
	}
	target := func(in string) (*cssleuth.Discovery, error) {
		return cssleuth.DiscoverPortrayed(ctx, cssleuth.DiscoverRequest{
			Target: true, In: in, LoadOptions: cssleuth.LoadOptions{Static: true},
			Pages: []cssleuth.TrainingPage{{
				Source:   request.Source,
				Examples: cssleuth.Examples{cssleuth.DefaultField: {name}},
				Places:   map[string][]int{cssleuth.DefaultField: {number(p)[n]}},
			}},
		})
	}
	if request.In != "" {
		if err := learn.CheckRowText(p, name, request.In); err != nil {
			return nil, err
		}
	}
	found, err := target(request.In)
	if err != nil {
		return nil, err
	}
	if request.In == "" && found.Fields[cssleuth.DefaultField].Positional {
		if in := learn.RowText(ctx, p, n, name); in != "" {
			if byRow, err := target(in); err == nil {
				found = byRow
			}
		}
	}
	return &controlFound{found, name}, nil
}
