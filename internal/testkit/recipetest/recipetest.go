// Package recipetest gives tests small recipes.
package recipetest

import (
	"testing"

	"github.com/cssleuth/cssleuth/recipe"
)

// Items returns a recipe whose field "value" is every li, with further keys in YAML's flow style.
func Items(t testing.TB, keys string) *recipe.Recipe {
	t.Helper()
	r, err := recipe.Parse([]byte("{version: 1, fields: {value: {selector: li}}, " + keys + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return r
}
