package mutate

import (
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/cssleuth/cssleuth/page"
	"github.com/cssleuth/cssleuth/recipe"
)

func TestEachChangeBreaksWhatDependsOnIt(t *testing.T) {
	p, err := page.Parse([]byte(`<main><div id="post-1841"><p class="price mt-4 css-1x2y3z Card_price__Qw7-z">$24</p></div>
		<ul><li>Pages: 320</li><li>Cover: soft</li><li>Year: 1999</li></ul></main>`), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	var before, after strings.Builder
	_ = html.Render(&before, p.Root())
	for css, want := range map[string]string{
		".price":                  "",
		`[class*="Card_price__"]`: "",
		`li:contains("Cover")`:    "",
		"div:first-child p":       "a banner is added",
		"main > div > p":          "a wrapper is added",
		"li:nth-child(2)":         "rows are reordered|a row is removed",
		".css-1x2y3z":             "generated names change",
		".mt-4":                   "the styling changes",
		"#post-1841 p":            "the record or its state changes",
	} {
		trials, err := Try(p, recipe.Rule{Selector: css})
		var broken []string
		for _, trial := range trials {
			if !trial.Survived {
				broken = append(broken, trial.Change)
			}
		}
		if got := strings.Join(broken, "|"); err != nil || got != want {
			t.Errorf("%s breaks when %q (%v), want %q", css, got, err, want)
		}
	}
	if _ = html.Render(&after, p.Root()); before.String() != after.String() {
		t.Error("the page was changed")
	}
}
