package similarity

import "golang.org/x/net/html"

// An alignment pairs an element's ancestors so far with a model's below a level.
type alignment struct {
	level       int
	scale, cost float64
}

// keepCheapest adds an alignment unless one that has come as far costs no more.
func keepCheapest(alignments []alignment, a alignment, budget float64) []alignment {
	if a.cost >= budget {
		return alignments
	}
	for i, have := range alignments {
		if have.level == a.level && have.scale == a.scale {
			alignments[i].cost = min(have.cost, a.cost)
			return alignments
		}
	}
	return append(alignments, a)
}

// align returns the least cost of pairing an element's ancestors with a model's, up to
// where they meet, or the budget if that is less. The budget allows a few gaps only, so
// few alignments are open at a time and the work is linear in the depth.
func (f *Family) align(n *html.Node, m *model, scale, budget float64) float64 {
	var buffers [2][16]alignment
	open, next := append(buffers[0][:0], alignment{level: 1, scale: scale}), buffers[1][:0]
	for n = n.Parent; n != nil && len(open) > 0; n = n.Parent {
		t := f.traits.of(n)
		for i := 0; i < len(open); i++ {
			a := open[i]
			if a.level >= len(m.steps) {
				continue
			}
			s := &m.steps[a.level]
			// Like components have a shadow root each.
			if n == s.node || f.traits.AcrossScopes && n.Type == html.DocumentNode && s.node.Type == html.DocumentNode {
				budget = min(budget, a.cost)
				continue
			}
			paired, above := f.difference(n, s, a.scale), a.scale
			if paired > extraName && a.level == m.span-1 && f.traits.inOtherState(n, s.node) {
				paired = extraName
			}
			// The more of a record's own markup agrees, the less it matters what holds the record.
			if t.semantic && t.shared(s.required) > 0 && paired <= extraName*a.scale {
				above = max(a.scale*agreed, vouched)
			}
			next = keepCheapest(next, alignment{a.level + 1, above, a.cost + paired}, budget)
			gap := a.cost + wrapper*a.scale
			if !t.aside {
				next = keepCheapest(next, alignment{a.level, a.scale, gap}, budget)
			}
			if gap < budget {
				open = append(open, alignment{a.level + 1, a.scale, gap})
			}
		}
		open, next = next, open[:0]
	}
	return budget
}

// depth counts an element's ancestors. Elements mostly come in document order, so the
// last one's is a start.
func (ts *Traits) depth(n *html.Node) int {
	depth := 0
	for up := n; up.Parent != nil; up, depth = up.Parent, depth+1 {
		if up == ts.measured {
			depth += ts.measuredDepth
			break
		}
	}
	ts.measured, ts.measuredDepth = n, depth
	return depth
}
