package synth

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

const (
	// maxDepth bounds the nesting of frames and shadow roots that is searched.
	maxDepth = 16
	// maxHostSelectors is how many ways into one scope are tried on the other pages.
	maxHostSelectors = 4
)

// rankWithin returns the candidates that lie in the page's frames and shadow roots.
func rankWithin(ctx context.Context, goal recipe.Goal, depth int) ([]Candidate, error) {
	if depth == maxDepth {
		return nil, nil
	}
	for _, hosts := range hostsOf(goal) {
		for _, way := range waysInto(goal, hosts) {
			candidates, err := rank(ctx, goalWithin(goal, recipe.Within(way.Rule.Selector)), depth+1)
			if err != nil || len(candidates) > 0 {
				return enter(way, candidates), err
			}
		}
	}
	return nil, nil
}

// goalWithin returns the goal with each page replaced by what a scope leads to on it.
func goalWithin(goal recipe.Goal, within recipe.Scope) recipe.Goal {
	for _, samples := range []*[]recipe.Sample{&goal.Samples, &goal.Lacking, &goal.Unlabelled} {
		*samples = slices.Clone(*samples)
		for i, sample := range *samples {
			scopes, _ := within.Enter(sample.Page) // a way that is refused leads nowhere
			(*samples)[i].Page = merged(scopes)
		}
	}
	return goal
}

// enter puts a way into their scope before some candidates.
func enter(way Candidate, candidates []Candidate) []Candidate {
	for i := range candidates {
		c := &candidates[i]
		c.Rule.Within = recipe.Within(append([]string{way.Rule.Selector}, c.Rule.Within.Hosts()...)...)
		for f := range score.Vague {
			c.Features[f] += way.Features[f]
		}
		c.Cost = score.Current().Rank.Of(&c.Features)
	}
	return candidates
}

// hostsOf returns the sets of hosts, on the first page, that may hold what is
// wanted: one that holds every example, and for a list all those like it.
func hostsOf(goal recipe.Goal) (sets [][]*html.Node) {
	const most = 3
	sample := goal.Samples[0]
	var traits similarity.Traits
	var all []*html.Node
	for host := range sample.Page.Inner() {
		all = append(all, host)
	}
	for host, inner := range sample.Page.Inner() {
		missing := unreadable(inner, sample.Examples, false, 1)
		oneOfMany := goal.Many() && len(sample.Examples) == 1 && isComponent(host, all)
		if len(missing) == 0 && !oneOfMany {
			sets = append(sets, []*html.Node{host})
		} else if len(missing) < len(sample.Examples) && goal.Many() {
			sets = append(sets, slices.DeleteFunc(slices.Clone(all), func(other *html.Node) bool {
				return traits.Compare(host, other).OtherTag || !traits.Compare(host.Parent, other.Parent).Same()
			}))
		}
		if len(sets) == most {
			break
		}
	}
	return slices.CompactFunc(sets, slices.Equal)
}

// isComponent reports whether a host is one of several of its tag.
func isComponent(host *html.Node, hosts []*html.Node) bool {
	return host.Data != "iframe" && slices.ContainsFunc(hosts, func(other *html.Node) bool { return other != host && other.Data == host.Data })
}

// waysInto returns selectors for some hosts. Only hosts need telling apart, so a
// custom element's tag often does.
func waysInto(goal recipe.Goal, hosts []*html.Node) []Candidate {
	goal.StandardCSS = true
	ways := pin(goal, recipe.Rule{}, hosts, true)
	if len(ways) == 0 {
		ways = []Candidate{{Rule: recipe.Rule{Selector: selector.Ident(hosts[0].Data)}}}
	}
	return ways[:min(len(ways), maxHostSelectors)]
}

// merged returns several scopes as one page, so that they are searched at once.
// Each stands under a tbody, which no selector names.
func merged(scopes []*page.Page) *page.Page {
	if len(scopes) == 1 {
		return scopes[0]
	}
	capture := page.Capture{Hidden: map[*html.Node]bool{}, Inner: map[*html.Node]*page.Page{}}
	root, top := &html.Node{Type: html.DocumentNode}, &html.Node{Type: html.ElementNode, Data: "html"}
	root.AppendChild(top)
	for _, scope := range scopes {
		inner := maps.Collect(scope.Inner())
		var copyChildren func(from, to *html.Node)
		copyChildren = func(from, to *html.Node) {
			for n := range from.ChildNodes() {
				twin := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: slices.Clone(n.Attr)}
				to.AppendChild(twin)
				capture.Hidden[twin], capture.Inner[twin] = scope.Hides(n), inner[n]
				copyChildren(n, twin)
			}
		}
		holder := &html.Node{Type: html.ElementNode, Data: "tbody"}
		top.AppendChild(holder)
		copyChildren(scope.Root(), holder)
		capture.URL = scope.URL()
	}
	return page.FromCapture(root, capture)
}

// unreadable returns the indexes of the examples that are in no scope of a page.
func unreadable(p *page.Page, examples []string, inScripts bool, depth int) (missing []int) {
	s := newSearch(recipe.Goal{Samples: []recipe.Sample{{Page: p, Examples: examples}}})
	for i, x := range s.examples {
		if !slices.ContainsFunc(s.readings([]*example{x}), func(r *reading) bool { return inScripts || r.rule.JSON == "" || r.rule.JSON[0] == '@' }) {
			missing = append(missing, i)
		}
	}
	if len(missing) == 0 || depth == maxDepth {
		return missing
	}
	for _, inner := range p.Inner() {
		theirs := unreadable(inner, examples, inScripts, depth+1)
		if missing = slices.DeleteFunc(missing, func(i int) bool { return !slices.Contains(theirs, i) }); len(missing) == 0 {
			break
		}
	}
	return missing
}
