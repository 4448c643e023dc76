package repeats

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/page"
)

// times repeats markup, with # standing for the numbers from 1.
func times(n int, markup string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(markup, "#", fmt.Sprint(i+1)))
	}
	return b.String()
}

// outline writes lists with a + for each that spans siblings, and a * for each column that is a list.
func outline(lists []List) string {
	var all []string
	for _, list := range lists {
		var columns []string
		for _, c := range list.Columns {
			columns = append(columns, fmt.Sprintf("{%s%s %s %s %v}", c.Name, map[bool]string{true: "*"}[c.Many], c.Selector, c.Attribute, c.Samples))
		}
		all = append(all, fmt.Sprintf("{%s %d%s %v}", list.Selector, list.Count, map[bool]string{true: "+"}[list.Siblings], columns))
	}
	return fmt.Sprint(all)
}

func TestFind(t *testing.T) {
	for name, test := range map[string]struct{ markup, want string }{
		"no list": {"<h1>Title</h1><p>One<p>Two", "[]"},
		"content before a longer menu": {
			"<nav><ul>" + times(9, "<li>m#") + "</ul></nav><ul>" + times(3, `<li class="post-# product"><h2><a href="/#">n#</a></h2><b class=price>$#</b>`),
			"[{.product 3 [{title a  [n1 n2 n3]} {link a href [/1 /2 /3]} {price .price  [$1 $2 $3]}]} {nav li 9 [{text   [m1 m2 m3]}]}]",
		},
		"table without its heading": {
			"<table><tr><th>A<th>B" + times(4, "<tr><td>a#<td>b#"),
			"[{table tr:has(td) 4 [{a td:nth-child(1)  [a1 a2 a3]} {b td:nth-child(2)  [b1 b2 b3]}]}]",
		},
		"cards, not the lines of their grid": {
			times(3, "<div class=shelf>"+times(2, "<div class=card><h3>n#</h3></div>")+"</div>"),
			"[{.card 6 [{title h3  [n1 n2]}]}]",
		},
		"lists told apart by id": {
			"<ul id=fruit>" + times(4, "<li>f#") + "</ul><ul id=nuts>" + times(3, "<li>n#"),
			"[{#fruit li 4 [{text   [f1 f2 f3]}]} {#nuts li 3 [{text   [n1 n2 n3]}]}]",
		},
		"terms with several meanings": {
			"<dl>" + times(3, "<dt class=term>t#<dd class=meaning>a#<dd class=meaning>b#"),
			"[{.term 3+ [{text   [t1 t2 t3]} {text_2* .meaning  [a1 b1 a2]}]}]",
		},
		"hidden rows": {"<ul>" + times(3, "<li hidden>#"), "[]"},
	} {
		p, err := page.Parse([]byte("<!doctype html>"+test.markup), page.Origin{})
		if err != nil {
			t.Fatal(err)
		}
		if got := outline(Find(t.Context(), p)); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}

func TestControlsComeAfterContent(t *testing.T) {
	table := "<table class=books>" + times(3, "<tr><td>a#<td>b#") + "</table>"
	for name, test := range map[string]struct{ markup, want string }{
		"menus, each by itself": {"<select name=a>" + times(200, "<option>a#") + "</select><select name=b>" + times(9, "<option>b#") + "</select>" + table, "[3 200 9]"},
		"menus in wrappers":     {times(3, "<div class=menu><select name=m#><option>a#<option>b#<option>c#<option>d#</select></div>") + table, "[3 4 4 4]"},
		"tick boxes":            {"<ul>" + times(40, "<li><label><input type=checkbox>c#</label>") + "</ul>" + table, "[3 40]"},
		"facets":                {"<ul>" + times(30, `<li><a href="/books?year=1&author=A+#">A #</a> #`) + "</ul>" + table, "[3 30]"},
		"links are content":     {"<ul>" + times(30, `<li><a href="/book?id=#">A #</a>`) + "</ul>" + table, "[30 3]"},
		"a form around content": {"<form><ul>" + times(9, "<li><b>n#</b><button>Buy</button>") + "</ul></form>" + table, "[9 3]"},
	} {
		p, err := page.Parse([]byte("<!doctype html>"+test.markup), page.Origin{})
		if err != nil {
			t.Fatal(err)
		}
		var counts []int
		for _, list := range Find(t.Context(), p) {
			counts = append(counts, list.Count)
		}
		if got := fmt.Sprint(counts); got != test.want {
			t.Errorf("%s: lists of %s rows, want %s", name, got, test.want)
		}
	}
}
