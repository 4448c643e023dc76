package repeats

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
)

// A path is a compound selector below another path.
type path struct {
	above *path
	step  string
}

// A child is an element, and the compound selector that its like would share.
type child struct {
	node     *html.Node
	step     string
	position int
}

const (
	longestName = 40
	mostAnchors = 8
)

// childSteps returns the children that may show something, and how often each step occurs.
func childSteps(parent *html.Node) (children []child, alike map[string]int) {
	position := 0
	for n := range parent.ChildNodes() {
		if n.Type != html.ElementNode {
			continue
		}
		position++
		if page.Unread(n) || n.DataAtom == atom.Head || n.DataAtom == atom.Svg {
			continue
		}
		if alike == nil {
			alike = map[string]int{}
		}
		c := child{node: n, step: step(n), position: position}
		children = append(children, c)
		alike[c.step]++
	}
	return children, alike
}

// step names an element by its tag and its most lasting class.
func step(n *html.Node) string {
	tag, best, kind := selector.Ident(n.Data), "", names.State
	if n.DataAtom == atom.Tr && hasOnlyHeadings(n) {
		return tag + ":not(:has(td))"
	}
	for class := range strings.FieldsSeq(page.Attr(n, "class")) {
		k := names.Classify(class).Kind
		// However short its number, "post-1" would set a row apart from the next.
		numbered := k < names.Hashed && strings.ContainsAny(class, "0123456789")
		if k < kind && !numbered && len(class) <= longestName {
			best, kind = class, k
		}
	}
	if best == "" {
		return tag
	}
	return tag + "." + selector.Ident(best)
}

func hasOnlyHeadings(row *html.Node) bool {
	for n := range row.ChildNodes() {
		if n.DataAtom == atom.Td {
			return false
		}
	}
	return true
}

func idStep(n *html.Node) string {
	id := page.Attr(n, "id")
	if id == "" || len(id) > longestName || names.Classify(id).Kind > names.Layout {
		return ""
	}
	return "#" + selector.Ident(id)
}

// columnStep tells like siblings apart by position, where nothing else does.
func (c child) columnStep(alike map[string]int) string {
	if alike[c.step] > 1 && (isCell(c.node) || !strings.Contains(c.step, ".") && c.node.DataAtom != atom.Li) {
		return fmt.Sprintf("%s:nth-child(%d)", c.step, c.position)
	}
	return c.step
}

// describe finds selectors for the group, and fails if none matches just its rows.
func (g *group) describe(p *page.Page) (List, bool) {
	for _, css := range g.rowSelectors() {
		if matches, err := p.Select(css); err != nil || !slices.Equal(matches, g.rows) {
			continue
		}
		list := List{Selector: css, Count: len(g.rows)}
		for _, c := range g.columns {
			list.Columns = append(list.Columns, Column{
				Name:      c.name(g.rows, list.Columns),
				Selector:  c.selector(p, css),
				Attribute: c.attribute,
				Samples:   c.values[:min(len(c.values), mostSamples)],
			})
		}
		return list, true
	}
	return List{}, false
}

// rowSelectors returns selectors that match at least the rows, the shortest first.
func (g *group) rowSelectors() []string {
	var anchored, chains []string
	chain, joint := "", " > "
	for above := g.path; above != nil && len(chains) < mostAnchors; above = above.above {
		if above.step == "tbody" {
			joint = " "
			continue
		}
		chain, joint = above.step+joint+chain, " > "
		chains = append(chains, chain+g.step)
		if above.step == "table" || strings.ContainsAny(above.step, ".#") {
			anchored = append(anchored, above.step+" "+g.step)
		}
	}
	var selectors []string
	if strings.Contains(g.step, ".") {
		selectors = append(selectors, g.step)
	}
	selectors = slices.Concat(selectors, anchored, chains)
	if g.rows[0].DataAtom == atom.Tr {
		for _, css := range selectors {
			selectors = append(selectors, css+":has(td)")
		}
	}
	return selectors
}

// selector returns the column's last step if that finds no more than its whole path.
func (c *column) selector(p *page.Page, rows string) string {
	if len(c.steps) == 0 {
		return ""
	}
	last := c.steps[len(c.steps)-1]
	whole := strings.ReplaceAll("> "+strings.Join(c.steps, " > "), " > tbody > ", " ")
	exact, err := p.Select(rows + " " + whole)
	if err != nil {
		return whole
	}
	if loose, err := p.Select(rows + " " + last); err == nil && len(loose) == len(exact) && !slices.ContainsFunc(c.steps[:len(c.steps)-1], isPositional) {
		return last
	}
	return whole
}

func isPositional(step string) bool { return strings.Contains(step, ":nth-child(") }
