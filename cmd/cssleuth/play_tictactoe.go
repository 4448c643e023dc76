package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/solver"
	"github.com/cssleuth/cssleuth/agent/tictactoe"
	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

type ticTacToeCommand struct {
	model                modelFlags
	series               tictactoe.Series
	strategy, bob, first string
	solver, saveSolver   string
	show, json           bool
	trace                traceFlag
}

func newTicTacToeCommand() *cobra.Command {
	t := new(ticTacToeCommand)
	cmd := &cobra.Command{
		Use:   "tictactoe",
		Short: "Play tic-tac-toe: Alice, the agent, against Bob",
		Long: `Alice decides by a strategy:
  graph    small questions: can I complete a line? can Bob? which cell is best?
  checked  the graph, with each claimed win or block checked against the rules
  direct   one short prompt
  solver   a program that the model writes
Without --model, exact code answers the questions, and never loses.`,
		Example: `  cssleuth play tictactoe --bob human
  cssleuth play tictactoe --games 100 --first bob --strategy checked --model gpt-4o-mini
  cssleuth play tictactoe --strategy solver --model gpt-4o-mini --save-solver player.star
  cssleuth play tictactoe --games 1000 --solver player.star`,
		Args: cobra.NoArgs,
		RunE: t.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&t.strategy, "strategy", "graph", "`how` Alice decides: graph, checked, direct or solver")
	flags.StringVar(&t.bob, "bob", "random", "`who` Bob is: random, perfect or human")
	flags.StringVar(&t.first, "first", "alice", "`who` moves first: alice or bob")
	for _, choice := range t.choices() {
		cli.CompleteWith(cmd, choice.flag, choice.allowed...)
	}
	flags.IntVar(&t.series.Games, "games", 1, "play `N` games")
	flags.Uint64Var(&t.series.Seed, "seed", 1, "the `number` that fixes every random choice")
	flags.StringVar(&t.solver, "solver", "", "play by the Starlark program in this `file`, with no model")
	flags.StringVar(&t.saveSolver, "save-solver", "", "save the program that the model wrote to this `file`")
	flags.BoolVar(&t.show, "show", false, "show the board after each move (default: for one game, or a human Bob)")
	flags.BoolVar(&t.json, "json", false, "print the result as JSON")
	addModelFlags(cmd, &t.model)
	addTraceFlag(cmd, &t.trace)
	return cmd
}

type ticTacToeChoice struct {
	flag, value string
	allowed     []string
}

func (t *ticTacToeCommand) choices() []ticTacToeChoice {
	return []ticTacToeChoice{
		{"strategy", t.strategy, []string{"graph", "checked", "direct", "solver"}},
		{"bob", t.bob, []string{"random", "perfect", "human"}},
		{"first", t.first, []string{"alice", "bob"}},
	}
}

func (t *ticTacToeCommand) checkFlags(cmd *cobra.Command) error {
	if (t.solver != "" || t.saveSolver != "") && !cmd.Flags().Changed("strategy") {
		t.strategy = "solver"
	}
	for _, choice := range t.choices() {
		if !slices.Contains(choice.allowed, choice.value) {
			return cli.UsageError(cmd, "unknown --%s %q: use one of %v", choice.flag, choice.value, choice.allowed)
		}
	}
	hasModel := t.model.config.Model != "" || t.model.config.Replay != ""
	writes := t.strategy == "solver" && t.solver == ""
	switch {
	case t.series.Games < 1:
		return cli.UsageError(cmd, "--games is %d: play at least 1", t.series.Games)
	case t.solver != "" && (hasModel || t.strategy != "solver"):
		return cli.UsageError(cmd, "the program of --solver decides alone: leave out --model and --strategy")
	case writes && !hasModel:
		return cli.UsageError(cmd, "--strategy solver needs --model to write a program, or --solver FILE to play one")
	case t.saveSolver != "" && !writes:
		return cli.UsageError(cmd, "--save-solver needs --strategy solver and --model")
	}
	return spareGameFiles(&t.model, t.saveSolver)
}

func (t *ticTacToeCommand) run(cmd *cobra.Command, _ []string) (err error) {
	if err := t.checkFlags(cmd); err != nil {
		return err
	}
	if t.series.OnEvent, err = t.trace.open(cmd); err != nil {
		return err
	}
	client, err := t.model.open(cmd)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeModel(cmd, client, t.trace)) }()

	began := time.Now()
	err = t.play(cmd, client, func(score tictactoe.Score) error { return t.report(cmd, score, client, time.Since(began)) })
	if !isPlayerFailure(err) {
		return err
	}
	if t.strategy == "solver" {
		err = fmt.Errorf("rejected: %w", err)
	}
	t.trace.tell(cmd, "error", fault.Explain(cmd.Context(), err))
	return cli.ExitStatus(cli.ExitNo)
}

// play reports the games that were finished, even if a later one fails.
func (t *ticTacToeCommand) play(cmd *cobra.Command, client *llm.Client, report func(tictactoe.Score) error) error {
	switch t.strategy {
	case "graph":
		t.series.Alice = tictactoe.Graph(client)
	case "checked":
		t.series.Alice = tictactoe.Checked(client)
	case "direct":
		t.series.Alice = tictactoe.Direct(client)
	default:
		name, source, err := t.solverSource(cmd, client)
		if err != nil {
			return err
		}
		program, err := solver.Start(cmd.Context(), source)
		if err != nil {
			return err
		}
		defer program.Close()
		t.series.Alice = tictactoe.Program(name, program)
	}
	t.series.BobFirst = t.first == "bob"
	t.seatBob(cmd)
	score, err := t.series.Play(cmd.Context())
	if score.Games > 0 && !errors.Is(err, solver.ErrProgram) {
		err = errors.Join(err, report(score))
	}
	return err
}

// solverSource reads the program, or has the model write it.
func (t *ticTacToeCommand) solverSource(cmd *cobra.Command, client *llm.Client) (name, source string, err error) {
	if t.solver != "" {
		data, err := os.ReadFile(t.solver)
		if err != nil {
			return "", "", fmt.Errorf("reading --solver: %w", err)
		}
		return "program " + t.solver, string(data), nil
	}
	task, err := tictactoe.SolverTask(client.Prompts())
	if err != nil {
		return "", "", err
	}
	source, err = solver.Write(cmd.Context(), client.Policy(), task, solver.Options{OnEvent: t.series.OnEvent, Prompts: client.Prompts()})
	if err == nil && t.saveSolver != "" {
		if err = atomicfile.Write(t.saveSolver, []byte(source)); err != nil {
			err = fmt.Errorf("%w\nThe accepted program was not saved. It is:\n%s", err, source)
		}
	}
	return "program by " + client.Name(), source, err
}
