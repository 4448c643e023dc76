package rows

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

type fataler interface {
	Helper()
	Fatal(...any)
}

// sampleOf applies a selector for each of the fields "a", "b"... to some markup.
func sampleOf(t fataler, markup string, selectors ...string) Sample {
	t.Helper()
	p, err := page.Parse([]byte("<!doctype html>"+markup), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	s := Sample{Page: p, Matches: map[string][]recipe.Match{}}
	for i, css := range selectors {
		field := fieldOf(string(rune('a'+i)), css)
		if s.Matches[field.Name], err = field.Apply(p); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func fieldOf(name, css string) recipe.Field {
	return recipe.Field{Name: name, Rule: recipe.Rule{Selector: css}}
}

// example makes a record of the fields "a", "b"..., with "-" for one that the row lacks.
func example(values string) recipe.Record {
	record := recipe.Record{}
	for i, value := range strings.Fields(values) {
		name := string(rune('a' + i))
		if record[name] = &value; value == "-" {
			record[name] = nil
		}
	}
	return record
}

// records writes each row's first values as example reads them.
func records(s Sample, rows *recipe.Rows) string {
	if rows == nil {
		return "no rows"
	}
	var lines []string
	for _, row := range s.Split(*rows) {
		var values []string
		for _, name := range slices.Sorted(maps.Keys(s.Matches)) {
			values = append(values, append(row[name], recipe.Match{Value: "-"})[0].Value)
		}
		lines = append(lines, strings.Join(values, " "))
	}
	return strings.Join(lines, ", ")
}

// times repeats markup, with # standing for each of the numbers.
func times(markup string, numbers ...int) string {
	var b strings.Builder
	for _, n := range numbers {
		b.WriteString(strings.ReplaceAll(markup, "#", fmt.Sprint(n)))
	}
	return b.String()
}

const card = "<li class=card><h2>a#</h2><b>b#</b></li>"

func TestFind(t *testing.T) {
	for name, test := range map[string]struct{ markup, a, b, want string }{
		"cards":                  {times(card, 1, 2, 3), "h2", "b", "a1 b1, a2 b2, a3 b3"},
		"a gap in either field":  {times(card, 1, 2) + "<li class=card><b>b3</b><li class=card><h2>a4</h2>", "h2", "b", "a1 b1, a2 b2, - b3, a4 -"},
		"an advert is no row":    {times(card, 1) + "<li class='card sponsored'><h2>ad</h2>" + times(card, 2), ".card:not(.sponsored) h2", "b", "a1 b1, a2 b2"},
		"a featured card is one": {"<div class='card featured'><h2>a0</h2><b>b0</b></div><ul>" + times(card, 1, 2), "h2", "b", "a0 b0, a1 b1, a2 b2"},
		"cards in the lines of a grid": {
			"<ul>" + times(card, 1, 2) + "</ul><ul>" + times(card, 3, 4) + "</ul>", "h2", "b", "a1 b1, a2 b2, a3 b3, a4 b4",
		},
		"a table without its heading": {
			"<table><tr><th>A<th>B" + times("<tr><td>a#<td>b#", 1, 2), "td:first-child", "td:last-child", "a1 b1, a2 b2",
		},
		"a body of the table each": {"<table>" + times("<tbody><tr><th>x<tr><td><i>a#</i><tr><td><b>b#</b></tbody>", 1, 2), "i", "b", "a1 b1, a2 b2"},
		"terms and meanings":       {"<dl><dt>a1<dd>b1<dt>a2<dt>a3<dd>b3</dl>", "dt", "dd", "a1 b1, a2 -, a3 b3"},
		"every second element": {
			"<main>" + times("<p>a#<p>b#", 1, 2, 3), "p:nth-child(odd)", "p:nth-child(even)", "a1 b1, a2 b2, a3 b3",
		},
		"unrelated lists": {"<ul>" + times("<li>a#", 1, 2) + "</ul><ol>" + times("<li>b#", 1, 2), "ul li", "ol li", "no rows"},
		"one value each":  {times(card, 1), "h2", "b", "no rows"},
	} {
		t.Run(name, func(t *testing.T) {
			s := sampleOf(t, test.markup, test.a, test.b)
			rows := Find(t.Context(), []Sample{s})
			if got := records(s, rows); got != test.want {
				t.Errorf("rows %+v:\n got %s\nwant %s", rows, got, test.want)
			}
		})
	}
}

func TestFindAnchorsRowsAtALastingName(t *testing.T) {
	const row, parts = "<tr><td><h2>a#</h2><td><b>b#</b>", "<h2>a#</h2><b>b#</b>"
	for want, markup := range map[string]string{
		".grid tr:has(td)":       "<div class=table-wrapper><table class=grid><tr><th>A<th>B" + times(row, 1, 2),
		"table tr:has(td)":       "<h1>Shop</h1><table><tr><th>A<th>B" + times(row, 1, 2),
		".list li":               "<ul class=list>" + times("<li>"+parts, 1, 2),
		".shelf-wrap-cell-entry": times("<div class='gtm_impression shelf-wrap-cell-entry'>"+parts+"</div>", 1, 2),
		".grid article":          "<div class=grid>" + times("<article class='hover:-translate-y-1'>"+parts+"</article>", 1, 2),
	} {
		if rows := Find(t.Context(), []Sample{sampleOf(t, markup, "h2", "b")}); rows == nil || rows.Selector != want {
			t.Errorf("got %+v, want %s", rows, want)
		}
	}
}

func TestFindSuitsEveryPage(t *testing.T) {
	samples := []Sample{
		sampleOf(t, times("<li class='offer card'><h2>a#</h2><b>b#</b>", 1, 2), "h2", "b"),
		sampleOf(t, "<main>"+times(card, 3, 4), "h2", "b"),
	}
	rows := Find(t.Context(), samples)
	if got := records(samples[0], rows) + "; " + records(samples[1], rows); got != "a1 b1, a2 b2; a3 b3, a4 b4" {
		t.Errorf("rows %+v give %s", rows, got)
	}
}

func TestFindStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if rows := Find(ctx, []Sample{sampleOf(t, times(card, 1, 2), "h2", "b")}); rows != nil {
		t.Errorf("got %+v", rows)
	}
}

func TestRefineMendsFaults(t *testing.T) {
	const full = "<li><h2>a#</h2><p>b#</p><p class=town>c#</p>"
	for name, test := range map[string]struct {
		markup      string
		selectors   []string
		examples    []string
		fault, want string
	}{
		"borrows from another field": {
			times("<li><h2>a#</h2><p>b#<p>c#", 1, 2) + "<li><h2>a3</h2><p>c3",
			[]string{"h2", "p:first-of-type", "p:last-child"}, []string{"a1 b1 c1"},
			"from another field", "a1 b1 c1, a2 b2 c2, a3 - c3",
		},
		"slides onto a neighbour": {
			times(full, 1, 2) + "<li><h2>a3</h2><p class=town>c3",
			[]string{"h2", "h2 + p"}, []string{"a1 b1"}, "neighbour", "a1 b1, a2 b2, a3 -",
		},
		"finds what a row should lack": {
			times(full, 1, 2) + "<li><h2>a3</h2><p class=town>c3",
			[]string{"h2", "p"}, []string{"a1 b1", "a3 -"}, "should have none", "a1 b1, a2 b2, a3 -",
		},
		"finds another value first": {
			times("<li><h2>a#</h2><p>x#<p>b#", 1, 2, 3),
			[]string{"h2", "p"}, []string{"a1 b1"}, "before the example", "a1 b1, a2 b2, a3 b3",
		},
		"is tied to one row": {
			times(card, 1, 2, 3),
			[]string{"h2", `h2:contains("a1") + b`}, []string{"a1 b1"}, "only one row has", "a1 b1, a2 b2, a3 b3",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, rows, field := sampleOf(t, test.markup, test.selectors...), recipe.Rows{Selector: "li"}, fieldOf("b", test.selectors[1])
			for _, values := range test.examples {
				s.Examples = append(s.Examples, example(values))
			}
			if fault, _ := Fault([]Sample{s}, rows, field); fault == "" || !strings.Contains(fault, test.fault) {
				t.Fatalf("the fault is %q, want %q", fault, test.fault)
			}
			mended := Refine([]Sample{s}, rows, field)
			if len(mended) == 0 {
				t.Fatal("no variant")
			}
			if got := records(s.with(fieldOf("b", mended[0])), &rows); got != test.want {
				t.Errorf("%s:\n got %s\nwant %s", mended[0], got, test.want)
			}
		})
	}
}

func TestShorten(t *testing.T) {
	const markup = "<ul class=list><li class='card new'><p class=offer><b>1</b></p><li class='card new'><p class=offer><b>2</b></p><li class=card><p class=offer><b>3</b></p>"
	for _, test := range []struct {
		css      string
		mayWiden bool
		want     string
		wider    bool
	}{
		{".list .card b", false, "b", false},
		{".card .offer b", false, ".offer b", false},
		{".card > p > b", false, ".card > p > b", false},
		{".new b", false, ".new b", false},
		{".new b", true, "b", true},
		{".new b, .card b", true, ".new b, .card b", false},
	} {
		got, wider := Shorten([]Sample{sampleOf(t, markup, test.css)}, recipe.Rows{Selector: ".card"}, fieldOf("a", test.css), test.mayWiden)
		if got != test.want || wider != test.wider {
			t.Errorf("%s: got %s, %t; want %s, %t", test.css, got, wider, test.want, test.wider)
		}
	}
}
