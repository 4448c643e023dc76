package ask

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/internal/synth/repeats"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
	"github.com/cssleuth/cssleuth/views"
)

// PageLanguage is the language of the queries on a [Page].
const PageLanguage = "CSS selectors"

// Page returns a page as a source. A query is a CSS selector and finds the text
// of each match, or with the ending ::attr(NAME) an attribute. Matches with
// nothing to read give empty values, so that they can be counted.
//
// A selector matches in the document, and then in each frame and shadow root.
// "HOST >>> SELECTOR" matches only in those of the given hosts.
func Page(p *page.Page) Source { return pageSource{p} }

type pageSource struct{ page *page.Page }

// A part is the document, a frame or a shadow root.
type part struct {
	// way is the start of a query that leads there.
	way  string
	page *page.Page
}

func partsOf(p *page.Page, way string) []part {
	parts := []part{{way, p}}
	for host, inner := range p.Inner() {
		parts = append(parts, partsOf(inner, way+hostSelector(host)+" "+intoHost+" ")...)
	}
	return parts
}

// Warnings tells of the frames whose content the page does not hold.
func (s pageSource) Warnings() []string {
	missing := 0
	for _, part := range partsOf(s.page, "") {
		loaded := maps.Collect(part.page.Inner())
		for n := range part.page.Root().Descendants() {
			if (n.Data == "iframe" || n.Data == "frame") && loaded[n] == nil && showsDocument(part.page, n) {
				missing++
			}
		}
	}
	if missing == 0 {
		return nil
	}
	return []string{fmt.Sprintf("frames that were not loaded, so no query reached them: %d. Have the page rendered from its URL, or ask about the frame's own address", missing)}
}

// showsDocument is false for a blank frame, and for an unseen one such as a tracker's.
func showsDocument(p *page.Page, frame *html.Node) bool {
	src, width := strings.ToLower(strings.TrimSpace(page.Attr(frame, "src"))), page.Attr(frame, "width")
	return src != "" && !strings.HasPrefix(src, "about:") && !strings.HasPrefix(src, "javascript:") && !p.Hides(frame) && width != "0" && width != "1"
}

// sqlQuery matches SQL, which may be a valid selector too, and would find nothing.
var sqlQuery = lazy.Regexp(`(?is)^\s*select\s[^"']*\sfrom\s`)

const intoHost = ">>>"

// hostSelector tells frames apart, while the components of one kind share a selector.
func hostSelector(host *html.Node) string {
	if !strings.Contains(host.Data, "-") {
		for _, name := range []string{"id", "name", "title"} {
			if value := page.Attr(host, name); plainValue().MatchString(value) {
				return fmt.Sprintf(`%s[%s="%s"]`, host.Data, name, value)
			}
		}
	}
	return host.Data
}

var plainValue = lazy.Regexp(`^[\pL\d _-]{1,40}$`)

func (s pageSource) Schema(_ context.Context, budget int) (Schema, error) {
	// A kind is the parts with one way to them. One with much text stands for all.
	type kind struct {
		part
		count, text int
	}
	var kinds []*kind
	byWay := map[string]*kind{}
	for _, p := range partsOf(s.page, "")[1:] {
		k, text := byWay[p.way], len(page.Text(p.page.Root()))
		if k == nil {
			k = &kind{part: p}
			byWay[p.way], kinds = k, append(kinds, k)
		}
		if text > k.text {
			k.part = p
		}
		k.count, k.text = k.count+1, k.text+text
	}
	kinds = slices.DeleteFunc(kinds, func(k *kind) bool { return k.text == 0 })
	slices.SortStableFunc(kinds, func(a, b *kind) int { return b.text - a.text })
	shown := min(len(kinds), max(budget/(2*views.MinBudget)-1, 1))
	// The document may be no more than a shell, or the frames no more than adverts.
	share := budget / (shown + 1)
	if len(kinds) > 0 && kinds[0].text < len(page.Text(s.page.Root())) {
		share = budget / (3 * shown)
	}
	var inner strings.Builder
	for _, k := range kinds[:shown] {
		heading := fmt.Sprintf("\nInside a frame or shadow root (%d like it), queried as `%sSELECTOR`:\n", k.count, terminal.Line(k.way))
		inner.WriteString(heading + views.Outline(k.page, max(share-tokens.Count(heading), 1)))
	}
	if rest := len(kinds) - shown; rest > 0 {
		fmt.Fprintf(&inner, "\n%d more kinds of frame or shadow root are not shown. A selector matches in them too.\n", rest)
	}
	outline := views.Outline(s.page, max(budget-tokens.Count(inner.String()), 1)) + inner.String()
	return Schema{Language: PageLanguage, Outline: outline}, nil
}

