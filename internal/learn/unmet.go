package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cssleuth/cssleuth/agent/discover"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/recipe"
)

// discoverList is discover.Run, except that a list outlives the exclusions that no rule
// can meet: it keeps those values, and a hint names each.
func (s *search) discoverList(ctx context.Context, goal recipe.Goal) (*discover.Result, error) {
	result, err := discover.Run(ctx, goal, s.options())
	if !errors.Is(err, fault.ErrNoSelector) || !goal.Many() || len(goal.Not) == 0 || s.Policy == discover.Model {
		return result, err
	}
	options, unwanted := s.options(), goal.Not
	options.Policy, goal.Not = discover.Builtin, nil
	kept, keptErr := discover.Run(ctx, goal, options)
	if keptErr != nil {
		return result, err
	}
	var hints []string
	for _, text := range unwanted {
		stricter := goal
		stricter.Not = append(slices.Clone(goal.Not), text)
		if met, err := discover.Run(ctx, stricter, options); err == nil {
			goal, kept = stricter, met
		} else {
			hints = append(hints, fmt.Sprintf("%.60q is still among the values: nothing in the markup tells its row from the others; filter it out after extraction", text))
		}
	}
	kept.Hints = append(hints, kept.Hints...)
	return kept, ctx.Err()
}
