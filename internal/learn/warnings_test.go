package learn

import (
	"reflect"
	"testing"

	"github.com/cssleuth/cssleuth/recipe"
)

func TestEveryKeyOfARuleIsWarnedOf(t *testing.T) {
	for key := range reflect.TypeFor[recipe.Rule]().Fields() {
		var rule recipe.Rule
		switch value := reflect.ValueOf(&rule).Elem().FieldByIndex(key.Index); {
		case key.Name == "Selector":
			continue
		case value.Kind() == reflect.Bool:
			value.SetBool(true)
		default:
			value.SetString(string(recipe.Lines))
		}
		if steps := readingSteps(rule); len(steps) != 1 {
			t.Errorf("a rule with %s has the steps %q, want one", key.Name, steps)
		}
	}
}
