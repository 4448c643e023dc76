package synth

import (
	"slices"
	"testing"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func TestListsAreFoundWhole(t *testing.T) {
	card := func(name string) string {
		return `<section class="item"><h3>` + name + `</h3><p>new</p><p>today</p><p>free</p></section>`
	}
	for _, test := range []struct {
		name, source   string
		examples, want []string
	}{
		{
			"a wrapper holds more in other rows",
			`<ul><li><p class="price"><b class="amount">$10</b></p><li><p class="price"><b class="amount">$20</b></p>
			<li><p class="price"><s>$40</s> <b class="amount">$30</b></p></ul>`,
			[]string{"$10", "$20"}, []string{"$10", "$20", "$30"},
		},
		{
			"each example is the first of its group",
			`<div>` + card("Ash") + card("Beech") + card("Cedar") + `</div><div>` + card("Elm") + card("Fir") + card("Oak") + `</div>`,
			[]string{"Ash", "Elm"}, []string{"Ash", "Beech", "Cedar", "Elm", "Fir", "Oak"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			p, err := page.Parse([]byte("<!doctype html>"+test.source), page.Origin{})
			if err != nil {
				t.Fatal(err)
			}
			found, err := Rank(t.Context(), recipe.Goal{Samples: []recipe.Sample{{Page: p, Examples: test.examples}}})
			if err != nil || len(found) == 0 {
				t.Fatalf("no candidates: %v", err)
			}
			matches, err := found[0].Rule.Apply(p)
			if got := recipe.Values(matches); err != nil || !slices.Equal(got, test.want) {
				t.Errorf("%s gives %q (%v), want %q", found[0].Rule.Selector, got, err, test.want)
			}
		})
	}
}
