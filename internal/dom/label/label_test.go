package label_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/internal/dom/label"
	"github.com/cssleuth/cssleuth/internal/testkit/property"
	"github.com/cssleuth/cssleuth/page"
)

// probe returns a page's root, and its element with the id x.
func probe(t rapid.TB, source string) (root, n *html.Node) {
	t.Helper()
	p, err := page.Parse([]byte("<!doctype html>"+source), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	found, err := p.Select("#x")
	if err != nil || len(found) != 1 {
		t.Fatalf("%s has no single #x: %v", source, err)
	}
	return p.Root(), found[0]
}

func expect(t *testing.T, find func(*html.Node) string, cases map[string]string) {
	t.Helper()
	for source, want := range cases {
		if _, n := probe(t, source); find(n) != want {
			t.Errorf("%s gives %q, want %q", source, find(n), want)
		}
	}
}

func TestHeader(t *testing.T) {
	expect(t, label.Header, map[string]string{
		"<table><thead><tr><th>A<th>B<tbody><tr><td>1<td><b id=x>2</b>":      "B",
		"<table><tr><td><th>B<tr><th>1<td id=x>2":                            "B",
		"<table><tr><th>A<th>B<tr><th id=x>1<td>2":                           "A",
		"<table><tr><th colspan=2>A<th>B<tr><td>1<td>2<td id=x>3":            "B",
		"<table><tr><th colspan=no>A<th>B<tr><td>1<td id=x>2":                "B",
		"<table><tr><th colspan=2>Facts<tr><td id=x>1<td>2":                  "",
		"<table><tr><th>Depth<td>9<tr><th id=x>Width<td>2":                   "",
		"<table><tr><th>A<th>B<tr><td rowspan=2>1<td>2<tr><td id=x>3":        "B",
		"<table><tr><th id=x>A<tr><td>1":                                     "",
		"<table><tr><th>Outer<tr><td><table><tr><td>1<tr><td id=x>2</table>": "",
		"<p id=x>": "",
	})
}

func TestOf(t *testing.T) {
	expect(t, label.Of, map[string]string{
		"<table><tr><th>A<th>B<tr><td>one<td id=x>two": "B",
		"<dl><dt>Net\n weight<dd id=x>2 kg":            "Net weight",
		"<b>Maker</b><script>a()</script><i id=x>Acme": "Maker",
		"<b>Size</b><i>9 cm</i><i id=x>2 kg":           "",
		"<p id=x>First":                                "",
	})
}

func TestBefore(t *testing.T) {
	expect(t, func(n *html.Node) string { words, _ := label.Before(n); return words }, map[string]string{
		"<b>Price:</b> <i>£</i><i id=x>4":                       "Price:",
		"<b>Net\nweight</b><i id=x>2 kg":                        "Net",
		"<b>Sizes</b><i>1</i><i>2</i><i>3</i><i id=x>4":         "",
		"<b>Price</b><p>It is made by hand in Oslo</p><p id=x>": "",
	})
}

func TestContaining(t *testing.T) {
	expect(t, func(n *html.Node) string { return label.Containing(n, "weight") }, map[string]string{
		"<p>Weight<p>Shipping  Weight<p id=x>4 kg": "Shipping Weight",
		"<p id=x><b>Weight:</b> 4 kg":              "Weight:",
		"<p id=x>4 kg<p>Weight":                    "",
	})
}

func TestBeside(t *testing.T) {
	expect(t, label.Beside, map[string]string{
		"<p>Town</p><div><input id=x></div>":   "Town",
		"Terms<input id=x type=checkbox>Agree": "Agree",
		"Town<input><input id=x>":              "",
	})
}

func TestIsFixed(t *testing.T) {
	for source, want := range map[string]bool{
		"<button id=x>Add to basket</button>":                true,
		"<nav><a id=x>Contact</a></nav>":                     true,
		"<h1>Kettles</h1><nav><a id=x>Kettles</a></nav>":     false,
		"<nav class=breadcrumb><a id=x>Kitchen</a></nav>":    false,
		"<article><a id=x class=btn>Ada Byron</a></article>": false,
		"<p id=x>Contact": false,
	} {
		if got := label.IsFixed(probe(t, source)); got != want {
			t.Errorf("%s: got %t", source, got)
		}
	}
}

func TestHeaderFollowsItsColumn(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var head, row strings.Builder
		for _, name := range rapid.Permutation([]string{"Name", "Price", "Stock", "Size"}).Draw(t, "columns") {
			span, value := rapid.IntRange(1, 3).Draw(t, "span"), "1"
			if name == "Price" {
				value = strings.Repeat("<div>", rapid.IntRange(0, 2).Draw(t, "wrappers")) + "<b id=x>1</b>"
			}
			fmt.Fprintf(&head, "<th colspan=%d>%s", span, name)
			fmt.Fprintf(&row, "<td colspan=%d>%s", span, value)
		}
		source := "<table><tr>" + head.String() + strings.Repeat("<tr><td>0", rapid.IntRange(0, 3).Draw(t, "rows")) + "<tr>" + row.String()
		if _, n := probe(t, source); label.Header(n) != "Price" {
			t.Fatalf("%s gives %q", source, label.Header(n))
		}
	})
}

func TestLabelIgnoresMarkupWithoutText(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		between := rapid.SliceOfN(rapid.SampledFrom([]string{"<div>", "</div>", "<br>", " \n", "<img alt=no>", "<!-- no -->", "<style>no{}</style>"}), 0, 12).Draw(t, "between")
		_, n := probe(t, "<div><b>Maker:</b>"+strings.Join(between, "")+"<i id=x>Acme</i>")
		if words, _ := label.Before(n); words != "Maker:" || label.Of(n) != words || label.Containing(n, "maker") != words {
			t.Fatalf("got %q, %q and %q", words, label.Of(n), label.Containing(n, "maker"))
		}
	})
}
