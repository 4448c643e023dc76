package ask_test

import (
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/agent/ask"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/page"
)

func TestQueriesReachFramesAndShadowRoots(t *testing.T) {
	card := func(price string) string {
		return `<x-card><template shadowrootmode=open><b class=price>` + price + `</b></template></x-card>`
	}
	markup := `<b class=price>$1</b><p>a >>> b</p>` + card("$2") + card("$3") +
		`<iframe id=more srcdoc="<a href=/jug>Jug</a>` + card("$4") + `"></iframe>`
	p, err := page.Parse([]byte(markup), page.Origin{URL: "https://shop.example/"})
	if err != nil {
		t.Fatal(err)
	}
	source := ask.Page(p)
	for query, want := range map[string]string{
		".price":                             "$1|$2|$3|$4",
		"x-card >>> .price":                  "$2|$3|$4",
		"x-card":                             "$2|$3|$4",
		`iframe[id="more"] >>> x-card >>> b`: "$4",
		"#more >>> a::attr(href)":            "https://shop.example/jug",
		`p:contains(">>>")`:                  "a >>> b",
	} {
		if values, err := source.Query(t.Context(), query); err != nil || strings.Join(values, "|") != want {
			t.Errorf("%s: got %q, %v; want %s", query, values, err, want)
		}
	}
	schema, err := source.Schema(t.Context(), 1000)
	for _, want := range []string{"$1", "(2 like it), queried as `x-card >>> SELECTOR`", `iframe[id="more"] >>> x-card >>> SELECTOR`, "Jug", "$4"} {
		if err != nil || !strings.Contains(schema.Outline, want) || tokens.Count(schema.Outline) > 1000 {
			t.Errorf("no %q (%v) in\n%s", want, err, schema.Outline)
		}
	}
}

func TestWhatAPageCannotAnswerIsTold(t *testing.T) {
	p, err := page.Parse([]byte(`<iframe src=a.html></iframe><iframe src=b.html srcdoc="<iframe src=c.html></iframe>"></iframe>
		<iframe src=about:blank></iframe><iframe src=t.html hidden></iframe><select><option>from</select>`), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	if got := ask.Doubts(ask.Page(p)); len(got) != 1 || !strings.Contains(got[0], "no query reached them: 2.") {
		t.Errorf("got the warnings %q", got)
	}
	for query, refused := range map[string]bool{"SELECT * FROM records": true, `select option:contains(" from ")`: false} {
		if _, err := ask.Page(p).Query(t.Context(), query); (err != nil) != refused {
			t.Errorf("%s: got %v", query, err)
		}
	}
}