// readyQueries find the page's main lists, item by item, then its headings and all its text.
func (s pageSource) readyQueries(ctx context.Context) (queries []string) {
	const mostLists = 4
	lists := repeats.Find(ctx, s.page)
	for _, list := range lists[:min(len(lists), mostLists)] {
		queries = append(queries, list.Selector)
	}
	return append(queries, "h1, h2", "body")
}

func (s pageSource) Query(_ context.Context, query string) ([]string, error) {
	if sqlQuery().MatchString(query) {
		return nil, errors.New("this is SQL, and the source was read as a page: write a CSS selector, or give a table a name that ends in .csv or .json")
	}
	css, attribute := splitQuery(query)
	hosts, css := splitHosts(css)
	values, size := []string{}, 0
	for _, start := range partsOf(s.page, "") {
		scopes, err := recipe.Within(hosts...).Enter(start.page)
		if err != nil {
			return nil, err
		}
		for _, scope := range scopes {
			matches, err := scope.Select(css)
			if err != nil {
				return nil, err
			}
			inside := maps.Collect(scope.Inner())
			for _, n := range matches {
				value := valueOf(scope, n, attribute)
				if attribute == "" && inside[n] != nil {
					value = strings.TrimSpace(wholeText(inside[n]) + " " + value)
				}
				// Nested matches repeat each other's text, so the sum can outgrow the page.
				if size += len(value); size > page.MaxSize {
					return nil, fmt.Errorf("the matches hold more than %d MB of text; use a narrower selector", page.MaxSize>>20)
				}
				values = append(values, value)
			}
		}
	}
	return values, nil
}

func valueOf(p *page.Page, n *html.Node, attribute string) string {
	if attribute == "" {
		return page.Text(n)
	}
	value := page.Attr(n, attribute)
	if value != "" && (attribute == "href" || attribute == "src") {
		return p.Resolve(value)
	}
	return value
}

func wholeText(p *page.Page) string {
	var texts []string
	for _, part := range partsOf(p, "") {
		texts = append(texts, page.Text(part.page.Root()))
	}
	return page.Collapse(strings.Join(texts, " "))
}

// hostOrString matches the sign that leads into a host, and the strings in which it is only text.
var hostOrString = lazy.Regexp(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + intoHost)

func splitHosts(query string) (hosts []string, css string) {
	start := 0
	for _, at := range hostOrString().FindAllStringIndex(query, -1) {
		if query[at[0]:at[1]] == intoHost {
			hosts, start = append(hosts, query[start:at[0]]), at[1]
		}
	}
	return hosts, query[start:]
}

// splitQuery takes off the endings that models know from Scrapy.
func splitQuery(query string) (css, attribute string) {
	const opening = "::attr("
	query = strings.TrimSpace(query)
	if i := strings.LastIndex(query, opening); i >= 0 && strings.HasSuffix(query, ")") {
		return query[:i], strings.ToLower(strings.Trim(query[i+len(opening):len(query)-1], `"' `))
	}
	return strings.TrimSuffix(query, "::text"), ""
}
