package views

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/page"
)

// A FocusView is a page's skeleton, opened along the paths to a text.
type FocusView struct {
	// Found is the number of elements that hold the text.
	Found int `json:"found"`
	// View is the outline, for a person or a model to read.
	View string `json:"view"`
	// Tokens is the size of View.
	Tokens int `json:"tokens"`
	// Nearest holds similar texts, if the text was not found.
	Nearest []Place `json:"nearest,omitempty"`
	// Elsewhere holds the other places where a text that was not found does occur.
	Elsewhere []Place `json:"elsewhere,omitempty"`
}

const (
	mostTargets   = 12
	leadTargets   = 4  // get their surroundings before the skeleton is drawn
	mostAncestors = 24 // above these, levels are counted and not drawn
)

// Focus shows where a text stands in a page. Text matches as people type it,
// and exact matches come first. An empty text gives the skeleton alone. The
// view never exceeds the budget; below MinBudget it may be cut short.
func Focus(p *page.Page, text string, budget int) FocusView {
	budget = spendable(budget)
	x := indexText(p)
	hits := x.find(text)
	view := FocusView{Found: len(hits)}
	o := newOutline(newSurvey(p), p.Root(), budget)
	var heading []string
	var targets []*html.Node
	lead := leadTargets
	switch {
	case len(hits) > 0:
		heading, targets = []string{foundLine(hits)}, o.markHits(hits, text)
		if whole := slices.IndexFunc(hits, func(h hit) bool { return h.closeness == partOfText }); whole > 0 {
			lead = min(lead, whole) // a mention in passing can wait
		}
	case fold.String(text) == "":
		heading = []string{"The page's skeleton:\n"}
	default:
		miss := locate(p, x, text)
		view.Nearest, view.Elsewhere = miss.Nearest, miss.Elsewhere
		heading, targets = missLines(miss), o.markPlaces(miss)
	}
	o.planFocus(targets, min(lead, len(targets)))
	render := func(n int) string {
		lines := min(n, len(heading))
		return strings.TrimSuffix(strings.Join(heading[:lines], "")+o.draw(n-lines), "\n")
	}
	view.View = render(tokens.Most(len(heading)+len(o.steps), budget, render))
	view.Tokens = tokens.Count(view.View)
	return view
}

func foundLine(hits []hit) string {
	exact := 0
	for exact < len(hits) && hits[exact].closeness == sameText {
		exact++
	}
	return fmt.Sprintf("Found in %s, %d exact.\n", amount(len(hits), "element", "elements"), exact)
}

func missLines(miss Miss) []string {
	lines := []string{"Not found in the page's text.\n"}
	describe := func(lead string, places []Place) {
		for _, place := range places {
			where := place.where()
			if place.Element != "" {
				where += " (" + place.Element + ")"
			}
			lines = append(lines, fmt.Sprintf("%s %s: %s\n", lead, where, quote(place.Text, full.limits().text)))
		}
	}
	describe("It occurs", miss.Elsewhere)
	describe("Similar,", miss.Nearest)
	if len(lines) == 1 {
		lines = append(lines, "Nothing is similar. Try fewer words, or a text from this skeleton.\n")
	}
	return lines
}

// markHits picks the hits to show: first one from each kind of place, as
// these tell a reader most, then others.
func (o *outline) markHits(hits []hit, text string) []*html.Node {
	const mostCompared = 2000
	var distinct, repeats []hit
	seen := map[string]bool{}
	for _, h := range hits[:min(len(hits), mostCompared)] {
		if place := placeKey(h.node); seen[place] {
			repeats = append(repeats, h)
		} else if seen[place] = true; len(seen) <= mostTargets {
			distinct = append(distinct, h)
		}
	}
	picked := slices.Concat(distinct, repeats[:min(len(repeats), 3)])
	picked = picked[:min(len(picked), mostTargets)]
	slices.SortStableFunc(picked, func(a, b hit) int { return int(a.closeness - b.closeness) })
	var targets []*html.Node
	for _, h := range picked {
		targets = append(targets, h.node)
		o.marks[h.node] = " ← " + [...]string{"exact match", "match, spelled differently", "match in part of the text"}[h.closeness]
		o.excerpts[h.node] = h.excerpt(text)
		if start, end, found := fold.Find(h.run.Data, text); found {
			o.excerpts[h.run] = excerpt(h.run.Data, start, end)
		}
	}
	return targets
}

// placeKey is the same for elements in the same kind of place.
func placeKey(n *html.Node) string {
	var key strings.Builder
	for level := 0; level < 5 && n.Type == html.ElementNode && n.Parent != nil; level, n = level+1, n.Parent {
		class := page.Attr(n, "class")
		key.WriteString(n.Data[:min(len(n.Data), longestTag)] + "." + class[:min(len(class), longestName)] + " ")
	}
	return key.String()
}

