package synth

import (
	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/recipe"
)

// Pin returns rules for exactly the given elements of the goal's first page, best
// first. They read as the given rule does, and do not test for the goal's examples.
func Pin(goal recipe.Goal, rule recipe.Rule, nodes []*html.Node) []Candidate {
	return pin(goal, rule, nodes, false)
}

// pin is Pin. With textless, elements count whether or not they give a value.
func pin(goal recipe.Goal, rule recipe.Rule, nodes []*html.Node, textless bool) []Candidate {
	rule.Selector = ""
	read, err := rule.Reader()
	if err != nil || len(nodes) == 0 {
		return nil
	}
	goal.Samples, goal.All, goal.Count = goal.Samples[:1], len(nodes) > 1, 0
	goal.Lacking, goal.Unlabelled = nil, nil
	s := newSearch(goal)
	s.rounds, s.margin = 1, narrowMargin
	s.reading = &reading{forest: s.forest, rule: rule, read: read, cache: map[element][]string{}, probed: s.newSet(), yielding: s.newSet()}
	s.reading.textless = textless || len(read(goal.Samples[0].Page, nodes[0])) == 0

	wanted := make(map[*html.Node]bool, len(nodes))
	for _, n := range nodes {
		wanted[n] = true
	}
	a := &targetSet{reading: s.reading, goal: &s.goal, allowed: s.newSet(), size: len(nodes)}
	for e := range element(len(s.entries)) {
		if wanted[s.node(e)] {
			a.allowed.add(e)
			a.needs = append(a.needs, []element{e})
		}
	}
	if len(a.needs) == 0 {
		return nil
	}
	a.target = a.needs[0][0]
	if s.explore(a); len(s.candidates) == 0 {
		s.unite(a)
	}
	return s.finished()
}
