package views

import (
	"testing"

	"github.com/cssleuth/cssleuth/recipe"
)

func TestARuleFindsNothingWhereTheFieldIsLacking(t *testing.T) {
	lacking := []recipe.Sample{{Name: "help.html", Page: pageOf(t, `<h1>Help</h1><main><h1> </h1></main>`)}}
	goal := kettleGoal(t, recipe.Goal{Lacking: lacking}, "Kettles")
	expectVerdict(t, goal, recipe.Rule{Selector: "h1"}, `help.html lacks the field, but the rule gives "Help"`)
	expectVerdict(t, goal, recipe.Rule{Selector: "main h1"})

	goal.Samples[0].Examples = nil
	goal.Samples[0].Pointed, _ = goal.Samples[0].Page.Select("h1")
	expectVerdict(t, goal, recipe.Rule{Selector: "main h1"}, "help.html lacks the element")
}

func TestARuleTestsForNothingAvoided(t *testing.T) {
	goal := kettleGoal(t, recipe.Goal{Avoid: []string{".prod*", "title"}}, "Steel kettle", "Glass teapot")
	expectVerdict(t, goal, recipe.Rule{Selector: ".product a"}, `".prod*", which is to be avoided`)
	expectVerdict(t, goal, recipe.Rule{Selector: ".name", Omit: "i[title]"}, `"title", which is to be avoided`)
	expectVerdict(t, goal, recipe.Rule{Selector: ".name"})
}
