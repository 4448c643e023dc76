package recipe

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/jsonpath"
	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/page"
)

// A reader gives an element's values.
type reader = func(*page.Page, *html.Node) []string

// foreign returns the rule's selector if it is in another dialect than CSS, or else nil.
func (r Rule) foreign() *dialect.Locator {
	if l, err := dialect.Parse(r.Selector); err == nil && l.Dialect != dialect.CSS && r.Column == "" {
		return l
	}
	return nil
}

// applyForeign reads what a selector of another dialect finds. Where that is a text or an
// attribute, the rule only cuts it.
func (r Rule) applyForeign(l *dialect.Locator, p *page.Page, read reader) (matches []Match, err error) {
	hits, err := l.Find(dialect.In(p))
	if err != nil {
		return nil, err
	}
	var text string
	cut, err := r.cutter(func(*html.Node) []string { return []string{text} }, jsonpath.Get)
	if err != nil {
		return nil, err
	}
	for _, hit := range hits {
		values := read
		if hit.IsText {
			if r.Attribute != "" && !strings.EqualFold(r.Attribute, hit.Attribute) || r.Read != "" && r.Read != OwnText || r.Omit != "" || r.Unstruck || r.Cents != "" {
				return nil, fmt.Errorf("%s says itself what to read, and the rule asks for something else: end the selector at the element", r.Selector)
			}
			text, values = page.Collapse(hit.Text), cut
		}
		for _, value := range values(p, hit.Element) {
			matches = append(matches, Match{hit.Element, value})
		}
	}
	return matches, nil
}

// checkCSS is Check for the selectors of rows and pagers, which have no dialects.
func (r Rule) checkCSS() error {
	if l := r.foreign(); l != nil {
		return fmt.Errorf("%s is in the dialect %s, which only a field can have: write it in CSS", r.Selector, l.Dialect)
	}
	return r.Check()
}
