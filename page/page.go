// Package page is a parsed HTML document: decoded, normalised so that selectors
// mean what they mean in a browser, and ready to be queried.
//
//	p, err := page.Parse(data, page.Origin{URL: "https://shop.example/kettles"})
//	names, err := p.Select(".product h2")
//
// A Page is never changed after it is made, so it is safe for concurrent use.
package page

import (
	"iter"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
	"github.com/cssleuth/cssleuth/internal/base/weburl"
	"github.com/cssleuth/cssleuth/internal/dom/node"
	"github.com/cssleuth/cssleuth/internal/selector"
)

// A Page is one scope in which selectors match: a document, or the content of
// one of its frames or shadow roots.
type Page struct {
	root     *html.Node
	url      string
	quirks   bool
	rendered bool
	hidden   map[*html.Node]bool
	inner    []scope
	base     func() *weburl.URL
	// charset names the encoding that the page came in, if known. Links' queries are sent in it.
	charset string
	// source is the HTML that a parsed document was made of.
	source []byte
	saved  bool
	// edits are what makes root differ from the tree of html.Parse, which plain restores.
	edits edits
	plain func() (plainTree, error)
}

type scope struct {
	host *html.Node
	page func() *Page
}

// A Capture is what a browser knows about a document beyond its tree.
type Capture struct {
	// URL is the document's address, after redirects.
	URL string
	// Charset is the document's characterSet. The default is UTF-8.
	Charset string
	// Quirks is true if the document is in quirks mode.
	Quirks bool
	// Hidden holds the elements that were not displayed, each with all it contains.
	Hidden map[*html.Node]bool
	// Inner holds the content of frames and shadow roots, by host element.
	Inner map[*html.Node]*Page
}

// FromCapture makes a page of a tree that a browser built. It takes over the
// tree, which the caller must not change afterwards.
func FromCapture(root *html.Node, capture Capture) *Page {
	p := newPage(root, capture.URL, capture.Inner)
	p.rendered, p.quirks, p.hidden, p.charset = true, capture.Quirks, capture.Hidden, capture.Charset
	return p
}

// fromParsed makes a page of a tree that html.Parse built.
func fromParsed(root *html.Node, address string) *Page {
	p := newPage(root, address, nil)
	p.quirks = inQuirksMode(root)
	return p
}

func newPage(root *html.Node, address string, captured map[*html.Node]*Page) *Page {
	p := &Page{root: root, url: address}
	p.base = sync.OnceValue(p.findBase)
	p.plain = sync.OnceValues(p.restore)
	p.normalise(root, captured)
	return p
}

// Root returns the document node. The tree must not be changed.
func (p *Page) Root() *html.Node { return p.root }

// URL returns the page's address, or "" if it is not known.
func (p *Page) URL() string { return p.url }

// Rendered reports whether the page came from a browser that ran its scripts.
func (p *Page) Rendered() bool { return p.rendered }

// Select returns the elements that match a CSS selector, in document order. A
// selector that does not parse, or would take too long, is an error.
func (p *Page) Select(css string) ([]*html.Node, error) {
	parsed := recentSelectors.Get(css, parseSelector)
	if parsed.err != nil {
		return nil, parsed.err
	}
	return parsed.Select(p.root, p.quirks)
}

// recentSelectors saves parsing a recipe's selectors again for each page of a batch.
var recentSelectors lazy.Recent[parsedSelector]

type parsedSelector struct {
	*selector.Selector
	err error
}

func parseSelector(css string) parsedSelector {
	parsed, err := selector.Parse(css)
	return parsedSelector{parsed, err}
}

// Inner yields each frame and shadow root directly in the page, with its host
// element, in document order.
func (p *Page) Inner() iter.Seq2[*html.Node, *Page] {
	return func(yield func(*html.Node, *Page) bool) {
		for _, s := range p.inner {
			if inner := s.page(); inner != nil && !yield(s.host, inner) {
				return
			}
		}
	}
}

// Hides reports whether the element is known to hide itself and its content. A
// page that no browser rendered knows only what the element's attributes say.
func (p *Page) Hides(n *html.Node) bool {
	if p.rendered {
		return p.hidden[n]
	}
	for _, a := range n.Attr {
		switch a.Key {
		case "hidden":
			return true
		case "style":
			style := strings.ToLower(strings.Join(strings.Fields(a.Val), ""))
			if strings.Contains(style, "display:none") || strings.Contains(style, "visibility:hidden") {
				return true
			}
		}
	}
	return false
}

// Attr returns the value of an element's attribute, or "".
func Attr(n *html.Node, name string) string { return node.Attr(n, name) }

// normalise removes the differences between the tree and what querySelectorAll
// sees: names lose their case, and templates their content.
func (p *Page) normalise(parent *html.Node, captured map[*html.Node]*Page) {
	for n, next := parent.FirstChild, (*html.Node)(nil); n != nil; n = next {
		next = n.NextSibling
		if n.Type != html.ElementNode {
			continue
		}
		if n.Namespace != "" {
			n.Data = p.edits.lower(n.Data)
			for i := range n.Attr {
				n.Attr[i].Key = p.edits.lower(n.Attr[i].Key)
			}
		}
		switch inner := captured[n]; {
		case inner != nil:
			p.inner = append(p.inner, scope{n, func() *Page { return inner }})
		case n.DataAtom == atom.Template:
			p.detachTemplate(n)
			continue
		case (n.DataAtom == atom.Iframe || n.DataAtom == atom.Frame) && Attr(n, "srcdoc") != "":
			p.inner = append(p.inner, scope{n, sync.OnceValue(func() *Page {
				// A frame that does not parse has no content to offer.
				inner, _ := parseHTML([]byte(Attr(n, "srcdoc")), Origin{URL: p.base().String()})
				return inner
			})})
		}
		p.normalise(n, captured)
	}
}

// detachTemplate empties a template. One that declares a shadow root becomes it.
func (p *Page) detachTemplate(template *html.Node) {
	content := &html.Node{Type: html.DocumentNode}
	for template.FirstChild != nil {
		child := template.FirstChild
		template.RemoveChild(child)
		content.AppendChild(child)
	}
	if Attr(template, "shadowrootmode") == "" {
		p.edits.emptied(template, content)
		return
	}
	shadow := sync.OnceValue(func() *Page {
		shadow := newPage(content, p.base().String(), nil)
		shadow.quirks, shadow.charset = p.quirks, p.charset
		return shadow
	})
	p.inner = append(p.inner, scope{template.Parent, shadow})
	p.edits.removed(scope{template, shadow})
	template.Parent.RemoveChild(template)
}

// inQuirksMode covers the doctypes met in practice: none, HTML before 4, and
// HTML 4 Transitional or Frameset without a system identifier.
func inQuirksMode(root *html.Node) bool {
	for n := range root.ChildNodes() {
		if n.Type != html.DoctypeNode {
			continue
		}
		public := strings.ToLower(Attr(n, "public"))
		loose := strings.Contains(public, "transitional") || strings.Contains(public, "frameset")
		switch {
		case n.Data != "html", strings.Contains(public, "dtd html 3"), strings.Contains(public, "dtd html 2"):
			return true
		case strings.Contains(public, "dtd html 4.01 "):
			return loose && Attr(n, "system") == ""
		default:
			return loose && strings.Contains(public, "dtd html 4.0 ")
		}
	}
	return true
}
