package rows

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/similarity"
)

// mostLevels bounds the way from a value up to its row.
const mostLevels = 40

// A proposal is some elements of each sample that would make records as rows.
type proposal struct {
	starts [][]*html.Node
	fit    fit
}

// propose returns sets of elements that are like one around some field's first
// value, the best fit first.
func propose(ctx context.Context, samples []Sample) []proposal {
	var proposals []proposal
	var tried [][][]*html.Node
	traits := &similarity.Traits{AcrossScopes: true}
	visited := map[*html.Node]bool{}
	for _, s := range samples {
		for _, field := range slices.Sorted(maps.Keys(s.Matches)) {
			matches := s.Matches[field]
			if len(matches) < 2 {
				continue
			}
			n, last := matches[0].Node, matches[len(matches)-1].Node
			for level := 0; level < mostLevels && n.Type == html.ElementNode && !visited[n] && mayBeRow(n, last) && ctx.Err() == nil; level, n = level+1, n.Parent {
				visited[n] = true
				for _, starts := range newModel(n, traits).rowSets(samples, field) {
					if ctx.Err() != nil || slices.ContainsFunc(tried, func(earlier [][]*html.Node) bool { return slices.EqualFunc(earlier, starts, slices.Equal) }) {
						continue
					}
					tried = append(tried, starts)
					if f, ok := fitOf(samples, starts); ok {
						proposals = append(proposals, proposal{starts, f})
					}
				}
			}
		}
	}
	slices.SortStableFunc(proposals, func(a, b proposal) int { return a.fit.compare(b.fit) })
	return proposals
}

// mayBeRow reports whether an element leaves a list's last value to another row,
// which may be one of its kind inside it, as a reply is.
func mayBeRow(n, last *html.Node) bool {
	if !similarity.Contains(n, last) {
		return true
	}
	kind := similarity.KindOf(n)
	for ; last != n; last = last.Parent {
		if last.Data == kind.Tag && similarity.KindOf(last) == kind {
			return true
		}
	}
	return false
}

// A model is an element that may be a row.
type model struct {
	node      *html.Node
	depth     int
	family    *similarity.Family
	distances map[*html.Node]float64
}

func newModel(n *html.Node, traits *similarity.Traits) *model {
	return &model{n, depthOf(n), similarity.New([]*html.Node{n}, traits), map[*html.Node]float64{}}
}

func (m *model) distance(n *html.Node) float64 {
	distance, known := m.distances[n]
	if !known {
		distance = m.family.MarkupDistance(n)
		m.distances[n] = distance
	}
	return distance
}

// rowSets returns the elements like the model that hold values, in several senses
// of "like": those that hold the model's field, and those that hold any.
func (m *model) rowSets(samples []Sample, field string) (sets [][][]*html.Node) {
	kind := similarity.KindOf(m.node)
	related := func(n *html.Node) bool { return n.Data == kind.Tag || kind.Names(n) }
	for _, like := range []func(*html.Node) bool{
		func(n *html.Node) bool { return related(n) && m.distance(n) < similarity.Unrelated },
		func(n *html.Node) bool { return n.Data == kind.Tag && similarity.KindOf(n) == kind },
		related,
	} {
		var own, all [][]*html.Node
		for _, s := range samples {
			rows := m.rowsOf(s, field, like, nil)
			own = append(own, rows)
			for _, other := range slices.Sorted(maps.Keys(s.Matches)) {
				if other != field {
					rows = m.rowsOf(s, other, like, rows)
				}
			}
			all = append(all, rows)
		}
		sets = append(sets, own, all)
	}
	var nested [][]*html.Node
	for _, s := range samples {
		nested = append(nested, s.nearest(kind))
	}
	return append(sets, nested)
}

// nearest returns the nearest element of a kind around each value. These may hold one another.
func (s Sample) nearest(kind similarity.Kind) (rows []*html.Node) {
	seen := map[*html.Node]bool{}
	for _, field := range slices.Sorted(maps.Keys(s.Matches)) {
		for _, match := range s.Matches[field] {
			for n := match.Node; n != nil && !seen[n]; n = n.Parent {
				if seen[n] = true; n.Data == kind.Tag && similarity.KindOf(n) == kind {
					rows = append(rows, n)
					break
				}
			}
		}
	}
	return rows
}

// rowsOf adds to the known rows, for each value of a field that is in none, the
// element around it that is most like the model. Rows never hold one another.
func (m *model) rowsOf(s Sample, field string, like func(*html.Node) bool, known []*html.Node) []*html.Node {
	rows := slices.Clip(known)
	isRow, holdsRow := map[*html.Node]bool{}, map[*html.Node]bool{}
	mark := func(row *html.Node) {
		isRow[row] = true
		for up := row.Parent; up != nil && !holdsRow[up]; up = up.Parent {
			holdsRow[up] = true
		}
	}
	for _, row := range rows {
		mark(row)
	}
	var path []*html.Node
	for _, match := range s.Matches[field] {
		// What holds a row is in none, so the way up ends there.
		path = path[:0]
		for n := match.Node; n.Parent != nil && !holdsRow[n]; n = n.Parent {
			path = append(path, n)
		}
		if slices.ContainsFunc(path, func(n *html.Node) bool { return isRow[n] }) {
			continue
		}
		var best *html.Node
		bestOffset, deepest := 0, depthOf(match.Node)
		for level, n := range path[:min(len(path), mostLevels)] {
			if !like(n) {
				continue
			}
			offset := max(deepest-level-m.depth, m.depth-deepest+level)
			if best == nil || cmp.Or(cmp.Compare(m.distance(n), m.distance(best)), cmp.Compare(offset, bestOffset)) < 0 {
				best, bestOffset = n, offset
			}
		}
		if best != nil {
			rows = append(rows, best)
			mark(best)
		}
	}
	return rows
}

func depthOf(n *html.Node) (depth int) {
	for ; n.Parent != nil; n = n.Parent {
		depth++
	}
	return depth
}
