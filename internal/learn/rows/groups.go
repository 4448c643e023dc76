package rows

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/rowindex"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

var (
	headingTags = []string{"h1", "h2", "h3", "h4", "h5", "h6", "caption", "summary", "legend", "th", "header"}
	blockTags   = []string{"li", "tr", "div", "p", "dd", "article", "section", "figure"}
	tagWords    = []string{"tag", "tags", "chip", "chips", "badge", "badges", "pill", "pills", "keyword", "keywords"}
)

// ungroup returns the rows inside the given ones, if those are groups under headings.
func ungroup(ctx context.Context, samples []Sample, groups recipe.Rows) recipe.Rows {
	table := splitAll(samples, groups)
	var items, headings []string
	for _, name := range fieldsOf(samples) {
		if table.most(name) > 1 {
			items = append(items, name)
		} else if table.Count(name) > 0 {
			headings = append(headings, name)
		}
	}
	if len(items) == 0 {
		return groups
	}
	inside := restrict(samples, func(_ int, field string, _ recipe.Match) bool { return slices.Contains(items, field) })
	var rows *recipe.Rows
	if len(items) > 1 {
		rows = bestRows(ctx, inside)
	} else if repeatsHeading(samples, headings) || table.itemOf(items[0]) != nil {
		rows = pin(samples, itemsOf(samples, groups, items[0], headings), nil)
	}
	if rows == nil {
		return groups
	}
	inner := splitAll(samples, *rows)
	if slices.ContainsFunc(headings, func(name string) bool { return inner.Count(name) > 0 }) ||
		!repeatsHeading(samples, headings) && !areRecords(samples, groups, *rows, items, headings) {
		return groups
	}
	if len(items) == 1 || len(inner) <= len(table) {
		return *rows
	}
	return ungroup(ctx, inside, *rows)
}

// itemsOf returns the parts of the groups that each hold one of a field's values, and no heading.
func itemsOf(samples []Sample, groups recipe.Rows, field string, headings []string) [][]*html.Node {
	var all []*html.Node
	items := make([][]*html.Node, len(samples))
	for i, s := range samples {
		for _, row := range s.Split(groups) {
			items[i] = append(items[i], nodesOf(row[field])...)
			for _, name := range headings {
				all = append(all, nodesOf(row[name])...)
			}
		}
	}
	// All go up together, or the only item of a group would be its whole list.
	for {
		taken, parents := rowindex.Holders(all), make([][]*html.Node, len(items))
		for i := range items {
			for _, n := range items[i] {
				if taken[n.Parent] || n.Parent.Type != html.ElementNode {
					return items
				}
				taken[n.Parent], parents[i] = true, append(parents[i], n.Parent)
			}
		}
		items = parents
	}
}

// repeatsHeading reports whether two example records share what a group has only one of.
func repeatsHeading(samples []Sample, headings []string) bool {
	for _, s := range samples {
		seen := map[string]bool{}
		for _, example := range s.Examples {
			var values []string
			for _, name := range headings {
				if value := example[name]; value != nil {
					values = append(values, fold.String(*value))
				}
			}
			key := strings.Join(values, "\n")
			if key != "" && seen[key] {
				return true
			}
			seen[key] = true
		}
	}
	return false
}

// areRecords tells the items under a heading from a list that is part of a record, such as its tags.
func areRecords(samples []Sample, groups, rows recipe.Rows, items, headings []string) bool {
	s := samples[max(slices.IndexFunc(samples, func(s Sample) bool { return len(s.starts(rows)) > 0 }), 0)]
	starts, table := s.starts(rows), s.Split(rows)
	if len(starts) == 0 || slices.ContainsFunc(items, func(name string) bool { return slices.Contains(s.Lists, name) }) {
		return false
	}
	first := starts[0]
	if !slices.Contains(blockTags, first.Data) && len(items) == 1 || isTag(first) {
		return false
	}
	if len(items) > 1 || len(headings) != 1 {
		return len(items) > len(headings)
	}
	outer := s.Split(groups)
	at := slices.IndexFunc(outer, func(row map[string][]recipe.Match) bool { return len(row) > 1 })
	if at < 0 || fills(first, table[0][items[0]]) && outer.recurs(items[0]) {
		return false
	}
	group, title := s.starts(groups)[at], outer[at][headings[0]][0].Node
	if groups.Siblings {
		return group.Data != "dt"
	}
	// A section is little but its title and its items, and a card has more to say.
	const itemsPerRest = 4
	rest := len(page.TextWithout(group, append(slices.Clone(starts), title)))
	return (first.Data == "tr" || slices.ContainsFunc([]*html.Node{title, title.Parent}, isTitle) || !fills(first, table[0][items[0]])) &&
		rest*itemsPerRest <= len(page.TextWithout(group, []*html.Node{title}))-rest
}

