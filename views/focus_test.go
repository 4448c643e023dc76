package views

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/page"
)

func pageOf(t interface{ Fatal(...any) }, source string) *page.Page {
	p, err := page.Parse([]byte("<!doctype html>"+source), page.Origin{URL: "https://shop.example/"})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func productList(rows int) string {
	var b strings.Builder
	b.WriteString(`<nav><a href="/">Home</a></nav><ul id="products">`)
	for i := 1; i <= rows; i++ {
		fmt.Fprintf(&b, `<li class="product"><h2>Kettle %d</h2><span class="price">$%d.50</span></li>`, i, i)
	}
	return b.String() + "</ul>"
}

func expectShown(t *testing.T, view string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(view, part) {
			t.Errorf("the view lacks %q:\n%s", part, view)
		}
	}
}

func TestFocusOpensThePathAndFoldsTheRest(t *testing.T) {
	view := Focus(pageOf(t, productList(50)), "$30.50", 0)
	if view.Found != 1 {
		t.Errorf("Found = %d, want 1", view.Found)
	}
	expectShown(t, view.View, `<nav><a href="/"> "Home"`, `<ul id="products">`, "… 26 li.product", "… 19 li.product",
		`<li class="product"> (child 30 of 50)`, `<h2> "Kettle 30"`, `<span class="price"> "$30.50" ← exact match`, `"$31.50"`)
}

func TestFocusCountsElements(t *testing.T) {
	for _, c := range []struct {
		source, text string
		want         int
	}{
		{"<p>Ste<b>el</b> <i>kettle</i></p>", "Steel kettle", 1},
		{"<p>Ann’s&nbsp;CAFE\u0301</p>", "ann's café", 1},
		{"<p>tea, tea and tea</p><p>tea</p>", "tea", 2},
		{"<p>teapot</p><p>112</p>", "tea", 0},
		{"<p>teapot or tea</p>", "tea", 1},
		{"<ul><li>5<li>55<li>7</ul>", "55", 1},
		{"<script>tea</script><style>tea</style>", "tea", 0},
		{"<p>tea</p>", " ", 0},
	} {
		if got := Focus(pageOf(t, c.source), c.text, 0).Found; got != c.want {
			t.Errorf("%q in %s: found %d, want %d", c.text, c.source, got, c.want)
		}
	}
}

func TestFocusPutsExactMatchesFirst(t *testing.T) {
	source := strings.Repeat(`<p>All about the Kettle we sell</p><b>KETTLE</b>`, 40) + `<h1 id="name">Kettle</h1>`
	expectShown(t, Focus(pageOf(t, source), "Kettle", MinBudget).View, "81 elements, 1 exact", `<h1 id="name"> "Kettle" ← exact match`)
}

func TestFocusShowsTheColumnHead(t *testing.T) {
	source := `<table><tr><th>Name<th>Weight<th>Price</tr>` + strings.Repeat("<tr><td>a<td>b<td>c", 90) + "<tr><td>Mug<td>300 g<td>$4</table>"
	expectShown(t, Focus(pageOf(t, source), "300 g", 150).View, `<th> "Weight"`, `"300 g" ← exact match`)
}

func TestFocusLeavesOutCodeAndKeepsTextInert(t *testing.T) {
	source := `<div onclick="SECRET()" style="SECRET"><script>SECRET</script><style>SECRET</style>
		<svg><path d="SECRET"/></svg><img src="data:image/png;base64,SECRET" srcset="a.png 1x, data:image/png;SECRET 2x">
		<p title='"><b>'>Mug</p><p>&lt;h1 id="x"&gt; &amp;lt; R&amp;D` + "\x1b[2J\u202e</p></div>"
	view := Focus(pageOf(t, source), "Mug", 0).View
	expectShown(t, view, `title="&quot;&gt;&lt;b&gt;"`, `"&lt;h1 id=&quot;x&quot;&gt; &amp;lt; R&D\x1b[2J`, `src="data:…"`)
	if strings.Contains(view, "SECRET") || strings.Contains(view, "<path") {
		t.Errorf("the view shows code:\n%s", view)
	}
}

func TestNamesAreWholeOrAbsent(t *testing.T) {
	long := strings.Repeat("name", 30)
	view := Focus(pageOf(t, `<p id="`+long+`" class="`+long+` price">Mug</p>`), "Mug", 0).View
	expectShown(t, view, `<p id="…" class="price …">`)
}

func TestFocusOnAMissPointsOnward(t *testing.T) {
	view := Focus(pageOf(t, `<a class="item" title="Steel kettle, 2 l">Steel kettel…</a>`), "Steel kettle, 2 l", 0)
	if view.Found != 0 || len(view.Elsewhere) != 1 || len(view.Nearest) != 1 {
		t.Errorf("got %+v, want one other place and one similar text", view)
	}
	expectShown(t, view.View, "Not found", "It occurs in a title attribute (a.item)", `<a class="item" title="Steel kettle, 2 l">`)
}
