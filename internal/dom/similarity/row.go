package similarity

import (
	"iter"
	"slices"

	"golang.org/x/net/html"
)

const (
	// maxRowDepth is how far below its row an element of a nested list is looked for,
	// and maxNesting how far below the row that holds it a row is.
	maxRowDepth, maxNesting = 8, 5
	// maxChildren bounds the children looked through for a part of a row.
	maxChildren = 40
)

func children(n *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		seen := 0
		for child := n.FirstChild; child != nil && seen < maxChildren; child = child.NextSibling {
			if child.Type != html.ElementNode {
				continue
			}
			if seen++; !yield(child) {
				return
			}
		}
	}
}

// inOtherState reports whether an element is the sibling of a row and is made of the
// same parts, whatever it is called: read beside unread.
func (ts *Traits) inOtherState(n, row *html.Node) bool {
	if t := ts.of(n); n.Parent != row.Parent || n.Data != row.Data || t.aside || t.advert {
		return false
	}
	for {
		ours, theirs := slices.Collect(children(n)), slices.Collect(children(row))
		if !slices.EqualFunc(ours, theirs, func(a, b *html.Node) bool { return ts.Compare(a, b).Compatible() }) {
			return false
		}
		if len(ours) != 1 {
			return len(ours) > 1
		}
		n, row = ours[0], theirs[0]
	}
}

// Counterpart returns the element that a path leads to in another row, or nil. The path
// runs upwards from an element to just below its own row.
func (ts *Traits) Counterpart(row *html.Node, path []*html.Node) *html.Node {
	if len(path) == 0 {
		return row
	}
	last := len(path) - 1
	for child := range children(row) {
		if d := ts.Compare(path[last], child); d.Same() || !d.OtherTag && d.Shared > 0 && (last > 0 || d.Missing*d.Extra == 0) {
			if found := ts.Counterpart(child, path[:last]); found != nil {
				return found
			}
		}
	}
	return nil
}

// A nesting leads from an element of a nested row, such as a reply, to the like element
// of the outermost row around it.
type nesting struct {
	outermost *html.Node
	// level is that of the row above the element.
	level int
	// named is set if a name, and not only tags, shows the rows to be alike.
	named bool
}

// unnest returns an element's nesting, which leads to itself if its row is in no other.
func (ts *Traits) unnest(n *html.Node) nesting {
	if known, found := ts.nestings[n]; found {
		return known
	}
	if ts.nestings == nil {
		ts.nestings = map[*html.Node]nesting{}
	}
	ts.nestings[n] = nesting{outermost: n}
	var buffer [maxRowDepth]*html.Node
	path, named := buffer[:0], false
	for row := n; isElement(row) && len(path) < maxRowDepth && !ts.of(row).advert; path, row = append(path, row), row.Parent {
		named = named || ts.of(row).semantic
		if len(path) == 0 {
			continue
		}
		outer := row.Parent
		for steps := 0; steps < maxNesting && isElement(outer); steps, outer = steps+1, outer.Parent {
			if d := ts.Compare(row, outer); !d.OtherTag && (d.Shared > 0 || d.SameNames() && (row.Data != "div" || ts.of(n).semantic)) {
				if like := ts.Counterpart(outer, path); like != nil && !Contains(like, n) && !Contains(row, like) && !ts.holdsAnother(row, path) {
					ts.nestings[n] = nesting{ts.unnest(like).outermost, len(path), named}
					return ts.nestings[n]
				}
			}
			if ts.of(outer).aside {
				break
			}
		}
	}
	return ts.nestings[n]
}

// holdsAnother reports whether a path leads to a second element from a would-be row,
// which makes that a list of rows and not one.
func (ts *Traits) holdsAnother(row *html.Node, path []*html.Node) bool {
	last := len(path) - 1
	for child := range children(row) {
		if last > 0 && child != path[last] && ts.Compare(path[last], child).Same() && ts.Counterpart(child, path[:last]) != nil {
			return true
		}
	}
	return false
}

// Opener returns the element, of some that stand apart from the examples' list, that is in
// a row of its own before it, such as an opening post, or nil. The cards of a carousel
// look as much like the examples, but are several.
func (f *Family) Opener(apart []*html.Node) (opener *html.Node) {
	for _, n := range apart {
		if slices.ContainsFunc(f.models, func(m model) bool { return f.opens(n, &m) }) {
			if opener != nil {
				return nil
			}
			opener = n
		}
	}
	return opener
}

// opens reports whether an element stands before a model's list, in the content, with
// the model's markup for at least two levels that are named.
func (f *Family) opens(n *html.Node, m *model) bool {
	list, level, named := m.steps[m.span].node, 0, 0
	if Contains(list, n) {
		return false
	}
	own := len(m.steps) - 1 - f.traits.depth(n) // the model's level at the element's depth
	for agrees := true; n.Parent != nil; n, level = n.Parent, level+1 {
		t := f.traits.of(n)
		if agrees = agrees && level < m.span && f.difference(n, &m.steps[level], 1) <= extraName; agrees && t.semantic {
			named++
		} else if !agrees && (named < 2 || t.aside || t.advert) {
			return false
		}
		if at := own + level; at >= 0 && m.steps[at].node.Parent == n.Parent {
			for n != nil && n != m.steps[at].node {
				n = n.NextSibling
			}
			return n != nil && named >= 2
		}
	}
	return false
}
