package tictactoe

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/thought"
)

// errNoMove is a failure that costs a player the choice of one move, not the series.
var errNoMove = errors.New("no move")

// A finder is a node that looks for a cell.
type finder = thought.Node[position, *Cell]

// An answerer answers the sub-questions: a model, or exact code.
type answerer interface {
	name() string
	// completing asks for the cell with which the position's mover fills one of the lines.
	completing(kind string, lines []line) finder
	// best asks for the best cell, in the words of a prompt section.
	best(section string) finder
}

// Graph asks whether it can complete a line, then whether its opponent can, and
// only then for the best cell. With a nil model, exact code answers.
func Graph(model *llm.Client) Player {
	return graph(answererFor(model), func(claim finder) finder { return claim })
}

// Checked is like [Graph], but believes a win or a block only if the rules agree.
func Checked(model *llm.Client) Player { return graph(answererFor(model), checked) }

// Direct asks for the move in one short prompt. With a nil model, exact code answers.
func Direct(model *llm.Client) Player {
	answers := answererFor(model)
	return playerOf(answers.name(), answers.best("tictactoe direct"))
}

func graph(answers answerer, believe func(finder) finder) Player {
	var questions []finder
	for _, kind := range lineKinds {
		questions = append(questions, believe(answers.completing(kind.name, kind.lines)))
	}
	win := thought.First(questions...)
	block := func(ctx context.Context, p position) (*Cell, error) {
		return win(ctx, position{p.board, p.mover.other()})
	}
	return playerOf(answers.name(), thought.Else(win, block, answers.best("tictactoe strategic")))
}

func checked(claim finder) finder {
	return func(ctx context.Context, p position) (*Cell, error) {
		c, err := claim(ctx, p)
		if c == nil || p.board.Check(*c) != nil || !p.board.with(*c, p.mover).wonBy(p.mover) {
			return nil, err
		}
		return c, err
	}
}

func playerOf(name string, find finder) Player {
	return Player{name, func(ctx context.Context, p position, _ *rand.Rand) (Cell, error) {
		c, err := find(ctx, p)
		switch {
		case errors.Is(err, thought.ErrUnreadable), errors.Is(err, llm.ErrBadAnswer):
			return Cell{}, fmt.Errorf("%w: %w", errNoMove, err)
		case err != nil:
			return Cell{}, err
		}
		return *c, nil
	}}
}

func answererFor(model *llm.Client) answerer {
	if model == nil {
		return exact{}
	}
	return asked{model}
}

type exact struct{}

func (exact) name() string { return "builtin" }

func (exact) completing(_ string, lines []line) finder {
	return func(_ context.Context, p position) (*Cell, error) {
		for _, c := range p.board.free() {
			if p.board.with(c, p.mover).ownsAny(lines, p.mover) {
				return &c, nil
			}
		}
		return nil, nil
	}
}

func (exact) best(string) finder {
	return func(_ context.Context, p position) (*Cell, error) { return &bestCells(p)[0], nil }
}
