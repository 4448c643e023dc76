package control

import (
	"fmt"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/selector"
)

// PathTo selects an element by its place, which holds for as long as the page is unchanged.
func PathTo(n *html.Node) string {
	if n.Parent == nil || n.Parent.Type != html.ElementNode {
		return ":root"
	}
	place := 1
	for before := n.PrevSibling; before != nil; before = before.PrevSibling {
		if before.Type == html.ElementNode && before.Data == n.Data {
			place++
		}
	}
	return fmt.Sprintf("%s > %s:nth-of-type(%d)", PathTo(n.Parent), selector.Ident(n.Data), place)
}
