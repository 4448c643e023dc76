package rows

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/internal/testkit/property"
)

// A listing is a page of records, and the records that it should give.
type listing struct{ markup, want string }

// drawListing writes rows in any order, under any wrappers, with any generated class.
func drawListing(t *rapid.T, layout string) listing {
	class := rapid.StringMatching(`css-[0-9][a-z0-9]{5}`).Draw(t, "generated class")
	wrappers := strings.Repeat("<div>", rapid.IntRange(0, 3).Draw(t, "wrappers of the list"))
	depth := rapid.IntRange(0, 2).Draw(t, "wrappers of a value")
	var markup strings.Builder
	var want []string
	for _, n := range rapid.Permutation([]int{1, 2, 3, 4, 5}).Draw(t, "order") {
		wrap := func(value string) string {
			return strings.Repeat("<span>", depth) + times(value, n) + strings.Repeat("</span>", depth)
		}
		second, record := wrap("<b>b#</b>"), times("a# b#", n)
		if n == 3 {
			second, record = "", "a3 -"
		}
		fmt.Fprintf(&markup, layout, class, wrap("<i>a#</i>"), second)
		want = append(want, record)
	}
	holder := "<section>"
	if strings.HasPrefix(layout, "<tr") {
		holder = "<table><tr><th>A<th>B"
	}
	return listing{"<nav><div>Home</div><div>Help</div></nav><main>" + wrappers + holder + markup.String(), strings.Join(want, ", ")}
}

var layouts = []string{
	`<div class="card %s">%s%s</div>`,
	`<div class="%s">%s%s</div>`,
	`<tr class="%s"><td>%s<td>%s`,
	`<h3 class="%s">%s</h3><p>%s</p>`,
}

func TestRecordsDoNotDependOnOrderWrappersOrGeneratedClasses(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		drawn := drawListing(t, rapid.SampledFrom(layouts).Draw(t, "layout"))
		s := sampleOf(t, drawn.markup, "i", "b")
		rows := Find(t.Context(), []Sample{s})
		if got := records(s, rows); got != drawn.want {
			t.Fatalf("rows %+v:\n got %s\nwant %s", rows, got, drawn.want)
		}
	})
}

func TestRowsHoldOnTheNextBuildOfThePage(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		layout := rapid.SampledFrom(layouts).Draw(t, "layout")
		before, after := drawListing(t, layout), drawListing(t, layout)
		rows := Find(t.Context(), []Sample{sampleOf(t, before.markup, "i", "b")})
		if got := records(sampleOf(t, after.markup, "i", "b"), rows); got != after.want {
			t.Fatalf("rows %+v:\n got %s\nwant %s", rows, got, after.want)
		}
	})
}
