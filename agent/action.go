package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// Action is something a policy can choose to do. Make one with [NewAction].
type Action struct {
	name        string
	description string
	argsType    reflect.Type
	next        []State
	offers      map[string][]string
	run         func(ctx context.Context, args any) (Outcome, error)
}

// Outcome is what came of running an action.
type Outcome struct {
	// Next is one of the states that the action declared. The zero value is [Stay].
	Next State
	// Observe renders what the policy is told, and may be nil. It is called at
	// most once, when the observation is first read. That may be after later
	// steps, so it should capture values that those steps do not change.
	Observe func() string
}

// Text returns an [Outcome.Observe] for an observation that is already rendered.
func Text(observation string) func() string {
	return func() string { return observation }
}

// NewAction makes an action that takes arguments of the struct type A (use
// struct{} for none) and may lead to the next states. With no next states it
// always stays; to stay only sometimes, list [Stay] among them.
//
// An error from run ends the whole run. Report a failure that the policy can
// recover from as an observation.
func NewAction[A any](name, description string, run func(context.Context, A) (Outcome, error), next ...State) Action {
	action := Action{name: name, description: description, argsType: reflect.TypeFor[A](), next: slices.Clone(next)}
	if len(next) == 0 {
		action.next = []State{Stay}
	}
	if run != nil {
		action.run = func(ctx context.Context, args any) (Outcome, error) { return run(ctx, args.(A)) }
	}
	return action
}

// Name is what a [Decision] calls the action.
func (a Action) Name() string { return a.name }

// Description says what the action does, for a model or a person.
func (a Action) Description() string { return a.description }

// ArgsType is the struct type of the action's arguments.
func (a Action) ArgsType() reflect.Type { return a.argsType }

// Offer returns a copy of the action that names the values worth giving for a
// string argument. A model is held to them where its server can do that; the
// action must still check what it gets.
func (a Action) Offer(argument string, values ...string) Action {
	offers := map[string][]string{}
	maps.Copy(offers, a.offers)
	offers[argument], a.offers = slices.Clone(values), offers
	return a
}

// Offered returns the values that [Action.Offer] named for an argument, if any.
func (a Action) Offered(argument string) []string { return slices.Clone(a.offers[argument]) }

func (a Action) check() error {
	switch {
	case a.name == "":
		return errors.New("an action has no name")
	case a.name == GiveUpAction:
		return fmt.Errorf("the action name %q is reserved: every state has it already", a.name)
	case a.run == nil:
		return fmt.Errorf("action %q has no function to run", a.name)
	case a.argsType.Kind() != reflect.Struct:
		return fmt.Errorf("action %q takes %s: arguments must be a struct", a.name, a.argsType)
	}
	return nil
}

func (a Action) mayLead(from, to State) bool {
	return slices.ContainsFunc(a.next, func(next State) bool { return next.from(from) == to })
}

func findAction(actions []Action, name string) (Action, bool) {
	for _, action := range actions {
		if action.name == name {
			return action, true
		}
	}
	return Action{}, false
}

func actionNames(actions []Action) []string {
	names := make([]string, len(actions))
	for i, action := range actions {
		names[i] = action.name
	}
	return names
}
