package locate

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/page"
)

// XPath returns an XPath 1.0 expression for the control, and whether it had to count elements.
func XPath(targets []Target) (xpath string, positional bool) {
	target := targets[0]
	scopes := xpathRegions(target)
	if target.Region == nil || target.Region.Node == target.Node {
		scopes = []scope{wholePage()}
		for _, up := range landmarks(target.Node) {
			t := withAttribute(up, "id")
			scopes = append(scopes, t.asScope("//"+t.text))
		}
	}
	if s, t, found := first(targets, scopes, xpathTests(target), nil); found {
		return s.text + "//" + t.text, false
	}
	for n := target.Node; n.Parent != nil; n = n.Parent {
		place := 1
		for before := n.PrevSibling; before != nil; before = before.PrevSibling {
			if sameTag(before, n) {
				place++
			}
		}
		xpath = fmt.Sprintf("/%s[%d]%s", tagOf(n), place, xpath)
	}
	return xpath, true
}

func xpathTests(target Target) (tests []test) {
	n := target.Node
	if text := normalizeSpace(n); text != "" && isOneLine(text) && !label.IsField(n) {
		tests = append(tests, withText(n))
	}
	var weak []test
	for _, a := range NamingAttributes(n) {
		if a.Key == "type" || a.Key == "role" {
			weak = append(weak, withAttribute(n, a.Key))
		} else {
			tests = append(tests, withAttribute(n, a.Key))
		}
	}
	for inner := range n.Descendants() {
		for _, key := range []string{"aria-label", "alt", "title"} {
			if value := node.Attr(inner, key); value != "" && isOneLine(value) {
				icon := withAttribute(inner, key)
				tests = append(tests, test{tagOf(n) + "[.//" + icon.text + "]", func(p *page.Page, m *html.Node) bool { return sameTag(m, n) && len(icon.under(p, m)) > 0 }})
			}
		}
	}
	if IsLasting(node.Attr(n, "id")) {
		tests = append(tests, withAttribute(n, "id"))
	}
	tests = append(tests, byLabel(target)...)
	if address := node.Attr(n, "href"); len(address) > 1 && isOneLine(address) {
		tests = append(tests, withAttribute(n, "href"))
	}
	for _, class := range Classes(n) {
		tests = append(tests, withClass(n, class))
	}
	return append(tests, weak...)
}

// byLabel returns tests for a field by the text of each of its labels.
func byLabel(target Target) (tests []test) {
	n := target.Node
	for _, l := range aria.NewIndex(target.Page.Root()).Labels(n) {
		named := withText(l)
		switch {
		case !isOneLine(named.text):
		case node.Attr(l, "for") == "":
			tests = append(tests, test{tagOf(n) + "[ancestor::" + named.text + "]", func(p *page.Page, m *html.Node) bool {
				return sameTag(m, n) && slices.ContainsFunc(slices.Collect(m.Ancestors()), func(up *html.Node) bool { return named.matches(p, up) })
			}})
		default:
			tests = append(tests, test{tagOf(n) + "[@id=//" + named.text + "/@for]", func(p *page.Page, m *html.Node) bool {
				id := node.Attr(m, "id")
				return sameTag(m, n) && id != "" && slices.ContainsFunc(named.under(p, p.Root()), func(l *html.Node) bool { return node.Attr(l, "for") == id })
			}})
		}
	}
	return tests
}

// xpathRegions returns ways to a target's region: to its text, and up from there.
func xpathRegions(target Target) (scopes []scope) {
	if target.Region == nil {
		return nil
	}
	holder, top := target.Region.Holder, target.Region.Node
	text := withText(holder)
	if holder == top && node.Attr(top, "aria-label") != "" {
		text = withAttribute(top, "aria-label")
	}
	if holder == top {
		return []scope{text.asScope("//" + text.text)}
	}
	climb := func(step string, matches func(*page.Page, *html.Node) bool, nth int) {
		scopes = append(scopes, scope{fmt.Sprintf("//%s/ancestor::%s[%d]", text.text, step, nth), func(p *page.Page) (roots []*html.Node) {
			for _, from := range text.under(p, p.Root()) {
				if ups := slices.DeleteFunc(slices.Collect(from.Ancestors()), func(up *html.Node) bool { return !matches(p, up) }); len(ups) >= nth {
					roots = append(roots, ups[nth-1])
				}
			}
			return roots
		}})
	}
	kinds := []test{{tagOf(top), func(_ *page.Page, m *html.Node) bool { return sameTag(m, top) }}}
	if top.Data == "div" && node.Attr(top, "role") != "" {
		kinds = slices.Insert(kinds, 0, withAttribute(top, "role"))
	} else if classes := Classes(top); top.Data == "div" && len(classes) > 0 {
		kinds = slices.Insert(kinds, 0, withClass(top, classes[0]))
	}
	for _, kind := range kinds {
		nth := 1
		for up := holder.Parent; up != top; up = up.Parent {
			if kind.matches(target.Page, up) {
				nth++
			}
		}
		climb(kind.text, kind.matches, nth)
	}
	return scopes
}

func withText(like *html.Node) test {
	text := normalizeSpace(like)
	return test{tagOf(like) + "[normalize-space()=" + literal(text) + "]", func(_ *page.Page, n *html.Node) bool {
		return sameTag(n, like) && normalizeSpace(n) == text
	}}
}

func withAttribute(like *html.Node, key string) test {
	value := node.Attr(like, key)
	return test{tagOf(like) + "[@" + key + "=" + literal(value) + "]", func(_ *page.Page, n *html.Node) bool {
		return sameTag(n, like) && node.Attr(n, key) == value
	}}
}

func withClass(like *html.Node, class string) test {
	return test{tagOf(like) + "[contains(concat(' ',normalize-space(@class),' ')," + literal(" "+class+" ") + ")]", func(_ *page.Page, n *html.Node) bool {
		return sameTag(n, like) && hasClass(n, class)
	}}
}

func sameTag(a, b *html.Node) bool { return a.Type == html.ElementNode && a.Data == b.Data }

// tagOf returns a name test. A plain one would miss SVG, and take a colon for a prefix.
func tagOf(n *html.Node) string {
	if n.Namespace != "" || strings.Trim(n.Data, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return "*[local-name()=" + literal(n.Data) + "]"
	}
	return n.Data
}

// normalizeSpace is XPath's function, which reads scripts too and keeps no-break spaces.
func normalizeSpace(n *html.Node) string {
	var text strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			text.WriteString(inner.Data)
		}
	}
	return strings.Join(strings.FieldsFunc(text.String(), func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) }), " ")
}

// literal quotes a text for XPath 1.0, which has no escapes.
func literal(text string) string {
	// Playwright takes a backslash before the closing quote for an escape.
	if before, after, found := strings.Cut(text, `\`); found && strings.Contains(text+"'", `\'`) {
		return "concat(" + literal(before) + `,normalize-space('\ '),` + literal(after) + ")"
	}
	switch {
	case !strings.Contains(text, "'"):
		return "'" + text + "'"
	case !strings.Contains(text, `"`):
		return `"` + text + `"`
	}
	return "concat('" + strings.ReplaceAll(text, "'", `',"'",'`) + "')"
}
