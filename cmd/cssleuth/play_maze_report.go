package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/maze"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/format/output"
)

type mazeReport struct {
	Strategy  string `json:"strategy"`
	DecidedBy string `json:"by"`
	Model     string `json:"model,omitempty"`
	Memory    bool   `json:"memory"`
	Games     int    `json:"games"`
	Solved    int    `json:"solved"`
	NoWayOut  int    `json:"no_way_out"`
	GaveUp    int    `json:"gave_up"`
	Lost      int    `json:"lost"`
	Rejected  int    `json:"rejected"`
	// Steps and Shortest are sums over the solved mazes.
	Steps    int `json:"steps"`
	Shortest int `json:"shortest"`
	llm.Usage
	ElapsedMS int64      `json:"elapsed_ms"`
	Drawing   string     `json:"drawing,omitempty"`
	Walks     []mazeWalk `json:"walks"`
}

type mazeWalk struct {
	Seed *uint64 `json:"seed,omitempty"`
	maze.Result
}

func (r *mazeReport) add(walk mazeWalk) {
	r.Games++
	r.Walks = append(r.Walks, walk)
	switch walk.Outcome {
	case maze.Solved:
		r.Solved++
		r.Steps += walk.Steps
		r.Shortest += walk.Shortest
	case maze.NoWayOut:
		r.NoWayOut++
	case maze.GaveUp:
		r.GaveUp++
	case maze.Lost:
		r.Lost++
	case maze.Rejected:
		r.Rejected++
	}
}

func (r *mazeReport) print(w io.Writer, asJSON bool) error {
	if asJSON {
		return output.JSON(w, r)
	}
	const widest, tallest = 250, 250
	var b strings.Builder
	if strings.IndexByte(r.Drawing, '\n') > widest || strings.Count(r.Drawing, "\n") > tallest {
		b.WriteString("The maze is too large to show; --json has the drawing.\n")
	} else if r.Drawing != "" {
		b.WriteString(r.Drawing + "* walked once, . walked again\n\n")
	}
	fmt.Fprintf(&b, "Decided by: %s\nSolved: %d of %d\n", terminal.Line(r.DecidedBy), r.Solved, r.Games)
	if r.Solved > 0 {
		fmt.Fprintf(&b, "Steps: %d, against the shortest %d (%.2f times)\n", r.Steps, r.Shortest, float64(r.Steps)/float64(r.Shortest))
	}
	const mostListed = 10
	unsolved := 0
	for i, walk := range r.Walks {
		if walk.Outcome == maze.Solved {
			continue
		}
		if unsolved++; unsolved <= mostListed || walk.Outcome == maze.Rejected {
			fmt.Fprintf(&b, "Maze %d: %s\n", i+1, terminal.Line(walk.ending()))
		} else if unsolved == mostListed+1 {
			b.WriteString("… and more; --json has all\n")
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (w mazeWalk) ending() string {
	switch w.Outcome {
	case maze.NoWayOut:
		return fmt.Sprintf("there is no way out (%d steps walked)", w.Steps)
	case maze.GaveUp:
		return fmt.Sprintf("gave up after %d steps, though %d lead out: %s", w.Steps, w.Shortest, w.Reason)
	case maze.Rejected:
		return "the program is rejected: " + w.Reason
	default:
		return fmt.Sprintf("lost after %d steps: %s", w.Steps, w.Reason)
	}
}
