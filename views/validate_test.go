package views

import (
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

const kettleShop = `<nav><div><a href="/">Home</a></div><div><a href="/help">Help</a></div></nav>
<main><h1>Kettles</h1><ul>
<li class="product steel-kettle"><div class="name"><a href="/p/1" title="Steel kettle">Steel kettle</a></div><b>$24</b></li>
<li class="product"><div class="name"><a href="/p/2">Glass teapot</a></div><b>$18</b></li>
<li class="product"><div class="name"><a href="/p/3">Cook’s urn</a></div><b>$18</b></li>
</ul><button>Load more</button></main>`

// expectVerdict expects a pass if there are no problems, or else a failure that names each.
func expectVerdict(t *testing.T, goal recipe.Goal, rule recipe.Rule, problems ...string) Verdict {
	t.Helper()
	verdict, err := Validate(goal, rule)
	if err != nil {
		t.Fatal(err)
	}
	if want := len(problems) == 0; verdict.Passed != want {
		t.Errorf("Passed = %v, want %v: %s", verdict.Passed, want, verdict.Render(DefaultBudget))
	}
	expectShown(t, verdict.Render(DefaultBudget), problems...)
	return verdict
}

func kettleGoal(t *testing.T, goal recipe.Goal, examples ...string) recipe.Goal {
	goal.Samples = []recipe.Sample{{Page: pageOf(t, kettleShop), Examples: examples}}
	return goal
}

func TestValidate(t *testing.T) {
	one, two := []string{"Steel kettle"}, []string{"Steel kettle", "Glass teapot"}
	for _, test := range []struct {
		name, selector string
		examples       []string
		goal           recipe.Goal
		problems       []string
	}{
		{name: "the list", selector: ".name", examples: two},
		{name: "examples as typed", selector: ".name a", examples: []string{"steel  KETTLE", "Cook's urn"}},
		{name: "body", selector: "body", examples: two, problems: []string{`missing: "Steel kettle" is only a part of`}},
		{name: "everything", selector: "*", examples: two, problems: []string{"another kind or place"}},
		{name: "everything for one example", selector: "*", examples: one, problems: []string{"one example means one value"}},
		{name: "bare div", selector: "div", examples: two, problems: []string{"extra: 2 values", "nav > div", `"Home", "Help"`}},
		{name: "bare a", selector: "a", examples: two, problems: []string{"extra: 2 values", "nav > div > a", `"Home", "Help"`}},
		{name: "another field too", selector: ".name, b", examples: two, problems: []string{"extra: 3 values", `"$24"`}},
		{name: "one is missing", selector: "li:first-child a", examples: two, problems: []string{`missing: "Glass teapot" is not among the values "Steel kettle"`}},
		{name: "no match", selector: "table", examples: one, problems: []string{`missing: "Steel kettle"`, "no values"}},
		{name: "not", selector: ".name", examples: two, goal: recipe.Goal{Not: []string{"cook's urn"}}, problems: []string{`extra: "cook's urn"`, "ruled out"}},
		{name: "not, kept out", selector: ".name", examples: two, goal: recipe.Goal{Not: []string{"Home"}}},
		{name: "one value", selector: "h1", examples: []string{"Kettles"}},
		{name: "one value repeated", selector: "li + li b", examples: []string{"$18"}},
		{name: "one example, a list", selector: ".name", examples: one, problems: []string{`also gives "Glass teapot", "Cook’s urn"`}},
		{name: "all", selector: ".name", examples: one, goal: recipe.Goal{All: true}},
		{name: "all, with navigation", selector: "a", examples: one, goal: recipe.Goal{All: true}, problems: []string{`"Home"`}},
		{name: "count", selector: ".name", examples: one, goal: recipe.Goal{Count: 3}},
		{name: "another count", selector: ".name", examples: two, goal: recipe.Goal{Count: 2}, problems: []string{"count: 3 values, not 2"}},
		{name: "extension", selector: `li:contains("$") a`, examples: two},
		{name: "extension forbidden", selector: `li:contains("$") a`, examples: two, goal: recipe.Goal{StandardCSS: true}, problems: []string{"not standard CSS"}},
		{name: "a button's label", selector: `button:contains("Load more")`, examples: []string{"Load more"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			expectVerdict(t, kettleGoal(t, test.goal, test.examples...), recipe.Rule{Selector: test.selector}, test.problems...)
		})
	}
}

func TestValidateRefusesATestForTheExampleItself(t *testing.T) {
	goal := kettleGoal(t, recipe.Goal{}, "Steel kettle")
	for name, rule := range map[string]recipe.Rule{
		"most text": {Selector: `a:contains("steel kettl")`},
		"text":      {Selector: `a:contains("Steel kettle")`},
		"attribute": {Selector: `a[title="Steel kettle"]`},
		"link":      {Selector: `a[href="/p/1"]`},
		"slug":      {Selector: `.steel-kettle a`},
		"pattern":   {Selector: `.name`, Pattern: "Steel kettle"},
	} {
		t.Run(name, func(t *testing.T) { expectVerdict(t, goal, rule, "the rule tests for", `"Steel kettle"`) })
	}
}

func TestValidateHoldsARuleToEveryPage(t *testing.T) {
	goal := recipe.Goal{Samples: []recipe.Sample{
		{Name: "a.html", Page: pageOf(t, `<h1 class="sale">Steel kettle</h1>`), Examples: []string{"Steel kettle"}},
		{Name: "b.html", Page: pageOf(t, `<h1>Tin mug</h1>`), Examples: []string{"Tin mug"}},
	}}
	if got := expectVerdict(t, goal, recipe.Rule{Selector: "h1"}).Values; !slices.Equal(got, []string{"Steel kettle"}) {
		t.Errorf("Values = %q, want those of the first page", got)
	}
	if got := expectVerdict(t, goal, recipe.Rule{Selector: ".sale"}, `on b.html: missing: "Tin mug"`).Problems; len(got) != 1 {
		t.Errorf("Problems = %q, want only the second page's", got)
	}
}

func TestValidateErrors(t *testing.T) {
	for _, test := range []struct {
		rule     recipe.Rule
		examples []string
		want     string
	}{
		{recipe.Rule{Selector: "li > > a"}, []string{"Kettles"}, "character 6"},
		{recipe.Rule{Selector: "h1", Pattern: "("}, []string{"Kettles"}, "pattern"},
		{recipe.Rule{Selector: "h1"}, nil, "give an example"},
	} {
		verdict, err := Validate(kettleGoal(t, recipe.Goal{}, test.examples...), test.rule)
		if err == nil || !strings.Contains(err.Error(), test.want) || verdict.Passed {
			t.Errorf("%+v: got %+v, %v; want an error with %q", test.rule, verdict, err, test.want)
		}
	}
}

func TestValidateRefusesTbody(t *testing.T) {
	goal := recipe.Goal{Samples: []recipe.Sample{{Page: pageOf(t, `<table><tr><td>High tide</table>`), Examples: []string{"High tide"}}}}
	expectVerdict(t, goal, recipe.Rule{Selector: "table td"})
	for _, css := range []string{"table > TBODY td", "table:has(tbody) td"} {
		expectVerdict(t, goal, recipe.Rule{Selector: css}, "names tbody")
	}
}

func TestValidateElementsWithoutExamples(t *testing.T) {
	p := pageOf(t, `<table><tr class="row"><td>Mug<tr class="row"><td><tr class="sum"><td>Total</table>
<a class="prev" href="/1"></a><a class="next" href="/3"></a>
<x-form><template shadowrootmode="open"><input name="user"><input name="password"></template></x-form>`)
	form := recipe.Within("x-form")
	for _, test := range []struct {
		name          string
		pointed, rule recipe.Rule
		goal          recipe.Goal
		problems      []string
	}{
		{name: "rows, one empty", pointed: recipe.Rule{Selector: ".row"}, rule: recipe.Rule{Selector: "tr:not(.sum)"}, goal: recipe.Goal{Count: 2}},
		{name: "a row too many", pointed: recipe.Rule{Selector: ".row"}, rule: recipe.Rule{Selector: "tr"}, problems: []string{"extra: 1 element", "tr.sum"}},
		{name: "a row too few", pointed: recipe.Rule{Selector: ".row"}, rule: recipe.Rule{Selector: "tr:first-child"}, problems: []string{"missing: 1 element", "tr.row"}},
		{name: "tbody", pointed: recipe.Rule{Selector: ".row"}, rule: recipe.Rule{Selector: "tbody > .row"}, problems: []string{"names tbody"}},
		{name: "a link without text", pointed: recipe.Rule{Selector: ".next"}, rule: recipe.Rule{Selector: "a + a", Attribute: "href"}},
		{name: "another link", pointed: recipe.Rule{Selector: ".next"}, rule: recipe.Rule{Selector: ".prev"}, problems: []string{"missing: 1 element", "a.next", "extra: 1 element", "a.prev"}},
		{name: "in a shadow root", pointed: recipe.Rule{Selector: "input + input", Within: form}, rule: recipe.Rule{Selector: "[name=password]", Within: form}},
		{name: "outside the shadow root", pointed: recipe.Rule{Selector: "input + input", Within: form}, rule: recipe.Rule{Selector: "[name=password]"}, problems: []string{"missing: 1 element"}},
		{name: "extension", pointed: recipe.Rule{Selector: ".sum"}, rule: recipe.Rule{Selector: `tr:contains("Total")`}},
		{name: "extension forbidden", pointed: recipe.Rule{Selector: ".sum"}, rule: recipe.Rule{Selector: `tr:contains("Total")`}, goal: recipe.Goal{StandardCSS: true}, problems: []string{"not standard CSS"}},
		{name: "the whole page", pointed: recipe.Rule{Selector: "body"}, rule: recipe.Rule{Selector: "body"}, problems: []string{"whole page"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			pointed, err := test.pointed.Within.Select(p, test.pointed.Selector)
			if err != nil {
				t.Fatal(err)
			}
			test.goal.Samples = []recipe.Sample{{Page: p, Pointed: pointed}}
			expectVerdict(t, test.goal, test.rule, test.problems...)
		})
	}
}

func TestOnlyMatchesInRowsCount(t *testing.T) {
	p, err := page.Parse([]byte(`<nav><a>Home</a></nav><ul><li><a>Tin mug</a><li><a>Clay mug</a></ul>`), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	goal := recipe.Goal{Samples: []recipe.Sample{{Page: p, Examples: []string{"Tin mug", "Clay mug"}}}}
	for rows, want := range map[*recipe.Rows]bool{nil: false, {Selector: "li"}: true, {Selector: "li:first-child"}: false} {
		goal.Rows = rows
		if verdict, err := Validate(goal, recipe.Rule{Selector: "a"}); err != nil || verdict.Passed != want {
			t.Errorf("in rows %v: got %+v, %v", rows, verdict, err)
		}
	}
}
