package tictactoe

import (
	"fmt"
	"slices"
	"strings"
)

const size = 3

// An Owner is a player, or nobody.
type Owner uint8

// Alice is the agent whose results are counted. Bob is her opponent.
const (
	Nobody Owner = iota
	Alice
	Bob
)

// String returns "empty", "Alice" or "Bob".
func (o Owner) String() string { return [...]string{"empty", "Alice", "Bob"}[o] }

func (o Owner) other() Owner { return Alice + Bob - o }

// A Cell is a place on the board. Rows and columns count from 1.
type Cell struct {
	Row    int `json:"row"`
	Column int `json:"column"`
}

// String names the row and the column.
func (c Cell) String() string { return fmt.Sprintf("row %d, column %d", c.Row, c.Column) }

// A Board holds the owner of each cell, row by row.
type Board [size][size]Owner

// Check says why a cell cannot be taken, or returns nil.
func (b Board) Check(c Cell) error {
	if min(c.Row, c.Column) < 1 || max(c.Row, c.Column) > size {
		return fmt.Errorf("%v is off the board: both go from 1 to %d", c, size)
	}
	if owner := b.at(c); owner != Nobody {
		return fmt.Errorf("%v is taken by %v", c, owner)
	}
	return nil
}

// String draws the board, with X for Alice and O for Bob.
func (b Board) String() string {
	var text strings.Builder
	text.WriteString("  1 2 3\n")
	for i, row := range b {
		fmt.Fprintf(&text, "%d %c %c %c\n", i+1, ".XO"[row[0]], ".XO"[row[1]], ".XO"[row[2]])
	}
	return text.String()
}

func (b Board) at(c Cell) Owner { return b[c.Row-1][c.Column-1] }

func (b Board) with(c Cell, owner Owner) Board {
	b[c.Row-1][c.Column-1] = owner
	return b
}

func (b Board) free() []Cell {
	var cells []Cell
	for _, row := range rows {
		for _, c := range row {
			if b.at(c) == Nobody {
				cells = append(cells, c)
			}
		}
	}
	return cells
}

type line [size]Cell

var (
	rows           = []line{{{1, 1}, {1, 2}, {1, 3}}, {{2, 1}, {2, 2}, {2, 3}}, {{3, 1}, {3, 2}, {3, 3}}}
	columns        = []line{{{1, 1}, {2, 1}, {3, 1}}, {{1, 2}, {2, 2}, {3, 2}}, {{1, 3}, {2, 3}, {3, 3}}}
	firstDiagonal  = []line{{{1, 1}, {2, 2}, {3, 3}}}
	secondDiagonal = []line{{{1, 3}, {2, 2}, {3, 1}}}
)

// lineKinds are the four sub-questions, in their order of priority.
var lineKinds = []struct {
	name  string
	lines []line
}{{"row", rows}, {"column", columns}, {"first diagonal", firstDiagonal}, {"second diagonal", secondDiagonal}}

func (b Board) ownsAny(lines []line, player Owner) bool {
	return slices.ContainsFunc(lines, func(l line) bool {
		return b.at(l[0]) == player && b.at(l[1]) == player && b.at(l[2]) == player
	})
}

func (b Board) wonBy(player Owner) bool {
	for _, kind := range lineKinds {
		if b.ownsAny(kind.lines, player) {
			return true
		}
	}
	return false
}
