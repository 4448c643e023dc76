package tictactoe

import (
	"testing"

	"github.com/cssleuth/cssleuth/internal/testkit/fuzz"
)

func FuzzTheLastAnswerCounts(f *testing.F) {
	fuzz.Text(f, []string{"<move><row>1</row> <column>-2</column></move>", "I see <none/> <MOVE><column>3</column>"}, func(t *testing.T, reasoning string) {
		if cell, err := parseAnswer(reasoning); cell != nil && err != nil {
			t.Errorf("got both %v and %v", cell, err)
		}
		if cell, err := parseAnswer(reasoning + "<move><column>3</column><row>2</row></move>"); err != nil || cell == nil || *cell != (Cell{2, 3}) {
			t.Errorf("got %v, %v", cell, err)
		}
	})
}
