package synth_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func goalOf(t *testing.T, source, examples string) recipe.Goal {
	t.Helper()
	p, err := page.Parse([]byte(source), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	return recipe.Goal{Samples: []recipe.Sample{{Page: p, Examples: strings.Split(examples, "|")}}}
}

// Each template is filled with the first values to learn from, and with the second to read.
func TestRuleReadsTheNextPage(t *testing.T) {
	for _, test := range []struct{ name, template, first, second string }{
		{"an element's text", "<p>Shop<h1>#</h1>", "Copper kettle", "Glass jug"},
		{"an attribute", "<img src=/logo.png><img class=photo src='#'>", "/img/kettle.jpg", "/img/jug.jpg"},
		{"a meta tag", "<meta name=viewport content=wide><meta name=author content='#'>", "Ada Byron", "Tom Reed"},
		{"JSON-LD", `<script type="application/ld+json">{"@type":"Product","sku":"#"}</script>`, "KT-100", "JG-7"},
		{"text beside a child", "<p class=maker><b>Maker:</b> #</p>", "Acme Works", "Tin Co"},
		{"text between labels", "<div><b>Maker:</b> #<br><b>Colour:</b> Red</div>", "Acme Works", "Tin Co"},
		{"text after a label in it", "<p class=code>Item code: #</p>", "KT-100", "JG-7"},
		{"a labelled cell", "<table><tr><th>Depth<td>9 cm<tr><th>Weight<td>#</table>", "2 kg", "14 kg"},
		{"a column", "<table><tr><td>1<td>#<tr><td>2<td>#<tr><td>3<td>#</table>", "Oslo|Lima|Rome", "Bern|Kyiv|Doha"},
		{"lines", "<p class=steps>#<br>#<br>#</p>", "Mix well|Knead it|Bake it", "Chop fine|Fry it|Serve hot"},
		{"a list beside a menu", "<nav><ul><li>Home<li>Help</ul></nav><ul class=tags><li>#<li>#</ul>", "Tea|Copper", "Glass|Gifts"},
	} {
		t.Run(test.name, func(t *testing.T) {
			fill := func(values string) recipe.Goal {
				source := test.template
				for value := range strings.SplitSeq(values, "|") {
					source = strings.Replace(source, "#", value, 1)
				}
				return goalOf(t, source, values)
			}
			found, err := synth.Rank(t.Context(), fill(test.first))
			if err != nil || len(found) == 0 {
				t.Fatalf("no candidates: %v", err)
			}
			matches, err := found[0].Rule.Apply(fill(test.second).Samples[0].Page)
			if got := strings.Join(recipe.Values(matches), "|"); err != nil || got != test.second {
				t.Errorf("%+v gives %q, %v; want %q", found[0].Rule, got, err, test.second)
			}
		})
	}
}

func TestAbsentExampleHasNoRule(t *testing.T) {
	if found, err := synth.Rank(t.Context(), goalOf(t, "<h1>Kettle</h1>", "Teapot")); err != nil || len(found) > 0 {
		t.Errorf("got %+v, %v; want nothing", found, err)
	}
}

func TestRankStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := synth.Rank(ctx, goalOf(t, "<h1>Kettle</h1>", "Kettle")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
