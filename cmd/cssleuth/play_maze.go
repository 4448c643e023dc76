package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/maze"
	"github.com/cssleuth/cssleuth/agent/solver"
	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/base/fault"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

type mazeCommand struct {
	model                modelFlags
	trace                traceFlag
	opts                 maze.Options
	games                int
	seed                 uint64
	size                 string
	cycles, memory, json bool
	strategy             string
	solver, saveSolver   string
}

func newMazeCommand() *cobra.Command {
	c := new(mazeCommand)
	cmd := &cobra.Command{
		Use:   "maze [FILE]",
		Short: "Have an agent find the way out of a maze that it cannot see",
		Long: `Walk generated mazes, or the one in FILE (- for standard input), where # is a wall,
a space or a dot is floor, S is the start and E the exit.

The exit code is 1 if a single maze is not solved, or a program is rejected.`,
		Example: `  cssleuth play maze --size 20x8 --cycles
  cssleuth play maze --games 1000 --json
  cssleuth play maze --size 5 --model gpt-4o-mini
  cssleuth play maze --strategy solver --model gpt-4o-mini --save-solver maze.star --games 100`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&c.games, "games", 1, "walk `N` mazes")
	flags.Uint64Var(&c.seed, "seed", 1, "the `number` of the first maze; the others count up from it")
	flags.StringVar(&c.size, "size", "10x10", "the rooms of a generated maze: `COLUMNSxROWS`, or one number for both")
	flags.BoolVar(&c.cycles, "cycles", false, "generate mazes in which corridors lead round in circles")
	flags.BoolVar(&c.memory, "memory", true, "say in each observation which exits were already taken")
	flags.StringVar(&c.strategy, "strategy", "", "`who` walks: builtin (default), direct (default with a model) or solver")
	cli.CompleteWith(cmd, "strategy", "builtin", "direct", "solver")
	flags.StringVar(&c.solver, "solver", "", "walk with the Starlark program in this `file`, with no model")
	flags.StringVar(&c.saveSolver, "save-solver", "", "save the program that the model wrote to this `file`")
	flags.IntVar(&c.opts.MaxSteps, "max-steps", 0, "at most `N` decisions in a maze (default: twice what a full search takes)")
	flags.BoolVar(&c.json, "json", false, "print the result as JSON")
	addModelFlags(cmd, &c.model)
	addTraceFlag(cmd, &c.trace)
	return cmd
}

func (c *mazeCommand) run(cmd *cobra.Command, args []string) (err error) {
	if c.opts.OnEvent, err = c.trace.open(cmd); err != nil {
		return err
	}
	if err := c.checkFlags(cmd); err != nil {
		return err
	}
	if err := spareGameFiles(&c.model, c.saveSolver, args...); err != nil {
		return err
	}
	mazeFor, err := c.mazes(cmd, args)
	if err != nil {
		return err
	}
	// A bad size is reported before a model is paid to write a program.
	m, err := mazeFor(c.seed)
	if err != nil {
		return err
	}
	client, err := c.model.open(cmd)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeModel(cmd, client, c.trace)) }()

	began := time.Now()
	report := mazeReport{Strategy: c.strategy, DecidedBy: "builtin", Memory: c.memory, Walks: []mazeWalk{}}
	c.opts.NoMemory = !c.memory
	policy := maze.Builtin()
	if client != nil {
		report.Model, c.opts.Prompts = client.Name(), client.Prompts()
	}
	switch c.strategy {
	case "direct":
		policy, report.DecidedBy = client.Policy(), client.Name()
	case "solver":
		program, err := c.startSolver(cmd, client)
		if err != nil {
			return err
		}
		defer program.Close()
		policy, report.DecidedBy = maze.SolverPolicy(program), "the program in "+c.solver
		if client != nil {
			report.DecidedBy = "a program written by " + client.Name()
		}
	}
	err = c.walkAll(cmd, m, mazeFor, policy, &report)
	if client != nil {
		report.Usage = client.Usage()
	}
	report.ElapsedMS = time.Since(began).Milliseconds()
	if report.Games > 0 { // What was walked before an error still counts.
		err = errors.Join(err, report.print(cmd.OutOrStdout(), c.json))
	}
	if err == nil && (report.Rejected > 0 || c.games == 1 && report.Solved == 0) {
		return cli.ExitStatus(cli.ExitNo)
	}
	return err
}

