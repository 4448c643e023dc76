package node

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

var (
	strikingStyle = lazy.Regexp(`text-decoration(-line)?\s*:[^;]*line-through`)
	// strikingClass is the utility class that CSS frameworks name after the declaration.
	strikingClass = lazy.Regexp(`(^|\s)(text-decoration-)?line-through(\s|$)`)
)

// Strikes reports whether an element draws a line through its content.
func Strikes(n *html.Node) bool {
	if n.DataAtom == atom.Del || n.DataAtom == atom.S || n.DataAtom == atom.Strike {
		return true
	}
	for _, a := range n.Attr {
		switch a.Key {
		case LiveStruck:
			return true
		case "style":
			if style := strings.ToLower(a.Val); strings.Contains(style, "line-through") && strikingStyle().MatchString(style) {
				return true
			}
		case "class":
			if strings.Contains(a.Val, "line-through") && strikingClass().MatchString(a.Val) {
				return true
			}
		}
	}
	return false
}

// Struck reports whether an element, or one around it, strikes.
func Struck(n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if Strikes(n) {
			return true
		}
	}
	return false
}
