// Package region narrows elements to the row, card, dialog or section that holds a text.
package region

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// A Region is a row, card, dialog or section that holds a text.
type Region struct {
	Node *html.Node
	// Holder is the innermost element with the text, and Whole is set if that is all its text.
	Holder *html.Node
	Whole  bool
	// Elements are those of the given ones that belong to the region.
	Elements []*html.Node
}

// Holding returns the regions that hold a text and any of the elements, in document
// order. More than one means that the text is ambiguous: the caller must not pick.
//
// The text counts as whole words, shown before hidden, and as a whole cell before
// part of one. A row that holds it and has none of the elements never borrows its
// neighbour's. Elements may be of several documents. hides may be nil.
func Holding(elements []*html.Node, text string, hides func(*html.Node) bool) []Region {
	under := map[*html.Node][]*html.Node{}
	var all []mention
	for _, n := range elements {
		for up := n; up != nil; up = up.Parent {
			if under[up] = append(under[up], n); up.Parent == nil && len(under[up]) == 1 {
				all = append(all, mentions(up, text, hides)...)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b mention) int { return b.rank - a.rank })
	const mostRivals = 20
	var found []Region
	var without []mention // better mentions, in regions that have none of the elements
	best := 0
	for i, m := range all {
		if m.rank < best {
			break
		}
		r := around(m, under)
		if len(r.Elements) == 0 {
			without = append(without, m)
			continue
		}
		outdone := slices.ContainsFunc(slices.Concat(without, all[i+1:min(i+1+mostRivals, len(all))]), func(o mention) bool {
			twin := twinHolding(r.Node, o.node)
			// A row is named by its first cells; a later one may refer to another row.
			return twin != nil && (o.rank > m.rank || o.rank == m.rank && isRow(twin) && len(under[twin]) == 0 && cellOf(twin, o.node) < cellOf(r.Node, m.node))
		})
		if !outdone && (len(found) == 0 || found[len(found)-1].Node != r.Node) {
			found, best = append(found, r), m.rank
		}
	}
	return innermost(found)
}

// Narrow returns the elements of the regions that hold a text; if exact, as all the text of an element.
func Narrow(elements []*html.Node, text string, exact bool, hides func(*html.Node) bool) []*html.Node {
	return Elements(slices.DeleteFunc(Holding(elements, text, hides), func(r Region) bool { return exact && !r.Whole }))
}

// Elements returns the elements of all the regions.
func Elements(regions []Region) (all []*html.Node) {
	for _, r := range regions {
		all = append(all, r.Elements...)
	}
	return all
}

func innermost(regions []Region) []Region {
	covered := map[*html.Node]bool{}
	for _, r := range regions {
		for up := range r.Node.Ancestors() {
			covered[up] = true
		}
	}
	return slices.DeleteFunc(regions, func(r Region) bool {
		drop := covered[r.Node]
		covered[r.Node] = true
		return drop
	})
}

// around climbs from a mention to the first element that has any of the elements under it.
func around(m mention, under map[*html.Node][]*html.Node) Region {
	var path []*html.Node // from the mention up to the region, which is not in it
	top := m.node
	for ; len(under[top]) == 0; top = top.Parent {
		path = append(path, top)
	}
	if top.Parent == nil || top.DataAtom == atom.Html || top.DataAtom == atom.Body || slices.ContainsFunc(path, isClosed) {
		return Region{}
	}
	// A plain wrapper is no region for a text that has a row of its own, or is a passing remark.
	const near = 2
	titled := m.whole && slices.ContainsFunc(path, isTitle)
	if !isUnit(top) && !titled && (slices.ContainsFunc(path, isUnit) || !m.whole && len(path) > near) && !isRepeated(top, under) {
		return Region{}
	}
	var own, nested []*html.Node
	for _, n := range under[top] {
		switch {
		case !isRow(top) && inOtherCard(n, path):
		case inRecordBelow(top, n):
			nested = append(nested, n)
		default:
			own = append(own, n)
		}
	}
	// The rows of a section are in it, but a notice above a list names none of them.
	if len(own) == 0 && (titled || len(path) == 0 && m.whole || isClosed(top)) {
		own = nested
	}
	return Region{Node: top, Holder: m.node, Whole: m.whole, Elements: own}
}

// isRow also takes the items of trees, menus and layout tables: they hold no record, but a text names them.
func isRow(n *html.Node) bool {
	return n.DataAtom == atom.Tr || n.DataAtom == atom.Li || aria.HasRowRole(n) || aria.Role(n) == "treeitem"
}

// isClosed reports whether an element's text says nothing about what is outside it.
func isClosed(n *html.Node) bool {
	return slices.Contains([]string{"dialog", "alertdialog", "alert", "navigation"}, aria.Role(n))
}

// isUnit reports whether the markup says that an element's content belongs together.
func isUnit(n *html.Node) bool {
	return isRow(n) || isClosed(n) || n.DataAtom == atom.Section || slices.Contains([]string{"group", "region", "tabpanel"}, aria.Role(n))
}

func isTitle(n *html.Node) bool {
	return aria.Role(n) == "heading" || slices.Contains([]atom.Atom{atom.Legend, atom.Caption, atom.Summary, atom.Figcaption}, n.DataAtom) ||
		label.Mentions(n, "title", "heading")
}

// isRepeated reports whether an element is one of several cards that have such elements.
func isRepeated(n *html.Node, under map[*html.Node][]*html.Node) bool {
	for sibling := range n.Parent.ChildNodes() {
		if sibling != n && len(under[sibling]) > 0 && alike(sibling, n) {
			return true
		}
	}
	return false
}

// inRecordBelow reports whether n is in a row or section under top that has more to say than n.
func inRecordBelow(top, n *html.Node) bool {
	for up := n; up != top; up = up.Parent {
		if up != n && isUnit(up) && aria.Role(up) != "group" && hasWords(node.TextWithout(up, []*html.Node{n})) {
			return true
		}
	}
	return false
}

// inOtherCard reports whether n is in a sibling of the path's top that is built alike
// and has a text of its own in the place of the mention.
func inOtherCard(n *html.Node, path []*html.Node) bool {
	if len(path) == 0 {
		return false
	}
	mine, other := path[len(path)-1], n
	for other != nil && other.Parent != mine.Parent {
		other = other.Parent
	}
	if other == nil || other == n || !alike(mine, other) {
		return false
	}
	if isUnit(mine) {
		return true
	}
	for _, step := range slices.Backward(path[:len(path)-1]) {
		next := other.FirstChild
		for next != nil && !alike(next, step) {
			next = next.NextSibling
		}
		if other = next; other == nil || other == n {
			return false
		}
	}
	// A cell of buttons is no card.
	controls := slices.DeleteFunc(slices.Collect(other.Descendants()), func(d *html.Node) bool { return d != n && !aria.IsControl(d) })
	return hasWords(node.TextWithout(other, controls)) && (!aria.IsControl(other) || other.Parent != n.Parent || other.Data != n.Data)
}

// cellOf counts the children of a row that stand before the one with n.
func cellOf(row, n *html.Node) (place int) {
	for n != row && n.Parent != row {
		n = n.Parent
	}
	for before := n.PrevSibling; before != nil && n != row; before = before.PrevSibling {
		if before.Type == html.ElementNode {
			place++
		}
	}
	return place
}

// twinHolding returns the like sibling of row that n is in, or nil.
func twinHolding(row, n *html.Node) *html.Node {
	for ; n != nil; n = n.Parent {
		if n != row && n.Parent == row.Parent && alike(n, row) {
			return n
		}
	}
	return nil
}

// alike reports whether two elements have one tag, and share a class or have none. Rows need no class.
func alike(a, b *html.Node) bool {
	if a.Type != html.ElementNode || b.Type != html.ElementNode || a.Data != b.Data {
		return false
	}
	ours, theirs := strings.Fields(node.Attr(a, "class")), strings.Fields(node.Attr(b, "class"))
	return isRow(a) || len(ours)+len(theirs) == 0 || slices.ContainsFunc(ours, func(class string) bool { return slices.Contains(theirs, class) })
}
