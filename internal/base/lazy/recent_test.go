package lazy

import (
	"strconv"
	"testing"
)

func TestRecentGivesEachTextItsOwnValue(t *testing.T) {
	var recent Recent[string]
	for i := range 5000 { // more than it has room for
		text, calls := strconv.Itoa(i), 0
		double := func(s string) string { calls++; return s + s }
		if first, second := recent.Get(text, double), recent.Get(text, double); first != text+text || second != first || calls != 1 {
			t.Fatalf("%s gave %s and %s, in %d calls", text, first, second, calls)
		}
	}
}
