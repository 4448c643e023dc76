package recipe

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/jsonpath"
	"github.com/cssleuth/cssleuth/internal/dom/shape"
	"github.com/cssleuth/cssleuth/page"
)

const linkedData = `script[type="application/ld+json"]`

// learnCrossCheck returns the best JSON-LD path and the best <meta> tag that
// state the values on some page and disagree on none.
func learnCrossCheck(lessons []lesson) []Rule {
	candidates := map[Rule]bool{}
	for _, l := range lessons {
		if len(l.matches) <= mostCompared {
			l.propose(candidates)
		}
	}
	ranked := slices.SortedFunc(maps.Keys(candidates), func(a, b Rule) int {
		return cmp.Or(cmp.Compare(remoteness(a), remoteness(b)), cmp.Compare(a.JSON, b.JSON),
			cmp.Compare(a.Selector, b.Selector), cmp.Compare(a.Before, b.Before))
	})
	var rules []Rule
	for _, rule := range ranked {
		taken := slices.ContainsFunc(rules, func(r Rule) bool { return (r.JSON == "") == (rule.JSON == "") })
		if !taken && !slices.ContainsFunc(lessons, func(l lesson) bool { return l.refutes(rule) }) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// remoteness is least for what is said of the page's subject itself, and more
// for what is said of the page, or of something that the subject mentions.
func remoteness(r Rule) int {
	if r.JSON == "" {
		return 100 + len(r.Before)
	}
	subject, _, _ := strings.Cut(r.JSON, ".")
	steps := strings.Count(r.JSON, ".")
	for _, wrapper := range []string{"Page", "Article", "Posting", "Object", "List", "Site", "Organization", "Person"} {
		if strings.HasSuffix(subject, wrapper) {
			return 10 + steps
		}
	}
	return steps
}

// refutes reports whether a page shows that a rule is no check on its values.
func (l lesson) refutes(r Rule) bool {
	values, stated := distinct(Values(l.matches)), r.statements(l.Page)
	if len(values) <= 1 && len(stated) > len(values) {
		return true
	}
	return len(stated) > 0 && disagreement(r, values, stated, false) != ""
}

// propose adds the rules that read one of the first values from structured data.
func (l lesson) propose(candidates map[Rule]bool) {
	const tried = 3
	var wanted []sought
	for _, match := range l.matches[:min(tried, len(l.matches))] {
		// A value such as "1" would be found by chance.
		if gist := shape.Gist(match.Value); len(gist) > 1 {
			wanted = append(wanted, sought{match.Value, gist})
		}
	}
	offer := func(rule Rule, stated string) {
		for _, value := range wanted {
			if before, found := value.within(stated); found {
				rule.Before = before
				candidates[rule] = true
			}
		}
	}
	for n := range l.Page.Root().Descendants() {
		if n.Type != html.ElementNode || n.Data != "meta" && n.Data != "script" ||
			slices.ContainsFunc(l.matches, func(m Match) bool { return m.Node == n }) {
			continue
		}
		if css := metaSelector(n); css != "" {
			offer(Rule{Selector: css, Attribute: "content"}, page.Collapse(page.Attr(n, "content")))
		} else if page.Attr(n, "type") == "application/ld+json" && n.FirstChild != nil {
			for path, value := range jsonpath.Leaves(n.FirstChild.Data) {
				if statesFact(path) {
					offer(Rule{Selector: linkedData, JSON: jsonpath.ListOf(path)}, html.UnescapeString(value))
				}
			}
		}
	}
}

// statesFact is false for the parts of JSON-LD that equal a value only now and then.
func statesFact(path string) bool {
	return strings.HasPrefix(path, "@") && !strings.Contains(path, ".@") && !strings.HasSuffix(path, ".keywords")
}

// metaSelector returns a selector for a <meta> tag with a plain name, or "".
func metaSelector(n *html.Node) string {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(":._-", r)
	}
	for _, key := range []string{"property", "itemprop", "name"} {
		if name := page.Attr(n, key); n.Data == "meta" && name != "" && name != "keywords" && !strings.Contains(name, ":site") && !strings.ContainsFunc(name, odd) {
			return "meta[" + key + `="` + name + `"]`
		}
	}
	return ""
}

// A sought value is one to be found in structured data.
type sought struct{ value, gist string }

// within reports whether stated is the value, alone or before a suffix such as
// " | Site name". It returns that suffix.
func (s sought) within(stated string) (suffix string, found bool) {
	const longestSuffix = 60
	if len(stated) > 2*len(s.value)+longestSuffix || 2*len(stated) < len(s.gist)-8 {
		return "", false
	}
	if rest, cut := strings.CutPrefix(stated, s.value+" "); cut && strings.IndexAny(rest, "|-–—·•:»") == 0 {
		return " " + rest, true
	}
	if shape.SortOf(s.value) == shape.Text {
		return "", shape.Gist(stated) == s.gist
	}
	return "", same(s.value, stated)
}
