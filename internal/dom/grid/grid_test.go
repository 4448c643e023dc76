package grid_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/internal/dom/grid"
	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// probe returns a page's element with the id x.
func probe(t *testing.T, source string) *html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	all := slices.Collect(root.Descendants())
	return all[slices.IndexFunc(all, func(n *html.Node) bool { return node.Attr(n, "id") == "x" })]
}

func TestHeader(t *testing.T) {
	for source, want := range map[string]string{
		"<table><tr><th>A<th>B<th>C<tr><td rowspan=3>1<td>2<td rowspan=2>3<tr><td>4<tr><td>5<td id=x>6":                                   "C",
		"<table><tr><th>A<th>B<tr><td rowspan=0>1<td>2<tr><td>3<tr><td id=x>4":                                                            "B",
		"<table><tr><th rowspan=2>A<th colspan=2>G<tr><th>B<th>C<tr><td>1<td>2<td id=x>3":                                                 "C",
		"<table><tr><th colspan=9>Title<tr><th>A<th>B<tr><th colspan=2>Group<tr><td>1<td id=x>2":                                          "B",
		"<table><tr><td><b>A</b><td><b>B</b><tr><td>one<td id=x>two":                                                                      "B",
		"<table><tr><td>A<td>B<td>C<tr><td>a<td>1<td>2<tr><td>b<td>3<td id=x>4":                                                           "C",
		"<table><tr><td>a<td>free<tr><td>b<td>1<tr><td>c<td id=x>2":                                                                       "",
		"<div><table><thead><tr><th>A<th>B<th></table></div><div><table><tr><td>1<td id=x>2":                                              "B",
		"<table><tr><th>A<th>B</table><h2>Other</h2><table><tr><td>1<td id=x>2":                                                           "",
		"<table><tr><th>A<th>B ▲<i class=icon>up</i><span class=sort-rank>2</span><tr><td>1<td id=x>2":                                    "B",
		"<table><tr><th>A<th aria-sort=ascending>B<span>sorted ascending</span><tr><td>1<td id=x>2":                                       "B",
		"<table><thead><tr><th>A<th>B<tr><td><td><select><option>all</select><tbody><tr><td>1<td id=x>2":                                  "B",
		"<table><tr><th>A<th>B<th>C<tr><td>1<td id=x>2":                                                                                   "",
		"<p role=grid><i role=row><b role=columnheader>A</b><b role=columnheader>B</b></i><i role=row><b role=cell aria-colindex=2 id=x>": "B",
	} {
		cell := probe(t, source)
		if _, got := grid.Of(cell).Header(cell); got != want {
			t.Errorf("%s gives %q, want %q", source, got, want)
		}
	}
}

func TestIsHeaderRow(t *testing.T) {
	for source, want := range map[string]bool{
		"<table><tr id=x><th>A<th>B<tr><td>1<td>2":                              true,
		"<table><thead><tr id=x><td>A<td>B":                                     true,
		"<table><tr id=x class=list-head><td>A<td>B<tr><td>a<td>b":              true,
		"<table><tr><th>A<th>B<tr><td>1<td>2<tr id=x><td>A<td>B":                true,
		"<table><tr><th>A<th>B<tr id=x><th>a<td>2":                              false,
		"<table><tr id=x><th>Depth<td><tr><th>Width<td>2":                       false,
		"<table><tr id=x><td><b>Pen</b><td><b>£4</b><tr><td>Ink<td>£2":          false,
		"<table><tr id=x><td>Colour<td>Red<tr><td>Width<td>2<tr><td>Depth<td>3": false,
		"<p id=x>": false,
	} {
		if got := grid.IsHeaderRow(probe(t, source)); got != want {
			t.Errorf("%s gives %v", source, got)
		}
	}
}

func TestFindTakesOnlyAColumnThatAloneHasTheName(t *testing.T) {
	g := grid.Of(probe(t, "<table id=x><tr><th rowspan=2>Shop<th colspan=2>Sales<th colspan=2>Costs<tr><th>Q1<th>Q2<th>Q1<th>Q3"))
	for name, want := range map[string]int{"shop": 0, "Sales / Q1": 1, "Q2": 2, "Costs / Q1": 3, "Q1": -1, "Sales": -1, "Costs / Q2": -1, "": -1} {
		if column, found := g.Find(name); found != (want >= 0) || found && column.Start != want {
			t.Errorf("%q gives %v, %v, want %d", name, column, found, want)
		}
	}
}
