package agent

import "context"

// Policy picks the next action. An error from Decide ends the run.
type Policy interface {
	Decide(ctx context.Context, turn Turn) (Decision, error)
}

// PolicyFunc lets a function be a [Policy].
type PolicyFunc func(ctx context.Context, turn Turn) (Decision, error)

// Decide calls f.
func (f PolicyFunc) Decide(ctx context.Context, turn Turn) (Decision, error) {
	return f(ctx, turn)
}

// Turn is all that a policy is told. It must not change the slices' elements.
type Turn struct {
	System string
	Task   string
	State  State
	// Actions are the state's actions in the order declared, then [GiveUpAction].
	Actions []Action
	// AllActions are those of every state, each name once. They are the same in each turn.
	AllActions []Action
	// History is every earlier step of this run, refused ones included.
	History []Step
	// StepsLeft counts the decisions that remain, including this one.
	StepsLeft int
}

// Decision is a policy's proposal for one step.
type Decision struct {
	// Thinking is the reasoning behind the choice, kept in the history.
	Thinking string
	// Action is the name of one of [Turn.Actions].
	Action string
	// Args is a value of the action's argument type, a pointer to one, or a
	// json.RawMessage; nil is an empty JSON object. JSON may hold no unknown
	// field, and needs each top-level field not tagged omitempty or omitzero.
	Args any
	// By says who decided, such as "builtin" or a model's name.
	By string
}
