package maze

import (
	"context"
	"errors"
	"fmt"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/solver"
)

// SolverPolicy returns a policy that asks a program's move(here, memory) for
// each move. A program serves one walk at a time.
func SolverPolicy(program *solver.Program) agent.Policy {
	const by = "solver"
	return agent.PolicyFunc(func(ctx context.Context, turn agent.Turn) (agent.Decision, error) {
		if turn.State == initial {
			program.Forget()
			return agent.Decision{Action: lookAction, By: by}, nil
		}
		here, err := lastSight(turn)
		if err != nil {
			return agent.Decision{}, err
		}
		var answer *string
		err = program.Call(ctx, "move", &answer, here.dict(), solver.Memory)
		switch {
		case errors.Is(err, solver.ErrProgram):
			return agent.Decision{}, &rejection{here, err.Error()}
		case err != nil:
			return agent.Decision{}, err
		case answer == nil:
			return noWayOut(by), nil
		case wayNamed(*answer) == 0:
			return agent.Decision{}, &rejection{here, fmt.Sprintf("it returned %.40q, which is not a direction", *answer)}
		case wayNamed(*answer)&here.open == 0:
			return agent.Decision{}, &rejection{here, "it cheated by walking " + *answer + " into a wall"}
		}
		return agent.Decision{Action: *answer, Args: struct{}{}, By: by}, nil
	})
}

// A rejection is a program's fault, with what it had been told.
type rejection struct {
	here  sight
	fault string
}

func (r *rejection) Error() string { return fmt.Sprintf("%s (%s)", r.fault, r.here) }

// dict is the sight as a program gets it.
func (s sight) dict() map[string]any {
	orNone := func(way ways) any {
		if way == 0 {
			return nil
		}
		return way.String()
	}
	here := map[string]any{"row": s.row, "column": s.column, "open": s.open.names(), "came_from": orNone(s.back)}
	if s.remembers {
		here["taken"], here["entrance"] = s.taken.names(), orNone(s.entrance)
	}
	return here
}

// SolverTask returns the task of writing a program for [SolverPolicy], to be
// used with these options' memory and prompts. It practises on mazes of its own,
// with and without cycles and a way out.
func SolverTask(opts Options) (solver.Task, error) {
	brief, err := render(opts, "maze solver brief", 0)
	return solver.Task{
		Brief: brief,
		Practice: func(ctx context.Context, program *solver.Program) ([]string, error) {
			return practise(ctx, SolverPolicy(program), Options{NoMemory: opts.NoMemory})
		},
	}, err
}

func practise(ctx context.Context, policy agent.Policy, opts Options) (failures []string, err error) {
	const mazes, mostFailures = 24, 3
	for i := 0; i < mazes && len(failures) < mostFailures; i++ {
		shape := Shape{Columns: 3 + i/3, Rows: 3 + i/3, Cycles: i%2 == 1}
		m, name := generate(shape, uint64(i), practiceStream), fmt.Sprintf("A maze of %dx%d", shape.Columns, shape.Rows)
		if shape.Cycles {
			name += " with cycles"
		}
		if i%3 == 2 {
			m, name = m.sealed(), name+" that has no way out"
		}
		result, err := m.Walk(ctx, policy, opts)
		if err != nil {
			return nil, err
		}
		switch result.Outcome {
		case Solved, NoWayOut:
		case Rejected:
			// The program may be dead, and one such fault is enough to work on.
			return append(failures, name+": "+result.Reason), nil
		case GaveUp:
			failures = append(failures, fmt.Sprintf("%s: it returned None after %d moves, but there is a way out.", name, result.Moves))
		case Lost:
			failures = append(failures, fmt.Sprintf("%s: it was still going in circles after %d moves.", name, result.Moves))
		}
	}
	return failures, nil
}
