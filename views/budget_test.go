package views

import (
	"flag"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/cssleuth/cssleuth/internal/base/terminal"
	"github.com/cssleuth/cssleuth/internal/base/tokens"
	"github.com/cssleuth/cssleuth/page"
)

// seedRapid makes a property test repeatable, unless -rapid.seed is given.
func seedRapid(t *testing.T) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
}

func awkwardText(t *rapid.T) string {
	unit := rapid.OneOf(rapid.StringN(1, 8, -1),
		rapid.SampledFrom([]string{"tea ", "x", "𠮷鱻", "<b>", `"`, "\x1b[1m", "\n1. ", "\u202e", "9f", "&amp;"})).Draw(t, "unit")
	unit = strings.ReplaceAll(unit, "\x00", "\x01") // NUL would make the source binary
	return html.EscapeString(strings.Repeat(unit, rapid.SampledFrom([]int{1, 1, 3, 9, 200}).Draw(t, "repeats")))
}

func awkwardMarkup(t *rapid.T, depth int) string {
	if depth == 0 {
		return awkwardText(t)
	}
	var b strings.Builder
	for range rapid.IntRange(1, 2).Draw(t, "children") {
		tag := rapid.SampledFrom([]string{"div", "span", "section", "svg", "x-" + strings.Repeat("𠮷", 30)}).Draw(t, "tag")
		name := rapid.SampledFrom([]string{"id", "class", "title", "href", "data-x"}).Draw(t, "attribute")
		element := fmt.Sprintf(`<%s %s="%s">%s</%[1]s>`, tag, name, awkwardText(t), awkwardMarkup(t, depth-1))
		b.WriteString(strings.Repeat(element, rapid.IntRange(1, 2).Draw(t, "copies")))
	}
	return b.String()
}

type failer interface{ Fatalf(string, ...any) }

func expectWithin(t failer, view string, reported, budget int) {
	if counted := tokens.Count(view); counted > budget || counted != reported {
		t.Fatalf("%d tokens, reported as %d, for a budget of %d:\n%s", counted, reported, budget, view)
	}
	if terminal.Block(view) != view {
		t.Fatalf("the view holds control characters: %q", view)
	}
}

func expectTargetWithin(t failer, p *page.Page, text string, budget int) {
	view := Focus(p, text, budget)
	expectWithin(t, view.View, view.Tokens, budget)
	if view.Found == 0 || !regexp.MustCompile(`Needle.* ← (exact )?match`).MatchString(view.View) {
		t.Fatalf("the view does not show the target:\n%s", view.View)
	}
}

func TestViewsNeverExceedTheirBudget(t *testing.T) {
	seedRapid(t)
	numbered := regexp.MustCompile(`(?m)^(\d+)\. <`)
	rapid.Check(t, func(t *rapid.T) {
		p := pageOf(t, awkwardMarkup(t, rapid.IntRange(0, 3).Draw(t, "depth"))+
			`<p class="`+awkwardText(t)+`">Needle `+awkwardText(t)+"</p>")
		budget := rapid.IntRange(MinBudget, 1200).Draw(t, "budget")
		expectTargetWithin(t, p, "Needle", budget)

		anyBudget := rapid.IntRange(1, budget).Draw(t, "any budget")
		other := Focus(p, html.UnescapeString(awkwardText(t)), anyBudget)
		expectWithin(t, other.View, other.Tokens, anyBudget)

		css := rapid.SampledFrom([]string{"*", "div", "[id]"}).Draw(t, "selector")
		listed := 0
		for number, pages := 1, 1; number <= pages; number++ {
			view, err := Select(p, css, number, budget)
			if err != nil {
				t.Fatal(err)
			}
			expectWithin(t, view.View, view.Tokens, budget)
			for _, entry := range numbered.FindAllStringSubmatch(view.View, -1) {
				if listed++; entry[1] != strconv.Itoa(listed) {
					t.Fatalf("match %d is missing from page %d:\n%s", listed, number, view.View)
				}
			}
			if pages = view.Pages; number == pages && listed != view.Count {
				t.Fatalf("the pages list %d of %d matches", listed, view.Count)
			}
		}
	})
}

func TestViewsOfExtremePages(t *testing.T) {
	megabyte := strings.Repeat("a1b2 ", 200_000)
	for name, source := range map[string]string{
		"deep":       strings.Repeat(`<div class="level">x `, 500) + "<p>Needle</p>",
		"long":       productList(50_000) + "<p>Needle</p>",
		"attributes": fmt.Sprintf(`<div class="%s"><p id="%[1]s" class="%[1]s" title="%[1]s">Needle</p></div>`, megabyte),
		"words":      fmt.Sprintf("<p>%s Needle %[1]s</p>", strings.Repeat("w", 100_000)),
	} {
		t.Run(name, func(t *testing.T) {
			p := pageOf(t, source)
			for _, budget := range []int{MinBudget, DefaultBudget} {
				expectTargetWithin(t, p, "Needle", budget)
				miss := Focus(p, "Noodle", budget)
				expectWithin(t, miss.View, miss.Tokens, budget)
				list, err := Select(p, "*", 1, budget)
				if err != nil {
					t.Fatal(err)
				}
				expectWithin(t, list.View, list.Tokens, budget)
			}
		})
	}
}

// Ten times the rows should cost at most about ten times the time and memory.
func BenchmarkViews(b *testing.B) {
	for _, rows := range []int{5_000, 50_000} {
		p := pageOf(b, productList(rows))
		run := func(name string, view func()) {
			b.Run(fmt.Sprintf("%s/%d", name, rows), func(b *testing.B) {
				b.ReportAllocs()
				view() // loads the tokenizer
				for b.Loop() {
					view()
				}
			})
		}
		run("focus", func() { Focus(p, "Kettle 4000", 0) })
		run("focus-every-row", func() { Focus(p, "Kettle", 0) })
		run("locate", func() { Locate(p, "Kettel 4000") })
		run("select", func() {
			if _, err := Select(p, "li", 2, 0); err != nil {
				b.Fatal(err)
			}
		})
	}
}
