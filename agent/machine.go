// Package agent runs a decision maker inside a state machine.
//
// Describe the machine, then run it with a [Policy]:
//
//	machine, err := agent.NewBuilder("Open the door.").
//		Start("LOCKED").
//		State("LOCKED", unlock).
//		State("UNLOCKED", open).
//		End("OPEN").
//		Build()
//	...
//	result, err := machine.Run(ctx, policy, agent.Options{Task: "Get in."})
//
// The policy, which may be plain code or a language model, only proposes. The
// machine runs an action only if the state allows it and its arguments decode.
//
// Actions are closures over the data of one run, so build a machine for each
// run; building is cheap.
package agent

import (
	"errors"
	"fmt"
	"slices"
)

// State names a state of a machine.
type State string

// Stay stands for whichever state an action is run in.
const Stay State = ""

// ErrInvalidMachine is wrapped by every error from [Builder.Build].
var ErrInvalidMachine = errors.New("invalid state machine")

// Machine is a checked set of states and actions, made by a [Builder]. It
// never changes, and is as safe for concurrent runs as its actions are.
type Machine struct {
	system string
	start  State
	nodes  []node // in order of declaration
	index  map[State]int
}

type node struct {
	name    State
	end     bool
	actions []Action
}

// Builder collects the parts of a [Machine], in any order. Mistakes are
// reported by [Builder.Build].
type Builder struct {
	system string
	start  State
	nodes  []node
}

// NewBuilder starts a machine whose policy is given the system message.
func NewBuilder(system string) *Builder {
	return &Builder{system: system}
}

// Start sets the state in which a run begins.
func (b *Builder) Start(state State) *Builder {
	b.start = state
	return b
}

// State declares a state and the actions it allows. An action may be used in
// many states. Giving up is allowed everywhere and is not listed.
func (b *Builder) State(name State, actions ...Action) *Builder {
	b.nodes = append(b.nodes, node{name: name, actions: slices.Clone(actions)})
	return b
}

// End declares states in which a run ends successfully.
func (b *Builder) End(names ...State) *Builder {
	for _, name := range names {
		b.nodes = append(b.nodes, node{name: name, end: true})
	}
	return b
}

// Build checks the machine. It fails on duplicate names and on states that are
// unknown, unreachable from the start, or without a path to an end state.
func (b *Builder) Build() (*Machine, error) {
	m := &Machine{
		system: b.system,
		start:  b.start,
		nodes:  slices.Clone(b.nodes),
		index:  make(map[State]int, len(b.nodes)),
	}
	// Each check relies on the ones before it.
	for _, check := range []func() []error{m.indexStates, m.checkActions, m.checkPaths} {
		if err := errors.Join(check()...); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrInvalidMachine, err)
		}
	}
	return m, nil
}

func (m *Machine) indexStates() (errs []error) {
	for i, n := range m.nodes {
		if n.name == Stay {
			errs = append(errs, errors.New("a state has no name"))
		} else if m.has(n.name) {
			errs = append(errs, fmt.Errorf("state %q is declared twice", n.name))
		}
		m.index[n.name] = i
	}
	if m.start == Stay {
		errs = append(errs, errors.New("no start state: call Start"))
	} else if !m.has(m.start) {
		errs = append(errs, fmt.Errorf("unknown start state %q: declare it with State", m.start))
	}
	if !slices.ContainsFunc(m.nodes, func(n node) bool { return n.end }) {
		errs = append(errs, errors.New("no end state: call End"))
	}
	return errs
}

func (m *Machine) checkActions() (errs []error) {
	for _, n := range m.nodes {
		for i, action := range n.actions {
			if err := action.check(); err != nil {
				errs = append(errs, fmt.Errorf("state %q: %w", n.name, err))
			}
			if _, twice := findAction(n.actions[:i], action.name); twice {
				errs = append(errs, fmt.Errorf("state %q lists action %q twice", n.name, action.name))
			}
			for _, next := range action.next {
				if next != Stay && !m.has(next) {
					errs = append(errs, fmt.Errorf("action %q in state %q leads to unknown state %q: declare it with State or End", action.name, n.name, next))
				}
			}
		}
	}
	return errs
}

func (m *Machine) checkPaths() (errs []error) {
	forward := make([][]int, len(m.nodes))
	backward := make([][]int, len(m.nodes))
	var ends []int
	for from, n := range m.nodes {
		if n.end {
			ends = append(ends, from)
		}
		for _, action := range n.actions {
			for _, next := range action.next {
				to := m.index[next.from(n.name)]
				forward[from] = append(forward[from], to)
				backward[to] = append(backward[to], from)
			}
		}
	}
	reached, canEnd := reachable(forward, m.index[m.start]), reachable(backward, ends...)
	for i, n := range m.nodes {
		if !reached[i] {
			errs = append(errs, fmt.Errorf("state %q is unreachable from %q", n.name, m.start))
		}
		if !canEnd[i] {
			errs = append(errs, fmt.Errorf("state %q is a dead end: no path leads from it to an end state", n.name))
		}
	}
	return errs
}

func reachable(edges [][]int, pending ...int) []bool {
	seen := make([]bool, len(edges))
	for len(pending) > 0 {
		i := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !seen[i] {
			seen[i] = true
			pending = append(pending, edges[i]...)
		}
	}
	return seen
}

// actions returns the first action of each name.
func (m *Machine) actions() (all []Action) {
	for _, n := range m.nodes {
		for _, action := range n.actions {
			if _, known := findAction(all, action.name); !known {
				all = append(all, action)
			}
		}
	}
	return all
}

func (m *Machine) has(state State) bool {
	_, ok := m.index[state]
	return ok
}

// from resolves Stay to the current state.
func (s State) from(current State) State {
	if s == Stay {
		return current
	}
	return s
}
