package discover

import (
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/recipe"
)

func TestResultSaysWhenGoqueryDiffers(t *testing.T) {
	const rows = `<li class="name">Steel kettle</li><li class="name">Clay mug</li>`
	for source, wantHint := range map[string]bool{
		`<ul>` + rows + `</ul>`:                                  false,
		`<ul>` + rows + `<template>` + rows + `</template></ul>`: true,
	} {
		result := mustRun(t, goalOf(t, recipe.Goal{}, source, "Steel kettle|Clay mug"))
		hinted := slices.ContainsFunc(result.Hints, func(hint string) bool {
			return strings.Contains(hint, "goquery: cascadia matches 4 where a browser matches 2")
		})
		if !result.Standard || len(result.Values) != 2 || hinted != wantHint {
			t.Errorf("%s: %s gives %q with hints %q", source, result.Selector, result.Values, result.Hints)
		}
		at := slices.IndexFunc(result.Alternatives, func(a Alternative) bool { return a.Hint != "" })
		if (at >= 0) != wantHint {
			t.Errorf("%s: alternatives are %+v", source, result.Alternatives)
		}
	}
}
