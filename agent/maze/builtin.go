package maze

import (
	"context"

	"github.com/cssleuth/cssleuth/agent"
)

// Builtin returns a policy that leaves any maze that has a way out, and passes
// no corridor more than twice. It reads only the observations, and keeps its own
// notes, so it serves one walk at a time.
func Builtin() agent.Policy { return new(tarry) }

// tarry follows Tarry's rule: never leave by the same exit twice, and by the
// one that first led here only when no other is left.
type tarry struct {
	notes map[place]note
}

type note struct{ entrance, left, entered ways }

func (t *tarry) Decide(_ context.Context, turn agent.Turn) (agent.Decision, error) {
	const by = "builtin"
	if turn.State == initial || t.notes == nil {
		t.notes = map[place]note{}
		return agent.Decision{Action: lookAction, By: by}, nil
	}
	here, err := lastSight(turn)
	if err != nil {
		return agent.Decision{}, err
	}
	n, known := t.notes[here.place]
	if !known {
		n.entrance = here.back
	}
	n.entered |= here.back
	unused := here.open &^ n.left
	// Corridors that were never walked come first, since only they lead anywhere new.
	for _, choice := range [...]ways{unused &^ n.entered, unused &^ n.entrance, unused} {
		if way := choice.first(); way != 0 {
			n.left |= way
			t.notes[here.place] = n
			return agent.Decision{Action: way.String(), Args: struct{}{}, By: by}, nil
		}
	}
	return noWayOut(by), nil
}

func noWayOut(by string) agent.Decision {
	decision := agent.GiveUp("there is no way out")
	decision.By = by
	return decision
}
