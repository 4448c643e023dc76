package page

import (
	"bytes"
	"fmt"
	"slices"

	"golang.org/x/net/html"
)

// parseTree is html.Parse for any depth. That refuses more than 512 open
// elements, which a tag left unclosed in each row of a list soon reaches.
func parseTree(text []byte) (root *html.Node, flattened bool, err error) {
	root, err = html.Parse(bytes.NewReader(text))
	if err == nil {
		return root, false, nil
	}
	tags := outline(text)
	for _, keep := range []int{96, 24, 6} {
		if root, err := html.Parse(bytes.NewReader(flatten(text, tags, keep))); err == nil {
			return root, true, nil
		}
	}
	return nil, false, fmt.Errorf("the page cannot be parsed (%w): if it nests elements more than 512 deep through unclosed tags, close them, or render it in a browser", err)
}

// A tag is where an element starts or ends. An implied end has no length.
type tag struct {
	from, to int
	ends     bool
	element  *nested
}

type nested struct {
	name   string
	depth  int // how many elements of its chain are around it
	height int // how many nest inside it
}

// chainOf names the elements among which this one nests. A formatting element
// outlives the end of its parent, so each kind is a chain of its own.
func chainOf(name string) string {
	switch name {
	case "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u":
		return name
	}
	return ""
}

// An outliner estimates how tags nest, without the parser's limit.
type outliner struct {
	tags   []tag
	chains map[string][]*nested // the open elements, by chain
	named  map[string][]*nested // the same, by name
}

func outline(text []byte) []tag {
	o := outliner{chains: map[string][]*nested{}, named: map[string][]*nested{}}
	tokens := html.NewTokenizer(bytes.NewReader(text))
	for from, to := 0, 0; ; from = to {
		kind := tokens.Next()
		to += len(tokens.Raw())
		name, _ := tokens.TagName()
		switch kind {
		case html.ErrorToken:
			for _, chain := range o.chains {
				for i, element := range slices.Backward(chain) {
					if i > 0 {
						chain[i-1].contains(element)
					}
				}
			}
			return o.tags
		case html.EndTagToken:
			o.end(o.innermost(string(name)), from, to)
		case html.StartTagToken, html.SelfClosingTagToken:
			// Only in SVG and MathML does a slash close an element.
			if kind == html.StartTagToken || o.innermost("svg", "math") == nil && string(name) != "svg" {
				o.start(string(name), from, to)
			}
		}
	}
}

func (n *nested) contains(inner *nested) { n.height = max(n.height, inner.height+1) }

func (o *outliner) innermost(names ...string) (found *nested) {
	for _, name := range names {
		if open := o.named[name]; len(open) > 0 && (found == nil || open[len(open)-1].depth > found.depth) {
			found = open[len(open)-1]
		}
	}
	return found
}

func (o *outliner) start(name string, from, to int) {
	if isVoid(name) {
		return
	}
	switch name {
	case "body", "head", "html":
		return
	case "dd", "dt", "li", "option", "p", "td", "th", "tr": // ended by the next of their kind
		if previous := o.innermost(name, "dl", "ol", "select", "table", "ul"); previous != nil && previous.name == name {
			o.end(previous, from, from)
		}
	}
	chain := chainOf(name)
	element := &nested{name: name, depth: len(o.chains[chain])}
	o.chains[chain] = append(o.chains[chain], element)
	o.named[name] = append(o.named[name], element)
	o.tags = append(o.tags, tag{from, to, false, element})
}

// end closes an element, if there is one, and all that is open inside it.
func (o *outliner) end(element *nested, from, to int) {
	if element == nil {
		return
	}
	chain := o.chains[chainOf(element.name)]
	for _, inner := range slices.Backward(chain[element.depth:]) {
		if inner.depth > 0 {
			chain[inner.depth-1].contains(inner)
		}
		o.named[inner.name] = o.named[inner.name][:len(o.named[inner.name])-1]
		o.tags = append(o.tags, tag{from, from, true, inner})
	}
	o.tags[len(o.tags)-1].to = to
	o.chains[chainOf(element.name)] = chain[:element.depth]
}

// flatten keeps the outermost and the innermost levels of each chain, so the
// page's layout and its records keep their shape. In between, an element ends
// where the next of its name starts. No element or text is dropped.
func flatten(text []byte, tags []tag, keep int) []byte {
	flat := make([]byte, 0, len(text)+len(text)/8)
	open := map[string][]*nested{}
	cut := map[*nested]bool{} // ended early, so their own end tags must go
	copied := 0
	for _, t := range tags {
		element := t.element
		if element.depth < keep || element.height < keep {
			continue
		}
		flat, copied = append(flat, text[copied:t.from]...), t.from
		chain := chainOf(element.name)
		previous := slices.IndexFunc(open[chain], func(n *nested) bool { return n.name == element.name })
		switch {
		case t.ends && cut[element]:
			copied = t.to
		case t.ends:
			open[chain] = open[chain][:previous]
		case previous < 0:
			open[chain] = append(open[chain], element)
		default:
			for _, inner := range slices.Backward(open[chain][previous:]) {
				cut[inner], flat = true, fmt.Appendf(flat, "</%s>", inner.name)
			}
			open[chain] = append(open[chain][:previous], element)
		}
		if len(open[chain]) > 512 { // too many names to flatten: the parser will refuse it
			break
		}
	}
	return append(flat, text[copied:]...)
}
