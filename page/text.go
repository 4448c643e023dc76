package page

import (
	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// Text returns an element's text as a reader sees it: without scripts and
// styles, with one space between blocks and none added inside a word. Runs of
// HTML white space collapse; all other characters are the page's own. The text
// of a script or style element itself is its source.
func Text(n *html.Node) string { return node.Text(n) }

// TextWithout returns an element's text, leaving out the given descendants.
func TextWithout(n *html.Node, omitted []*html.Node) string { return node.TextWithout(n, omitted) }

// OwnText returns the text that stands directly in an element, outside its
// child elements.
func OwnText(n *html.Node) string { return node.OwnText(n) }

// FollowingText returns the text between an element and its next sibling element.
func FollowingText(n *html.Node) string { return node.FollowingText(n) }

// Lines returns an element's text, split at each <br> and block, and at the line
// breaks inside a <pre> or <textarea>. No line is empty.
func Lines(n *html.Node) []string { return node.Lines(n) }

// Collapse trims a string and collapses its white space as Text does.
func Collapse(s string) string { return node.Collapse(s) }

// Unread reports whether a node's content is code or fallback, which Text leaves out.
func Unread(n *html.Node) bool { return node.Unread(n) }
