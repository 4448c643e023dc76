package similarity

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/names"
)

// Marks returns what sets an element's row apart from the examples' rows: the tags, names
// and attributes on the way to it, and the kinds of things it holds, that none of them has.
func (ts *Traits) Marks(n *html.Node, examples []*html.Node) []string {
	level := 0
	for row := n; row.Parent != nil && !slices.ContainsFunc(examples, func(x *html.Node) bool { return Contains(row.Parent, x) }); row = row.Parent {
		level++
	}
	marks := ts.parts(n, level)
	for _, example := range examples[:min(len(examples), maxModels)] {
		for part := range ts.parts(example, level) {
			delete(marks, part)
		}
	}
	return slices.Sorted(maps.Keys(marks))
}

// HasMarks reports whether an element's row has all the marks that another's has, if that has any.
func (ts *Traits) HasMarks(n *html.Node, marks []string, examples []*html.Node) bool {
	return len(marks) > 0 && countShared(marks, ts.Marks(n, examples)) == len(marks)
}

// parts returns the markup of the row at a level above an element.
func (ts *Traits) parts(n *html.Node, level int) map[string]bool {
	const mostHeld = 200
	parts := map[string]bool{}
	add := func(where string, n *html.Node) {
		parts[where+n.Data] = true
		for _, name := range ts.of(n).Names {
			parts[where+"."+name] = true
		}
	}
	for ; ; n, level = n.Parent, level-1 {
		add("is ", n)
		for _, a := range n.Attr {
			if strings.HasPrefix(a.Key, "data-") {
				parts["is ["+a.Key] = true
			}
		}
		if level == 0 || !isElement(n.Parent) {
			break
		}
	}
	held := 0
	for inner := range n.Descendants() {
		if isElement(inner) {
			add("has ", inner)
		}
		if held++; held == mostHeld {
			break
		}
	}
	return parts
}

// Spare returns those of the elements with one unwanted text that are not meant by it,
// because another row of the list has it too and is more plainly set apart from the
// examples' rows. A product may cost what an advert does.
func (ts *Traits) Spare(same, examples []*html.Node) []*html.Node {
	const unmarked, marked, advertised = 0, 1, 2
	grades, most := map[*html.Node]int{}, unmarked
	for _, n := range same {
		if marks := ts.Marks(n, examples); slices.ContainsFunc(names.Words(strings.Join(marks, " ")), names.Advert) {
			grades[n] = advertised
		} else if len(marks) > 0 {
			grades[n] = marked
		}
		// A copy in a menu must not stand in for the row that the user saw in the list.
		if slices.ContainsFunc(examples, func(x *html.Node) bool { return ts.Parallel(n, x) }) {
			most = max(most, grades[n])
		}
	}
	return slices.DeleteFunc(slices.Clone(same), func(n *html.Node) bool { return grades[n] >= most })
}
