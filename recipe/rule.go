package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/base/jsonpath"
	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/page"
)

// A Rule is a selector, how to read each match, and which part of that to keep.
// A match that leaves no text gives no value.
type Rule struct {
	// Selector is CSS or, as a person wrote it, Scrapy's CSS, XPath or a selector of Playwright.
	Selector string `json:"selector" yaml:"selector"`
	// Within leads to the frames or shadow roots in which the selector is matched.
	Within Scope `json:"within,omitempty" yaml:"within,omitempty"`
	// Read says what is read of a match. The default is all of its text.
	Read Reading `json:"read,omitempty" yaml:"read,omitempty"`
	// Omit is a selector for parts of a match whose text is left out.
	Omit string `json:"omit,omitempty" yaml:"omit,omitempty"`
	// Unstruck leaves out what is struck through, such as a price before a sale.
	Unstruck bool `json:"unstruck,omitempty" yaml:"unstruck,omitempty"`
	// Cents is the mark, "." or ",", to put before cents that stand in an element of their own.
	Cents string `json:"cents,omitempty" yaml:"cents,omitempty"`
	// Attribute names an attribute to read instead of text.
	Attribute string `json:"attribute,omitempty" yaml:"attribute,omitempty"`
	// JSON is a path to values in the JSON that was read, such as
	// "props.items.name" or "@Product.offers.price".
	JSON string `json:"json,omitempty" yaml:"json,omitempty"`
	// Absolute resolves the value as a link, against the page's address.
	Absolute bool `json:"absolute,omitempty" yaml:"absolute,omitempty"`
	// After keeps what follows this text. Without it there is no value.
	After string `json:"after,omitempty" yaml:"after,omitempty"`
	// Before keeps what precedes this text, if it occurs.
	Before string `json:"before,omitempty" yaml:"before,omitempty"`
	// Pattern is a regular expression whose first match, or the first group of
	// that which is not empty, is kept. Without a match there is no value.
	Pattern string `json:"pattern,omitempty" yaml:"pattern,omitempty"`
	// Column is the header of a table's column. The selector's cell is then the one under
	// that header, wherever it stands. Without such a header there is no value.
	Column string `json:"column,omitempty" yaml:"column,omitempty"`
	// In keeps only the matches in the row, card, dialog or section that has this text, as whole words.
	In string `json:"in,omitempty" yaml:"in,omitempty"`
	// Exact is true if In must be all the text of an element there, and not part of a longer one.
	Exact bool `json:"exact,omitempty" yaml:"exact,omitempty"`
}

// A Match is a value and the element it was read from.
type Match struct {
	Node  *html.Node
	Value string
}

// Check reports what is wrong with the rule, if anything.
func (r Rule) Check() error {
	if strings.TrimSpace(r.Selector) == "" {
		return errors.New("the rule has no selector")
	}
	if _, err := dialect.Parse(r.Selector); err != nil {
		return err
	}
	_, err := r.Reader()
	return cmp.Or(err, r.Within.check(), r.checkColumn(), r.checkIn())
}

// Apply returns the rule's values on a page, in document order, repeats kept.
func (r Rule) Apply(p *page.Page) ([]Match, error) {
	read, err := r.Reader()
	if err != nil {
		return nil, err
	}
	return r.apply(p, read)
}

func (r Rule) apply(p *page.Page, read reader) ([]Match, error) {
	scopes, err := r.Within.Enter(p)
	if err != nil {
		return nil, err
	}
	matches := []Match{}
	for _, scope := range scopes {
		nodes, err := grid.Select(scope.Select, r.Selector, r.Column)
		if err != nil {
			l := r.foreign() // asked only now, so that CSS is parsed once
			if l == nil {
				return nil, err
			}
			found, err := r.applyForeign(l, scope, read)
			if err != nil {
				return nil, err
			}
			matches = append(matches, found...)
		}
		nodes = r.narrow(scope, nodes)
		matches = slices.Grow(matches, len(nodes))
		for _, n := range nodes {
			for _, value := range read(scope, n) {
				matches = append(matches, Match{n, value})
			}
		}
	}
	return matches, nil
}

// Values returns the matches' values, never nil.
func Values(matches []Match) []string {
	values := make([]string, len(matches))
	for i, match := range matches {
		values[i] = match.Value
	}
	return values
}

// Reader returns the function that gives one element's values, whatever the
// selector is.
func (r Rule) Reader() (func(*page.Page, *html.Node) []string, error) {
	return r.reader(jsonpath.Get)
}

// reader is Reader with its own way to follow a JSON path.
func (r Rule) reader(get func(document, path string) []string) (func(*page.Page, *html.Node) []string, error) {
	texts, err := r.texts()
	if err != nil {
		return nil, err
	}
	return r.cutter(texts, get)
}

// cutter makes values of an element's texts.
func (r Rule) cutter(texts textReader, get func(document, path string) []string) (_ reader, err error) {
	var pattern *regexp.Regexp
	if r.Pattern != "" {
		if pattern, err = regexp.Compile(r.Pattern); err != nil {
			return nil, fmt.Errorf("pattern: %w", err)
		}
	}
	return func(p *page.Page, n *html.Node) []string {
		all := texts(n)
		if r.JSON != "" {
			all = r.fromJSON(n, all, get)
		}
		values := all[:0]
		for _, text := range all {
			value := r.cut(text, pattern)
			if value == "" {
				continue
			}
			if r.Absolute {
				value = p.Resolve(value)
			}
			values = append(values, value)
		}
		return values
	}, nil
}

func (r Rule) fromJSON(n *html.Node, documents []string, get func(document, path string) []string) []string {
	var values []string
	for _, document := range documents {
		for _, value := range get(document, r.JSON) {
			// JSON-LD is mostly filled from HTML fields, entities and all.
			if strings.Contains(page.Attr(n, "type"), "ld+json") {
				value = html.UnescapeString(value)
			}
			values = append(values, page.Collapse(value))
		}
	}
	return values
}

func (r Rule) cut(text string, pattern *regexp.Regexp) string {
	if r.After != "" {
		_, text = cutAt(text, r.After)
	}
	if r.Before != "" {
		text, _ = cutAt(text, r.Before)
	}
	text = strings.TrimSpace(text)
	if pattern == nil {
		return text
	}
	groups := pattern.FindStringSubmatch(text)
	if len(groups) > 1 {
		groups = groups[1:]
	}
	return strings.TrimSpace(cmp.Or(groups...))
}

// cutAt is strings.Cut, except that a space in the marker matches any kind of
// space. A marker of spaces alone does not, or it would cut "1\u00a0299" in two.
func cutAt(text, marker string) (before, after string) {
	if !strings.Contains(marker, " ") || strings.TrimSpace(marker) == "" {
		before, after, _ = strings.Cut(text, marker)
		return before, after
	}
	for i := range text {
		if rest, found := cutMarker(text[i:], marker); found {
			return text[:i], rest
		}
	}
	return text, ""
}

func cutMarker(text, marker string) (rest string, found bool) {
	for _, want := range marker {
		r, size := utf8.DecodeRuneInString(text)
		if same := r == want || want == ' ' && unicode.IsSpace(r); size == 0 || !same {
			return "", false
		}
		text = text[size:]
	}
	return text, true
}
