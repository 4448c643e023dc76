package recipe

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/internal/dom/similarity"
	"github.com/cssleuth/cssleuth/page"
)

// learnWhole notes that the field is a list of rows, and which rows of it the rule passes over.
func (p *Profile) learnWhole(lessons []lesson) {
	for _, l := range lessons {
		var traits similarity.Traits
		left, rows := traits.LeftOut(nodesOf(l.matches))
		p.Whole = p.Whole || rows > 1
		for _, n := range left {
			p.LeftOut = including(p.LeftOut, n.Kind)
		}
		if rows > 1 {
			for _, n := range p.renamed(l.matches) {
				p.LeftOut = including(p.LeftOut, n.Kind)
			}
		}
	}
	slices.Sort(p.LeftOut)
}

// leftOutDoubts names a row that stands among the matches' rows and has a like element,
// unless such rows were left out when the field was learned.
func (p *Profile) leftOutDoubts(matches []Match) []string {
	if !p.Whole {
		return nil
	}
	var traits similarity.Traits
	left, _ := traits.LeftOut(nodesOf(matches))
	if len(matches) < p.Count[0] {
		left = append(left, p.renamed(matches)...)
	}
	var values []string
	kind := ""
	for _, n := range left {
		// A row that ends in a colon heads the others.
		if text := strings.TrimSpace(page.Text(n.Node)); !slices.Contains(p.LeftOut, n.Kind) && !label.HasColon(text) {
			values, kind = append(values, text), n.Kind
		}
	}
	if len(values) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("leaves out %s, in rows like those it takes; discover it again with an example from them, "+
		"or add %q to left_out in its profile", quoteSome(values), kind)}
}

// renamed returns the like values that other rows have in the matches' place, under other names.
func (p *Profile) renamed(matches []Match) (found []similarity.Lookalike) {
	var traits similarity.Traits
	for gap := range similarity.Gaps(nodesOf(matches)) {
		if !gap.Renamed || len(matches) == 1 && gap.Row.Data != "li" && gap.Row.Data != "tr" || traits.Aside(gap.Row) {
			continue
		}
		if text := page.Text(gap.Node); text != "" && p.has(shape.SortOf(text)) && p.fitsLength(text) && shape.OffTemplate(p.Template, []string{text}) == "" {
			found = append(found, similarity.Lookalike{Node: gap.Node, Kind: gap.Kind()})
		}
	}
	return found
}

func nodesOf(matches []Match) []*html.Node {
	nodes := make([]*html.Node, len(matches))
	for i, match := range matches {
		nodes[i] = match.Node
	}
	return slices.Compact(nodes)
}
