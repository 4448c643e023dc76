package tokens

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestCount(t *testing.T) {
	for text, want := range map[string]int{"": 0, "hello world": 2, "Hello, world!": 4, "1234567": 3} {
		if got := Count(text); got != want {
			t.Errorf("Count(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestTruncateKeepsWhatFits(t *testing.T) {
	for budget, want := range map[int]string{-1: "", 0: "", 3: "123456789", 2: "123456", 99: "123456789"} {
		if got := Truncate("123456789", budget); got != want {
			t.Errorf("Truncate to %d = %q, want %q", budget, got, want)
		}
	}
}

func TestTruncateFitsAndKeepsCharactersWhole(t *testing.T) {
	for _, unit := range []string{"word ", "a", "鱻𠮷", "👩‍👩‍👧", " \n"} {
		text := strings.Repeat(unit, 100_000)
		for _, budget := range []int{5, 50} {
			got := Truncate(text, budget)
			if got == "" || Count(got) > budget || !utf8.ValidString(got) || !strings.HasPrefix(text, got) {
				t.Errorf("Truncate(%q..., %d) = %q, %d tokens", unit, budget, got, Count(got))
			}
		}
	}
}
