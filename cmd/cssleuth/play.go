package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/solver"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

func newPlayCommand() *cobra.Command {
	play := &cobra.Command{
		Use:   "play",
		Short: "Measure how much structure a model needs, on two games",
		Long: `Play tic-tac-toe or walk mazes on the engine that finds selectors. Both run
without a model too, and the output says who made the decisions.`,
		Example: `  cssleuth play tictactoe --games 100
  cssleuth play maze`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return cli.UsageError(cmd, "name a game: tictactoe or maze")
		},
	}
	play.AddCommand(newTicTacToeCommand(), newMazeCommand())
	return play
}

// spareGameFiles keeps --save-solver and --record from overwriting an input, or each other.
func spareGameFiles(model *modelFlags, saveSolver string, inputs ...string) error {
	others := append([]string{model.prompts, model.config.Record, model.config.Replay}, inputs...)
	return errors.Join(cli.SpareInputs("--save-solver", saveSolver, others...), cli.SpareInputs("--record", model.config.Record, inputs...))
}

// isPlayerFailure tells a model or program that failed at its task from a fault in the setup.
func isPlayerFailure(err error) bool {
	failures := []error{solver.ErrProgram, agent.ErrGaveUp, agent.ErrStepLimit, llm.ErrLoop, llm.ErrBadAnswer, llm.ErrTokenLimit}
	return slices.ContainsFunc(failures, func(failure error) bool { return errors.Is(err, failure) })
}
