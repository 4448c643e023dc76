package llm

import "slices"

// patience is how many repeats a model is allowed before [ErrLoop].
const patience = 3

// repetition says how often the last step happened before, with the same result,
// and whether the run is stuck: that step keeps coming back and none of the
// latest is new. This finds cycles of any length, yet lets a run retrace its way.
func repetition(steps []pastStep) (repeats int, stuck bool) {
	seen := map[[3]string]int{}
	stale := 0
	for _, step := range steps {
		key := [3]string{string(step.From), step.call(), step.Observation}
		if repeats = seen[key]; repeats > 0 {
			stale++
		} else {
			stale = 0
		}
		seen[key]++
	}
	return repeats, repeats >= patience && stale >= patience
}

// untried leaves out the actions that were taken after the same state and observation before, once
// a step has come back: they would lead round the same circle. One with arguments gets another chance.
func (m menu) untried(steps []pastStep) menu {
	repeats, _ := repetition(steps)
	if repeats == 0 {
		return m
	}
	last := steps[len(steps)-1]
	left := slices.DeleteFunc(slices.Clone(m), func(o option) bool {
		for i, next := range steps[1:] {
			if next.Action == o.name && steps[i].From == last.From && steps[i].call() == last.call() && steps[i].Observation == last.Observation {
				return len(o.args.Properties) == 0 || repeats > 1
			}
		}
		return false
	})
	if len(left) < 2 { // only giving up
		return m
	}
	return left
}
