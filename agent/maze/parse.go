package maze

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

const legend = "use # for a wall, a space or a dot for floor, S for the start and E for the exit"

// Parse reads a drawing of a maze: # is a wall, a space or a dot is floor, S is
// the start and E the exit. Whatever lies beyond the end of a line is wall.
func Parse(r io.Reader) (*Maze, error) {
	lines, err := readLines(r)
	if err != nil {
		return nil, err
	}
	width := 0
	for _, line := range lines {
		width = max(width, utf8.RuneCountInString(line))
	}
	if width > maxTiles/len(lines) {
		return nil, fmt.Errorf("the maze is %d by %d characters, and the limit is %d in all", width, len(lines), maxTiles)
	}
	m := newMaze(width, len(lines))
	for row, line := range lines {
		if line == "" && row > 0 && lines[row-1] != "" {
			return nil, fmt.Errorf("line %d is empty, which cuts the maze in two: remove it, or draw its floor with dots", row+1)
		}
		for column, char := range []rune(line) {
			if err := m.place(row*width+column, char); err != nil {
				return nil, fmt.Errorf("line %d, column %d: %w", row+1, column+1, err)
			}
		}
	}
	switch {
	case m.start < 0:
		return nil, errors.New("the maze has no start: mark it with S")
	case m.exit < 0:
		return nil, errors.New("the maze has no exit: mark it with E")
	}
	return m.checked()
}

// readLines returns at least one line. Empty lines at the top stay, so that
// rows are numbered as in an editor.
func readLines(r io.Reader) ([]string, error) {
	const maxBytes = 3 * maxTiles
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	switch {
	case len(data) > maxBytes:
		return nil, fmt.Errorf("the maze is larger than the limit of %d characters", maxTiles)
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return nil, errors.New("the maze is not UTF-8 text: save it as UTF-8")
	case strings.TrimSpace(text) == "":
		return nil, errors.New("the maze is empty: " + legend)
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for strings.TrimSpace(lines[len(lines)-1]) == "" && (lines[len(lines)-1] == "" || lines[len(lines)-2] == "") {
		lines = lines[:len(lines)-1]
	}
	return lines, nil
}

func (m *Maze) place(tile int, char rune) error {
	var mark *int
	switch char {
	case '#', '█':
		return nil
	case ' ', '.', '·', '\u00a0':
	case 'S', 's':
		mark = &m.start
	case 'E', 'e':
		mark = &m.exit
	default:
		return fmt.Errorf("unknown character %q: %s", char, legend)
	}
	if mark != nil {
		if *mark >= 0 {
			return fmt.Errorf("a second %c, after the one in line %d: keep one", char, *mark/m.width+1)
		}
		*mark = tile
	}
	m.floor[tile] = true
	return nil
}
