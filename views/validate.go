package views

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/region"
	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Verdict says whether a rule meets a goal.
type Verdict struct {
	Passed bool `json:"passed"`
	// Problems names what is missing or extra.
	Problems []string `json:"problems"`
	// Values is what the rule finds on the first page.
	Values []string `json:"values"`
	// Notes says, of a standard selector that passed, why goquery and cascadia
	// would not find the same elements. Without notes it is proven in them too.
	Notes []string `json:"notes,omitempty"`
}

// Validate judges a rule. It passes only if, on every page, each example is one
// of the values, no unwanted text is, the count fits, and every other match is
// the same kind of element in the same kind of place as an example's; and only
// if the rule does not test for an example's own value.
//
// On a sample that has no Examples but Pointed elements, such as a control, the
// rows of a list or a "next" link, the rule must instead select exactly those
// elements, through its Within. They need no text, and goal.Count is not asked of them.
//
// Either way, the selector may not name tbody, take the whole page, test for what
// the goal avoids or find anything on a page that lacks the field, and must
// be standard CSS if the goal says so. A standard selector that passes is also
// tried in goquery, and the verdict's Notes say if it fails there.
//
// A rule that cannot be applied, such as a selector that does not parse, is an error.
func Validate(goal recipe.Goal, rule recipe.Rule) (Verdict, error) {
	parsed, err := selector.Parse(rule.Selector)
	if err != nil {
		return Verdict{}, err
	}
	if !slices.ContainsFunc(goal.Samples, func(s recipe.Sample) bool { return len(s.Examples)+len(s.Pointed) > 0 }) {
		return Verdict{}, fmt.Errorf("there is nothing to validate %s against: give an example", rule.Selector)
	}
	verdict := Verdict{Problems: []string{}}
	if goal.StandardCSS && !parsed.Standard() {
		verdict.Problems = append(verdict.Problems, "the selector is not standard CSS")
	}
	if namesTbody(parsed) && !pointsAtTbody(goal) {
		verdict.Problems = append(verdict.Problems, "the selector names tbody, which some parsers do not add; leave it out")
	}
	verdict.Problems = append(verdict.Problems, avoided(goal, rule)...)
	trials := make([]trial, len(goal.Samples))
	var examples []*html.Node
	traits := &similarity.Traits{AcrossScopes: rule.Within != ""}
	for i, sample := range goal.Samples {
		if trials[i], err = newTrial(sample, rule, goal.Rows); err != nil {
			return Verdict{}, err
		}
		if goal.Many() {
			nodes := trials[i].exampleNodes(traits)
			examples, trials[i].hasExample = append(examples, nodes...), len(nodes) > 0
		}
	}
	verdict.Values = recipe.Values(trials[0].matches)

	onPage := func(t trial, text string) string {
		if len(trials) == 1 {
			return text
		}
		return fmt.Sprintf("on %s: %s", cmp.Or(t.Name, "a page"), text)
	}
	family := similarity.New(examples, traits)
	for _, t := range trials {
		var problems []string
		if t.byElements() {
			problems = slices.Concat(t.misselected(), t.unwanted(goal.Not, rule, examples))
		} else {
			problems = slices.Concat(t.missing(), t.unwanted(goal.Not, rule, examples), t.miscounted(goal), t.selfTests(parsed, rule))
		}
		if t.takesWholePage() && rule == (recipe.Rule{Selector: rule.Selector, Unstruck: rule.Unstruck}) {
			problems = append(problems, "the selector matches the whole page")
		}
		if t.hasExample {
			problems = append(problems, t.unrelated(family)...)
		}
		for _, problem := range problems {
			verdict.Problems = append(verdict.Problems, onPage(t, problem))
		}
	}
	verdict.Problems = append(verdict.Problems, foundWhereLacking(goal, rule)...)
	verdict.Passed = len(verdict.Problems) == 0
	if verdict.Passed && parsed.Standard() {
		for _, t := range trials {
			if err := t.checkGoquery(); err != nil {
				verdict.Notes = []string{onPage(t, "the selector is standard CSS, but not proven in goquery: "+err.Error())}
				break
			}
		}
	}
	return verdict, nil
}

