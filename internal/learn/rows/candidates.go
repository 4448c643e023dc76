package rows

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A candidate is a selector, and the risk that it fails on another page.
type candidate struct {
	css  string
	cost float64
}

const (
	hookCost     = 1
	layoutCost   = 3
	tagCost      = 4
	utilityCost  = 6
	looseCost    = 5 // of a tag that nothing anchors
	filterCost   = 6
	positionCost = 12
	// siblingsCost makes a row of one element win wherever it does as well.
	siblingsCost = 100

	mostLevels    = 12 // from a value up to its row
	mostAnchors   = 5  // ancestors of a row
	mostCompounds = 3  // for one element
	longestPeriod = 4  // of rows that only their position tells apart
)

// candidates returns selectors for the elements around each field's first value.
func candidates(samples []Sample) []candidate {
	var all []candidate
	visited, listed := map[*html.Node]bool{}, map[string]bool{}
	for _, s := range samples {
		for _, name := range slices.Sorted(maps.Keys(s.Matches)) {
			matches := s.Matches[name]
			if len(matches) < 2 {
				continue
			}
			n, last := matches[0].Node, matches[len(matches)-1].Node
			for level := 0; level < mostLevels && n.Type == html.ElementNode && !visited[n] && !similarity.Contains(n, last); level, n = level+1, n.Parent {
				visited[n] = true
				for _, c := range selectorsFor(n) {
					if !listed[c.css] {
						all, listed[c.css] = append(all, c), true
					}
				}
			}
		}
	}
	return all
}

// selectorsFor returns selectors that match an element and may match its like.
func selectorsFor(n *html.Node) []candidate {
	var all []candidate
	tag, above := selector.Ident(n.Data), anchors(n)
	for _, own := range append(compounds(n, false), filtered(n)...) {
		alone := own
		if own.css == tag || strings.HasPrefix(own.css, tag+":") {
			alone.cost += looseCost
		}
		all = append(all, alone)
		for _, anchor := range above {
			all = append(all, candidate{anchor.css + own.css, anchor.cost + own.cost})
		}
	}
	return all
}

// anchors returns the ways to begin a selector for an element, combinator included.
func anchors(n *html.Node) []candidate {
	var all []candidate
	chain, distance := " > ", 0.0
	for up, level := n.Parent, 0; up != nil && up.Type == html.ElementNode && level < mostAnchors; up, level = up.Parent, level+1 {
		if up.DataAtom == atom.Tbody {
			chain = " " + strings.TrimPrefix(chain, " > ")
			continue
		}
		best := compounds(up, true)
		for _, c := range best[:min(len(best), 2)] {
			all = append(all, candidate{c.css + " ", c.cost + distance})
		}
		all = append(all, candidate{best[0].css + chain, best[0].cost + 2*distance + 0.2})
		chain, distance = " > "+selector.Ident(up.Data)+chain, distance+0.3
	}
	return all
}

// compounds returns the best ways to name an element, and last its tag.
func compounds(n *html.Node, unique bool) []candidate {
	var all []candidate
	tag := selector.Ident(n.Data)
	for _, a := range n.Attr {
		switch key := selector.Ident(a.Key); {
		case a.Key == "id":
			if unique && a.Val != "" && names.Classify(a.Val).Kind <= names.Layout {
				all = append(all, candidate{"#" + selector.Ident(a.Val), hookCost})
			}
		case a.Key == "itemtype", a.Key == "itemprop", a.Key == "role", names.TestID(a.Key) && !strings.ContainsAny(a.Val, "0123456789"):
			all = append(all, candidate{"[" + key + "=" + selector.Quote(a.Val) + "]", hookCost + 0.5})
		case strings.HasPrefix(a.Key, "data-") && !strings.ContainsAny(a.Key, "0123456789"):
			all = append(all, candidate{tag + "[" + key + "]", tagCost + 1})
		}
	}
	for class := range strings.FieldsSeq(page.Attr(n, "class")) {
		switch name := names.Classify(class); {
		case name.Kind == names.Semantic:
			all = append(all, candidate{"." + selector.Ident(class), hookCost})
		case name.Kind == names.Layout:
			all = append(all, candidate{"." + selector.Ident(class), layoutCost})
		case name.Stem != "":
			all = append(all, candidate{"[class*=" + selector.Quote(name.Stem) + "]", layoutCost})
		case name.Kind <= names.Opaque:
			all = append(all, candidate{tag + "." + selector.Ident(class), utilityCost + float64(name.Kind)})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return int(10 * (a.cost - b.cost)) })
	return append(all[:min(len(all), mostCompounds)], candidate{tag, tagCost})
}

// filtered returns ways to tell an element from headings, adverts and the other
// parts of its record, when those have the same tag.
func filtered(n *html.Node) []candidate {
	var all []candidate
	own := compounds(n, false)[0]
	add := func(filter string, cost float64) {
		all = append(all, candidate{own.css + filter, own.cost + cost})
	}
	if n.DataAtom == atom.Tr {
		add(":has(td)", hookCost)
	}
	contents := 0
	for inner := range n.Descendants() {
		if inner.Type != html.ElementNode {
			continue
		}
		if c := compounds(inner, false)[0]; c.cost <= layoutCost || inner.FirstChild != nil && inner.FirstChild.Type == html.TextNode {
			add(":has("+c.css+")", filterCost+c.cost)
			if contents++; contents == mostCompounds {
				break
			}
		}
	}
	if n.DataAtom == atom.Tr || own.cost == tagCost && n.DataAtom != atom.Td {
		for _, step := range periods(n) {
			add(":nth-of-type("+step+")", positionCost)
		}
	}
	return all
}

// periods returns the An+B for every second, third or fourth element from n on.
func periods(n *html.Node) []string {
	position := 1
	for before := n.PrevSibling; before != nil; before = before.PrevSibling {
		if before.Type == html.ElementNode && before.Data == n.Data {
			position++
		}
	}
	var steps []string
	for period := 2; period <= longestPeriod; period++ {
		steps = append(steps, fmt.Sprintf("%dn+%d", period, position))
	}
	return steps
}

// emptyKinds returns a filter against the classes that only rows without any value have,
// such as adverts that the fields leave out.
func emptyKinds(samples []Sample, rows recipe.Rows) (filter string) {
	var empty [][]string
	ofFilled := map[string]bool{}
	for _, s := range samples {
		starts, _ := rows.Within.Select(s.Page, rows.Selector) // a selector that fails has no rows
		for i, row := range s.split(starts, false) {
			classes := strings.Fields(page.Attr(starts[i], "class"))
			if len(row) == 0 {
				empty = append(empty, classes)
				continue
			}
			for _, class := range classes {
				ofFilled[class] = true
			}
		}
	}
	var kinds []string
	for _, classes := range empty {
		at := slices.IndexFunc(classes, func(class string) bool { return !ofFilled[class] && names.Classify(class).Kind == names.Semantic })
		if at >= 0 && len(kinds) < mostCompounds && !slices.Contains(kinds, classes[at]) {
			kinds, filter = append(kinds, classes[at]), filter+":not(."+selector.Ident(classes[at])+")"
		}
	}
	return filter
}
