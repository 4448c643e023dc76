package recipe

import (
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/page"
)

func TestRowsPassedOverAreInDoubt(t *testing.T) {
	const rows = `<li class="hit"><h3 class="name">Ink pen</h3><li class="hit"><h3 class="name">Reed pen</h3>`
	const featured, partner = `<li class="featured"><h3 class="name">Gold pen</h3>`, `<li class="partner"><h3 class="name">Pen club</h3>`
	parse := func(items string) *page.Page {
		p, err := page.Parse([]byte("<!doctype html><ul>"+items), page.Origin{})
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	field := Field{Rule: Rule{Selector: ".hit .name"}}
	if err := field.Learn([]Sample{{Page: parse(rows + partner)}}); err != nil {
		t.Fatal(err)
	}
	doubts := func(items string) string {
		p := parse(items)
		matches, err := field.Apply(p)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(field.Doubts(p, matches), "\n")
	}
	if got := doubts(featured + rows + partner); !strings.Contains(got, `leaves out "Gold pen", in rows`) {
		t.Errorf("a new kind of row gives the doubts %q", got)
	}
	for name, items := range map[string]string{
		"left out when learned": partner + rows + partner,
		"an advert":             rows + `<li class="sponsored"><h3 class="name">Loans</h3>`,
		"without the value":     rows + `<li class="hit"><p>Sold out</p>`,
		"in another list":       rows + `</ul><ul>` + featured,
	} {
		if got := doubts(items); got != "" {
			t.Errorf("a row that is %s gives the doubts %q", name, got)
		}
	}
	field.Profile.Whole = false
	if got := doubts(featured + rows); got != "" {
		t.Errorf("a profile without whole gives the doubts %q", got)
	}
}
