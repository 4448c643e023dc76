package control

import (
	"testing"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func TestNext(t *testing.T) {
	for _, test := range []struct{ html, css, label, want string }{
		{html: `<link rel=next href=2><p>text`, want: "2"},
		{html: `<a href=0>« Zurück</a><a href=2>Weiter »</a>`, want: "2"},
		{html: `<ul class=pagination><li><a href=2>›</a><li><a href=9>»</a></ul>`, want: "2"},
		{html: `<a href=2 aria-label="Next page"><svg/></a>`, want: "2"},
		{html: `<a href=story>Next year's kettles</a><a href=story>›</a>`},
		{html: `<div class=carousel><a href=slide>Next</a></div>`},
		{html: `<li class="page-item disabled"><a href=2>Next</a>`},
		{html: `<p class=pager><a href=0>Previous</a>`, css: ".pager a"},
		{html: `<p class=pager><a href=0>Back</a><a href=2>On</a>`, css: ".pager a", label: "On", want: "2"},
		{html: `<a href=2>On</a>`, css: ".renamed", label: "on", want: "2"},
	} {
		p, err := page.Parse([]byte(test.html), page.Origin{})
		if err != nil {
			t.Fatal(err)
		}
		if got := Link(p, Next(p, recipe.Next{Selector: test.css, Text: test.label})); got != test.want {
			t.Errorf("%s leads to %q, want %q", test.html, got, test.want)
		}
	}
}
