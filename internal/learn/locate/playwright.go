package locate

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/aria"
	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/selector"
	"github.com/cssleuth/cssleuth/page"
)

// Playwright returns a selector for page.locator, or "" if no name tells the control from
// the others. With byRole it goes by role and accessible name where it can, and says if it did.
func Playwright(targets []Target, byRole bool) (locator string, usesRole bool) {
	target := targets[0]
	scopes := playwrightRegions(target)
	if target.Region == nil || target.Region.Node == target.Node {
		scopes = []scope{wholePage()}
		for _, up := range landmarks(target.Node) {
			id := node.Attr(up, "id")
			scopes = append(scopes, test{matches: func(_ *page.Page, n *html.Node) bool { return node.Attr(n, "id") == id }}.asScope("#"+selector.Ident(id)+" >> "))
		}
	}
	tests := cssTests(target.Node)
	if byRole {
		tests = append(roleTests(target), tests...)
	}
	s, t, _ := first(targets, scopes, tests, inShadowUnder)
	return s.text + t.text, strings.HasPrefix(t.text, "role=")
}

// IsFrame reports whether a host has a document of its own, and not a shadow root.
func IsFrame(host *html.Node) bool {
	return slices.Contains([]string{"iframe", "frame", "object", "embed"}, host.Data)
}

// inShadowUnder reports whether a test has a match in the shadow roots under root, which Playwright enters.
func inShadowUnder(p *page.Page, root *html.Node, t test) bool {
	for host, inner := range p.Inner() {
		if !IsFrame(host) && (host == root || slices.Contains(slices.Collect(host.Ancestors()), root)) &&
			(len(t.under(inner, inner.Root())) > 0 || inShadowUnder(inner, inner.Root(), t)) {
			return true
		}
	}
	return false
}

func roleTests(target Target) []test {
	indexes := map[*page.Page]aria.Index{}
	indexOf := func(p *page.Page) aria.Index {
		index, known := indexes[p]
		if !known {
			index = aria.NewIndex(p.Root())
			index.Hides = p.Hides
			indexes[p] = index
		}
		return index
	}
	role, name := aria.Role(target.Node), indexOf(target.Page).Name(target.Node)
	if role == "" || !isOneLine(name) || name == "" && target.Region == nil {
		return nil
	}
	hasRole := func(p *page.Page, n *html.Node) bool {
		return aria.Role(n) == role && !slices.ContainsFunc(append(slices.Collect(n.Ancestors()), n), func(up *html.Node) bool {
			return indexOf(p).Ignores(up) || up.Data == "dialog" && !node.HasAttr(up, "open")
		})
	}
	if name == "" {
		return []test{{"role=" + role, hasRole}}
	}
	quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name) + `"`
	return []test{{"role=" + role + "[name=" + quoted + "]", func(p *page.Page, n *html.Node) bool { return hasRole(p, n) && indexOf(p).Name(n) == name }}}
}

// cssTests are for a control that has no role, or no name of its own.
func cssTests(like *html.Node) (tests []test) {
	tag := selector.Ident(like.Data)
	if text, found := textTest(like); found && !label.IsField(like) {
		tests = append(tests, text)
	}
	for _, a := range NamingAttributes(like) {
		tests = append(tests, test{tag + "[" + a.Key + "=" + selector.Quote(a.Val) + "]", withAttribute(like, a.Key).matches})
	}
	for inner := range like.Descendants() {
		if text, found := textTest(inner); found && !label.IsField(like) {
			return append(tests, having(like, tag, text))
		}
	}
	return tests
}

// textTest is :text-is, which takes any one run of an element's own text.
func textTest(like *html.Node) (test, bool) {
	runs := ownRuns(like)
	if len(runs) != 1 || !isOneLine(runs[0]) || node.Unread(like) {
		return test{}, false
	}
	return test{selector.Ident(like.Data) + ":text-is(" + selector.Quote(runs[0]) + ")", func(_ *page.Page, n *html.Node) bool {
		return sameTag(n, like) && slices.Contains(ownRuns(n), runs[0])
	}}, true
}

func ownRuns(n *html.Node) (runs []string) {
	var all strings.Builder
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			all.WriteByte(0)
		}
		if child.Type == html.TextNode {
			all.WriteString(child.Data)
		}
	}
	for run := range strings.SplitSeq(strings.NewReplacer("\u200b", "", "\u00ad", "").Replace(all.String()), "\x00") {
		if run = strings.Join(strings.Fields(run), " "); run != "" {
			runs = append(runs, run)
		}
	}
	return runs
}

func having(like *html.Node, css string, inner test) test {
	return test{css + ":has(" + inner.text + ")", func(p *page.Page, n *html.Node) bool { return sameTag(n, like) && len(inner.under(p, n)) > 0 }}
}

func playwrightRegions(target Target) (scopes []scope) {
	if target.Region == nil {
		return nil
	}
	top := target.Region.Node
	add := func(t test) { scopes = append(scopes, t.asScope(t.text+" >> ")) }
	if text, found := textTest(target.Region.Holder); found && target.Region.Holder != top {
		tag := selector.Ident(top.Data)
		if classes := Classes(top); top.Data != "div" {
			add(having(top, tag, text))
		} else if len(classes) > 0 {
			card := having(top, tag+"."+selector.Ident(classes[0]), text)
			add(test{card.text, func(p *page.Page, n *html.Node) bool { return hasClass(n, classes[0]) && card.matches(p, n) }})
		}
	}
	for _, s := range xpathRegions(target) {
		scopes = append(scopes, scope{"xpath=" + s.text + " >> ", s.roots})
	}
	return scopes
}
