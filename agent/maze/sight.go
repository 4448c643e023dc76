package maze

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cssleuth/cssleuth/agent"
)

// A place is a row and a column, counted from 1.
type place struct{ row, column int }

// A sight is what a walker is told at a stop.
//
// It names the place and the way in, so two moves look alike only if they pass
// one corridor in one direction. It holds no counter, so a circle does look
// alike. That is how a model's policy tells going back from going round.
type sight struct {
	place
	back, open ways
	// remembers says that taken and entrance are told.
	remembers bool
	// taken are the exits that the walker has left by, and entrance is the one
	// it first came in by, which is none at the start.
	taken, entrance ways
}

func (s sight) String() string {
	text := fmt.Sprintf("Row: %d. Column: %d. Came from: %s. Open: %s.", s.row, s.column, s.back, s.open)
	if s.remembers {
		text += fmt.Sprintf(" Already taken: %s. Entrance: %s. Left to try: %s.", s.taken, s.entrance, s.open&^s.taken&^s.entrance)
	}
	return text
}

// lastSight reads the newest observation, which is all that a policy may know.
func lastSight(turn agent.Turn) (s sight, err error) {
	text := turn.History[len(turn.History)-1].Observation()
	for sentence := range strings.SplitSeq(text, ".") {
		label, value, _ := strings.Cut(strings.TrimSpace(sentence), ": ")
		switch label {
		case "Row":
			s.row, _ = strconv.Atoi(value)
		case "Column":
			s.column, _ = strconv.Atoi(value)
		case "Came from":
			s.back = waysNamed(value)
		case "Open":
			s.open = waysNamed(value)
		case "Already taken":
			s.taken, s.remembers = waysNamed(value), true
		case "Entrance":
			s.entrance = waysNamed(value)
		}
	}
	if s.row == 0 || s.column == 0 {
		return s, fmt.Errorf("not an observation of a maze: %q", text)
	}
	return s, nil
}

func waysNamed(list string) (set ways) {
	for name := range strings.SplitSeq(list, ", ") {
		set |= wayNamed(name)
	}
	return set
}
