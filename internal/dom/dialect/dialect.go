// Package dialect reads a rule's selector in whatever language its owner wrote it: CSS,
// Scrapy's CSS, XPath or Playwright's. Each finds what its own tool finds.
package dialect

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/selector"
)

// A Name is a language of selectors.
type Name string

// The dialects.
const (
	CSS        Name = "css"
	Scrapy     Name = "scrapy"
	XPath      Name = "xpath"
	Playwright Name = "playwright"
)

// A Document is what a selector is matched in.
type Document struct {
	Root *html.Node
	// Hides, if set, reports whether an element hides itself and its content.
	Hides func(*html.Node) bool
	// Shadows, if set, returns the shadow roots directly in the document.
	Shadows func() []Shadow
}

// A Page is what package page makes.
type Page[P any] interface {
	Root() *html.Node
	Hides(*html.Node) bool
	Inner() iter.Seq2[*html.Node, P]
}

// In returns a page's document.
func In[P Page[P]](p P) Document {
	return Document{Root: p.Root(), Hides: p.Hides, Shadows: func() (shadows []Shadow) {
		for host, inner := range p.Inner() {
			if !slices.Contains([]string{"iframe", "frame", "object", "embed"}, host.Data) {
				shadows = append(shadows, Shadow{host, In(inner)})
			}
		}
		return shadows
	}}
}

// A Shadow is the content of a shadow root, and its host.
type Shadow struct {
	Host *html.Node
	Document
}

// A Hit is an element, or a text or attribute of one.
type Hit struct {
	Element *html.Node
	// IsText is true if the selector itself says what to read, which is Text.
	IsText bool
	Text   string
	// Attribute names the attribute that Text is the value of, if any.
	Attribute string

	at *html.Node // where it stands in the document
}

// A Locator is a parsed selector of any dialect. It is safe for concurrent use.
type Locator struct {
	Dialect Name
	// CSS has the parts of the selector that are CSS: for that dialect, all of it.
	CSS []*selector.Selector
	// Counts is true if, outside those parts, it picks by position.
	Counts bool
	// Branches has, for Scrapy, what is read of each of CSS.
	Branches []Branch

	find func(Document) ([]Hit, error)
}

// Parse reads a selector. What is CSS is taken for CSS, and so is what no dialect claims.
func Parse(source string) (*Locator, error) {
	css, err := selector.Parse(source)
	if err == nil {
		return &Locator{Dialect: CSS, CSS: []*selector.Selector{css}}, nil
	}
	source = strings.TrimSpace(source)
	switch steps := splitSteps(source); {
	case len(steps) > 1 || namesEngine(source):
		return parsePlaywright(steps)
	case isXPath(source):
		return parseXPath(source)
	case usesAny(source, "::text", "::attr("):
		return parseScrapy(source)
	case usesAny(source, ":has-text(", ":text(", ":text-is(", ":text-matches(", ":visible"):
		return parsePlaywright(steps)
	}
	return nil, err
}

// Of returns a selector's dialect, or "" if it cannot be read.
func Of(source string) Name {
	if l, err := Parse(source); err == nil {
		return l.Dialect
	}
	return ""
}

// Find returns what the selector finds, in document order.
func (l *Locator) Find(d Document) ([]Hit, error) {
	if l.Dialect != CSS {
		return l.find(d)
	}
	elements, err := l.Select(d)
	return hitsOf(elements), err
}

// Select returns the elements that the selector finds or reads, each once.
func (l *Locator) Select(d Document) ([]*html.Node, error) {
	if l.Dialect == CSS {
		return l.CSS[0].Select(d.Root, false)
	}
	hits, err := l.find(d)
	elements := make([]*html.Node, len(hits))
	for i, hit := range hits {
		elements[i] = hit.Element
	}
	return distinct(elements), err
}

func hitsOf(elements []*html.Node) []Hit {
	hits := make([]Hit, len(elements))
	for i, n := range elements {
		hits[i] = Hit{Element: n, at: n}
	}
	return hits
}

func distinct[T comparable](all []T) []T {
	seen := make(map[T]bool, len(all))
	return slices.DeleteFunc(all, func(one T) bool {
		again := seen[one]
		seen[one] = true
		return again
	})
}

// inOrder makes a node set of hits: each once, in document order.
func inOrder(root *html.Node, hits []Hit) []Hit {
	if hits = distinct(hits); len(hits) > 1 {
		place := places(root)
		slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(place[a.at], place[b.at]) })
	}
	return hits
}

// places numbers the nodes under a root in document order, with room for their attributes.
func places(root *html.Node) map[*html.Node]uint64 {
	place, next := map[*html.Node]uint64{}, uint64(1)
	for n := range root.Descendants() {
		place[n], next = next, next+1+uint64(len(n.Attr))
	}
	return place
}

// topLevel returns a selector with all that is quoted, escaped or in brackets blanked out.
func topLevel(source string) string {
	masked, depth, quote := []byte(source), 0, byte(0)
	for i := 0; i < len(masked); i++ {
		c := source[i]
		if depth > 0 || quote != 0 {
			masked[i] = '_'
		}
		switch {
		case c == '\\' && i+1 < len(masked):
			i++
			masked[i] = '_'
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		}
	}
	return string(masked)
}

// splitList cuts a list of selectors at its commas.
func splitList(source string) (parts []string) {
	for masked := range strings.SplitSeq(topLevel(source), ",") {
		parts = append(parts, strings.TrimSpace(source[:len(masked)]))
		source = source[min(len(masked)+1, len(source)):]
	}
	return parts
}

func usesAny(source string, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(source, sign) })
}

// rawText joins the text nodes under a node as they are.
func rawText(n *html.Node) string {
	var text strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			text.WriteString(inner.Data)
		}
	}
	return text.String()
}
