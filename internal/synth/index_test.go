package synth

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
)

func TestIndexPinsExactlyTheChoice(t *testing.T) {
	deep := "<div><div></div><div>"
	for name, test := range map[string]struct{ markup, required, rows string }{
		"some of a class":    {"<p class=hit><p class='hit sponsored'><p class=hit>", ".hit:not(.sponsored)", ""},
		"every third":        {"<main>" + strings.Repeat("<p>", 9), "p:nth-child(3n+2)", ""},
		"bodies of a table":  {"<table><tbody><tr><td></tbody><tbody><tr><td>", "tbody", ""},
		"children of rows":   {strings.Repeat("<li><b></b><i><b></b></i></li>", 2) + "<b>", "li > b", "li"},
		"not the row itself": {strings.Repeat("<div class=card><b></b><div><b></b></div></div>", 2), ".card div b", ".card"},
		"deep and nameless": {
			strings.Repeat("<section>"+strings.Repeat(deep, 6)+"</section>", 2), "section" + strings.Repeat(" > div > div + div", 6), "section",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := page.Parse([]byte("<!doctype html>"+test.markup), page.Origin{})
			if err != nil {
				t.Fatal(err)
			}
			matches := func(css string) []*html.Node {
				nodes, err := p.Select(css)
				if err != nil {
					t.Fatal(err)
				}
				return nodes
			}
			choice := Choice{Required: matches(test.required)}
			if test.rows != "" {
				choice.Rows = matches(test.rows)
			}
			pinned := NewIndex(p).Pin(choice)
			if len(pinned) == 0 {
				t.Fatal("no selector")
			}
			for _, c := range pinned {
				if css := test.rows + " " + c.Rule.Selector; !slices.Equal(matches(css), choice.Required) {
					t.Errorf("%s matches other elements than %s", css, test.required)
				}
			}
		})
	}
}
