package discover

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/agent"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

const shop = `<nav><a href="/">Home</a><a href="/help">Help</a></nav><main><h1>Kettles</h1><ul id="products">
<li class="product"><h2 class="name">Steel kettle</h2><b class="price">$24</b></li>
<li class="product"><h2 class="name">Glass teapot</h2><b class="price">$18</b></li>
<li class="product used"><h2 class="name">Cook’s urn</h2><b class="price">$90</b></li>
</ul></main>`

func sampleOf(t *testing.T, source string, examples ...string) recipe.Sample {
	t.Helper()
	p, err := page.Parse([]byte("<!doctype html>"+source), page.Origin{URL: "https://shop.example/"})
	if err != nil {
		t.Fatal(err)
	}
	return recipe.Sample{Page: p, Examples: examples}
}

// goalOf completes a goal with one page and its examples, which are joined by "|".
func goalOf(t *testing.T, goal recipe.Goal, source, examples string) recipe.Goal {
	goal.Samples = []recipe.Sample{sampleOf(t, source, strings.Split(examples, "|")...)}
	return goal
}

func mustRun(t *testing.T, goal recipe.Goal) *Result {
	t.Helper()
	result, err := Run(t.Context(), goal, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func expectValues(t *testing.T, rule recipe.Rule, source, want string) {
	t.Helper()
	matches, err := rule.Apply(sampleOf(t, source).Page)
	if got := strings.Join(recipe.Values(matches), "|"); err != nil || got != want {
		t.Errorf("%+v gives %q, %v; want %q", rule, got, err, want)
	}
}

func TestRunWalksTheStates(t *testing.T) {
	var walked []string
	_, err := Run(t.Context(), goalOf(t, recipe.Goal{}, shop, "Steel kettle|Glass teapot"), Options{OnEvent: func(e agent.Event) {
		if e.Kind == agent.EventStep {
			walked = append(walked, fmt.Sprint(e.Step.Action, " ", e.Step.To))
		}
	}})
	want := []string{"focus INIT", "select SELECTED_NON_EMPTY", "validate VALIDATED", "result DONE"}
	if err != nil || !slices.Equal(walked, want) {
		t.Errorf("walked %q, %v; want %q", walked, err, want)
	}
}

func TestOneOrMany(t *testing.T) {
	const all = "Steel kettle|Glass teapot|Cook’s urn"
	for _, test := range []struct {
		name, examples string
		goal           recipe.Goal
		want           string
		hint           bool
	}{
		{name: "two mean the list", examples: "Steel kettle|Glass teapot", want: all},
		{name: "as people type", examples: "steel  KETTLE|Cook's urn", want: all},
		{name: "one alone", examples: "Kettles", want: "Kettles"},
		{name: "one of a list", examples: "Steel kettle", want: "Steel kettle", hint: true},
		{name: "all", examples: "Glass teapot", goal: recipe.Goal{All: true}, want: all},
		{name: "count", examples: "$18", goal: recipe.Goal{Count: 3}, want: "$24|$18|$90"},
		{name: "not", examples: "Steel kettle|Glass teapot", goal: recipe.Goal{Not: []string{"Cook's urn"}}, want: "Steel kettle|Glass teapot"},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := mustRun(t, goalOf(t, test.goal, shop, test.examples))
			expectValues(t, result.Rule, shop, test.want)
			if got := strings.Join(result.Values, "|"); got != test.want {
				t.Errorf("Values = %q, want %q", got, test.want)
			}
			if hinted := strings.Contains(fmt.Sprint(result.Hints), "ask for all"); hinted != test.hint {
				t.Errorf("Hints = %q, want one about the list: %v", result.Hints, test.hint)
			}
			if result.Confidence <= 0 || result.Confidence > 1 || len(result.Reasons) == 0 {
				t.Errorf("confidence %v, reasons %q", result.Confidence, result.Reasons)
			}
		})
	}
}

// Each rule is learned on a page with one value and must read another from its like.
func TestReadings(t *testing.T) {
	for _, test := range []struct{ name, template, example, next string }{
		{"own text", `<h1>%s <small>new in</small></h1>`, "Steel kettle", "Tin mug"},
		{"after a label", `<p class="maker"><b>Maker:</b> %s</p>`, "Acme Works", "Tin & Co"},
		{"attribute", `<img class="photo" alt="%s" src="a.png">`, "Steel kettle", "Tin mug"},
		{"link", `<a rel="next" href="%s">Next</a>`, "/page/2", "/page/3"},
		{"cut", `<p class="price">Price: %s EUR</p>`, "24.50", "7.00"},
		{"JSON-LD", `<script type="application/ld+json">{"@type":"Product","sku":"%s"}</script>`, "KT-100", "MG-7"},
		{"JSON state", `<script id="state" type="application/json">{"item":{"maker":"%s"}}</script>`, "Acme Works", "Tin Co"},
	} {
		t.Run(test.name, func(t *testing.T) {
			template := "<p>Welcome</p>" + test.template
			result := mustRun(t, goalOf(t, recipe.Goal{}, fmt.Sprintf(template, test.example), test.example))
			expectValues(t, result.Rule, fmt.Sprintf(template, test.next), test.next)
		})
	}
}

