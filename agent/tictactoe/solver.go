package tictactoe

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/agent/solver"
)

// Program plays by the program's function move(board). It gets no fallback:
// a failure or an illegal move ends the series with [solver.ErrProgram].
func Program(name string, program *solver.Program) Player {
	return NewPlayer(name, func(ctx context.Context, board Board, mover Owner) (Cell, error) {
		return callMove(ctx, program, board, mover)
	})
}

func callMove(ctx context.Context, program *solver.Program, board Board, mover Owner) (Cell, error) {
	marks := map[Owner]string{mover: "X", mover.other(): "O"}
	var grid [][]string
	for _, row := range board {
		grid = append(grid, []string{marks[row[0]], marks[row[1]], marks[row[2]]})
	}
	asked := "move(" + strings.ReplaceAll(fmt.Sprintf("%q", grid), " ", ", ") + ")"
	var at []*int
	if err := program.Call(ctx, "move", &at, grid); err != nil {
		return Cell{}, fmt.Errorf("%s: %w", asked, err)
	}
	if len(at) != 2 || at[0] == nil || at[1] == nil {
		return Cell{}, fmt.Errorf("%w: %s did not return [row, column]", solver.ErrProgram, asked)
	}
	c := Cell{*at[0] + 1, *at[1] + 1}
	if board.Check(c) != nil {
		return Cell{}, fmt.Errorf("%w: %s cheats: [%d, %d] is not an empty cell", solver.ErrProgram, asked, *at[0], *at[1])
	}
	return c, nil
}

// SolverTask is the task of writing a [Program] that loses no practice game.
// The prompt overrides may be nil.
func SolverTask(overrides *prompt.Document) (solver.Task, error) {
	builtin, err := builtinPrompts()
	if err != nil {
		return solver.Task{}, err
	}
	brief, err := builtin.With(overrides).Render("tictactoe solver", nil)
	return solver.Task{Brief: brief, Practice: practice}, err
}

// practice reports the first game lost to each opponent, from each side.
func practice(ctx context.Context, program *solver.Program) ([]string, error) {
	const games, practiceStreams = 25, 1 << 63
	var failures []string
	for _, bob := range []Player{Random(), Perfect()} {
		for _, bobFirst := range []bool{false, true} {
			var moves []string
			var lost string
			series := Series{Alice: Program("program", program), Bob: bob, Games: games, BobFirst: bobFirst, firstStream: practiceStreams}
			series.OnMove = func(m Move) {
				moves = append(moves, fmt.Sprintf("%c [%d, %d]", ".XO"[m.Player], m.Cell.Row-1, m.Cell.Column-1))
			}
			series.OnEnd = func(winner Owner) {
				if winner == Bob && lost == "" {
					lost = strings.Join(moves, ", ")
				}
				moves = nil
			}
			score, err := series.Play(ctx)
			switch {
			case errors.Is(err, solver.ErrProgram):
				return append(failures, err.Error()), nil
			case err != nil:
				return nil, err
			case score.Losses > 0:
				failures = append(failures, fmt.Sprintf("lost %d of %d games to a %s opponent, such as: %s", score.Losses, games, bob.name, lost))
			}
		}
	}
	return failures, nil
}
