package synth

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/score"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// Bind returns a rule that counts columns as one that finds its column by the header,
// if that gives the same values on the pages. Any other rule comes back as it is.
func Bind(rule recipe.Rule, pages ...*page.Page) recipe.Rule {
	if rule.Column != "" || !countsColumns(rule.Selector) {
		return rule
	}
	var tables grid.Tables
	bound := rule
	for _, p := range pages {
		own, _ := rule.Apply(p) // a rule that is refused has no column
		for i := 0; i < min(len(own), tracedPerPage) && bound.Column == ""; i++ {
			bound.Column = columnName(&tables, grid.CellOf(own[i].Node), p)
		}
		if theirs, _ := bound.Apply(p); !slices.Equal(own, theirs) {
			return rule
		}
	}
	return bound
}

// BindSuggested is Bind for a rule that no example vouches for. Inside one table the
// header has the last word, since spans may have shifted the count.
func BindSuggested(rule recipe.Rule, p *page.Page) recipe.Rule {
	own, _ := rule.Apply(p) // a rule that is refused has no column
	if len(own) == 0 || !countsColumns(rule.Selector) || grid.TableOf(own[0].Node) != grid.TableOf(own[len(own)-1].Node) {
		return Bind(rule, p)
	}
	rule.Column = columnName(new(grid.Tables), grid.CellOf(own[0].Node), p)
	return rule
}

func countsColumns(css string) bool {
	parsed, err := selector.Parse(css)
	return err == nil && parsed.CountsColumns()
}

// columnName returns the header that a cell can be found by on other pages, or "".
func columnName(tables *grid.Tables, cell *html.Node, p *page.Page) string {
	g := tables.Of(cell)
	if g == nil {
		return ""
	}
	if name := g.Name(cell); !g.NamesSubject(name, func() string { return titleOf(p) }) {
		return name
	}
	return ""
}

func titleOf(p *page.Page) string {
	for n := range p.Root().Descendants() {
		if n.Type == html.ElementNode && n.Data == "title" {
			return page.Text(n)
		}
	}
	return ""
}

// columnOf is columnName for an element, which need not be a cell.
func (s *search) columnOf(e element) string {
	if !grid.IsCell(s.node(e)) {
		return ""
	}
	return columnName(&s.tables, s.node(e), s.trees[s.treeOf(e)].page)
}

// cellAround returns the nearest cell that an element is or stands in, or none.
func (s *search) cellAround(e element) element {
	for e != none && !grid.IsCell(s.node(e)) {
		e = s.parent(e)
	}
	return e
}

// bind gives a candidate that counts columns their header, if that reads the same values.
// It reports false for one that was found by a header and does not hold with it.
func (s *search) bind(c *Candidate) bool {
	column := c.Rule.Column
	if column == "" && !s.forRecords && countsColumns(c.Rule.Selector) {
		tried := 0 // the first may be the header
		for e := range c.matches.all() {
			if cell := s.cellAround(e); cell != none {
				column = s.columnOf(cell)
			}
			if tried++; column != "" || tried == tracedPerPage {
				break
			}
		}
	}
	if column == "" {
		return true
	}
	var nodes []*html.Node
	for _, t := range s.trees {
		found, _ := grid.Select(t.page.Select, c.Rule.Selector, column) // a selector that is refused reads nothing
		nodes = append(nodes, found...)
	}
	bound, r := s.setOf(nodes), c.matches.reading
	kept := slices.Clone(c.matches.set)
	for e := range c.matches.all() {
		if bound.has(e) || len(r.values(e)) == 0 {
			continue
		}
		// A count also takes a header of td, which is no value.
		if !s.tables.IsHeaderRow(grid.RowOf(s.node(e))) || slices.ContainsFunc(s.examples, func(x *example) bool { return x.is(r.values(e)[0]) }) {
			return c.Rule.Column == ""
		}
		kept.remove(e)
	}
	for e := range bound.all() {
		if !kept.has(e) && len(r.values(e)) > 0 {
			return c.Rule.Column == ""
		}
	}
	key := matchKey{kept.fingerprint(), r}
	if s.matchSets[key] == nil {
		s.matchSets[key] = &matchSet{set: kept, reading: r}
	}
	c.Rule.Column, c.matches = column, s.matchSets[key]
	return true
}

