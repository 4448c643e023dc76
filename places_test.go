package cssleuth_test

import (
	"slices"
	"testing"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/page"
)

func TestPlacesChooseAmongEqualTexts(t *testing.T) {
	const source = `<h1>Kettle</h1><p class="list-price">£24</p><hr><p class="member-price">£24</p>`
	p, _ := page.Parse([]byte(source), page.Origin{})
	for _, class := range []string{"list-price", "member-price"} {
		place := slices.IndexFunc(p.Elements(), func(n *html.Node) bool { return page.Attr(n, "class") == class })
		found, err := cssleuth.Discover(t.Context(), cssleuth.DiscoverRequest{Pages: []cssleuth.TrainingPage{{
			Source: cssleuth.Source{HTML: source}, Examples: cssleuth.Examples{"value": {"£24"}}, Places: map[string][]int{"value": {place}},
		}}})
		if err != nil || found.Fields["value"].Selector != "."+class {
			t.Errorf("pointing at %s gives %+v, %v", class, found, err)
		}
	}
}
