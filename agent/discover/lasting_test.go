package discover

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

const menu = `<a href="/a">Shop</a><a href="/b">About us</a><a href="/c">Help</a>`

func TestRulesOutlastChanges(t *testing.T) {
	const card = `<script type="application/ld+json">{"@type":"Recipe","name":%q}</script><h1 class="entry-title">%s</h1><h2 class="recipe-name">%[1]s</h2>`
	for _, test := range []struct{ name, before, example, after, want string }{
		{
			"a class is renamed around its word",
			`<h1>Tides</h1><p class="story-head__byline">Ada Reed</p><p>Text</p>`, "Ada Reed",
			`<h1>Fog</h1><div class="c-byline_x">Bo Lind</div><p>Text</p>`, "Bo Lind",
		},
		{
			"a price gains a neighbour",
			`<h1>Kettle</h1><b class="product-price">$24</b>`, "$24",
			`<h1>Mug</h1><s class="old-price">$9</s><b class="product-price">$7</b>`, "$7",
		},
		{
			"the heading loses its attributes",
			`<h1 itemprop="headline">Tides</h1><p>Text</p>`, "Tides", `<header><h1>Fog</h1></header>`, "Fog",
		},
		{
			"a label turns plural",
			`<div><h4>Writer:</h4><a href="/1">Cy Holt</a></div><div><h4>Director:</h4><a href="/2">Ada Reed</a></div><div><h4>Star:</h4><a href="/3">Di Fox</a></div>`, "Ada Reed",
			`<div><h4>Directors:</h4><a href="/4">Bo Lind</a><a href="/5">Ed Moss</a></div><div><h4>Star:</h4><a href="/3">Di Fox</a></div>`, "Bo Lind|Ed Moss",
		},
		{
			"the navigation is rebuilt",
			`<nav>` + menu + `</nav><p>Text</p>`, "About us", `<div class="x9"><a href="/z">About us</a><a href="/y">Jobs</a></div>`, "About us",
		},
		{
			"structured data names the meant copy",
			fmt.Sprintf(card, "Plum jam", "Plum jam"), "Plum jam", fmt.Sprintf(card, "Fig tart", "My best fig tart"), "Fig tart",
		},
		{
			"a comment repeats the author",
			`<p><a href="/author/ada">Ada Reed</a></p><ol class="comment-list"><li><cite class="fn">Ada Reed</cite></ol>`, "Ada Reed",
			`<p><a href="/author/bo">Bo Lind</a></p><ol class="comment-list"><li><cite class="fn">A reader</cite></ol>`, "Bo Lind",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			expectValues(t, mustRun(t, goalOf(t, recipe.Goal{}, test.before, test.example)).Rule, test.after, test.want)
		})
	}
}

func TestOnlyAFixedLabelMayBeTestedFor(t *testing.T) {
	for source, allowed := range map[string]bool{
		`<nav>` + menu + `</nav>`:                        true,
		`<main>` + menu + `</main>`:                      false,
		`<nav class="breadcrumb">` + menu + `</nav>`:     false,
		`<title>About us</title><nav>` + menu + `</nav>`: false,
	} {
		verdict, err := views.Validate(goalOf(t, recipe.Goal{}, source, "About us"), recipe.Rule{Selector: `a:contains("About us")`})
		if err != nil || verdict.Passed != allowed {
			t.Errorf("%s: %+v, %v; want passed: %v", source, verdict, err, allowed)
		}
	}
}

func TestConfidenceFollowsTheEvidence(t *testing.T) {
	named := mustRun(t, goalOf(t, recipe.Goal{}, shop, "Steel kettle|Glass teapot"))
	counted := mustRun(t, goalOf(t, recipe.Goal{}, `<div><p>One</p><p>Two</p><p>Three</p><p>Four</p></div>`, "Three"))
	if named.Confidence < 0.8 || counted.Confidence >= 0.8 {
		t.Errorf("a named list has %v and a counted place %v; want them on either side of 0.8", named.Confidence, counted.Confidence)
	}
	if reasons := strings.Join(counted.Reasons, "; "); !strings.Contains(reasons, "breaks when rows are reordered") {
		t.Errorf("the reasons do not name what breaks it: %s", reasons)
	}
}

func TestAmbiguityNamesWhatSettlesIt(t *testing.T) {
	const source = `<ul class="in-stock"><li class="name">Kettle<li class="name">Teapot<li class="name">Urn</ul>
		<div class="sold-out"><section><ol><li class="name">Samovar</ol></section></div>`
	result := mustRun(t, goalOf(t, recipe.Goal{}, source, "Kettle|Teapot"))
	if a := result.Ambiguity; a == nil || !slices.Equal(slices.Concat(a.Adds, a.Drops), []string{"Samovar"}) {
		t.Fatalf("ambiguity = %+v, want one over Samovar", a)
	}
	if hints := fmt.Sprint(result.Hints); !strings.Contains(result.Hints[0], `"Samovar" as an example or as a text not wanted`) {
		t.Errorf("hints = %s", hints)
	}
	with := mustRun(t, goalOf(t, recipe.Goal{}, source, "Kettle|Teapot|Samovar"))
	without := mustRun(t, goalOf(t, recipe.Goal{Not: []string{"Samovar"}}, source, "Kettle|Teapot"))
	if len(with.Values) != 4 || len(without.Values) != 3 || with.Ambiguity != nil || without.Ambiguity != nil {
		t.Errorf("following the advice gives %+v and %+v", with, without)
	}
}

func TestListsKeepToTheirItems(t *testing.T) {
	for _, test := range []struct{ name, before, examples, after, want string }{
		{
			"numbered steps", `<div class="steps"><p>1. Boil water</p><p>2. Add tea</p><p>3. Pour</p></div>`, "Boil water|Add tea",
			`<div class="steps"><p>1. Grind</p><p>10. Brew 2 cups</p></div>`, "Grind|Brew 2 cups",
		},
		{
			"a list of one", `<div class="steps"><ol><li>Boil water</li></ol></div><p>Enjoy</p>`, "Boil water",
			`<div class="steps"><ol><li>Grind</li><li>Brew</li></ol></div>`, "Grind|Brew",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			expectValues(t, mustRun(t, goalOf(t, recipe.Goal{}, test.before, test.examples)).Rule, test.after, test.want)
		})
	}
}

func TestTheWholePageIsNoAnswer(t *testing.T) {
	verdict, err := views.Validate(goalOf(t, recipe.Goal{}, `<a>Clay mug</a>`, "Clay mug"), recipe.Rule{Selector: "body"})
	if err != nil || verdict.Passed {
		t.Errorf("got %+v, %v", verdict, err)
	}
}
