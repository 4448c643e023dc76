package relocate

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// LeftOut returns the values of a list that some matches lack: those of the rows among
// theirs that have an old value or, if the list is short, a like value under a new name.
func (search *Search) LeftOut(matches []recipe.Match) (values []string) {
	for _, s := range search.scopes {
		g := new(group)
		for _, m := range matches {
			if at := s.ByNode[m.Node]; at != nil {
				g.spots, g.values = append(g.spots, s.Innermost(at)), append(g.values, m.Value)
			}
		}
		values = append(values, s.rest(g, search.field.Rule).values...)
	}
	return values
}

// completed returns a group with the rest of its list, in the page's order, or nil if it is whole.
func (s scope) completed(g *group, rule recipe.Rule) *group {
	rest := s.rest(g, rule)
	if len(rest.spots) == 0 || len(g.spots) != len(g.values) {
		return nil
	}
	values := map[*memory.Spot]string{}
	for _, part := range []*group{g, rest} {
		for i, at := range part.spots {
			values[at] = part.values[i]
		}
	}
	whole := &group{spots: slices.SortedFunc(maps.Keys(values), func(a, b *memory.Spot) int { return a.First - b.First })}
	for _, at := range whole.spots {
		whole.values = append(whole.values, values[at])
	}
	return whole
}

func (s scope) rest(g *group, rule recipe.Rule) *group {
	w, rest := s.wanted, new(group)
	read, err := rule.Reader()
	if err != nil || !w.many || len(g.spots) == 0 {
		return rest
	}
	valueOf := func(at *memory.Spot) string {
		if at == nil || at.Hidden || at.Aside && !g.spots[0].Aside || at.Size > w.longest() {
			return ""
		}
		if values := read(s.Page, at.Node); len(values) == 1 {
			return values[0]
		}
		return ""
	}
	lacking := maps.Clone(w.keys)
	for _, value := range g.values {
		delete(lacking, keyOf(value))
	}
	for row, way := range rowsWithout(g.spots) {
		var found *memory.Spot
		for n := range row.Descendants() {
			if !w.sameRecord || len(lacking) == 0 || len(lacking) == len(w.keys) {
				break
			}
			if n.Type == html.ElementNode && n.Data == g.spots[0].Node.Data && lacking[keyOf(valueOf(s.ByNode[n]))] {
				found = s.ByNode[n]
				break
			}
		}
		if at := s.ByNode[follow(row, way)]; found == nil && valueOf(at) != "" {
			if value := valueOf(at); w.sameRecord && lacking[keyOf(value)] || len(g.values) < w.least && w.isRenamed(at.Node, row, way, value) {
				found = at
			}
		}
		if found != nil {
			rest.spots, rest.values = append(rest.spots, found), append(rest.values, valueOf(found))
		}
	}
	return rest
}

// rowsWithout yields each element that stands among the rows of some spots and holds none,
// with the way up from a spot to such a row.
func rowsWithout(spots []*memory.Spot) iter.Seq2[*html.Node, []*html.Node] {
	return func(yield func(*html.Node, []*html.Node) bool) {
		held := map[*html.Node]int{}
		for _, at := range spots {
			for n := at.Node; n != nil && held[n] < 2; n = n.Parent {
				held[n]++
			}
		}
		searched := map[*html.Node]bool{}
		for _, at := range spots {
			var way []*html.Node
			for n := at.Node; n.Parent != nil && held[n] == 1; n = n.Parent {
				way = append(way, n)
				// One spot does not show which of its ancestors is the row.
				if list := n.Parent; !searched[list] && (held[list] > 1 || len(spots) == 1 && len(way) <= 4) {
					searched[list] = true
					for row := range list.ChildNodes() {
						if row.Type == html.ElementNode && row.Data == n.Data && held[row] == 0 && !yield(row, way) {
							return
						}
					}
				}
			}
		}
	}
}

// follow returns the element that a row has at the start of a way, by tags and their order, or nil.
func follow(row *html.Node, way []*html.Node) *html.Node {
	for _, step := range slices.Backward(way[:len(way)-1]) {
		ours, theirs := withTag(step.Parent, step.Data), withTag(row, step.Data)
		if len(ours) != len(theirs) {
			return nil
		}
		row = theirs[slices.Index(ours, step)]
	}
	return row
}

func withTag(parent *html.Node, tag string) (children []*html.Node) {
	for child := range parent.ChildNodes() {
		if child.Type == html.ElementNode && child.Data == tag {
			children = append(children, child)
		}
	}
	return children
}

// isRenamed reports whether an element differs from the start of a way in a name that is new,
// either its own or its row's.
func (w *wanted) isRenamed(n, row *html.Node, way []*html.Node, value string) bool {
	if len(way) == 1 && row.Data != "li" && row.Data != "tr" || w.looks.Oddness(shape.Excerpt(value)) >= shape.Unlike {
		return false
	}
	known, changed := strings.Fields(w.Neighbours), 0
	for _, step := range way {
		ours, theirs := similarity.Lasting(step).Names, similarity.Lasting(n).Names
		if n = n.Parent; len(ours) == 0 && len(theirs) == 0 || slices.ContainsFunc(theirs, func(name string) bool { return slices.Contains(ours, name) }) {
			continue
		}
		if len(ours) == 0 || len(theirs) == 0 || slices.ContainsFunc(theirs, func(name string) bool { return slices.Contains(known, name) }) || w.meansOther(theirs) {
			return false
		}
		changed++
	}
	return changed > 0
}

// HasMoved reports whether a field's old values stand elsewhere on their page, while its
// rule has come to match something in other markup.
func (search *Search) HasMoved(matches []recipe.Match, best func() (Candidate, error)) bool {
	for _, s := range search.scopes {
		w, at := s.wanted, s.ByNode[matches[0].Node]
		if at == nil || !w.sameRecord || !s.showsOldValue() {
			continue
		}
		own := s.score(s.Innermost(at), recipe.Values(matches))
		if own.features[oldValue] > 0 || w.path.Same(newSnapshot(s.Describe(s.Innermost(at))).path, 0, 3) {
			return false
		}
		c, doubt := best()
		// One value may well be repeated elsewhere, so its markup must be the liker too.
		return doubt == nil && c.HasOldValues() && (len(w.keys) > 1 && c.features[oldValue] >= 0.8 || c.Score-weights[oldValue] >= own.Score)
	}
	return false
}

func (s scope) showsOldValue() bool {
	return slices.ContainsFunc(s.Spots, func(at *memory.Spot) bool {
		return at.Size > 0 && at.Size <= s.wanted.longest() && !at.Hidden && s.wanted.keys[keyOf(page.Text(at.Node))]
	})
}
