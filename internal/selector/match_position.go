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
	if part.Args == nil && !part.FromEnd && m.memo == nil && m.credit >= 0 {
		return m.positionAfterLast(part, n)
	}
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

// A count is an element's position, or one that is already too high for the part.
type count struct {
	node     *html.Node
	position int
}

// positionAfterLast goes on from the last long count. Elements mostly come in document
// order, so a long list is counted once, without remembering every row.
func (m *matcher) positionAfterLast(part *Simple, n *html.Node) (position int) {
	const long = 16
	last, steps, resumed := m.counts[part], 0, false
	for sibling := n; sibling != nil && !resumed && (part.A > 0 || position <= part.B); sibling = previousElement(sibling) {
		if steps++; part.OfType && sibling.Data != n.Data {
			continue
		}
		if resumed = sibling == last.node; resumed {
			position += last.position
		} else {
			position++
		}
	}
	if last.node != nil || steps <= long { // the first long count is free
		m.credit -= steps
	}
	if resumed || steps > long {
		if m.counts == nil {
			m.counts = map[*Simple]count{}
		}
		m.counts[part] = count{n, position}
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