func (c *mazeCommand) walkAll(cmd *cobra.Command, m *maze.Maze, mazeFor mazeSource, policy agent.Policy, report *mazeReport) error {
	for seed := c.seed; ; {
		result, err := m.Walk(cmd.Context(), policy, c.opts)
		if errors.Is(err, llm.ErrTokenLimit) {
			c.trace.tell(cmd, "error", fault.Explain(cmd.Context(), err))
			return cli.ExitStatus(cli.ExitNo)
		} else if err != nil {
			return err
		}
		walk := mazeWalk{Result: result}
		if cmd.Flags().NArg() == 0 {
			walk.Seed = new(seed)
		}
		walk.Drawing = "" // A long series must not keep them all.
		if c.games == 1 {
			report.Drawing = result.Drawing
		}
		if report.add(walk); report.Games == c.games || result.Outcome == maze.Rejected {
			return nil
		}
		seed++
		if m, err = mazeFor(seed); err != nil {
			return err
		}
	}
}

// checkFlags also settles the default strategy.
func (c *mazeCommand) checkFlags(cmd *cobra.Command) error {
	hasModel := c.model.config.Model != "" || c.model.config.Replay != ""
	switch {
	case c.strategy != "":
	case c.solver != "" || c.saveSolver != "":
		c.strategy = "solver"
	case hasModel:
		c.strategy = "direct"
	default:
		c.strategy = "builtin"
	}
	needsModel := c.strategy != "builtin" && c.solver == ""
	switch {
	case c.games < 1:
		return cli.UsageError(cmd, "--games is %d: give 1 or more", c.games)
	case c.opts.MaxSteps < 0:
		return cli.UsageError(cmd, "--max-steps is %d: give 1 or more", c.opts.MaxSteps)
	case c.strategy != "builtin" && c.strategy != "direct" && c.strategy != "solver":
		return cli.UsageError(cmd, "unknown strategy %q: use builtin, direct or solver", c.strategy)
	case c.strategy != "solver" && (c.solver != "" || c.saveSolver != ""):
		return cli.UsageError(cmd, "--solver and --save-solver go with --strategy solver")
	case c.solver != "" && c.saveSolver != "":
		return cli.UsageError(cmd, "--solver runs a saved program and --save-solver saves a new one: give one of them")
	case needsModel && !hasModel:
		return cli.UsageError(cmd, "--strategy %s needs a language model: name one with --model", c.strategy)
	case !needsModel && hasModel:
		return cli.UsageError(cmd, "--strategy builtin and --solver use no model: leave out --model and --replay")
	}
	return nil
}

type mazeSource func(seed uint64) (*maze.Maze, error)

func (c *mazeCommand) mazes(cmd *cobra.Command, args []string) (mazeSource, error) {
	if len(args) == 0 {
		across, down, both := strings.Cut(strings.ToLower(c.size), "x")
		if !both {
			down = across
		}
		columns, columnsErr := strconv.Atoi(across)
		rows, rowsErr := strconv.Atoi(down)
		if columnsErr != nil || rowsErr != nil {
			return nil, cli.UsageError(cmd, "--size is %q: give columns and rows, such as 20x10", c.size)
		}
		shape := maze.Shape{Columns: columns, Rows: rows, Cycles: c.cycles}
		return func(seed uint64) (*maze.Maze, error) { return maze.Generate(shape, seed) }, nil
	}
	if flags := cmd.Flags(); len(args) > 1 || flags.Changed("size") || flags.Changed("cycles") || flags.Changed("seed") {
		return nil, cli.UsageError(cmd, "give one FILE, or generate mazes with --size, --cycles and --seed")
	}
	in, name := cmd.InOrStdin(), "standard input"
	if args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		in, name = file, args[0]
	}
	m, err := maze.Parse(in)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return func(uint64) (*maze.Maze, error) { return m, nil }, nil
}

// startSolver starts the saved program, or one that the model writes now.
func (c *mazeCommand) startSolver(cmd *cobra.Command, client *llm.Client) (*solver.Program, error) {
	source, err := c.solverSource(cmd, client)
	var program *solver.Program
	if err == nil {
		program, err = solver.Start(cmd.Context(), source)
	}
	if !isPlayerFailure(err) {
		return program, err
	}
	if client == nil { // solver.Write says so itself.
		err = fmt.Errorf("no program was accepted: %w", err)
	}
	c.trace.tell(cmd, "error", fault.Explain(cmd.Context(), err))
	return nil, cli.ExitStatus(cli.ExitNo)
}

func (c *mazeCommand) solverSource(cmd *cobra.Command, client *llm.Client) (string, error) {
	if client == nil {
		source, err := os.ReadFile(c.solver)
		return string(source), err
	}
	task, err := maze.SolverTask(c.opts)
	if err != nil {
		return "", err
	}
	source, err := solver.Write(cmd.Context(), client.Policy(), task, solver.Options{OnEvent: c.opts.OnEvent, Prompts: c.opts.Prompts})
	if err != nil || c.saveSolver == "" {
		return source, err
	}
	if err := atomicfile.Write(c.saveSolver, []byte(source)); err != nil {
		return "", fmt.Errorf("%w\nThe program that could not be saved:\n%s", err, source)
	}
	return source, nil
}
