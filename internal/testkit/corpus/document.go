package corpus

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// A leaf is a text node that a reader sees.
type leaf struct {
	node *html.Node
	text string
	// place is the path of tags to the leaf, and ordinal counts the leaves before it in that place.
	place   string
	ordinal int
	index   int // in document.leaves
	// aside is set in menus, footers and teasers, which are not about the page's subject.
	aside bool
}

// A document is a parsed page, indexed for alignment with the others of its site.
type document struct {
	path     string
	language string
	elements []*html.Node
	leaves   []leaf
	byText   map[string][]leaf
	// spans has the range of leaves inside each node that has any.
	spans map[*html.Node][2]int
	// names has every id and class.
	names map[string]bool
	// lowered is all the text, hidden or not, in lower case.
	lowered string
}

var asideName = regexp.MustCompile(`(?i)^(nav|navbar|navigation|menu|footer|related|recommend\w*|similar|comments?|reviews?-list|newsletter|popular|trending|teaser|promo|upsells?|cookie|modal|pagination|pager|widget_\w+)([-_]|$)|[-_](related|teaser|menu|comments)([-_]|$)`)

func readDocument(file string) (*document, error) {
	source, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var reader io.Reader = bytes.NewReader(source)
	if strings.HasSuffix(file, ".gz") {
		if reader, err = gzip.NewReader(reader); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	root, err := html.Parse(reader)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	d := &document{path: file, byText: map[string][]leaf{}, spans: map[*html.Node][2]int{}, names: map[string]bool{}}
	var all strings.Builder
	ordinals := map[string]int{}
	var visit func(n *html.Node, place string, hidden, aside bool)
	visit = func(n *html.Node, place string, hidden, aside bool) {
		first := len(d.leaves)
		switch n.Type {
		case html.TextNode:
			text := node.Collapse(n.Data)
			if strings.TrimSpace(text) == "" || node.Unread(n.Parent) {
				return
			}
			all.WriteString(text + "\n")
			if !hidden {
				l := leaf{node: n, text: strings.TrimSpace(text), place: place, ordinal: ordinals[place], index: first, aside: aside}
				d.leaves, d.byText[l.text] = append(d.leaves, l), append(d.byText[l.text], l)
				ordinals[place]++
			}
		case html.ElementNode:
			d.elements = append(d.elements, n)
			if n.Data == "html" {
				d.language = node.Attr(n, "lang")
			}
			place, hidden = place+"/"+n.Data, hidden || isHidden(n)
			aside = aside || (n.Data == "nav" || n.Data == "footer") && !isBreadcrumb(n)
			for _, name := range namesOf(n) {
				d.names[name] = true
				aside = aside || n.Data != "body" && n.Data != "html" && asideName.MatchString(name)
			}
		}
		for child := range n.ChildNodes() {
			visit(child, place, hidden, aside)
		}
		if len(d.leaves) > first {
			d.spans[n] = [2]int{first, len(d.leaves)}
		}
	}
	visit(root, "", false, false)
	d.lowered = strings.ToLower(all.String())
	return d, nil
}

func namesOf(n *html.Node) []string {
	return strings.Fields(node.Attr(n, "id") + " " + node.Attr(n, "class"))
}

func isHidden(n *html.Node) bool {
	return slices.Contains([]string{"head", "title", "select", "textarea", "svg", "button", "iframe"}, n.Data) ||
		node.HasAttr(n, "hidden") || strings.Contains(strings.ReplaceAll(node.Attr(n, "style"), " ", ""), "display:none")
}

func isBreadcrumb(n *html.Node) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return strings.Contains(strings.ToLower(a.Val), "breadcrumb") })
}

// within returns the leaves inside a node.
func (d *document) within(n *html.Node) []leaf {
	span := d.spans[n]
	return d.leaves[span[0]:span[1]]
}

// wrapper returns the outermost node that holds a leaf and no other, short of a table's row.
func (d *document) wrapper(l leaf) *html.Node {
	n := l.node
	for n.Parent != nil && n.Parent.Data != "tr" && len(d.within(n.Parent)) == 1 {
		n = n.Parent
	}
	return n
}

// before returns the text that precedes a leaf.
func (d *document) before(l leaf) string {
	if l.index == 0 {
		return ""
	}
	return d.leaves[l.index-1].text
}

func (d *document) mentions(text string) int { return strings.Count(d.lowered, strings.ToLower(text)) }

// sharesTemplate reports whether a page has the language and most of the names of the pages with a field.
// Only then does a missing label or name mean that the value is missing.
func (d *document) sharesTemplate(f field) bool {
	counts := map[string]int{}
	for page := range f.found {
		if page.language != d.language {
			return false
		}
		for name := range page.names {
			counts[name]++
		}
	}
	common, shared := 0, 0
	for name, count := range counts {
		if count == len(f.found) {
			if common++; d.names[name] {
				shared++
			}
		}
	}
	return 10*shared >= 9*common
}

func texts(leaves []leaf) []string {
	var all []string
	for _, l := range leaves {
		all = append(all, l.text)
	}
	return all
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isValue reports whether a text could be a field's value: short, with a word, and neither a caption nor a fragment.
func isValue(text string) bool {
	return utf8.RuneCountInString(text) <= 140 && utf8.ValidString(text) && !strings.ContainsRune(text, utf8.RuneError) &&
		strings.ContainsFunc(text, isWordRune) && !endsInColon(text) && !strings.HasSuffix(text, ",") && !strings.Contains(text, "{{")
}

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// words splits a name or a label into lower-case words.
func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(camelHump.ReplaceAllString(name, "$1 $2")), func(r rune) bool { return !isWordRune(r) })
}
