package load

import (
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/recipe"
)

// splitLogin returns how many of the leading steps fill in a login form, and how many are
// the whole login: those, the submit, and the waits right after it. Both are 0 without one.
func splitLogin(steps []recipe.Step) (filling, whole int) {
	last := -1
	for i, step := range steps {
		if step.Secret != "" {
			last = i
		}
	}
	if last < 0 {
		return 0, 0
	}
	for i := last + 1; i < len(steps); i++ {
		step := steps[i]
		clicks := step.Click != "" && (!step.Optional || steps[last].Optional) && !ticksBox(step.Click)
		if clicks || strings.EqualFold(step.Press, "Enter") {
			whole = i + 1
			for whole < len(steps) && steps[whole].WaitFor != "" && !steps[whole].EachPage {
				whole++
			}
			return i, whole
		}
	}
	return 0, 0
}

// ticksBox reports whether a target is one of the boxes that a login form has before its button.
func ticksBox(target string) bool {
	target = strings.ToLower(target)
	return slices.ContainsFunc([]string{
		"remember", "keep me", "stay ", "checkbox", "i agree", "i accept", "terms", "trust this", "show password",
		"angemeldet bleiben", "se souvenir", "recordar", "recuérdame",
	}, func(words string) bool { return strings.Contains(target, words) })
}

// LoginOf returns the leading steps that log in.
func LoginOf(steps []recipe.Step) []recipe.Step {
	_, whole := splitLogin(steps)
	return steps[:whole:whole]
}

// numberedFrom puts blank steps before some, so that an error numbers them as the recipe does.
func numberedFrom(skipped int, steps []recipe.Step) []recipe.Step {
	return append(make([]recipe.Step, skipped), steps...)
}