// Render returns the verdict as text of at most budget tokens.
func (v Verdict) Render(budget int) string {
	if v.Passed {
		passed := fmt.Sprintf("passed with %s: %s", counted(len(v.Values), "value"), quoteSome(v.Values))
		return tokens.Truncate(strings.Join(append([]string{passed}, v.Notes...), "\nnote: "), budget)
	}
	return tokens.Truncate("failed:\n- "+strings.Join(v.Problems, "\n- "), budget)
}

// pointsAtTbody reports whether sections of a table are the answer. Those are in its source.
func pointsAtTbody(goal recipe.Goal) bool {
	first := goal.Samples[0]
	return len(first.Examples) == 0 && len(first.Pointed) > 0 && first.Pointed[0].Data == "tbody"
}

func namesTbody(parsed *selector.Selector) bool {
	for compound := range parsed.Tree().Compounds() {
		for _, part := range compound.Parts {
			if part.Kind == selector.Type && part.Name == "tbody" {
				return true
			}
		}
	}
	return false
}

// A trial is a rule's result on one page.
type trial struct {
	recipe.Sample
	// selections holds the selector's elements in each scope of the rule.
	selections []*page.Selection
	matches    []recipe.Match
	// byValue lists the matches that have each folded value.
	byValue map[string][]int
	// hasExample is set, for a list, if an example is among the matches.
	hasExample bool
}

func newTrial(sample recipe.Sample, rule recipe.Rule, rows *recipe.Rows) (trial, error) {
	read, err := rule.Reader()
	if err != nil {
		return trial{}, err
	}
	scopes, err := rule.Within.Enter(sample.Page)
	if err != nil {
		return trial{}, err
	}
	t := trial{Sample: sample}
	for _, scope := range scopes {
		selection, err := scope.Query(rule.Selector)
		if err != nil {
			return trial{}, err
		}
		nodes := selection.Nodes
		if rule.Column != "" {
			if nodes, err = grid.Select(scope.Select, rule.Selector, rule.Column); err != nil {
				return trial{}, err
			}
		}
		if rule.In != "" {
			nodes = region.Narrow(nodes, rule.In, rule.Exact, scope.Hides)
			selection.Nodes = nodes
		}
		t.selections, t.matches = append(t.selections, selection), slices.Grow(t.matches, len(nodes))
		for _, n := range nodes {
			for _, value := range read(scope, n) {
				t.matches = append(t.matches, recipe.Match{Node: n, Value: value})
			}
		}
	}
	if rows != nil {
		starts, err := rows.Within.Select(sample.Page, rows.Selector)
		if err != nil {
			return trial{}, err
		}
		index := rowindex.New(starts, rows.Siblings)
		t.matches = slices.DeleteFunc(t.matches, func(m recipe.Match) bool { return index.RowOf(m.Node) < 0 })
	}
	t.byValue = make(map[string][]int, len(t.matches))
	for i, match := range t.matches {
		key := fold.String(match.Value)
		t.byValue[key] = append(t.byValue[key], i)
	}
	return t, nil
}

func (t trial) checkGoquery() error {
	for _, selection := range t.selections {
		if err := selection.CheckGoquery(); err != nil {
			return err
		}
	}
	return nil
}

