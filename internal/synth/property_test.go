package synth_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/internal/testkit/property"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// A shop is a generated page: a menu, a list of products and a table of facts.
type shop struct {
	layout   int
	products []product
	facts    [][2]string
	// build goes into each generated class.
	build int
	// wrappers is how many more elements stand around the content.
	wrappers int
}

type product struct{ name, price string }

var layouts = [][2]string{
	{"<ul class='products BUILD1'>%s</ul>", "<li class='product BUILD2'><a class='name BUILD3' href='/p'>%s</a> <span class='price BUILD4'>%s</span></li>"},
	{"<div class='BUILD1'>%s</div>", "<article class='BUILD2'><h2 class='BUILD3'>%s</h2><p class='BUILD4' itemprop='price'>%s</p></article>"},
	{"<table id='stock'><tr><th>Name<th>Price</tr>%s</table>", "<tr class='BUILD2'><td class='BUILD3'>%s<td class='BUILD4'>%s</tr>"},
}

func drawShop(t *rapid.T, layout int) shop {
	s := shop{layout: layout}
	goods := rapid.Permutation([]string{"Copper kettle", "Glass jug", "Oak tray", "Linen cloth", "Steel whisk", "Clay bowl", "Tin mug"}).Draw(t, "goods")
	for i, pounds := range rapid.SliceOfNDistinct(rapid.IntRange(10, 99), 4, len(goods), rapid.ID).Draw(t, "prices") {
		s.products = append(s.products, product{goods[i], fmt.Sprintf("£%d.50", pounds)})
	}
	for _, fact := range []string{"Founded", "Staff", "Branches", "Brands"} {
		s.facts = append(s.facts, [2]string{fact, fmt.Sprint(1000*(len(s.facts)+1) + rapid.IntRange(0, 999).Draw(t, fact))})
	}
	return s
}

func (s shop) page(t *rapid.T) *page.Page {
	var rows, facts strings.Builder
	for _, p := range s.products {
		fmt.Fprintf(&rows, layouts[s.layout][1], p.name, p.price)
	}
	for _, fact := range s.facts {
		fmt.Fprintf(&facts, "<dt>%s</dt><dd>%s</dd>", fact[0], fact[1])
	}
	content := fmt.Sprintf(layouts[s.layout][0], rows.String()) + "<dl>" + facts.String() + "</dl>"
	source := "<!doctype html><nav><a href='/'>Home</a><a href='/help'>Help</a></nav><main><h1>Kitchen</h1>" +
		strings.Repeat("<div>", s.wrappers) + content + strings.Repeat("</div>", s.wrappers) + "</main>"
	p, err := page.Parse([]byte(strings.ReplaceAll(source, "BUILD", fmt.Sprintf("css-1x%dq", s.build))), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// fields returns the values of the names, of the prices and of one fact.
func (s shop) fields() [][]string {
	var names, prices []string
	for _, p := range s.products {
		names, prices = append(names, p.name), append(prices, p.price)
	}
	staff := slices.IndexFunc(s.facts, func(fact [2]string) bool { return fact[0] == "Staff" })
	return [][]string{names, prices, {s.facts[staff][1]}}
}

func TestValuesSurviveChanges(t *testing.T) {
	for name, change := range map[string]func(*rapid.T, *shop){
		"none":                      func(*rapid.T, *shop) {},
		"generated classes renamed": func(t *rapid.T, s *shop) { s.build = rapid.IntRange(1, 99).Draw(t, "build") },
		"wrappers added":            func(t *rapid.T, s *shop) { s.wrappers = rapid.IntRange(1, 3).Draw(t, "wrappers") },
		"rows reordered": func(t *rapid.T, s *shop) {
			s.products, s.facts = rapid.Permutation(s.products).Draw(t, "products"), rapid.Permutation(s.facts).Draw(t, "facts")
		},
		"other records": func(t *rapid.T, s *shop) { *s = drawShop(t, s.layout) },
	} {
		t.Run(name, func(t *testing.T) {
			ctx := t.Context()
			property.Check(t, func(t *rapid.T) {
				before := drawShop(t, rapid.IntRange(0, len(layouts)-1).Draw(t, "layout"))
				after := before
				change(t, &after)
				field := rapid.IntRange(0, 2).Draw(t, "field")
				values := before.fields()[field]
				sample := recipe.Sample{Page: before.page(t), Examples: values[:min(len(values), 2)]}
				found, err := synth.Rank(ctx, recipe.Goal{Samples: []recipe.Sample{sample}})
				if err != nil || len(found) == 0 {
					t.Fatalf("no candidates for %q: %v", sample.Examples, err)
				}
				matches, err := found[0].Rule.Apply(after.page(t))
				if got, want := recipe.Values(matches), after.fields()[field]; err != nil || !slices.Equal(got, want) {
					t.Fatalf("%+v gives %q, %v; want %q", found[0].Rule, got, err, want)
				}
			})
		})
	}
}
