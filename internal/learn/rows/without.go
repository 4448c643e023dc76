package rows

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// OfList returns the rows of a single field: around each value, the outermost element
// that holds no other. It returns nil if no selector finds them.
func OfList(samples []Sample, field string) *recipe.Rows {
	starts := make([][]*html.Node, len(samples))
	for i, s := range samples {
		nodes, held := slices.Compact(nodesOf(s.Matches[field])), map[*html.Node]int{}
		for _, n := range nodes {
			for above := range n.Ancestors() {
				held[above]++
			}
		}
		for _, n := range nodes {
			for len(nodes) > 1 && held[n.Parent] == 1 {
				n = n.Parent
			}
			starts[i] = append(starts[i], n)
		}
	}
	return pin(samples, starts, sameKind(slices.Concat(starts...)))
}

// Without narrows rows by what marks the one that holds an element, so that its like go
// too and the rows of the wanted elements stay. It reports false if nothing marks that row.
func Without(samples []Sample, rows recipe.Rows, unwanted *html.Node, wanted []*html.Node) (recipe.Rows, bool) {
	var starts []*html.Node
	for _, s := range samples {
		starts = append(starts, s.starts(rows)...)
	}
	index := rowindex.New(starts, rows.Siblings)
	at := index.RowOf(unwanted)
	if at < 0 {
		return rows, true
	}
	// A mark of most rows is that of the list. One with a number may be of this record alone.
	best, bestCost := rows, 2*len(starts)
	for _, mark := range marksOf(starts[at]) {
		narrowed := rows
		if narrowed.Selector += mark; isUnion(rows.Selector) {
			narrowed.Selector = ":is(" + rows.Selector + ")" + mark
		}
		kept := map[int]bool{}
		for _, s := range samples {
			for _, start := range s.starts(narrowed) {
				kept[index[start]] = true
			}
		}
		loses := func(n *html.Node) bool { row := index.RowOf(n); return row >= 0 && !kept[row] }
		cost := len(starts) - len(kept)
		if kept[at] || cost > len(kept) || slices.ContainsFunc(wanted, loses) {
			continue
		}
		if strings.ContainsAny(mark, "0123456789") {
			cost += len(starts)
		}
		if cost < bestCost {
			best, bestCost = narrowed, cost
		}
	}
	return best, best != rows
}

func isUnion(css string) bool {
	parsed, err := selector.Parse(css)
	return err == nil && len(parsed.Tree()) > 1
}

// marksOf returns tests that a row fails, the plainest first.
func marksOf(row *html.Node) (marks []string) {
	const mostMarks = 60
	if isFirstRowOfTable(row) {
		marks = append(marks, ":not(:first-of-type)")
	}
	for _, name := range namesOf(row) {
		marks = append(marks, ":not("+name+")")
	}
	var tags []string
	for n := range row.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		tags = append(tags, ":not(:has("+selector.Ident(n.Data)+"))")
		for _, name := range namesOf(n) {
			marks = append(marks, ":not(:has("+name+"))")
		}
	}
	seen := map[string]bool{}
	marks = slices.DeleteFunc(append(marks, tags...), func(mark string) (repeated bool) {
		repeated, seen[mark] = seen[mark], true
		return repeated
	})
	return marks[:min(len(marks), mostMarks)]
}

func namesOf(n *html.Node) (names []string) {
	for class := range strings.FieldsSeq(page.Attr(n, "class")) {
		names = append(names, "."+selector.Ident(class))
	}
	for _, attribute := range n.Attr {
		if strings.HasPrefix(attribute.Key, "data-") {
			names = append(names, "["+selector.Ident(attribute.Key)+"]")
		}
	}
	return names
}

func isFirstRowOfTable(row *html.Node) bool {
	if row.Data != "tr" || row.Parent.Parent == nil {
		return false
	}
	for n := range row.Parent.Parent.Descendants() {
		if n.Type == html.ElementNode && n.Data == "tr" {
			return n == row
		}
	}
	return false
}
