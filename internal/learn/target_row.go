package learn

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/fold"
	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/names"
	"github.com/cssleuth/cssleuth/internal/dom/region"
	"github.com/cssleuth/cssleuth/internal/learn/locate"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// counts reports whether a selector goes by an element's place among its siblings.
func counts(css string) bool {
	outside := regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\\.`).ReplaceAllString(css, "")
	return slices.ContainsFunc([]string{":nth-", ":first-", ":last-", ":only-", " + ", " ~ "}, func(part string) bool { return strings.Contains(outside, part) })
}

func mentions(text, part string) bool {
	return part != "" && strings.Contains(fold.String(text), fold.String(part))
}

func attributeTest(key, operator, value string) string {
	return "[" + selector.Ident(key) + operator + selector.Quote(value) + "]"
}

// kindsOf returns selectors for a control and its like in other rows, best first. None tests for the row's text.
func kindsOf(n *html.Node, in string, standard bool) (kinds []string) {
	tag := selector.Ident(n.Data)
	var weak []string
	for _, a := range locate.NamingAttributes(n) {
		switch css := tag + attributeTest(a.Key, "=", a.Val); {
		case mentions(a.Val, in) || strings.ContainsAny(a.Val, "0123456789"):
		case a.Key == "type" || a.Key == "role":
			weak = append(weak, css)
		default:
			kinds = append(kinds, css)
		}
	}
	for inner := range n.Descendants() {
		for _, key := range []string{"aria-label", "alt", "title"} {
			if value := page.Attr(inner, key); value != "" && !mentions(value, in) {
				kinds = append(kinds, tag+":has("+attributeTest(key, "=", value)+")")
			}
		}
	}
	if text := page.Text(n); !standard && text != "" && !mentions(text, in) && n.Data != "select" && n.Data != "textarea" {
		if aria.Role(n) == "" { // so it has no name that would tell "Delete" from "Undelete"
			kinds = append(kinds, tag+`:matches(^\s*`+regexp.QuoteMeta(text)+`\s*$)`)
		}
		kinds = append(kinds, tag+":contains("+selector.Quote(text)+")")
	}
	for _, class := range locate.Classes(n) {
		kinds = append(kinds, tag+"."+selector.Ident(class))
	}
	for _, class := range locate.Classes(n.Parent) {
		kinds = append(kinds, "."+selector.Ident(class)+" > "+tag)
	}
	kinds = append(append(kinds, weak...), selector.Ident(n.Parent.Data)+" > "+tag)
	// At last, its place within the row.
	for path, up := "", n; up.Parent != nil && strings.Count(path, ">") < 4 && !aria.HasRowRole(up); up = up.Parent {
		path = " > " + selector.Ident(up.Data) + ":nth-child(" + strconv.Itoa(placeOf(up)) + ")" + path
		kinds = append(kinds, strings.TrimPrefix(path, " > "))
	}
	return kinds
}

func placeOf(n *html.Node) int {
	place := 1
	for before := n.PrevSibling; before != nil; before = before.PrevSibling {
		if before.Type == html.ElementNode {
			place++
		}
	}
	return place
}

// ruleIn returns a rule that finds each sample's control by a text of its row, in whatever order the rows stand.
func (s *search) ruleIn(exact recipe.Goal, pinned recipe.Rule, in string, targets []locate.Target) (recipe.Rule, bool) {
	rule := recipe.Rule{Within: pinned.Within, Attribute: pinned.Attribute, In: in, Exact: true}
	for _, target := range targets {
		rule.Exact = rule.Exact && (target.Region == nil || target.Region.Whole)
	}
	exact.StandardCSS = s.StandardCSS
	for _, rule.Selector = range append(kindsOf(targets[0].Node, in, s.StandardCSS), pinned.Selector) {
		if Passes(exact, rule) {
			return rule, true
		}
	}
	return pinned, false
}

// byKey replaces a selector that holds only while a list stays as it is with one that
// knows the control's record. If there is none, the selector is positional.
func (s *search) byKey(exact recipe.Goal, rule recipe.Rule, target locate.Target) (_ recipe.Rule, positional bool) {
	// A stripe or a badge singles a row out no better than its number does.
	if !counts(rule.Selector) && (target.Region == nil || !isInList(target.Region.Node)) {
		return rule, false
	}
	keyed := rule
	for _, keyed.Selector = range keyedSelectors(target, s.In) {
		if Passes(exact, keyed) {
			return keyed, false
		}
	}
	return rule, true
}

// isInList reports whether an element is a row, or a card beside others.
func isInList(n *html.Node) bool {
	classes := locate.Classes(n)
	for sibling := range n.Parent.ChildNodes() {
		if sibling != n && sibling.Data == n.Data && len(classes) > 0 && slices.Contains(locate.Classes(sibling), classes[0]) {
			return true
		}
	}
	return aria.HasRowRole(n)
}

// keyedSelectors returns standard selectors that know a control by its record's address or key.
func keyedSelectors(target locate.Target, in string) (selectors []string) {
	n := target.Node
	tag := selector.Ident(n.Data)
	if address := page.Attr(n, "href"); len(address) > 1 && !strings.HasPrefix(address, "javascript:") {
		// A list adds its filters to its links.
		if path, _, _ := strings.Cut(address, "?"); len(path) > 1 && strings.HasSuffix(path, "/") {
			selectors = append(selectors, tag+attributeTest("href", "^=", path))
		}
		selectors = append(selectors, tag+attributeTest("href", "=", address))
	}
	if target.Region == nil {
		return selectors
	}
	for _, a := range locate.NamingAttributes(n) {
		if mentions(a.Val, in) {
			selectors = append(selectors, tag+attributeTest(a.Key, "=", a.Val))
		}
	}
	for _, a := range keysOf(*target.Region) {
		for _, kind := range slices.DeleteFunc(kindsOf(n, in, true), counts) {
			selectors = append(selectors, selector.Ident(target.Region.Node.Data)+attributeTest(a.Key, "=", a.Val)+" "+kind)
		}
	}
	return selectors
}

// keysOf returns the attributes that name a row's record. A small number may be just its place in the list.
func keysOf(r region.Region) (keys []html.Attribute) {
	siblings := len(slices.Collect(r.Node.Parent.ChildNodes()))
	for _, a := range r.Node.Attr {
		words := names.Words(a.Key)
		number, err := strconv.Atoi(strings.TrimLeftFunc(a.Val, func(r rune) bool { return r < '0' || r > '9' }))
		isKey := strings.HasPrefix(a.Key, "data-") && slices.ContainsFunc(words, func(word string) bool { return word == "id" || word == "key" || word == "sku" })
		if a.Val != "" && isKey && (err != nil || number > siblings) || a.Key == "id" && locate.IsLasting(a.Val) {
			keys = append(keys, a)
		}
	}
	return keys
}

// namesItsRow reports whether a control is one of a list's, which only its own text tells from the others.
func namesItsRow(n *html.Node, keyed bool) bool {
	for up := range n.Ancestors() {
		if aria.HasRowRole(up) {
			return page.Text(n) != "" && (!keyed || aria.Role(up) == "row")
		}
	}
	return false
}
