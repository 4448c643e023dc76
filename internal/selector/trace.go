package selector

import "golang.org/x/net/html"

// A Step is a compound and the element that it matched, or nil.
type Step struct {
	*Compound
	Element *html.Node
}

// Trace returns, for each selector of the list, how it comes to the first of some
// elements that it matches. Of several ways it takes the nearest.
func (s *Selector) Trace(elements []*html.Node) [][]Step {
	traces := make([][]Step, len(s.list))
	for i, chain := range s.list {
		steps := make([]Step, len(chain))
		for at := range chain {
			steps[at].Compound = &chain[at]
		}
		for _, n := range elements {
			m := matcher{root: top(n), credit: startingCredit}
			if m.endsAt(chain, n) {
				m.retrace(chain, n, steps)
				break
			}
		}
		traces[i] = steps
	}
	return traces
}

// retrace fills in the steps of a chain that is known to end at n.
func (m *matcher) retrace(chain Complex, n *html.Node, steps []Step) {
	for last := len(chain) - 1; n != nil; last-- {
		if steps[last].Element = n; last == 0 {
			return
		}
		step := previousElement
		if c := chain[last].Combinator; c == Descendant || c == Child {
			step = parentElement
		}
		for n = step(n); n != nil && !m.endsAt(chain[:last], n); {
			n = step(n)
		}
	}
}

// Matches reports whether the selector matches an element.
func (s *Selector) Matches(n *html.Node) bool {
	m := matcher{root: top(n), credit: startingCredit}
	return m.any(s.list, n)
}
