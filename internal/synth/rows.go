package synth

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/similarity"
)

// settleByRows judges the members that markup alone leaves in doubt by the rows that the
// sure ones stand in. A row gives one value: what stands beside a sure member is another
// field, and the likest element of a row without one is that row's value.
func (s *search) settleByRows(a *targetSet, members []member, family *similarity.Family) {
	sure := slices.Concat(a.needs...)
	for _, m := range members {
		if m.distance < surelySimilar {
			sure = append(sure, m.element)
		}
	}
	a.lists = map[element]bool{}
	held := map[element]int{}
	for _, e := range sure {
		for ; e != none && held[e] < 2; e = s.parent(e) {
			held[e]++
		}
	}
	// A row is the largest part of a list that holds one sure member.
	rows, rowOfList, alone := s.newSet(), map[element]element{}, 0
	for _, e := range sure {
		row := e
		for held[s.parent(row)] == 1 {
			row = s.parent(row)
		}
		if list := s.parent(row); list != none {
			rows.add(row)
			a.lists[list] = true
			if rowOfList[list] = row; row != e {
				alone++
			}
		}
	}
	onePerRow := 10*alone >= 9*len(sure)
	likest := map[element]*member{}
	// placed are those beside a sure member that differ from it in their place alone.
	var placed []*member
	odd := 0
	for i := range members {
		m := &members[i]
		if m.distance < surelySimilar {
			continue
		}
		row := m.element
		for s.parent(row) != none && held[s.parent(row)] == 0 {
			row = s.parent(row)
		}
		switch like, inList := rowOfList[s.parent(row)]; {
		case held[s.parent(row)] == 1 && onePerRow:
			if family.MarkupDistance(s.node(m.element)) >= twin {
				m.distance = max(m.distance, likelySimilar)
			} else if placed = append(placed, m); m.oddness > 0 {
				odd++
			}
		case !inList || m.barred || m.oddness > 0 || held[row] > 0 || s.tag(like) != s.tag(row):
		case row == m.element && m.distance >= likelySimilar:
		case likest[row] == nil || m.distance < likest[row].distance:
			likest[row] = m
		}
	}
	// Examples may share a place by chance, so there the values decide.
	for _, m := range placed {
		if 3*odd > len(placed) {
			m.distance = max(m.distance, likelySimilar)
		}
	}
	// What also stands beside the sure members is that other field in a row without this one.
	others := map[[2]similarity.Kind]bool{}
	kinds := func(e element) [2]similarity.Kind {
		return [2]similarity.Kind{similarity.KindOf(s.node(e)), similarity.KindOf(s.node(e).Parent)}
	}
	for _, m := range members {
		if onePerRow && m.distance >= surelySimilar && slices.ContainsFunc(s.path(m.element), rows.has) {
			others[kinds(m.element)] = true
		}
	}
	for _, m := range likest {
		if !others[kinds(m.element)] && s.compare(m.element, a.target).Compatible() {
			m.distance = twin
		}
	}
}

// settleCopies keeps one of each pair where most rows show their value twice, as for
// wide and narrow screens: the one that is more like the examples.
func (s *search) settleCopies(a *targetSet, members []member) {
	examples := slices.Concat(a.needs...)
	listed, byElement := slices.Clone(examples), map[element]*member{}
	for i, m := range members {
		if m.distance < likelySimilar {
			listed, byElement[m.element] = append(listed, m.element), &members[i]
		}
	}
	slices.Sort(listed)
	var pairs [][]element
	values := map[string]bool{}
	for i := 0; i+1 < len(listed); i++ {
		first, second := listed[i], listed[i+1]
		value := a.reading.values(first)[0]
		if value != a.reading.values(second)[0] {
			continue
		}
		row := s.path(first)[min(s.stepsToShare(first, second), len(s.path(first))-1)]
		if (i == 0 || !s.contains(row, listed[i-1])) && (i+2 == len(listed) || !s.contains(row, listed[i+2])) {
			pairs, values[value] = append(pairs, listed[i:i+2]), true
		}
	}
	if 3*len(pairs) < len(listed) || len(values) < 2 {
		return
	}
	for _, pair := range pairs {
		extra := pair[1]
		if byElement[extra] == nil || s.nearest(extra, examples)+twin/10 < s.nearest(pair[0], examples) {
			extra = pair[0]
		}
		if m := byElement[extra]; m != nil {
			m.distance = likelySimilar
		}
	}
}

// opener returns the element of a row that opens the list from outside it, or none.
func (s *search) opener(family *similarity.Family, apart []element) element {
	nodes := s.nodes(apart)
	if at := slices.Index(nodes, family.Opener(nodes)); at >= 0 && !s.trees[s.treeOf(apart[at])].page.Hides(nodes[at]) {
		return apart[at]
	}
	return none
}

func (f *forest) nodes(elements []element) []*html.Node {
	nodes := make([]*html.Node, len(elements))
	for i, e := range elements {
		nodes[i] = f.node(e)
	}
	return nodes
}