func TestStandardCSSForbidsALabel(t *testing.T) {
	const isbn, others = `<tr><th>ISBN</th><td>978-0141</td></tr>`, `<tr><th>Pages</th><td>320</td></tr><tr><th>Cover</th><td>Soft</td></tr>`
	const source = "<table>" + others + isbn
	labelled := mustRun(t, goalOf(t, recipe.Goal{}, source, "978-0141"))
	expectValues(t, labelled.Rule, "<table>"+isbn+others, "978-0141")
	if labelled.Standard || len(labelled.Hints) > 0 || !slices.ContainsFunc(labelled.Alternatives, func(a Alternative) bool { return a.Standard }) {
		t.Errorf("want an extension, no hint of a list and a standard alternative, got %+v", labelled)
	}
	standard := mustRun(t, goalOf(t, recipe.Goal{StandardCSS: true}, source, "978-0141"))
	expectValues(t, standard.Rule, source, "978-0141")
	if !standard.Standard || strings.Contains(fmt.Sprint(standard.Rule, standard.Alternatives), ":contains") {
		t.Errorf("want only standard CSS, got %+v", standard)
	}
}

func TestASecondPageSettlesATie(t *testing.T) {
	const template = `<p class="list-price">%s</p><p class="sale-price">%s</p>`
	result := mustRun(t, recipe.Goal{Samples: []recipe.Sample{
		sampleOf(t, fmt.Sprintf(template, "$24", "$24"), "$24"),
		sampleOf(t, fmt.Sprintf(template, "$18", "$15"), "$15"),
	}})
	expectValues(t, result.Rule, fmt.Sprintf(template, "$9", "$7"), "$7")
}

func TestAlternativesDifferAndPass(t *testing.T) {
	goal := goalOf(t, recipe.Goal{}, shop, "Steel kettle|Glass teapot")
	result := mustRun(t, goal)
	if len(result.Alternatives) == 0 {
		t.Fatal("no alternatives")
	}
	seen := map[recipe.Rule]bool{result.Rule: true}
	for _, other := range result.Alternatives {
		verdict, err := views.Validate(goal, other.Rule)
		if err != nil || !verdict.Passed || other.Count != len(verdict.Values) || seen[other.Rule] {
			t.Errorf("%+v: %+v, %v, repeated: %v", other, verdict, err, seen[other.Rule])
		}
		seen[other.Rule] = true
	}
}

func TestSameInputGivesSameResult(t *testing.T) {
	for _, examples := range []string{"Steel kettle|Glass teapot", "$18", "24|18"} {
		first := mustRun(t, goalOf(t, recipe.Goal{}, shop, examples))
		for range 10 {
			if again := mustRun(t, goalOf(t, recipe.Goal{}, shop, examples)); !reflect.DeepEqual(again, first) {
				t.Fatalf("first %+v, then %+v", first, again)
			}
		}
	}
}

func TestNoSelectorSaysWhy(t *testing.T) {
	for _, test := range []struct {
		name, examples string
		goal           recipe.Goal
		want           []string
	}{
		{"a typo", "Steel kettle|Glas teapot", recipe.Goal{}, []string{`example 2 ("Glas teapot") is not on the page`, "Glass teapot"}},
		{"no such count", "Steel kettle", recipe.Goal{Count: 7}, []string{"count", "7"}},
		{"wanted and not", "Kettles", recipe.Goal{Not: []string{"Kettles"}}, []string{"ruled out"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			result, err := Run(t.Context(), goalOf(t, test.goal, shop, test.examples), Options{})
			if result != nil || !errors.Is(err, ErrNoSelector) {
				t.Fatalf("got %+v, %v; want ErrNoSelector", result, err)
			}
			for _, part := range test.want {
				if !strings.Contains(err.Error(), part) {
					t.Errorf("the error lacks %q: %v", part, err)
				}
			}
		})
	}
}

func TestARunCutShortGivesNoRule(t *testing.T) {
	goal := goalOf(t, recipe.Goal{}, shop, "Kettles")
	if result, err := Run(t.Context(), goal, Options{MaxSteps: 2}); result != nil || !errors.Is(err, agent.ErrStepLimit) {
		t.Errorf("with two steps: %+v, %v", result, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := Run(ctx, goal, Options{}); result != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %+v, %v", result, err)
	}
}
