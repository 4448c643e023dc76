package maze

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

const maxRooms = 4_000_000

// Each purpose has its own random stream, so that no seed gives a practice maze.
const (
	playStream = iota
	practiceStream
)

// A Shape says what kind of maze to generate.
type Shape struct {
	// Columns and Rows count rooms, which have walls or passages between them.
	Columns, Rows int
	// Cycles opens more walls, so that some corridors lead round in a circle.
	Cycles bool
}

// Generate returns the maze for a seed. It starts at the top left, and has a
// way to its exit at the bottom right.
func Generate(shape Shape, seed uint64) (*Maze, error) {
	switch {
	case shape.Columns < 1 || shape.Rows < 1 || shape.Columns == 1 && shape.Rows == 1:
		return nil, fmt.Errorf("a maze of %dx%d is too small: it needs two rooms", shape.Columns, shape.Rows)
	case shape.Columns > maxRooms/shape.Rows:
		return nil, fmt.Errorf("a maze of %dx%d is too large: the limit is %d rooms", shape.Columns, shape.Rows, maxRooms)
	}
	return generate(shape, seed, playStream).checked()
}

func generate(shape Shape, seed, stream uint64) *Maze {
	random := rand.New(rand.NewPCG(seed, stream)) //nolint:gosec // A seed must give the same maze again.
	m := newMaze(2*shape.Columns+1, 2*shape.Rows+1)
	m.start, m.exit = m.width+1, len(m.floor)-m.width-2
	m.carve(random)
	if shape.Cycles {
		m.breach(random)
	}
	return m
}

// carve joins all rooms in a tree, by a random depth-first search.
func (m *Maze) carve(random *rand.Rand) {
	m.floor[m.start] = true
	var unreached []ways
	for path := []int{m.start}; len(path) > 0; {
		room := path[len(path)-1]
		unreached = unreached[:0]
		for way := range m.inside(room, 2).each() {
			if !m.floor[m.next(m.next(room, way), way)] {
				unreached = append(unreached, way)
			}
		}
		if len(unreached) == 0 {
			path = path[:len(path)-1]
			continue
		}
		way := unreached[random.IntN(len(unreached))]
		door := m.next(room, way)
		room = m.next(door, way)
		m.floor[door], m.floor[room] = true, true
		path = append(path, room)
	}
}

// breach opens a tenth of the walls between rooms. Each makes a cycle.
func (m *Maze) breach(random *rand.Rand) {
	var walls []int
	for tile, floor := range m.floor {
		if !floor && tile%2 == 1 && m.inside(tile, 1) == allWays {
			walls = append(walls, tile)
		}
	}
	random.Shuffle(len(walls), func(i, j int) { walls[i], walls[j] = walls[j], walls[i] })
	for _, wall := range walls[:(len(walls)+9)/10] {
		m.floor[wall] = true
	}
}

// sealed returns a copy with the exit walled in.
func (m *Maze) sealed() *Maze {
	sealed := *m
	sealed.floor = slices.Clone(m.floor)
	for way := range m.open(m.exit).each() {
		sealed.floor[m.next(m.exit, way)] = false
	}
	return &sealed
}
