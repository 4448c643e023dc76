package learn

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A Line is a named selector in a person's list.
type Line struct {
	Number         int
	Name, Selector string
	// Problem, if set, is why it is not imported.
	Problem string
	// Known is true if the recipe has the field already.
	Known bool
}

// Draft adds a field for each line that can be read, so that a page can be awaited, and
// gives the other lines their problems.
func Draft(r *recipe.Recipe, lines []Line) {
	taken := map[string]int{}
	for i := range lines {
		line := &lines[i]
		// Any element will do until the page is seen.
		field := recipe.Field{Name: line.Name, Rule: recipe.Rule{Selector: line.Selector}, Element: new(recipe.Element), Page: r.Rows != nil}
		at := slices.IndexFunc(r.Fields, func(f recipe.Field) bool { return f.Name == line.Name })
		switch err := field.Check(); {
		case line.Problem != "":
		case err != nil:
			line.Problem = err.Error()
		case taken[line.Name] > 0:
			line.Problem = fmt.Sprintf("line %d has this name too: rename one", taken[line.Name])
		case at >= 0 && r.Fields[at].Selector != line.Selector:
			line.Problem = "the recipe has another selector for this name: edit it there, or rename the line"
		case at >= 0:
			taken[line.Name], line.Known = line.Number, true
		default:
			taken[line.Name], r.Fields = line.Number, append(r.Fields, field)
		}
	}
}

// Settle decides from a page what each drafted field reads or asserts, and drops those
// that find nothing. It returns the names of those that stay.
func Settle(r *recipe.Recipe, lines []Line, p *page.Page) (added []string) {
	for i := range lines {
		line := &lines[i]
		if line.Problem != "" || line.Known {
			continue
		}
		at := slices.IndexFunc(r.Fields, func(f recipe.Field) bool { return f.Name == line.Name })
		field := recipe.Field{Name: line.Name, Rule: recipe.Rule{Selector: line.Selector}}
		if line.Problem = settle(&field, p); line.Problem != "" {
			r.Fields = slices.Delete(r.Fields, at, at+1)
			continue
		}
		field.Page = r.Rows != nil && !fitsRows(r.Rows, field, p)
		r.Fields[at], added = field, append(added, field.Name)
	}
	return added
}

// fitsRows reports whether a field keeps all its values as a part of records, and has several.
func fitsRows(rows *recipe.Rows, field recipe.Field, p *page.Page) bool {
	all, _ := field.Apply(p)
	found, err := (&recipe.Recipe{Rows: rows, Fields: []recipe.Field{field}}).Apply(p)
	return err == nil && len(all) > 1 && len(found.Fields[field.Name]) == len(all)
}

// settle returns why a field cannot be imported, or "".
func settle(field *recipe.Field, p *page.Page) (problem string) {
	l, _ := dialect.Parse(field.Selector) // Draft has checked it
	nodes, err := elementsOf(p, l)
	if err != nil {
		return err.Error()
	}
	if len(nodes) == 0 {
		return "it finds nothing on the page"
	}
	hits, _ := l.Find(dialect.In(p))
	switch n := nodes[0]; {
	case slices.ContainsFunc(hits, func(hit dialect.Hit) bool { return hit.IsText }):
		restateReading(&field.Rule, hits, p)
	case len(nodes) == 1 && (page.Text(n) == "" || isOperated(n, l)):
		field.Element = &recipe.Element{Role: aria.Role(n), Name: aria.Name(n)}
		if page.Text(n) == "" || n.Data == "select" || n.Data == "textarea" {
			field.Attribute = sharedAttribute(nodes)
		}
	case len(ValuesOn(p, field.Rule)) == 0:
		field.Attribute = sharedAttribute(nodes)
	}
	if matches, _ := field.Apply(p); len(matches) == 0 {
		return "what it finds on the page is empty"
	}
	return ""
}

// restateReading says in the rule's keys what its selector reads, where they can, so
// that repair reads the same with a new selector.
func restateReading(rule *recipe.Rule, hits []dialect.Hit, p *page.Page) {
	restated := recipe.Rule{Attribute: hits[0].Attribute}
	if restated.Attribute == "" && slices.ContainsFunc(hits, func(hit dialect.Hit) bool { return page.Text(hit.Element) != page.Collapse(hit.Text) }) {
		restated.Read = recipe.OwnText
	}
	restated.Selector = rule.Selector
	if slices.Equal(ValuesOn(p, restated), ValuesOn(p, *rule)) {
		*rule = restated
	}
}

// isOperated tells a control from data that happens to be one: a chosen option, or a link
// that is known by its place in a list or table, and so has another name on each page.
func isOperated(n *html.Node, l *dialect.Locator) bool {
	if !aria.IsControl(n) || aria.Role(n) == "option" {
		return false
	}
	if aria.Role(n) != "link" {
		return true
	}
	byPlace, byText := l.Counts || grid.CellOf(n) != nil, l.Dialect == dialect.Playwright && len(l.CSS) == 0
	for _, css := range l.CSS {
		for compound := range css.Tree().Compounds() {
			byPlace = byPlace || compound.Combinator == selector.NextSibling || compound.Combinator == selector.LaterSibling
			for _, part := range compound.Parts {
				byPlace, byText = byPlace || part.Kind == selector.Nth, byText || part.Kind >= selector.Contains && part.Name != "visible"
			}
		}
	}
	return !byPlace || byText
}

// sharedAttribute names what to read of elements without text. It is never a value, which may be a token.
func sharedAttribute(nodes []*html.Node) string {
	for _, name := range []string{"content", "name", "aria-label", "alt", "href", "src", "title", "placeholder", "type", "role", "id", "class"} {
		if !slices.ContainsFunc(nodes, func(n *html.Node) bool { return strings.TrimSpace(page.Attr(n, name)) == "" }) {
			return name
		}
	}
	return ""
}
