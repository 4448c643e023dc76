package synth_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func sampleOf(t *testing.T, source string, examples ...string) recipe.Sample {
	t.Helper()
	p, err := page.Parse([]byte(source), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	return recipe.Sample{Page: p, Examples: examples}
}

func rankedFor(t *testing.T, goal recipe.Goal) []synth.Candidate {
	t.Helper()
	found, err := synth.Rank(t.Context(), goal)
	if err != nil || len(found) == 0 {
		t.Fatalf("no candidates: %v", err)
	}
	return found
}

const facts = `<h1>Kettle</h1><div id="offer"><span class="price">£24.00</span> <b>New</b></div>
	<table><tr><th>Maker:<td class="maker"><a href="/brand/alder">Alder</a><tr><th>Depth:<td>9 cm</table>
	<ul class="tags"><li>Steel<li>Kitchen<li>Gifts</ul>`

func TestARuleScoresTheSameWhoeverFoundIt(t *testing.T) {
	for _, examples := range [][]string{{"£24.00"}, {"Alder"}, {"24.00"}, {"Steel", "Kitchen"}} {
		goal := recipe.Goal{Samples: []recipe.Sample{sampleOf(t, facts, examples...)}}
		found := rankedFor(t, goal)
		for i, c := range found {
			others := slices.Delete(slices.Clone(found), i, i+1)
			own, foreign := synth.Assess(t.Context(), goal, c.Rule, found), synth.Assess(t.Context(), goal, c.Rule, others)
			if own.Confidence != foreign.Confidence {
				t.Errorf("%+v has %v from the search and %v from elsewhere", c.Rule, own.Confidence, foreign.Confidence)
			}
		}
	}
}

func TestSpellingDoesNotChangeAScore(t *testing.T) {
	goal := recipe.Goal{Samples: []recipe.Sample{sampleOf(t, facts, "£24.00")}}
	found := rankedFor(t, goal)
	confidence := func(css string) float64 {
		return synth.Assess(t.Context(), goal, recipe.Rule{Selector: css}, found).Confidence
	}
	for _, spellings := range [][]string{
		{"span", "html span", ":root body span", "* span", "SPAN"},
		{".price", `[class~="price"]`, ":is(.price)", "body .price"},
		{"#offer > :first-child", `[id="offer"]>:nth-child(1)`},
	} {
		for _, css := range spellings[1:] {
			if got, want := confidence(css), confidence(spellings[0]); got != want {
				t.Errorf("%s has %v, and %s %v", css, got, spellings[0], want)
			}
		}
	}
	if named, counted := confidence(".price"), confidence("body > :nth-child(2) > :first-child"); named < 0.8 || counted >= 0.5 {
		t.Errorf("a name has %v, and positions %v", named, counted)
	}
}

func TestSamplesChooseBetweenRules(t *testing.T) {
	job := func(title, employer, place string) string {
		return `<h1>` + title + `</h1><p class="company">` + employer + `</p><dl><dt>Hours<dd>Days<dt>Site<dd>` + place + `</dl>`
	}
	later := `<h1>Pilot</h1><dl><dt>Site<dd>Weir Works<dt>Hours<dd>Nights</dl>`
	goal := recipe.Goal{Samples: []recipe.Sample{sampleOf(t, job("Fitter", "Quay Works", "Quay Works"), "Quay Works")}}
	goal.Unlabelled = []recipe.Sample{sampleOf(t, later), sampleOf(t, strings.Replace(later, "Weir", "Mill", 1))}
	if got := rankedFor(t, goal)[0]; !slices.Equal(got.Answers[0], []string{"Weir Works"}) {
		t.Errorf("%s gives %q on a sample that has only the site", got.Rule.Selector, got.Answers[0])
	}

	goal.Unlabelled = []recipe.Sample{sampleOf(t, job("Pilot", "Tarn Ltd", "Tarn Ltd")), sampleOf(t, job("Cook", "Alder plc", "Mill Yard"))}
	found := rankedFor(t, goal)
	q := synth.Assess(t.Context(), goal, found[0].Rule, found).Question
	if q == nil || q.Page != 1 || !slices.Equal(slices.Sorted(slices.Values(slices.Concat(q.Choices...))), []string{"Alder plc", "Mill Yard"}) {
		t.Errorf("the question is %+v, want one about the page where the two places differ", q)
	}
	goal.Unlabelled = goal.Unlabelled[:1]
	if found = rankedFor(t, goal); synth.Assess(t.Context(), goal, found[0].Rule, found).Question != nil {
		t.Error("there is a question where all rules agree")
	}
}

func TestWitnessesUseOtherEvidence(t *testing.T) {
	goal := recipe.Goal{Samples: []recipe.Sample{sampleOf(t, facts, "Alder")}}
	found := rankedFor(t, goal)
	selectors := []string{found[0].Rule.Selector}
	for _, witness := range synth.Assess(t.Context(), goal, found[0].Rule, found).Witnesses {
		selectors = append(selectors, witness.Rule.Selector)
	}
	all := strings.Join(selectors, "\n")
	if !strings.Contains(all, "\n") || strings.Count(all, "Maker") != 1 || strings.Count(all, "/brand/")+strings.Count(all, ".maker") == 0 {
		t.Errorf("want the label once, and a name or the link beside it:\n%s", all)
	}
}

func TestAMainListIsNotCalledASidePart(t *testing.T) {
	const list = `<ul><li class="name">Steel kettle<li class="name">Glass teapot<li class="name">Copper urn</ul>`
	const prose = `<p>We have sold kettles, teapots and urns in this town for more than a hundred years.</p>`
	for source, want := range map[string]bool{
		`<div class="with-sidebar"><main>` + list + `</main></div>` + prose: false,
		`<h1>Shop</h1><div class="popular">` + list + `</div>`:              false,
		`<main>` + prose + `</main><div class="sidebar">` + list + `</div>`: true,
	} {
		goal := recipe.Goal{Samples: []recipe.Sample{sampleOf(t, source, "Steel kettle", "Glass teapot")}}
		found := rankedFor(t, goal)
		reasons := synth.Assess(t.Context(), goal, found[0].Rule, found).Reasons
		if got := strings.Contains(strings.Join(reasons, "\n"), "hidden or side"); got != want {
			t.Errorf("%s has the reasons %q", source, reasons)
		}
	}
}
