package selector

import "golang.org/x/net/html"

func (m *matcher) testPosition(part *Simple, n *html.Node) bool {
	position := m.position(part, n)
	if position == 0 {
		return false
	}
	offset := position - part.B
	if part.A == 0 {
		return offset == 0
	}
	return offset%part.A == 0 && offset/part.A >= 0
}

// position returns n's place among the siblings that part counts, or 0 if it
// has none that could match.
func (m *matcher) position(part *Simple, n *html.Node) int {
	position := 0
	for sibling := n; sibling != nil; sibling = towardsStart(part, sibling) {
		if m.credit--; m.credit < 0 || m.memo != nil {
			return m.rememberedPosition(part, n)
		}
		if (!part.OfType || sibling.Data == n.Data) && (part.Args == nil || m.any(part.Args, sibling)) {
			position++
		}
		if position == 0 || part.A <= 0 && position > part.B {
			return 0
		}
	}
	return position
}

// rememberedPosition numbers all of n's siblings the first time one is asked about.
func (m *matcher) rememberedPosition(part *Simple, n *html.Node) int {
	if position, known := m.lookUp(question{node: n, part: part}); known {
		return int(position)
	}
	first := n
	for sibling := n; sibling != nil; sibling = towardsStart(part, sibling) {
		first = sibling
	}
	step := nextElement
	if part.FromEnd {
		step = previousElement
	}
	counts := map[string]int32{}
	for sibling := first; sibling != nil; sibling = step(sibling) {
		var position int32
		if part.Args == nil || m.any(part.Args, sibling) {
			group := ""
			if part.OfType {
				group = sibling.Data
			}
			counts[group]++
			position = counts[group]
		}
		m.memo[question{node: sibling, part: part}] = position
	}
	return int(m.memo[question{node: n, part: part}])
}

// towardsStart steps to the side that part counts from.
func towardsStart(part *Simple, n *html.Node) *html.Node {
	if part.FromEnd {
		return nextElement(n)
	}
	return previousElement(n)
}
