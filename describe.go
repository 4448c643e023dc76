package cssleuth

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cssleuth/cssleuth/agent/discover"
)

// A Choice is the examples that the model picked on one page, from a description.
type Choice struct {
	// Source is the page's name.
	Source string `json:"source"`
	discover.Choice
}

// chooseExamples gives each page the examples that the model finds for the description.
func (s *search) chooseExamples(ctx context.Context) error {
	s.Pages = slices.Clone(s.Pages) // they are the caller's
	for i, d := range s.documents {
		choice, err := discover.Describe(ctx, d.page, s.Not, s.options())
		if err != nil {
			err = fmt.Errorf("looking for %.60q on %s: %w", s.Describe, d.source.String(), withKind(err))
			if errors.Is(err, ErrNoSelector) && !d.page.Rendered() && hasScripts(d.page) {
				err = fmt.Errorf("%w\nthe page's scripts did not run; if they make the values, try --render", err)
			}
			return err
		}
		s.Pages[i].Examples = Examples{DefaultField: choice.Examples}
		s.All = s.All || choice.List
		s.found.Chosen = append(s.found.Chosen, Choice{d.source.String(), *choice})
		s.found.Notices = append(s.found.Notices, fmt.Sprintf(
			"%s: the examples %.60q were chosen by the model %s; check that they are what you meant",
			d.source.String(), choice.Examples, choice.By))
	}
	return nil
}
