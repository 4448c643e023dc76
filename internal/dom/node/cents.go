package node

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cssleuth/cssleuth/internal/base/lazy"
)

var (
	centsText = lazy.Regexp(`^\d\d\D{0,4}$`)
	decimals  = lazy.Regexp(`\d[.,]\d\d?$`)
)

// MayBeCents reports whether an element holds two digits and at most a currency
// after them. Those of a cell or an item are a number of their own.
func MayBeCents(n *html.Node) bool {
	if n.DataAtom == atom.Td || n.DataAtom == atom.Th || n.DataAtom == atom.Li {
		return false
	}
	first := n.FirstChild
	return first != nil && first.Type == html.TextNode && centsText().MatchString(Collapse(first.Data))
}

func endsInWholeNumber(text string) bool {
	last := len(text) - 1
	return last >= 0 && '0' <= text[last] && text[last] <= '9' && !decimals().MatchString(text[max(last-3, 0):])
}
