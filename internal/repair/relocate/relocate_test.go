package relocate_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/internal/learn/memory"
	"github.com/cssleuth/cssleuth/internal/repair/relocate"
	"github.com/cssleuth/cssleuth/internal/testkit/property"
	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

// relocated remembers what a selector finds on one page, and looks for it on another.
func relocated(t rapid.TB, before, selector, after string) ([]string, error) {
	t.Helper()
	parse := func(source string) *page.Page {
		p, err := page.Parse([]byte("<!doctype html>"+source), page.Origin{})
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	field, old := recipe.Field{Rule: recipe.Rule{Selector: selector}}, parse(before)
	matches, err := field.Apply(old)
	if err != nil || len(matches) == 0 {
		t.Fatalf("%s matches nothing: %v", selector, err)
	}
	field.Remembered = memory.Remember(old, matches)
	chosen, err := relocate.Choose(relocate.NewSearch(new(recipe.Recipe), field, relocate.NewPage(parse(after))).Rank(context.Background()))
	return chosen.Values, err
}

func TestRelocate(t *testing.T) {
	const (
		kettle = "<title>Copper kettle</title><h1>Copper kettle</h1>"
		jug    = "<title>Glass jug</title><h1>Glass jug</h1>"
		priced = kettle + "<p class=price>£24.00</p><p class=note>Ships soon</p>"
	)
	for _, test := range []struct{ name, before, selector, after, want, refusal string }{
		{name: "by its old value", before: priced, selector: ".price", after: kettle + "<div><b>Ships soon</b><i>£24.00</i></div>", want: "£24.00"},
		{name: "by a like name", before: priced, selector: ".price", after: jug + "<p class=product-cost>£9.50</p><p class=note>Ships soon</p>", want: "£9.50"},
		{name: "not the old price", before: priced, selector: ".price", after: jug + "<p class=old-price>£12.00</p><p class=sale-price>£9.50</p>", want: "£9.50"},
		{
			name: "by its label", before: kettle + "<p><b>Depth:</b><i>9 cm</i><p><b>Width:</b><i class=w>20 cm</i>", selector: ".w",
			after: jug + "<dl><dt>Width:<dd>11 cm<dt>Depth:<dd>8 cm</dl>", want: "11 cm",
		},
		{
			name: "by its column's header", before: kettle + "<table><tr><th>From<th>To<tr><td>Oslo<td class=to>Lima<tr><td>Rome<td class=to>Bern</table>", selector: ".to",
			after: jug + "<table><tr><th>To<th>From<tr><td>Kyiv<td>Doha<tr><td>Riga<td>Baku</table>", want: "Kyiv|Riga",
		},
		{name: "gone", before: priced, selector: ".price", after: jug + "<p class=note>Ships soon</p>", refusal: "gone"},
		{name: "only in a sidebar", before: priced, selector: ".price", after: kettle + "<aside><p class=cost>£24.00</p></aside>", refusal: "gone"},
		{name: "an empty page", before: priced, selector: ".price", refusal: "nothing on the page"},
	} {
		t.Run(test.name, func(t *testing.T) {
			values, err := relocated(t, test.before, test.selector, test.after)
			if got := strings.Join(values, "|"); got != test.want || test.refusal != "" && !strings.Contains(fmt.Sprint(err), test.refusal) {
				t.Errorf("got %q, %v; want %q, %s", got, err, test.want, test.refusal)
			}
		})
	}
}

func TestCloseRivalsAreRefused(t *testing.T) {
	rivals := []relocate.Candidate{{Values: []string{"£4"}, Score: 6}, {Values: []string{"£6"}, Score: 5.9}}
	if chosen, err := relocate.Choose(rivals); err == nil {
		t.Errorf("chose %q", chosen.Values)
	}
}

func TestListSurvivesRedesign(t *testing.T) {
	render := func(goods []string, class, tag string, wrappers int) string {
		var rows strings.Builder
		for _, name := range goods {
			fmt.Fprintf(&rows, "<li class=product><%s class=%s>%s</%[1]s><span class=price>£%[4]d</span>", tag, class, name, len(name))
		}
		return "<nav><a>Home</a><a>Help</a></nav><h1>Kitchen</h1>" + strings.Repeat("<div>", wrappers) + "<ul>" + rows.String() + "</ul>"
	}
	goods := []string{"Copper kettle", "Glass jug", "Oak tray", "Linen cloth", "Tin mug"}
	property.Check(t, func(t *rapid.T) {
		want := rapid.Permutation(goods).Draw(t, "order")
		after := render(want, rapid.StringMatching("css-[0-9][a-z][0-9][a-z]{2}").Draw(t, "class"),
			rapid.SampledFrom([]string{"h2", "h3", "a", "div"}).Draw(t, "tag"), rapid.IntRange(0, 4).Draw(t, "wrappers"))
		if got, err := relocated(t, render(goods, "name", "h2", 0), ".name", after); !slices.Equal(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}
