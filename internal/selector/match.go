package selector

import "golang.org/x/net/html"

// Most selectors are fastest matched the plain way, looking around each element
// afresh, but that can take exponential time. So a matcher earns credit for
// each element and spends it on each look. Once it runs out, it remembers every
// answer, and from then on tests each compound on each element at most once.
const (
	startingCredit   = 4096
	creditPerElement = 24
	bytesPerCredit   = 32
)

// matcher holds the state of one call to Select.
type matcher struct {
	root   *html.Node
	quirks bool
	credit int
	memo   map[question]int32 // nil while credit lasts
	text   []byte             // scratch space for :contains
	forms  formState
	counts map[*Simple]count
}

// question is what a compound, or one of the parts, asks about a node.
type question struct {
	node     *html.Node
	compound *Compound
	part     *Simple
}

// recall spends a credit and returns the remembered answer, if there is one.
func (m *matcher) recall(q question) (answer int32, known bool) {
	if m.credit--; m.memo == nil && m.credit >= 0 {
		return 0, false
	}
	return m.lookUp(q)
}

func (m *matcher) lookUp(q question) (answer int32, known bool) {
	if m.memo == nil {
		m.memo = map[question]int32{}
	}
	answer, known = m.memo[q]
	return answer, known
}

// remember returns answer, having stored it if answers are being kept.
func (m *matcher) remember(q question, answer bool) bool {
	switch {
	case m.memo == nil:
	case answer:
		m.memo[q] = 1
	default:
		m.memo[q] = 0
	}
	return answer
}

func (m *matcher) collect(list List, parent *html.Node, found []*html.Node) []*html.Node {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.ElementNode {
			continue
		}
		m.credit += creditPerElement
		if m.any(list, n) {
			found = append(found, n)
		}
		if n.FirstChild != nil {
			found = m.collect(list, n, found)
		}
	}
	return found
}

func (m *matcher) any(list List, n *html.Node) bool {
	for _, chain := range list {
		// Most elements fail on the tag, and this spares them the calls below.
		if tests := chain[len(chain)-1].tests; len(tests) > 0 && tests[0].Kind == Type && tests[0].Name != n.Data {
			continue
		}
		if m.endsAt(chain, n) {
			return true
		}
	}
	return false
}

func (m *matcher) all(tests []*Simple, n *html.Node) bool {
	for _, part := range tests {
		if !m.test(part, n) {
			return false
		}
	}
	return true
}

// endsAt reports whether chain matches with its last compound on n.
func (m *matcher) endsAt(chain Complex, n *html.Node) bool {
	last := len(chain) - 1
	if !m.all(chain[last].tests, n) {
		return false
	}
	if last == 0 {
		return true
	}
	step := previousElement
	if c := chain[last].Combinator; c == Descendant || c == Child {
		step = parentElement
	}
	return m.search(&chain[last], n, step, func(n *html.Node) bool { return m.endsAt(chain[:last], n) })
}

// startsAt reports whether chain matches with its first compound on n.
func (m *matcher) startsAt(chain Complex, n *html.Node) bool {
	return m.all(chain[0].tests, n) && (len(chain) == 1 || m.leadsTo(chain[1:], n))
}

// leadsTo reports whether a relative chain matches when anchored at n.
func (m *matcher) leadsTo(chain Complex, n *html.Node) bool {
	first := &chain[0]
	if first.Combinator == NextSibling || first.Combinator == LaterSibling {
		return m.search(first, n, nextElement, func(n *html.Node) bool { return m.startsAt(chain, n) })
	}
	q := question{node: n, compound: first}
	if answer, known := m.recall(q); known {
		return answer == 1
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		m.credit--
		if child.Type != html.ElementNode {
			continue
		}
		if m.startsAt(chain, child) || first.Combinator == Descendant && m.leadsTo(chain, child) {
			return m.remember(q, true)
		}
	}
	return m.remember(q, false)
}

// search steps away from an element, as far as c's combinator reaches, and
// reports whether it meets one that is wanted.
func (m *matcher) search(c *Compound, from *html.Node, step func(*html.Node) *html.Node, wanted func(*html.Node) bool) bool {
	oneStep := c.Combinator == Child || c.Combinator == NextSibling
	found, visited := false, 0
	for n := step(from); n != nil; n = step(n) {
		if answer, known := m.recall(question{node: n, compound: c}); known {
			found = answer == 1
			break
		}
		visited++
		if found = wanted(n); found || oneStep {
			break
		}
	}
	// A search through any of the visited elements would end the same way.
	for n := from; m.memo != nil && visited > 0; visited-- {
		n = step(n)
		m.remember(question{node: n, compound: c}, found)
	}
	return found
}

func parentElement(n *html.Node) *html.Node {
	if n.Parent == nil || n.Parent.Type != html.ElementNode {
		return nil
	}
	return n.Parent
}

func previousElement(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && n.Type != html.ElementNode; {
		n = n.PrevSibling
	}
	return n
}

func nextElement(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && n.Type != html.ElementNode; {
		n = n.NextSibling
	}
	return n
}

func top(n *html.Node) *html.Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}
