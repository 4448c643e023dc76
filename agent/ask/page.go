package ask

import (
	"context"
	"fmt"
	"strings"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/views"
)

// Page returns a page as a source. A query is a CSS selector and finds the text
// of each match, or with the ending ::attr(NAME) an attribute. Matches with
// nothing to read give empty values, so that they can be counted.
func Page(p *page.Page) Source { return pageSource{p} }

type pageSource struct{ page *page.Page }

func (s pageSource) Schema(_ context.Context, budget int) (Schema, error) {
	return Schema{Language: "CSS selectors", Outline: views.Outline(s.page, budget)}, nil
}

func (s pageSource) Query(_ context.Context, query string) ([]string, error) {
	css, attribute := splitQuery(query)
	matches, err := s.page.Select(css)
	if err != nil {
		return nil, err
	}
	values := make([]string, len(matches))
	size := 0
	for i, n := range matches {
		if attribute == "" {
			values[i] = page.Text(n)
		} else if values[i] = page.Attr(n, attribute); values[i] != "" && (attribute == "href" || attribute == "src") {
			values[i] = s.page.Resolve(values[i])
		}
		// Nested matches repeat each other's text, so the sum can outgrow the page.
		if size += len(values[i]); size > page.MaxSize {
			return nil, fmt.Errorf("the matches hold more than %d MB of text; use a narrower selector", page.MaxSize>>20)
		}
	}
	return values, nil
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
