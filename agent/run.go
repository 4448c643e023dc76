package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// DefaultMaxSteps is the step limit when [Options] sets none.
const DefaultMaxSteps = 100

// Errors that end a run, besides [ErrGaveUp], the context's, and those of
// policies and actions. Test for them with errors.Is.
var (
	// ErrStepLimit means that [Options.MaxSteps] steps reached no end state.
	ErrStepLimit = errors.New("step limit reached")
	// ErrTimeLimit means that [Options.Timeout] passed.
	ErrTimeLimit = errors.New("time limit reached")
	// ErrUndeclaredState means that an action chose a state it did not declare.
	ErrUndeclaredState = errors.New("undeclared state")
)

// Options are the settings of one run. The zero value is usable.
type Options struct {
	// Task tells the policy what this run is for.
	Task string
	// MaxSteps limits the steps, refused ones included. Zero means [DefaultMaxSteps].
	MaxSteps int
	// Timeout limits the run's time; zero means no limit. Like cancellation, it
	// interrupts a policy or an action only through the context they are given.
	Timeout time.Duration
	// OnEvent, if set, is called with each event, on the goroutine of the run.
	OnEvent func(Event)
}

// Result says how far a run got.
type Result struct {
	// State is the last state, which is an end state if the run succeeded.
	State   State  `json:"state"`
	History []Step `json:"history"`
}

// Run lets the policy drive the machine from its start state. The error is nil
// only if an end state is reached. The result is valid either way.
func (m *Machine) Run(ctx context.Context, policy Policy, opts Options) (Result, error) {
	opts.MaxSteps = cmp.Or(opts.MaxSteps, DefaultMaxSteps)
	if opts.Timeout != 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, opts.Timeout, fmt.Errorf("%w after %s", ErrTimeLimit, opts.Timeout))
		defer cancel()
	}
	r := run{machine: m, policy: policy, opts: opts, giveUp: newGiveUpAction(), began: time.Now(), state: m.start}
	r.all = append(m.actions(), r.giveUp)
	if opts.OnEvent != nil {
		r.emit(Event{Kind: EventStart, Task: opts.Task, Graph: new(m.Graph())})
	}
	var err error
	for err == nil && !r.node().end {
		err = r.advance(ctx)
	}
	err = withInterruption(ctx, err)
	r.emit(Event{Kind: EventEnd, Err: err})
	return Result{State: r.state, History: r.history}, err
}

// withInterruption makes a failure under a finished context match that
// context's error and cause, however a policy or an action worded it.
func withInterruption(ctx context.Context, err error) error {
	if err == nil || ctx.Err() == nil {
		return err
	}
	for _, reason := range []error{ctx.Err(), context.Cause(ctx)} {
		if !errors.Is(err, reason) {
			err = fmt.Errorf("%w: %w", reason, err)
		}
	}
	return err
}

type run struct {
	machine *Machine
	policy  Policy
	opts    Options
	giveUp  Action
	all     []Action
	began   time.Time
	state   State
	history []Step
}

func (r *run) node() node {
	return r.machine.nodes[r.machine.index[r.state]]
}

// allowed returns a new slice, so that no policy can change what is legal.
func (r *run) allowed() []Action {
	return append(slices.Clip(r.node().actions), r.giveUp)
}

// advance asks for one decision and records what came of it.
func (r *run) advance(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if len(r.history) >= r.opts.MaxSteps {
		return fmt.Errorf("%w: in state %s after %d steps", ErrStepLimit, r.state, len(r.history))
	}
	decision, err := r.policy.Decide(ctx, Turn{
		System:     r.machine.system,
		Task:       r.opts.Task,
		State:      r.state,
		Actions:    r.allowed(),
		AllActions: slices.Clone(r.all),
		History:    slices.Clip(r.history),
		StepsLeft:  r.opts.MaxSteps - len(r.history),
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	step := Step{Decision: decision, Number: len(r.history) + 1, From: r.state, To: r.state}
	if err = r.perform(ctx, &step); err != nil {
		step = step.WithObservation(err.Error())
	}
	r.state = step.To
	r.history = append(r.history, step)
	r.emit(Event{Kind: EventStep, Step: &step})
	return err
}

// perform runs or refuses the step's decision, and fills in the rest of it.
func (r *run) perform(ctx context.Context, step *Step) error {
	action, ok := r.giveUp, step.Action == GiveUpAction
	if !ok {
		action, ok = findAction(r.node().actions, step.Action)
	}
	if !ok {
		step.refuse("Action %q is not allowed in state %s. Choose one of: %s.",
			step.Action, r.state, strings.Join(actionNames(r.allowed()), ", "))
		return nil
	}
	args, err := decodeArgs(action.argsType, step.Args)
	if err != nil {
		step.refuse("Bad arguments for %s: %v. It takes %s.", action.name, err, describeArgs(action.argsType))
		return nil
	}
	step.Args = args

	outcome, err := action.run(ctx, args)
	if errors.Is(err, ErrGaveUp) {
		return err
	}
	if err != nil {
		return fmt.Errorf("action %s: %w", action.name, err)
	}
	next := outcome.Next.from(r.state)
	if !action.mayLead(r.state, next) {
		return fmt.Errorf("action %s went from %s to %w %s: list it in NewAction", action.name, r.state, ErrUndeclaredState, next)
	}
	step.To = next
	if outcome.Observe != nil {
		step.observe = sync.OnceValue(outcome.Observe)
	}
	return nil
}

func (s *Step) refuse(format string, args ...any) {
	s.Refused = true
	s.observe = Text(fmt.Sprintf(format, args...))
}

func (r *run) emit(event Event) {
	if r.opts.OnEvent != nil {
		event.State, event.Elapsed = r.state, time.Since(r.began)
		r.opts.OnEvent(event)
	}
}
