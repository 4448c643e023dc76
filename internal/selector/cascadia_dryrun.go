package selector

import (
	"slices"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// The steps that cascadia may take. A step is a look at one node, or at
// bytesPerCredit bytes of it.
const (
	baseSteps    = 2_000_000
	stepsPerNode = 32
	// longCount is a count of siblings that shows time to grow with the square of a list.
	// Such counts get the base steps alone, however large the page.
	longCount = 1000
)

// A dryRun walks a document as cascadia would, and counts the steps. cascadia
// can take exponential time and cannot be stopped; a dry run can.
type dryRun struct {
	document *html.Node
	// native, unless nil, checks each test that cascadia is known to get wrong on some pages.
	native *matcher
	steps  int  // those left
	sized  bool // whether the steps for the document's size were added
	failed bool
	// spent is all steps taken, and counted those of long counts.
	spent, counted int
}

type nodeTest func(*html.Node) bool

func newDryRun(document *html.Node, native *matcher) *dryRun {
	return &dryRun{document: document, native: native, steps: baseSteps}
}

// finishes reports whether cascadia would end within its steps, and with no wrong test.
func (d *dryRun) finishes(list List) bool {
	d.visit(d.document, d.list(list))
	return !d.failed
}

func (d *dryRun) visit(parent *html.Node, test nodeTest) {
	for n := parent.FirstChild; n != nil && !d.failed; n = n.NextSibling {
		if d.native != nil {
			d.native.credit += creditPerElement
		}
		test(n)
		if n.FirstChild != nil {
			d.visit(n, test)
		}
	}
}

// spend reports whether the run goes on.
func (d *dryRun) spend(steps int) bool {
	d.spent += steps
	if d.steps -= steps; d.steps < 0 {
		d.overdraw()
	}
	return !d.failed
}

// overdraw measures the document, which most runs end without.
func (d *dryRun) overdraw() {
	if !d.sized {
		d.sized = true
		for range d.document.Descendants() {
			d.steps += stepsPerNode
		}
	}
	d.failed = d.failed || d.steps < 0
}

func (d *dryRun) list(list List) nodeTest {
	chains := make([]nodeTest, len(list))
	for i, chain := range list {
		chains[i] = d.compound(chain[0])
		for _, compound := range chain[1:] {
			chains[i] = d.combine(chains[i], compound.Combinator, d.compound(compound))
		}
	}
	if len(chains) == 1 {
		return chains[0]
	}
	return func(n *html.Node) bool {
		return slices.ContainsFunc(chains, func(chain nodeTest) bool { return chain(n) })
	}
}

func (d *dryRun) combine(left nodeTest, combinator Combinator, right nodeTest) nodeTest {
	step := func(n *html.Node) *html.Node { return n.PrevSibling }
	if combinator == Descendant || combinator == Child {
		step = func(n *html.Node) *html.Node { return n.Parent }
	}
	return func(n *html.Node) bool {
		if !right(n) {
			return false
		}
		for n = step(n); n != nil && !d.failed; n = step(n) {
			if combinator == NextSibling && (n.Type == html.TextNode || n.Type == html.CommentNode) {
				continue
			}
			if found := left(n); found || combinator == Child || combinator == NextSibling {
				return found
			}
		}
		return false
	}
}

func (d *dryRun) compound(compound Compound) nodeTest {
	var tag string
	var tests []nodeTest
	for i := range compound.Parts {
		if part := &compound.Parts[i]; part.Kind == Type {
			tag = part.Name
		} else {
			tests = append(tests, d.checked(part, d.part(part)))
		}
	}
	// Only these, on their own, also match texts, comments and the document in cascadia.
	anyNode := len(compound.Parts) > 0 && !slices.ContainsFunc(compound.Parts, func(part Simple) bool {
		return part.Kind != Lang && part.Kind != Contains && part.Kind != Matches
	})
	return func(n *html.Node) bool {
		if !d.spend(1) || n.Type != html.ElementNode && !anyNode || tag != "" && n.Data != tag {
			return false
		}
		for _, test := range tests {
			if !test(n) {
				return false
			}
		}
		d.failed = d.failed || d.native != nil && n.Type != html.ElementNode
		return true
	}
}

// checked fails the run where a test's answer is not the browser's: through
// quirks mode, caseless or repeated attributes, form states and the like.
func (d *dryRun) checked(part *Simple, test nodeTest) nodeTest {
	alwaysRight := part.Kind == Nth || part.Kind == Not || part.Kind == Contains || part.delegate != nil ||
		part.Kind == Has && !slices.ContainsFunc(part.Args, func(chain Complex) bool { return len(chain) > 1 })
	if d.native == nil || alwaysRight {
		return test
	}
	missesNone := (part.Kind == Class || part.Kind == ID) && !d.native.quirks
	return func(n *html.Node) bool {
		answer := test(n)
		if !d.failed && (answer || !missesNone) && n.Type == html.ElementNode {
			d.failed = answer != d.native.test(part, n)
		}
		return answer
	}
}

func (d *dryRun) part(part *Simple) nodeTest {
	switch {
	case part.Kind == Not:
		inner := d.list(part.Args)
		return func(n *html.Node) bool { return !inner(n) }
	case part.Kind == Has && part.Name == "haschild":
		inner := d.list(part.Args[0][0].Parts[0].Args) // the parser wrote it as :has(> :is(...))
		return d.repeated(func(n *html.Node) bool { return d.below(n, inner, false) })
	case part.Kind == Has:
		inner := d.list(part.Args)
		return d.repeated(func(n *html.Node) bool { return d.below(n, inner, true) })
	}
	compiled, err := cascadia.Parse(part.source)
	d.failed = d.failed || err != nil
	return func(n *html.Node) bool {
		steps := stepsOf(part, n)
		if part.Kind == Nth && steps >= longCount {
			d.counted += steps
			d.failed = d.failed || d.counted > baseSteps
		}
		return d.spend(1+steps) && compiled.Match(n)
	}
}

// repeated charges for a test that is put to one node again, as to a row for each of its
// cells, without running it again.
func (d *dryRun) repeated(test nodeTest) nodeTest {
	var (
		last   *html.Node
		answer bool
		steps  int
	)
	return func(n *html.Node) bool {
		if n == last {
			return d.spend(steps) && answer
		}
		before := d.spent
		answer = test(n)
		last, steps = n, d.spent-before
		return answer
	}
}

func (d *dryRun) below(parent *html.Node, test nodeTest, deep bool) bool {
	for n := parent.FirstChild; n != nil && !d.failed; n = n.NextSibling {
		if test(n) || deep && d.below(n, test, deep) {
			return true
		}
	}
	return false
}

// stepsOf returns what cascadia spends on one test of one node.
func stepsOf(part *Simple, n *html.Node) (steps int) {
	switch part.Kind {
	case ID, Class, Attribute:
		for i := range n.Attr {
			if a := &n.Attr[i]; part.Kind == Attribute && a.Key == part.Name || a.Key == "class" && part.Kind == Class {
				steps += len(a.Val)
			}
		}
		return (steps*weight(part) + len(n.Attr)) / bytesPerCredit
	case Nth:
		return siblingsCounted(part, n)
	case Contains, Matches:
		nodes, bytes := textSize(n, part.Own)
		return nodes + bytes*weight(part)/bytesPerCredit
	}
	for child := n.FirstChild; part.Name == "empty" && child != nil && child.Type != html.ElementNode; child = child.NextSibling {
		steps += 1 + len(child.Data)/bytesPerCredit
	}
	for ; n != nil && (part.Kind == Lang || part.Name == "disabled" || part.Name == "enabled"); n = n.Parent {
		steps++
	}
	return steps
}

// weight is how much slower than a plain search a test reads a byte.
func weight(part *Simple) int {
	if part.pattern != nil {
		return bytesPerCredit * max(1, part.pattern.size)
	}
	return 1
}

// siblingsCounted follows cascadia, which counts from the edge up to a fixed
// position or the element, and through all siblings for a formula from the end.
func siblingsCounted(part *Simple, n *html.Node) (steps int) {
	if n.Parent == nil {
		return 0
	}
	backwards := part.FromEnd && part.A == 0
	sibling, position := n.Parent.FirstChild, 0
	if backwards {
		sibling = n.Parent.LastChild
	}
	for ; sibling != nil && (sibling != n || part.FromEnd && !backwards); steps++ {
		if sibling.Type == html.ElementNode && (!part.OfType || sibling.Data == n.Data) {
			if position++; part.A == 0 && position >= part.B {
				break
			}
		}
		if backwards {
			sibling = sibling.PrevSibling
		} else {
			sibling = sibling.NextSibling
		}
	}
	return steps
}

func textSize(n *html.Node, own bool) (nodes, bytes int) {
	if n.Type == html.TextNode {
		return 1, len(n.Data)
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if nodes++; !own || child.Type == html.TextNode {
			innerNodes, innerBytes := textSize(child, own)
			nodes, bytes = nodes+innerNodes, bytes+innerBytes
		}
	}
	return nodes, bytes
}
