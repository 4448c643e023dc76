package synth

import (
	"strings"

	"github.com/cssleuth/cssleuth/internal/selector"
)

// A Tail is a selector without its first steps, which are the Lead.
type Tail struct{ Lead, Selector string }

// Tails returns the shorter forms of a selector that could mean the same inside
// a row, the longest first. A union has none.
func Tails(css string) []Tail {
	whole := countSteps(css)
	var tails []Tail
	for i := 1; i < len(css) && whole > 1; i++ {
		if css[i] != ' ' {
			continue
		}
		rest, child := strings.CutPrefix(css[i+1:], "> ")
		if first, _, _ := strings.Cut(rest, " "); child && !strings.ContainsAny(first, ".[#") && first != "td" && !strings.HasPrefix(first, "td:") {
			continue // a bare tag deeper in a row would be another thing
		}
		// A space in a string, in brackets or in an escape does not add up to the whole.
		if before, after := countSteps(css[:i]), countSteps(rest); before > 0 && after > 0 && before+after == whole {
			tails = append(tails, Tail{css[:i], rest})
		}
	}
	return tails
}

// countSteps counts a selector's compounds. It is 0 for a union or what is no selector.
func countSteps(css string) int {
	parsed, err := selector.Parse(css)
	if err != nil || len(parsed.Tree()) != 1 {
		return 0
	}
	return len(parsed.Tree()[0])
}
