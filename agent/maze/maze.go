// Package maze has a policy find its way out of a maze that it cannot see.
//
//	m, err := maze.Generate(maze.Shape{Columns: 10, Rows: 10}, seed)
//	...
//	result, err := m.Walk(ctx, maze.Builtin(), maze.Options{})
//
// The machine has a state for each set of open directions, so a move into a
// wall is never on offer.
package maze

import (
	"fmt"
	"iter"
	"math/bits"
	"strings"
)

const (
	maxTiles = 20_000_000
	// maxCorridors bounds a walk's history, which keeps every move.
	maxCorridors = 2_000_000
)

// ways is a set of directions, and a set of one is a direction.
type ways uint8

const (
	north ways = 1 << iota
	east
	south
	west
	allWays = north | east | south | west
)

var wayNames = [...]string{"north", "east", "south", "west"}

func (w ways) each() iter.Seq[ways] {
	return func(yield func(ways) bool) {
		for way := north; way <= west; way <<= 1 {
			if w&way != 0 && !yield(way) {
				return
			}
		}
	}
}

func (w ways) count() int     { return bits.OnesCount8(uint8(w)) }
func (w ways) first() ways    { return w & -w }
func (w ways) opposite() ways { return (w<<2 | w>>2) & allWays }

func (w ways) names() []string {
	names := make([]string, 0, len(wayNames))
	for way := range w.each() {
		names = append(names, wayNames[bits.TrailingZeros8(uint8(way))])
	}
	return names
}

func (w ways) String() string {
	if w == 0 {
		return "none"
	}
	return strings.Join(w.names(), ", ")
}

// wayNamed returns the empty set for an unknown name.
func wayNamed(name string) ways {
	for i, known := range wayNames {
		if name == known {
			return 1 << i
		}
	}
	return 0
}

// A Maze is a grid of walls and floor with a start and an exit. It never
// changes, so walks may share it.
type Maze struct {
	width, height int
	floor         []bool // by tile, row after row
	start, exit   int
}

func newMaze(width, height int) *Maze {
	return &Maze{width: width, height: height, floor: make([]bool, width*height), start: -1, exit: -1}
}

// String draws the maze in the form that [Parse] reads.
func (m *Maze) String() string { return m.draw(nil) }

// draw marks the tiles that were entered once with * and more often with a dot.
func (m *Maze) draw(visits []uint8) string {
	var b strings.Builder
	for tile, floor := range m.floor {
		switch {
		case tile == m.start:
			b.WriteByte('S')
		case tile == m.exit:
			b.WriteByte('E')
		case !floor:
			b.WriteByte('#')
		case visits == nil:
			b.WriteByte(' ')
		default:
			b.WriteByte(" *."[visits[tile]])
		}
		if (tile+1)%m.width == 0 {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

func (m *Maze) next(tile int, way ways) int {
	return tile + [...]int{north: -m.width, east: 1, south: m.width, west: -1}[way]
}

// inside returns the directions that do not lead off the grid within a distance.
func (m *Maze) inside(tile, distance int) (inside ways) {
	row, column := tile/m.width, tile%m.width
	for i, room := range [...]int{row, m.width - 1 - column, m.height - 1 - row, column} {
		if room >= distance {
			inside |= 1 << i
		}
	}
	return inside
}

func (m *Maze) open(tile int) (open ways) {
	for way := range m.inside(tile, 1).each() {
		if m.floor[m.next(tile, way)] {
			open |= way
		}
	}
	return open
}

// isStop reports whether a move ends at a floor tile.
func (m *Maze) isStop(tile int) bool {
	return tile == m.start || tile == m.exit || m.open(tile).count() != 2
}

// corridors counts the connections between stops.
func (m *Maze) corridors() int {
	ends := 0
	for tile, floor := range m.floor {
		if floor && m.isStop(tile) {
			ends += m.open(tile).count()
		}
	}
	return ends / 2
}

func (m *Maze) checked() (*Maze, error) {
	if n := m.corridors(); n > maxCorridors {
		return nil, fmt.Errorf("the maze has %d corridors, and the limit is %d: use a smaller one", n, maxCorridors)
	}
	return m, nil
}

// shortest returns the steps of the shortest way out, or 0 if there is none.
func (m *Maze) shortest() int {
	seen := make([]bool, len(m.floor))
	seen[m.start] = true
	frontier, beyond := []int{m.start}, []int(nil)
	for steps := 0; len(frontier) > 0; steps++ {
		for _, tile := range frontier {
			if tile == m.exit {
				return steps
			}
			for way := range m.open(tile).each() {
				if next := m.next(tile, way); !seen[next] {
					seen[next], beyond = true, append(beyond, next)
				}
			}
		}
		frontier, beyond = beyond, frontier[:0]
	}
	return 0
}
