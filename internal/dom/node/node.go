// Package node reads the text and attributes of one node of a parsed page.
package node

import (
	"slices"

	"golang.org/x/net/html"
)

// Attr returns the value of an element's attribute, or "".
func Attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// HasAttr reports whether an element has an attribute, even an empty one.
func HasAttr(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}
