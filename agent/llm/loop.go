package llm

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
