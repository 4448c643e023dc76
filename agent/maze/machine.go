package maze

import (
	"context"
	_ "embed"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/agent/prompt"
)

const (
	initial agent.State = "INIT"
	done    agent.State = "DONE"

	lookAction = "look"
)

// stateOf names the state for a set of open directions, such as NORTH_WEST.
func stateOf(open ways) agent.State {
	return agent.State(strings.ToUpper(strings.Join(open.names(), "_")))
}

//go:embed prompts.md
var promptsMarkdown string

var builtinPrompts = sync.OnceValues(func() (*prompt.Document, error) { return prompt.Parse(promptsMarkdown) })

func render(opts Options, section string, direction ways) (string, error) {
	builtin, err := builtinPrompts()
	if err != nil {
		return "", err
	}
	return builtin.With(opts.Prompts).Render(section, map[string]any{"memory": !opts.NoMemory, "direction": direction.String()})
}

// A walker is the data of one run.
type walker struct {
	maze      *Maze
	remembers bool
	at        int
	// taken, entrance and visits are by tile; visits stops counting at 2.
	taken, entrance []ways
	visits          []uint8
	moves, steps    int
}

func newWalker(m *Maze, remembers bool) *walker {
	n := len(m.floor)
	return &walker{maze: m, remembers: remembers, at: m.start, taken: make([]ways, n), entrance: make([]ways, n), visits: make([]uint8, n)}
}

// machine returns the machine and its task.
func (w *walker) machine(opts Options) (machine *agent.Machine, task string, err error) {
	section := func(name string, direction ways) (text string) {
		if err == nil {
			text, err = render(opts, name, direction)
		}
		return text
	}
	var stops []agent.State
	for open := north; open <= allWays; open++ {
		stops = append(stops, stateOf(open))
	}
	moves := map[ways]agent.Action{}
	for way := range allWays.each() {
		// A corridor may bend, so any move can end in any state.
		moves[way] = agent.NewAction(way.String(), section("maze move action", way),
			func(context.Context, struct{}) (agent.Outcome, error) { return w.move(way), nil },
			append([]agent.State{done}, stops...)...)
	}
	b := agent.NewBuilder(section("maze system", 0)).Start(initial).
		State(initial, agent.NewAction(lookAction, section("maze look action", 0), w.look, stops...))
	for open := north; open <= allWays; open++ {
		var actions []agent.Action
		for way := range open.each() {
			actions = append(actions, moves[way])
		}
		b.State(stateOf(open), actions...)
	}
	if task = section("maze task", 0); err != nil {
		return nil, "", err
	}
	machine, err = b.End(done).Build()
	return machine, task, err
}

func (w *walker) look(context.Context, struct{}) (agent.Outcome, error) {
	if w.maze.open(w.at) == 0 {
		return agent.Outcome{}, &agent.GaveUpError{Reason: "the start is walled in"}
	}
	return w.arrive(0), nil
}

// move follows a corridor to the next junction, dead end, start or exit.
func (w *walker) move(way ways) agent.Outcome {
	w.taken[w.at] |= way
	w.moves++
	for {
		w.at = w.maze.next(w.at, way)
		w.visits[w.at] = min(w.visits[w.at]+1, 2)
		w.steps++
		if w.maze.isStop(w.at) {
			return w.arrive(way.opposite())
		}
		way = w.maze.open(w.at) &^ way.opposite()
	}
}

func (w *walker) arrive(back ways) agent.Outcome {
	m := w.maze
	if w.at == m.exit {
		return agent.Outcome{Next: done, Observe: agent.Text("You found the exit.")}
	}
	if w.taken[w.at] == 0 {
		w.entrance[w.at] = back
	}
	seen := sight{
		place: place{w.at/m.width + 1, w.at%m.width + 1}, back: back, open: m.open(w.at),
		remembers: w.remembers, taken: w.taken[w.at], entrance: w.entrance[w.at],
	}
	return agent.Outcome{Next: stateOf(seen.open), Observe: seen.String}
}
