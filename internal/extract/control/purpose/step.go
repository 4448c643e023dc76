package purpose

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

// Among returns those of a page's elements that may have the purpose that some words name.
// If one surely has, it is alone, and evidence says why.
func Among(p *page.Page, elements []*html.Node, words string) (found []*html.Node, evidence string) {
	request, ok := Read(words)
	if !ok {
		return nil, ""
	}
	ranked := Fitted().Rank(Forms(p), request, func(c *Control) bool { return slices.Contains(elements, c.Node) })
	if len(ranked) > 0 && Fitted().Sure(ranked) {
		return []*html.Node{ranked[0].Node}, ranked[0].String()
	}
	for _, c := range ranked {
		found = append(found, c.Node)
	}
	return found, ""
}
