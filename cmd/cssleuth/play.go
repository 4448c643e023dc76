package main

import "github.com/spf13/cobra"

func newPlayCommand() *cobra.Command {
	play := &cobra.Command{
		Use:   "play",
		Short: "Measure how much structure a model needs, on two games",
		Long: `Play tic-tac-toe or walk mazes on the engine that finds selectors. Both run
without a model too, and the output says who made the decisions.`,
		Example: `  cssleuth play tictactoe --games 100
  cssleuth play maze`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return usageError(cmd, "name a game: tictactoe or maze") },
	}
	play.AddCommand(newTicTacToeCommand(), newMazeCommand())
	return play
}
