package synth

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Rival is another rule that the examples fit.
type Rival struct {
	Rule recipe.Rule
	// Adds and Drops are how its values differ on the first page. Both are empty if
	// it reads the same values from other elements.
	Adds, Drops []string
}

// rivalOf returns the answer, if any, that the user should know the examples also fit:
// other values by preference, or else the same from another place.
func rivalOf(goal recipe.Goal, own *Candidate, candidates []Candidate) *Rival {
	const near = 0.5
	p := goal.Samples[0].Page
	ours := sync.OnceValue(func() []recipe.Match {
		matches, _ := own.Rule.Apply(p) // it passed validation on this page
		return matches
	})
	var otherPlace *Rival
	for _, c := range candidates {
		if score.Nearness(own.Cost, c.Cost) < near || c.Values == own.Values && (c.Place == own.Place || otherPlace != nil || slices.EqualFunc(c.Answers, own.Answers, sameValues) && len(own.Answers) > 0) {
			continue
		}
		theirs, _ := c.Rule.Apply(p) // a rule that is refused is no rival
		if r := newRival(c.Rule, ours(), theirs); c.Values == own.Values {
			otherPlace = r
		} else if len(r.Adds)+len(r.Drops) > 0 && len(theirs) > 0 && goal.Count == 0 {
			return r
		}
	}
	if own.Features[score.LeftOutLookalikes] > 0 {
		return cmp.Or(lookalikes(goal, own.Rule, ours()), otherPlace)
	}
	return otherPlace
}

func newRival(rule recipe.Rule, ours, theirs []recipe.Match) *Rival {
	return &Rival{Rule: rule, Adds: onlyIn(theirs, ours), Drops: onlyIn(ours, theirs)}
}

// onlyIn returns the distinct values of some matches that others lack.
func onlyIn(matches, others []recipe.Match) []string {
	known := make(map[string]bool, len(others))
	for _, other := range others {
		known[fold.String(other.Value)] = true
	}
	var only []string
	for _, match := range matches {
		if key := fold.String(match.Value); !known[key] {
			known[key], only = true, append(only, match.Value)
		}
	}
	return only
}

// lookalikes returns the rule for every element with the tag and classes of a
// list's first match, or of a row that the list passes over, if that finds more than the
// list outside sidebars and the like.
func lookalikes(goal recipe.Goal, rule recipe.Rule, matches []recipe.Match) *Rival {
	first, p := matches[0].Node, goal.Samples[0].Page
	var traits similarity.Traits
	nodes := make([]*html.Node, len(matches))
	for i, match := range matches {
		nodes[i] = match.Node
	}
	likes := []string{likeSelector(first)}
	if left, _ := traits.LeftOut(slices.Compact(nodes)); len(left) > 0 {
		likes = slices.Compact(append(likes, likeSelector(left[0].Node)))
	}
	if slices.Contains(likes, "") {
		likes = likes[:1]
	}
	if rule.Selector = strings.Join(likes, ", "); rule.Selector == "" {
		return nil
	}
	all, _ := rule.Apply(p) // a selector that is refused finds no lookalikes
	// Whoever rules out one of them has answered the question.
	for _, not := range goal.Not {
		if slices.ContainsFunc(all, func(m recipe.Match) bool { return fold.String(not) == fold.String(m.Value) }) {
			return nil
		}
	}
	apart := func(n *html.Node) bool { return !similarity.Contains(n, first) && (traits.Aside(n) || p.Hides(n)) }
	all = slices.DeleteFunc(all, func(m recipe.Match) bool {
		for n := m.Node; n != nil; n = n.Parent {
			if apart(n) {
				return true
			}
		}
		return false
	})
	if adds := onlyIn(all, matches); len(adds) > 0 {
		return &Rival{Rule: rule, Adds: adds}
	}
	return nil
}

// likeSelector returns a selector for an element's tag and classes, with its parent's if
// it has none, or "" if neither has any.
func likeSelector(n *html.Node) string {
	css := signature(n)
	if n.Parent.Type == html.ElementNode && css == selector.Ident(n.Data) {
		if css = signature(n.Parent) + " > " + css; !strings.Contains(css, ".") {
			return ""
		}
	}
	return css
}

func signature(n *html.Node) string {
	var css strings.Builder
	css.WriteString(selector.Ident(n.Data))
	for class := range strings.FieldsSeq(page.Attr(n, "class")) {
		if names.Classify(class).Kind < names.State {
			css.WriteString("." + selector.Ident(class))
		}
	}
	return css.String()
}