func isTitle(n *html.Node) bool { return slices.Contains(headingTags, n.Data) }

func isTag(item *html.Node) bool {
	words := names.Words(page.Attr(item, "class") + " " + page.Attr(item.Parent, "class"))
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(tagWords, word) })
}

// fills reports whether some matches' elements hold all the text of one around them.
func fills(n *html.Node, matches []recipe.Match) bool {
	return strings.Trim(page.TextWithout(n, nodesOf(matches)), " ,;·•|/") == "" || slices.Contains(nodesOf(matches), n)
}

// recurs reports whether two rows have a value in common, as tags do.
func (t Table) recurs(field string) bool {
	rowOf := map[string]int{}
	for i, row := range t {
		for _, match := range row[field] {
			if earlier, seen := rowOf[match.Value]; seen && earlier != i {
				return true
			}
			rowOf[match.Value] = i
		}
	}
	return false
}

// most returns the most elements that one row has of a field.
func (t Table) most(field string) (most int) {
	for _, row := range t {
		most = max(most, len(nodesOf(row[field])))
	}
	return most
}

// longest returns the most values that one row has of a field, and whether rows that have
// some differ in how many.
func (t Table) longest(field string) (longest []recipe.Match, varies bool) {
	for _, row := range t {
		own := row[field]
		varies = varies || len(own) > 0 && len(longest) > 0 && len(own) != len(longest)
		if len(own) > len(longest) {
			longest = own
		}
	}
	return longest, varies
}

// itemOf returns the first of the like siblings that hold a row's values of a field, or nil
// if they are different things, which its selector fails to tell apart.
func (t Table) itemOf(field string) *html.Node {
	longest, varies := t.longest(field)
	if len(longest) < 2 {
		return nil
	}
	a, b := longest[0].Node, longest[1].Node
	kind := similarity.KindOf(a)
	if kind != similarity.KindOf(b) {
		return nil
	}
	for a.Parent != b.Parent && a.Parent != nil && b.Parent != nil {
		a, b = a.Parent, b.Parent
	}
	if a.Parent == nil || a.Data == "td" || !similarity.Lasting(a).Compare(similarity.Lasting(b)).Compatible() {
		return nil
	}
	named := kind.Name != "" || similarity.KindOf(a).Name != "" || kind.Tag == "a"
	if slices.Contains([]string{"li", "tr", "dd"}, a.Data) || isTag(a) || named || varies && fills(a.Parent, longest) {
		return a
	}
	return nil
}

// IsList reports whether a field's several values in a row are one list, such as its tags.
func IsList(samples []Sample, rows recipe.Rows, field string) bool {
	places := map[int]bool{} // of the examples in their rows
	for _, s := range samples {
		for _, row := range s.Split(rows) {
			examples := map[string]bool{}
			for place, match := range row[field] {
				if s.isExample(field, match) {
					places[place], examples[match.Value] = true, true
				}
			}
			if len(examples) > 1 {
				return true
			}
		}
		if slices.Contains(s.Lists, field) {
			return true
		}
	}
	table := splitAll(samples, rows)
	item := table.itemOf(field)
	longest, varies := table.longest(field)
	switch {
	case item == nil || longest[0].Value == longest[1].Value:
		return false
	case isTag(item):
		return true
	case len(longest) == 2 && shape.SortOf(longest[0].Value) != shape.Text:
		return false // two figures are a price and the one before it
	}
	// Where each row has as many, examples that all stand first mean the first.
	return fills(item, longest) && (varies || len(places) > 1)
}

// Heads reports whether a field's values stand over different rows of some page.
func Heads(samples []Sample, rows recipe.Rows, field string) bool {
	return slices.ContainsFunc(samples, func(s Sample) bool {
		var headings []*html.Node
		for _, match := range s.Matches[field] {
			headings = append(headings, match.Node)
		}
		ruling := slices.DeleteFunc(rowindex.Headings(s.starts(rows), headings), func(number int) bool { return number < 0 })
		return len(slices.Compact(ruling)) > 1
	})
}
