package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/jsonpath"
	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/page"
)

// mostCompared bounds the lists that are cross-checked, as each value meets each.
const mostCompared = 500

// Stated returns the field's values as the page's <meta> tags or JSON-LD state
// them, by the first rule of the cross-check that finds any. Their form may differ
// from the field's own, as 24 does from "£24.00".
func (f Field) Stated(p *page.Page) []string {
	_, values := f.stated(p)
	return values
}

func (f Field) stated(p *page.Page) (Rule, []string) {
	for _, rule := range f.CrossCheck {
		if values := rule.statements(p); len(values) > 0 {
			return rule, values
		}
	}
	return Rule{}, nil
}

// statements returns a cross-check's distinct values. A rule that cannot be
// applied states nothing; Check is what reports it.
func (r Rule) statements(p *page.Page) []string {
	nodes, err := grid.Select(p.Select, r.Selector, r.Column)
	if err != nil {
		return nil
	}
	read, err := r.reader(jsonpath.Texts)
	if err != nil {
		return nil
	}
	var values []string
	for _, n := range nodes {
		values = append(values, read(p, n)...)
	}
	return distinct(values)
}

func distinct(values []string) []string {
	seen := make(map[string]bool, len(values))
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}

// disagreement says how a field's values differ from those that source states, or "".
// One value may be among several stated, unless a list is wanted.
func disagreement(source Rule, values, stated []string, list bool) string {
	if len(values) > mostCompared || len(stated) > mostCompared {
		return ""
	}
	where := cmp.Or(source.JSON, source.Selector)
	if values = distinct(values); len(values) == 1 {
		// A <meta> tag is often reworded or cut short for search engines.
		if slices.ContainsFunc(stated, func(s string) bool { return same(values[0], s) }) && (len(stated) == 1 || !list) ||
			source.JSON == "" && (uncovered(values, stated) == "" || uncovered(stated, values) == "") {
			return ""
		}
		if len(stated) == 1 || uncovered(values, stated) != "" {
			return fmt.Sprintf("has %s, but the page's %s says %s", quote(values[0]), where, quote(stated[0]))
		}
	}
	if lacking := uncovered(stated, values); lacking != "" {
		return fmt.Sprintf("lacks %s, which the page's %s lists", quote(lacking), where)
	}
	if extra := uncovered(values, stated); extra != "" && len(values) > len(stated) {
		return fmt.Sprintf("has %s, which the page's %s does not list", quote(extra), where)
	}
	return ""
}

// same reports whether two texts differ in form at most.
func same(a, b string) bool {
	return a == b || shape.SameAmount(a, b) || shape.SortOf(a) != shape.Number && shape.Gist(a) == shape.Gist(b)
}

// uncovered returns the first of some texts that none of the others says, or "".
func uncovered(texts, others []string) string {
	var gists []string
	var words [][]string
	for _, text := range texts {
		if slices.Contains(others, text) {
			continue
		}
		if gists == nil {
			for _, other := range others {
				w := shape.Words(other)
				gists, words = append(gists, strings.Join(w, "")), append(words, w)
			}
		}
		own := shape.Words(text)
		gist := strings.Join(own, "")
		covered := gist == ""
		for i := 0; i < len(others) && !covered; i++ {
			covered = gist == gists[i] || shape.SameAmount(text, others[i]) || resembles(own, words[i])
		}
		if !covered && (len(gist) < 40 || !strings.Contains(strings.Join(gists, ""), gist)) {
			return text
		}
	}
	return ""
}

// resembles reports whether two texts of like length share most of their words.
func resembles(a, b []string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if 4*len(a) < len(b) {
		return false
	}
	known := make(map[string]bool, len(b))
	for _, word := range b {
		known[word] = true
	}
	shared := 0
	for _, word := range a {
		if known[word] {
			shared++
		}
	}
	return len(a) > 0 && 3*shared >= 2*len(a)
}
