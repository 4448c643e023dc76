package control

import (
	"testing"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func parsed(t *testing.T, source string) *page.Page {
	t.Helper()
	p, err := page.Parse([]byte("<meta charset=utf-8>"+source), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestOnlyTheListsOwnTotalCounts(t *testing.T) {
	const pager = `<b>1</b> <a href=?p=2>2</a> <a href=?p=3>3</a>`
	for beside, want := range map[string]int{
		`<p>Showing 1 to 3 of 1,204 entries`:             1204,
		`<p>Ergebnisse <b>1</b>–<b>3</b> von <b>200</b>`: 200,
		`<p>200件中 1-3件`:                                  200,
		`<p>3 of 200`:                                    200,
		`<p>230 products`:                                230,
		`<p>` + pager + ` 8 kettles`:                     8,
		`<p>` + pager + `<p>230 products`:                0,
		`<p>3 of 5`:                                      0,
		`<p>Page 3 of 200`:                               0,
		`<p>0 of 100 selected`:                           0,
		`<p>1–3 March 2020`:                              0,
		`<p>1/3/2020`:                                    0,
		`<p>1–10 of 200 reviews`:                         0,
		`<p>Over 5,000 products`:                         0,
		`<p>230 reviews`:                                 0,
		`<p class=cart>12 items`:                         0,
		`<aside><p>40 products</aside>`:                  0,
		`<a href=/all>40 products</a>`:                   0,
		`<p>40 products<p>12 products`:                   0,
	} {
		p := parsed(t, `<main><ul><li>a<li>b<li>c</ul>`+beside)
		items, _ := p.Select("li")
		if got := Locate(p, items, Next(p, recipe.Next{})).Total; got != want {
			t.Errorf("%s states %d, want %d", beside, got, want)
		}
	}
}

func TestNumbersSayWhereNextLeads(t *testing.T) {
	for source, want := range map[string]string{
		`<p><a href=?p=1>1</a> <b>2</b> <a id=it href=?p=3>3</a> <a href=?p=9>9</a> <a href=?p=9>»</a>`:                  "it",
		`<p>1 | <a id=it href=?start=20>2</a> | <a href=?start=40>3</a>`:                                                 "it",
		`<p><b>1</b> <a id=it href=?p=2>2</a> <a href=?p=11>Next</a>`:                                                    "it",
		`<p><a href=?p=9>9</a> <b>10</b> <a id=it href=?p=11>Επόμενη</a>`:                                                "it",
		`<p class=pager><a href=?p=1>1</a> <b>2</b> <a class=next href=?all>Show all</a>`:                                "",
		`<p class=pager><a href=?p=1>1</a> <a class=active href=?p=2>2</a> <a href=?p=2>Next</a>`:                        "",
		`<p><b>38</b> <a href=?size=39>39</a> <a href=?size=40>40</a>`:                                                   "",
		`<table><tr><td>1<td><a href=/day/2>2</a><tr><td><a href=/day/3>3</a></table>`:                                   "",
		`<div class="swiper-pagination"><button class=active>1</button><button>2</button></div>`:                         "",
		`<a rel=next href=/how-we-make-kettles>How we make kettles</a>`:                                                  "",
		`<ul class=pagination><li class=active><a>1</a><li class=jump-next><a>2</a><li title="Next Page"><button id=it>`: "it",
	} {
		got := ""
		if n := Certain(parsed(t, source)); n != nil {
			got = "another"
			if page.Attr(n, "id") == "it" {
				got = "it"
			}
		}
		if got != want {
			t.Errorf("%s: %q, want %q", source, got, want)
		}
	}
}
