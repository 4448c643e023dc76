package synth

import (
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/fold"
)

// ruledOut returns the elements of a pool that the goal's unwanted texts stand for.
func (s *search) ruledOut(a *targetSet, pool set) (out []element) {
	if len(s.not) == 0 {
		return nil
	}
	type place struct {
		tree int
		text string
	}
	same := map[place][]element{}
	for e := range pool.all() {
		if text := s.unwantedText(a, e); text != "" {
			at := place{s.treeOf(e), text}
			same[at] = append(same[at], e)
		}
	}
	examples := s.nodes(slices.Concat(a.needs...))
	for _, elements := range same {
		spared := s.traits.Spare(s.nodes(elements), examples)
		out = append(out, slices.DeleteFunc(elements, func(e element) bool { return slices.Contains(spared, s.node(e)) })...)
	}
	slices.Sort(out)
	return out
}

// unwantedText returns the unwanted text that an element gives, or that it gives with
// more around it because it is wider than the element of that text.
func (s *search) unwantedText(a *targetSet, e element) string {
	for _, value := range a.reading.values(e) {
		text := fold.String(value)
		if s.not[text] {
			return text
		}
		for inner := e + 1; inner < min(s.entries[e].end, e+maxContents); inner++ {
			if part := s.folded(inner); s.not[part] && strings.Contains(text, part) {
				return part
			}
		}
	}
	return ""
}

// isWider reports whether an element gives more than the text that rules it out.
func (s *search) isWider(a *targetSet, e element) bool {
	return !slices.ContainsFunc(a.reading.values(e), func(value string) bool { return s.not[fold.String(value)] })
}

// likeRuledOut returns a test for the elements whose rows are marked as one that is ruled out is.
func (s *search) likeRuledOut(a *targetSet, ruledOut []element) func(element) bool {
	const mostCompared = 8
	examples := slices.Concat(a.needs...)
	nodes := s.nodes(examples)
	var marks [][]string
	for _, e := range ruledOut[:min(len(ruledOut), mostCompared)] {
		marks = append(marks, s.traits.Marks(s.node(e), nodes))
	}
	return func(e element) bool {
		// Mere nearness on the page, which also counts in a distance, makes nothing alike.
		return len(ruledOut) > 0 && s.nearest(e, ruledOut)+twin < s.nearest(e, examples) ||
			slices.ContainsFunc(marks, func(marks []string) bool { return s.traits.HasMarks(s.node(e), marks, nodes) })
	}
}
