package relocate

import (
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
	nodes := make([]*html.Node, len(g.spots))
	for i, at := range g.spots {
		nodes[i] = at.Node
	}
	hasOld, lost := w.sameRecord && len(lacking) > 0, false
	for gap := range similarity.Gaps(slices.Compact(nodes)) {
		at := s.ByNode[gap.Node]
		value := valueOf(at)
		isLost := hasOld && lacking[keyOf(value)] || value != "" && len(g.values) < w.least && gap.Renamed && w.fitsGap(gap.Node, value)
		for n := range gap.Row.Descendants() {
			if isLost || !hasOld || len(lacking) == len(w.keys) {
				break
			}
			if n.Type == html.ElementNode && n.Data == nodes[0].Data && lacking[keyOf(valueOf(s.ByNode[n]))] {
				at, value, isLost = s.ByNode[n], valueOf(s.ByNode[n]), true
			}
		}
		if lost = lost || isLost; isLost || value != "" && gap.Unchanged {
			rest.spots, rest.values = append(rest.spots, at), append(rest.values, value)
		}
	}
	if !lost {
		return new(group)
	}
	return rest
}

// fitsGap reports whether an element has a value of the field's form, and no name of a neighbour.
func (w *wanted) fitsGap(n *html.Node, value string) bool {
	own := similarity.Lasting(n).Names
	return w.looks.Oddness(shape.Excerpt(value)) < shape.Unlike && !w.meansOther(own) &&
		!slices.ContainsFunc(strings.Fields(w.Neighbours), func(name string) bool { return slices.Contains(own, name) })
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
