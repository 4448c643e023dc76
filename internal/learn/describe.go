package learn

import (
	"context"
	"errors"
	"fmt"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/load"
)

// A Choice is the examples that the model picked on one page.
type Choice struct {
	Source string
	discover.Choice
}

// chooseExamples gives each page the examples that the model finds for the description.
func (s *search) chooseExamples(ctx context.Context) error {
	for i, d := range s.documents {
		choice, err := discover.Describe(ctx, d.Page, s.Not, s.options())
		if err != nil {
			err = fmt.Errorf("looking for %.60q on %s: %w", s.Describe, d.Source.String(), withKind(err))
			if errors.Is(err, fault.ErrNoSelector) && !d.Page.Rendered() && load.HasScripts(d.Page) {
				err = fault.Advise(fmt.Errorf("%w\nthe page's scripts did not run; if they make the values, render the page", err), s.Rendering())
			}
			return err
		}
		s.Pages[i].Examples = Examples{DefaultField: choice.Examples}
		s.All = s.All || choice.List
		s.chosen = append(s.chosen, Choice{d.Source.String(), *choice})
		s.notices = append(s.notices, fmt.Sprintf(
			"%s: the examples %.60q were chosen by the model %s; check that they are what you meant",
			d.Source.String(), choice.Examples, choice.By))
	}
	return nil
}
