package page

import "golang.org/x/net/html"

// Elements returns the page's elements in document order, and after them those of
// each frame and shadow root in turn. A page that is saved and read again gives
// the same order, so an index names an element.
func (p *Page) Elements() []*html.Node {
	var all []*html.Node
	for n := range p.root.Descendants() {
		if n.Type == html.ElementNode {
			all = append(all, n)
		}
	}
	for _, inner := range p.Inner() {
		all = append(all, inner.Elements()...)
	}
	return all
}