func (o *outline) markPlaces(miss Miss) []*html.Node {
	var targets []*html.Node
	for i, place := range slices.Concat(miss.Elsewhere, miss.Nearest) {
		n := place.node
		if n == nil || isNoise(n) || place.In == inComment || o.marks[n] != "" {
			continue
		}
		targets = append(targets, n)
		o.marks[n] = " ← " + place.where()
		if i >= len(miss.Elsewhere) {
			o.marks[n] = " ← similar, " + place.where()
		}
		if place.In == inText {
			o.excerpts[n] = place.Text
		}
	}
	return targets
}

// planFocus orders what to show by its worth to someone writing a selector.
func (o *outline) planFocus(targets []*html.Node, leading int) {
	paths := make([][]*html.Node, len(targets))
	for i, target := range targets {
		paths[i] = pathUp(target)
		for _, n := range paths[i] {
			o.numbered[n] = true
		}
	}
	lead, rest := paths[:leading], paths[leading:]
	for i, path := range lead {
		if i == 0 {
			o.show(bare, path[0])
		}
		o.show(brief, path[:min(len(path), 3)]...)
		o.showLabels(path)
		o.show(full, path[0])
	}
	for _, path := range lead {
		o.show(brief, path...)
	}
	for _, path := range lead[:min(len(lead), 2)] {
		o.unfold(1, path[0])
		o.showNeighbours(path)
		o.showCounterpart(path)
	}
	for _, path := range rest {
		o.show(brief, path[:min(len(path), 2)]...)
	}
	for _, path := range lead {
		o.show(full, path[:min(len(path), 4)]...)
		for _, n := range path[1:] {
			o.show(brief, o.families.of(n).sample(1, 8)...)
		}
	}
	for _, path := range rest {
		o.show(brief, path...)
	}
	o.unfold(mostAncestors, o.root)
}

// pathUp returns an element and its nearest ancestors.
func pathUp(n *html.Node) []*html.Node {
	path := []*html.Node{n}
	for above := range n.Ancestors() {
		if above.Type != html.ElementNode || len(path) > mostAncestors {
			break
		}
		path = append(path, above)
	}
	return path
}

// showLabels shows what may name the target: the nearest thing before it, and
// the head of its table column.
func (o *outline) showLabels(path []*html.Node) {
	near := path[:min(len(path), 3)]
	for _, n := range near {
		if before := o.families.of(n.Parent).beside(n, -1, 1); len(before) > 0 {
			o.show(brief, before...)
			break
		}
	}
	at := slices.IndexFunc(near, grid.IsCell)
	if at < 0 {
		return
	}
	if table := grid.Of(near[at]); table != nil {
		if head, _ := table.Header(near[at]); head != nil {
			o.show(brief, pathUp(head)[:3]...)
		}
	}
}

// showNeighbours shows the siblings of the target and of its nearest ancestors.
func (o *outline) showNeighbours(path []*html.Node) {
	reach := 3
	for _, n := range path {
		f := o.families.of(n.Parent)
		if f.content <= 1 {
			continue
		}
		count := reach
		if f.alike(n) > 3 && n.DataAtom != atom.Td {
			count = 1
		}
		o.show(brief, f.beside(n, -1, count)...)
		o.show(brief, f.beside(n, 1, count)...)
		if reach--; reach == 0 {
			return
		}
	}
}

// showCounterpart opens a neighbouring record at the target's place, which
// shows what stays the same from one record to the next.
func (o *outline) showCounterpart(path []*html.Node) {
	for level := 1; level < min(len(path), 8); level++ {
		record := path[level]
		f := o.families.of(record.Parent)
		for _, other := range slices.Concat(f.beside(record, 1, 3), f.beside(record, -1, 3)) {
			if kindOf(other) != kindOf(record) {
				continue
			}
			if twin := o.follow(other, path[:level]); twin != nil {
				o.show(brief, twin...)
				return
			}
		}
	}
}

// follow walks down from n the way that path leads up, or returns nil.
func (o *outline) follow(n *html.Node, path []*html.Node) []*html.Node {
	twin := []*html.Node{n}
	for _, model := range slices.Backward(path) {
		f, name := o.families.of(n), kindOf(model)
		isAlike := func(m member) bool { return m.node.Type == html.ElementNode && f.kinds[m.kind].name == name }
		at := o.families.of(model.Parent).index[model]
		if at >= len(f.members) || !isAlike(f.members[at]) {
			at = slices.IndexFunc(f.members, isAlike)
		}
		if at < 0 {
			return nil
		}
		n = f.members[at].node
		twin = append(twin, n)
	}
	return twin
}