// headsColumn reports whether an element stands in a table's header, and the target does not.
func (s *search) headsColumn(e, target element) bool {
	row := grid.RowOf(s.node(e))
	return row != nil && s.tables.IsHeaderRow(row) && !s.tables.IsHeaderRow(grid.RowOf(s.node(target)))
}

// exploreColumn searches again with the cells under the target's header, where no count
// gives those: spans shift them, or the column has another place on another page.
func (s *search) exploreColumn(a *targetSet) {
	cell := s.cellAround(a.target)
	if cell == none {
		return
	}
	name := s.columnOf(cell)
	if name == "" || slices.ContainsFunc(s.positionPredicates(cell), func(h predicate) bool { return s.countsAsHeader(h, cell, name) }) {
		return
	}
	s.column = name
	before := len(s.candidates)
	s.explore(a)
	s.column = ""
	for i := before; i < len(s.candidates); i++ {
		if rule := &s.candidates[i].Rule; !countsColumns(rule.Selector) {
			rule.Column = ""
		}
	}
}

// countsAsHeader reports whether a test of a cell's place passes just the cells under a header, in the tables that have it.
func (s *search) countsAsHeader(h predicate, cell element, name string) bool {
	under, headed := s.under(cell, name), map[*html.Node]bool{}
	for e := range under.all() {
		if headed[grid.TableOf(s.node(e))] = true; !h.passing.has(e) {
			return false
		}
	}
	for e := range h.passing.all() {
		if !under.has(e) && s.folded(e) != "" && headed[grid.TableOf(s.node(e))] {
			return false
		}
	}
	return true
}

// under returns the cells, with the tag of a given one, that stand under a header.
func (s *search) under(cell element, name string) set {
	isUnder := grid.Under(name)
	return s.passing(s.tag(cell)+" under "+name, among(s.byTag[s.tag(cell)], func(e element) bool { return grid.IsCell(s.node(e)) && isUnder(s.node(e)) }))
}

// placePredicates returns the tests of an element's place. While the search goes by a
// header, a cell has one: it is spelled as the count that gives most of the column.
func (s *search) placePredicates(e element) []predicate {
	counts := s.positionPredicates(e)
	if s.column == "" || len(counts) == 0 || s.columnOf(e) != s.column {
		return counts
	}
	under := s.under(e, s.column)
	missed := func(h predicate) int {
		rest := slices.Clone(under)
		rest.drop(h.passing)
		return rest.count()
	}
	best := slices.MinFunc(counts, func(a, b predicate) int { return missed(a) - missed(b) })
	best.passing = under
	return []predicate{best}
}

// ariaColumnPredicate returns the test for the column of a cell that is one by its role.
func (f *forest) ariaColumnPredicate(e element, nth int) predicate {
	if index := f.attr(e, "aria-colindex"); index != "" {
		return f.attributePredicate("aria-colindex", "=", index, index)
	}
	role, place := f.attr(e, "role"), fmt.Sprintf(":nth-child(%d)", nth)
	h := f.attributePredicate("role", "=", role, role)
	cells := h.passing
	h.css, h.Predicate = h.css+place, score.Plain(score.ByColumn)
	h.passing = f.passing(f.tag(e)+h.css, func(s set) {
		copy(s, f.atPlace(f.tag(e), place, nth, false))
		s.keep(cells)
	})
	return h
}

// namingColumn leaves a cell under a header only the tests that say which column it is. Its
// looks and its type are shared by the next column of the kind, on the page that has one.
func (s *search) namingColumn(e element, predicates []predicate) []predicate {
	name := s.columnOf(e)
	if name == "" {
		return predicates
	}
	words := names.Words(name)
	echoes := func(h predicate) bool {
		return slices.ContainsFunc(names.Words(h.value), func(word string) bool { return slices.Contains(words, word) })
	}
	named := slices.ContainsFunc(predicates, echoes)
	return slices.DeleteFunc(predicates, func(h predicate) bool {
		if names.Listed(s.goal.Prefer, h.attribute, h.value) || echoes(h) {
			return false
		}
		return h.Feature == score.ByPresentation || h.Feature == score.ByUtilityClass || h.attribute == "class" && (named || namesType(h.value))
	})
}

// namesType reports whether a class tells a sort of value or its alignment.
func namesType(class string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(class), func(r rune) bool { return r == '-' || r == '_' }), func(word string) bool {
		return slices.Contains([]string{"int", "integer", "float", "decimal", "num", "numeric", "str", "string", "right", "center", "left", "nowrap"}, word)
	})
}
