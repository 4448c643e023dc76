package similarity

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// A Lookalike is an element that a list lacks, in a row like the list's own.
type Lookalike struct {
	Node *html.Node
	// Kind names its row and itself, as in "li.card h3.title".
	Kind string
}

// LeftOut returns the like elements of the rows that stand among those of a list's
// elements but have none of them, and how many rows do have one. Adverts, hidden rows
// and elements without text are not missed.
func (ts *Traits) LeftOut(list []*html.Node) (left []Lookalike, rows int) {
	held := holdings(list)
	searched := map[*html.Node]bool{}
	var path []*html.Node
	for _, row := range list {
		for path = path[:0]; held[row.Parent] == 1; row = row.Parent {
			path = append(path, row)
		}
		if row.Parent == nil {
			continue
		}
		if rows++; searched[row.Parent] {
			continue
		}
		searched[row.Parent] = true
		for other := range row.Parent.ChildNodes() {
			if other.Type != html.ElementNode || other.Data != row.Data || held[other] > 0 {
				continue
			}
			if n := ts.lookalike(other, row, path); n != nil {
				left = append(left, Lookalike{n, kindOfRow(other, n)})
			}
		}
	}
	return left, rows
}

// lookalike returns the element that another row has where a row has the start of a path, or nil.
func (ts *Traits) lookalike(other, row *html.Node, path []*html.Node) *html.Node {
	own := row
	if len(path) > 0 {
		own = path[0]
	}
	d := ts.Compare(row, other)
	// Tags alone make any two parts of a page alike, and any two cells of a row.
	named := d.Shared > 0 || ts.of(own).semantic || d.Same() && (row.Data == "li" || row.Data == "tr" || row.Data == "article")
	if t := ts.of(other); !named || t.advert || t.aside || row.Data == "td" || slices.ContainsFunc(other.Attr, func(a html.Attribute) bool { return a.Key == "hidden" }) {
		return nil
	}
	n := ts.Counterpart(other, path)
	if n == nil || !ts.Compare(own, n).Compatible() || strings.TrimSpace(node.Text(n)) == "" {
		return nil
	}
	// A row with fewer cells, or fewer such parts, has another thing in that place.
	for at, step := n, 0; step < len(path); at, step = at.Parent, step+1 {
		_, ours := ts.place(path[step], ts.of(path[step]).Names)
		if _, theirs := ts.place(at, ts.of(path[step]).Names); ours > 1 && theirs != ours {
			return nil
		}
	}
	return n
}

func kindOfRow(row, n *html.Node) string {
	name := func(n *html.Node) string {
		if kind := KindOf(n); kind.Name != "" {
			return kind.Tag + "." + kind.Name
		}
		return n.Data
	}
	if row == n {
		return name(n)
	}
	return name(row) + " " + name(n)
}
