// Package solver has a model write a program in Starlark, and runs such programs
// in a child process, with limits and without files or a network.
//
//	source, err := solver.Write(ctx, client.Policy(), task, solver.Options{})
//	...
//	program, err := solver.Start(ctx, source)
//	...
//	defer program.Close()
//	err = program.Call(ctx, "move", &direction, exits, solver.Memory)
//
// The child is the running executable, started again. So main, and TestMain,
// must begin with [ServeIfChild].
package solver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
)

// ErrProgram matches every error that is the program's fault: it does not
// compile, fails, exceeds a limit, or returns the wrong kind of value.
var ErrProgram = errors.New("the program failed")

func fault(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrProgram, fmt.Sprintf(format, args...))
}

// Memory is an argument for [Program.Call] that stands for a dict that is kept in the
// child from call to call, until [Program.Forget]. Globals are frozen, so it is
// all that a program can remember.
const Memory = memoryArgument(0)

type memoryArgument int

// A Program is Starlark source, loaded in a child process. It is safe for
// concurrent use; calls take turns.
type Program struct {
	child *process

	mu     sync.Mutex
	forget bool // the next call empties the memory first
}

// Start runs the top level of source in a new child process. The context bounds
// only that; the child lives until [Program.Close], or until this process ends.
func Start(ctx context.Context, source string) (*Program, error) {
	return start(ctx, source, usualLimits)
}

func start(ctx context.Context, source string, within limits) (*Program, error) {
	if len(source) > maxSource {
		return nil, fault("it is longer than %d KiB", maxSource>>10)
	}
	child, err := spawn(within)
	if err != nil {
		return nil, err
	}
	if _, err := child.exchange(ctx, request{Source: source, Limits: &within}); err != nil {
		child.stop(err)
		return nil, err
	}
	return &Program{child: child}, nil
}

// Call calls one of the program's functions, and stores what it returns in
// result, unless that is nil. Values are copied as encoding/json would: a struct
// arrives as a dict, a nil slice as None, and a tuple comes back as an array.
//
// A call that is cancelled, or exceeds the time or memory limit, ends the child,
// and later calls return the same error. After any other the program is usable.
func (p *Program) Call(ctx context.Context, function string, result any, args ...any) error {
	call := request{Function: function, Args: make([]argument, len(args))}
	for i, arg := range args {
		if _, ok := arg.(memoryArgument); ok {
			call.Args[i].Memory = true
			continue
		}
		var err error
		if call.Args[i].Value, err = json.Marshal(arg); err != nil {
			return fmt.Errorf("argument %d of %s: %w", i+1, function, err)
		}
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	call.Forget, p.forget = p.forget, false
	value, err := p.child.exchange(ctx, call)
	if err != nil || result == nil {
		return err
	}
	return decodeResult(function, value, result)
}

// Forget empties the dict that [Memory] stands for. Call it between games.
func (p *Program) Forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forget = true
}

// Close ends the child, even during a call. It may be called again.
func (p *Program) Close() {
	p.child.stop(errors.New("the program is closed"))
}
