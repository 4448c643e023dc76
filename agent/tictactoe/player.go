package tictactoe

import (
	"context"
	"math/rand/v2"
	"sync"
)

// A Player chooses moves. Make one with a function of this package.
type Player struct {
	name   string
	choose func(context.Context, position, *rand.Rand) (Cell, error)
}

// A position is a board, and who is to move on it.
type position struct {
	board Board
	mover Owner
}

// NewPlayer makes a player of a function. An error from choose ends the series.
func NewPlayer(name string, choose func(ctx context.Context, board Board, mover Owner) (Cell, error)) Player {
	return Player{name, func(ctx context.Context, p position, _ *rand.Rand) (Cell, error) {
		return choose(ctx, p.board, p.mover)
	}}
}

// Random takes any free cell.
func Random() Player { return anyOf("random", func(p position) []Cell { return p.board.free() }) }

// Perfect takes any of the best cells, and never loses.
func Perfect() Player { return anyOf("perfect", bestCells) }

func anyOf(name string, candidates func(position) []Cell) Player {
	return Player{name, func(_ context.Context, p position, dice *rand.Rand) (Cell, error) {
		cells := candidates(p)
		return cells[dice.IntN(len(cells))], nil
	}}
}

func (p position) after(c Cell) position { return position{p.board.with(c, p.mover), p.mover.other()} }

func bestCells(p position) []Cell {
	var best []Cell
	for _, c := range p.board.free() {
		if -worths()[p.after(c)] == worths()[p] {
			best = append(best, c)
		}
	}
	return best
}

// worths has, for each position, what its mover gets by best play: 1, 0 or -1.
var worths = sync.OnceValue(func() map[position]int {
	known := map[position]int{}
	minimax(position{mover: Alice}, known)
	minimax(position{mover: Bob}, known)
	return known
})

func minimax(p position, known map[position]int) int {
	if worth, ok := known[p]; ok {
		return worth
	}
	worth := -1
	if !p.board.wonBy(p.mover.other()) {
		free := p.board.free()
		if len(free) == 0 {
			worth = 0
		}
		for _, c := range free {
			worth = max(worth, -minimax(p.after(c), known))
		}
	}
	known[p] = worth
	return worth
}
