package synth

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func TestAHugeListIsLearnedFromFewRowsAndProvenOnAll(t *testing.T) {
	const rows = 17_000
	for _, test := range []struct {
		name     string
		row      func(i int) string
		want     int
		abridged bool
	}{
		{"a rare layout", func(i int) string {
			if i == 9001 {
				return `<li class="product"><b>New</b><h3 class="name">Kettle %d</h3></li>`
			}
			return `<li class="product"><h2 class="name">Kettle %d</h2><p>Steel</p></li>`
		}, rows, true},
		{"rare rows that differ in a value only", func(i int) string {
			if i == 9001 {
				return `<li><p itemprop="headline">Kettle %d</p><p itemprop="material">Steel 18</p></li>`
			}
			return `<li><p itemprop="name">Kettle %d</p><p itemprop="material">Steel 18</p></li>`
		}, 0, false},
	} {
		source := []string{"<ul>"}
		for i := 1; i <= rows; i++ {
			source = append(source, fmt.Sprintf(test.row(i), i))
		}
		p, err := page.Parse([]byte(strings.Join(source, "\n")), page.Origin{})
		if err != nil {
			t.Fatal(err)
		}
		candidates, err := Rank(t.Context(), recipe.Goal{Samples: []recipe.Sample{{Page: p, Examples: []string{"Kettle 2", "Kettle 14000"}}}})
		if err != nil || len(candidates) == 0 {
			t.Fatalf("%s: %d candidates, %v", test.name, len(candidates), err)
		}
		matches, _ := candidates[0].Rule.Apply(p)
		if abridged := abridgementOf(candidates) != nil; abridged != test.abridged || abridged && len(matches) != test.want {
			t.Errorf("%s: %s gives %d values; abridged: %v", test.name, candidates[0].Rule.Selector, len(matches), abridged)
		}
	}
}
