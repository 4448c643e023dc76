package agent

import (
	"context"
	"errors"
)

// GiveUpAction names the action that every state allows. It takes a "reason"
// and ends the run with a [*GaveUpError].
const GiveUpAction = "give_up"

// ErrGaveUp matches every [*GaveUpError].
var ErrGaveUp = errors.New("gave up")

// GaveUpError ends a run that cannot reach its goal. A policy causes one by
// deciding to [GiveUp]; an action may return one itself.
type GaveUpError struct {
	Reason string
}

// Error includes the reason, which is the policy's own text.
func (e *GaveUpError) Error() string { return "gave up: " + e.Reason }

// Unwrap returns [ErrGaveUp].
func (e *GaveUpError) Unwrap() error { return ErrGaveUp }

// GiveUp returns the decision to end the run for the given reason.
func GiveUp(reason string) Decision {
	return Decision{Action: GiveUpAction, Args: giveUpArgs{Reason: reason}}
}

type giveUpArgs struct {
	Reason string `json:"reason" jsonschema:"why the task cannot be done"`
}

func newGiveUpAction() Action {
	return NewAction(GiveUpAction, "Stop, because the task cannot be done.",
		func(_ context.Context, args giveUpArgs) (Outcome, error) {
			return Outcome{}, &GaveUpError{Reason: args.Reason}
		})
}
