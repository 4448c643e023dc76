package synth_test

import (
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func TestNeighboursStayOut(t *testing.T) {
	const state = `<script id="state" type="application/json">{"specs":[`
	const row = `<li><del class="price">£9</del> <b class="price">£5</b>`
	for _, test := range []struct{ name, before, examples, after, want string }{
		{
			"a label within another", `<table><tr><th>Depth<td>9 cm<tr><th>Weight<td>2 kg<tr><th>Weight limit<td>20 kg</table>`, "2 kg",
			`<table><tr><th>Shipping Weight<td>4 kg<tr><th>Weight<td>3 kg</table>`, "3 kg",
		},
		{
			"pairs in JSON", state + `{"name":"Brand","value":"Acme"},{"name":"Colour","value":"Red"}]}</script>`, "Acme",
			state + `{"name":"Colour","value":"Blue"},{"name":"Brand","value":"Tin Co"}]}</script>`, "Tin Co",
		},
		{
			"another script", `<script type="application/ld+json">{"@type":"Product","sku":"KT-1"}</script>`, "KT-1",
			`<script>x={"@type":"Product","sku":"no"}</script><script type="application/ld+json">{"@type":"Product","sku":"MG-7"}</script>`, "MG-7",
		},
		{
			"headings of another list", `<h4 class="heading step-heading">Dough</h4><ol><li class="step-text">Mix<li class="step-text">Knead</ol>`, "Dough|Mix|Knead",
			`<h4 class="heading part-heading">Flours</h4><h4 class="heading step-heading">Crust</h4><ol><li class="step-text">Roll</ol>`, "Crust|Roll",
		},
		{"a crossed-out price", `<ul><li><b class="price">£2</b><li><b class="price">£3</b>` + row + `</ul>`, "£2|£3", `<ul>` + row + `</ul>`, "£5"},
	} {
		t.Run(test.name, func(t *testing.T) {
			before, _ := page.Parse([]byte(test.before), page.Origin{})
			after, _ := page.Parse([]byte(test.after), page.Origin{})
			found, err := synth.Rank(t.Context(), recipe.Goal{Samples: []recipe.Sample{{Page: before, Examples: strings.Split(test.examples, "|")}}})
			if err != nil || len(found) == 0 {
				t.Fatalf("no candidates: %v", err)
			}
			matches, err := found[0].Rule.Apply(after)
			if got := strings.Join(recipe.Values(matches), "|"); err != nil || got != test.want {
				t.Errorf("%+v gives %q, %v; want %q", found[0].Rule, got, err, test.want)
			}
		})
	}
}
