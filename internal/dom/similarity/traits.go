package similarity

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

const (
	// mostRemembered bounds the elements whose trait is at hand. To look one up among
	// all of a huge page's takes longer than to read its markup again.
	mostRemembered = 1 << 12
	// fewSiblings are counted anew each time, rather than kept for every row of a list.
	fewSiblings = 16
)

// Traits remembers what has been worked out about elements. The zero value is
// ready to use, by one goroutine.
type Traits struct {
	// AcrossScopes lets elements of different frames or shadow roots be of one family.
	AcrossScopes bool

	tables   grid.Tables
	byNode   map[*html.Node]*trait
	bySource map[source]*trait
	lineups  map[lineupKey]map[*html.Node]int
	nestings map[*html.Node]nesting

	measured      *html.Node
	measuredDepth int
}

// A trait is what an element's markup says about its kind.
type trait struct {
	Markup
	semantic bool // one of them says what the element is
	aside    bool
	advert   bool
}

// A source is all that a trait is worked out from.
type source struct {
	name                      string
	tag                       atom.Atom
	class, id, itemprop, role string
}

type lineupKey struct {
	parent     *html.Node
	tag, names string
}

// Aside reports whether an element is marked as standing around the content:
// navigation, a sidebar, an advert.
func (ts *Traits) Aside(n *html.Node) bool { return ts.of(n).aside }

func (ts *Traits) of(n *html.Node) *trait {
	if t, known := ts.byNode[n]; known {
		return t
	}
	if ts.byNode == nil {
		ts.byNode, ts.bySource = map[*html.Node]*trait{}, map[source]*trait{}
	}
	m := source{n.Data, n.DataAtom, node.Attr(n, "class"), unnumbered(node.Attr(n, "id")), node.Attr(n, "itemprop"), node.Attr(n, "role")}
	t, known := ts.bySource[m]
	if !known {
		t = m.trait()
		ts.bySource[m] = t
	}
	if len(ts.byNode) == mostRemembered {
		clear(ts.byNode)
	}
	ts.byNode[n] = t
	return t
}

// unnumbered cuts the number that ends an id to one digit, so that rows share their trait.
func unnumbered(id string) string {
	return id[:min(len(id), len(strings.TrimRight(id, "0123456789"))+1)]
}

func (m source) trait() *trait {
	t := &trait{aside: m.tag == atom.Nav || m.tag == atom.Aside || m.tag == atom.Footer ||
		m.role == "navigation" || m.role == "complementary" || m.role == "contentinfo"}
	t.Tag = m.name
	// A crossed-out price is as little part of a list as an advert.
	t.advert = m.tag == atom.Del || m.tag == atom.S || m.tag == atom.Strike
	if m.tag == atom.Body || m.tag == atom.Html {
		return t
	}
	mark := func(name string) {
		// A long name mentions things ("content-sidebar-wrap") more often than it is one.
		if words := names.Words(name); len(words) <= 3 && !slices.Contains(words, "content") {
			t.aside = t.aside || slices.ContainsFunc(words, names.Aside)
			t.advert = t.advert || slices.ContainsFunc(words, names.Advert)
		}
	}
	for class := range strings.FieldsSeq(m.class) {
		switch name := names.Classify(class); name.Kind {
		case names.State, names.PerRecord:
		case names.Hashed:
			t.Names, t.semantic = append(t.Names, class), true
		case names.Semantic:
			mark(class)
			t.semantic = true
			fallthrough
		default:
			t.Names = append(t.Names, class)
		}
	}
	mark(m.id)
	if m.itemprop != "" {
		t.Names, t.semantic = append(t.Names, "="+m.itemprop), true
	}
	slices.Sort(t.Names)
	t.Names = slices.Compact(t.Names)
	return t
}

// shared counts the element's names that are among the given ones.
func (t *trait) shared(among []string) int { return countShared(t.Names, among) }

func (ts *Traits) column(cell *html.Node) int {
	place, _ := ts.place(cell, nil)
	return place
}

// place returns an element's position, from 1, among the siblings that have its
// tag and the given names, and how many those are.
// An element that lacks the names is alone.
func (ts *Traits) place(n *html.Node, required []string) (place, count int) {
	if n.Parent == nil {
		return 1, 1
	}
	if grid.IsDataCell(n) {
		if ts.tables.Of(n).HasHeader() {
			place, count, _ = ts.tables.Position(n)
			return place, count
		}
		required = nil // a column is a column, whatever its cells are called
	}
	isLike := func(sibling *html.Node) bool {
		return sibling.Type == html.ElementNode && sibling.Data == n.Data && (len(required) == 0 || ts.of(sibling).shared(required) == len(required))
	}
	if hasFewChildren(n.Parent) {
		for sibling := n.Parent.FirstChild; sibling != nil; sibling = sibling.NextSibling {
			if isLike(sibling) {
				if count++; sibling == n {
					place = count
				}
			}
		}
		if place == 0 {
			return 1, 1
		}
		return place, count
	}
	key := lineupKey{n.Parent, n.Data, strings.Join(required, " ")}
	lineup, known := ts.lineups[key]
	if !known {
		lineup = map[*html.Node]int{}
		for sibling := range n.Parent.ChildNodes() {
			if isLike(sibling) {
				lineup[sibling] = len(lineup) + 1
			}
		}
		if ts.lineups == nil {
			ts.lineups = map[lineupKey]map[*html.Node]int{}
		}
		ts.lineups[key] = lineup
	}
	if place = lineup[n]; place == 0 {
		return 1, 1
	}
	return place, len(lineup)
}

func hasFewChildren(n *html.Node) bool {
	child := n.FirstChild
	for passed := 0; child != nil && passed < fewSiblings; passed++ {
		child = child.NextSibling
	}
	return child == nil
}
