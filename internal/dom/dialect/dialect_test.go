package dialect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/dom/dialect"
	"github.com/cssleuth/cssleuth/page"
)

// What the selectors find is compared with their own tools in package export.

func TestDialectsAreToldApart(t *testing.T) {
	for want, sources := range map[dialect.Name][]string{
		dialect.CSS:        {`a[title="a >> b::text"]`, `p:contains("text=")`},
		dialect.Scrapy:     {`a::text`, `::attr(href)`, `a[title=">>"]::text`},
		dialect.XPath:      {`//a[.=">>"]`, `(//a)[1]`, `.//a`, `count(//a)`, `descendant::a`, `html/body`, `//a[.='\']`},
		dialect.Playwright: {`text=a::text`, `a >> b`, `"Save"`, `a:visible`, `xpath=//a`, `//a >> nth=0`},
		"": {
			`//a[`, `//a]`, `//a)`, `//a b`, `//a[@b="c]`, `//a[nothing()]`, `//a[@b=$c]`, `a::texts`, `a::attr()`, `a::text b`, `a >>`, `nth=x`,
			`label=Name`, `role=link[nme="a"]`, `role=link[name]`, `text=/(/`, `a:has-text()`, `a:has-text("a"):right-of(b)`, `getByRole("link")`,
		},
	} {
		for _, source := range sources {
			if got := dialect.Of(source); got != want {
				t.Errorf("%s is taken for %q, want %q", source, got, want)
			}
		}
	}
}

func TestOnlyPlaywrightEntersShadowRoots(t *testing.T) {
	p, err := page.Parse([]byte(`<b>out</b><x-card><template shadowrootmode=open><b>in</b></template></x-card><iframe srcdoc="<b>framed</b>"></iframe>`), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{"css=b": "out in", "x-card >> b": "in", "text=/^in/": "in", "//b": "out", "b::text": "out"} {
		l, err := dialect.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		found, err := l.Select(dialect.In(p))
		var texts []string
		for _, n := range found {
			texts = append(texts, page.Text(n))
		}
		if err != nil || !slices.Equal(texts, strings.Fields(want)) {
			t.Errorf("%s: got %q, %v; want %s", source, texts, err, want)
		}
	}
}