// exampleNodes returns one matched element for each example that was found. An
// example may also stand in a menu, which must not make the menu one of the list, so those
// that occur once lead and the others follow the nearest of them.
func (t trial) exampleNodes(traits *similarity.Traits) []*html.Node {
	var found [][]int
	for _, example := range t.Examples {
		if at := t.byValue[fold.String(example)]; len(at) > 0 {
			found = append(found, at)
		}
	}
	slices.SortStableFunc(found, func(a, b []int) int { return len(a) - len(b) })
	var nodes []*html.Node
	var leader *similarity.Family
	for _, at := range found {
		nearest := at[0]
		if leader == nil {
			leader = similarity.New([]*html.Node{t.matches[nearest].Node}, traits)
		} else {
			nearest = slices.MinFunc(at, func(a, b int) int {
				return cmp.Compare(leader.Distance(t.matches[a].Node), leader.Distance(t.matches[b].Node))
			})
		}
		nodes = append(nodes, t.matches[nearest].Node)
	}
	return nodes
}

func (t trial) takesWholePage() bool {
	whole := func(n *html.Node) bool { return n.Data == "body" || n.Data == "html" }
	if t.byElements() {
		return slices.ContainsFunc(t.selected(), whole)
	}
	return slices.ContainsFunc(t.matches, func(m recipe.Match) bool { return whole(m.Node) })
}

func (t trial) missing() []string {
	var problems []string
	typed := map[string]int{}
	for _, example := range t.Examples {
		key := fold.String(example)
		if typed[key]++; typed[key] == 1 && len(t.byValue[key]) == 0 {
			problems = append(problems, fmt.Sprintf("missing: %s %s", quoteText(example), t.whyMissing(key)))
		}
	}
	return problems
}

func (t trial) whyMissing(example string) string {
	if len(t.matches) == 0 {
		return "was not found: the rule gives no values"
	}
	for _, match := range t.matches {
		if strings.Contains(fold.String(match.Value), example) {
			return fmt.Sprintf("is only a part of %s, from %s; select a smaller element or cut the value",
				quoteText(match.Value), placeOf(match.Node))
		}
	}
	return "is not among the values " + quoteSome(recipe.Values(t.matches))
}

func (t trial) miscounted(goal recipe.Goal) []string {
	switch {
	case goal.Count > 0 && len(t.matches) != goal.Count:
		return []string{fmt.Sprintf("count: %s, not %d", counted(len(t.matches), "value"), goal.Count)}
	case !goal.Many() && len(t.byValue) > 1 && len(t.Examples) > 0:
		others := slices.DeleteFunc(recipe.Values(t.matches), func(value string) bool {
			return fold.String(value) == fold.String(t.Examples[0])
		})
		return []string{"extra: one example means one value, but the rule also gives " + quoteSome(others)}
	}
	return nil
}

func (t trial) unrelated(family *similarity.Family) []string {
	var values []string
	var apart []*html.Node
	for _, match := range t.matches {
		if family.Distance(match.Node) >= similarity.Unrelated {
			values, apart = append(values, match.Value), append(apart, match.Node)
		}
	}
	if len(apart) == 0 || len(apart) == 1 && family.Opener(apart) != nil {
		return nil
	}
	return []string{fmt.Sprintf("extra: %s of another kind or place than the examples, first from %s: %s",
		counted(len(values), "value"), placeOf(apart[0]), quoteSome(values))}
}

// placeOf names an element and its nearest ancestors, as in "nav > ul.menu > li".
func placeOf(n *html.Node) string {
	var steps []string
	for ; n != nil && n.Type == html.ElementNode && len(steps) < 4; n = n.Parent {
		step := selector.Ident(n.Data)
		if classes := strings.Fields(page.Attr(n, "class")); len(classes) > 0 && len(classes[0]) <= 40 {
			step += "." + selector.Ident(classes[0])
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return strings.Join(steps, " > ")
}

func quoteText(text string) string {
	if short := fmt.Sprintf("%.60s", text); len(short) < len(text) {
		text = short + "…"
	}
	return fmt.Sprintf("%q", text)
}

func quoteSome(values []string) string {
	const shown = 5
	var quoted []string
	for _, value := range values[:min(len(values), shown)] {
		quoted = append(quoted, quoteText(value))
	}
	if len(values) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(values)-shown)
	}
	return strings.Join(quoted, ", ")
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
